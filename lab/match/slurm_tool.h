// Running one of Slurm's commands, with no shell in between.
#ifndef LAB_MATCH_SLURM_TOOL_H
#define LAB_MATCH_SLURM_TOOL_H

#include <botwright/bot/base.h>

struct slurm_tool {
    const char *const *args; ///< Ends with NULL. The first is looked for in PATH.
    int heirloom;            ///< A descriptor for it to hold open until it ends, or -1.
    /// Is offered each line that it prints. Those that it declines explain a failure.
    bool (*take)(const char *line, void *user);
    void *user;
};

/// Waits for its end, and fails unless that is a success.
bot_status slurm_tool_run(const struct slurm_tool *tool, bot_error *error);

#endif
