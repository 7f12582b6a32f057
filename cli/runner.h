// What `match` and `tune` share: the options and the steps with which they play an experiment.
#ifndef CLI_RUNNER_H
#define CLI_RUNNER_H

#include "cli/overwrite.h"
#include "cli/progress.h"
#include "lab/match/slurm.h"

// clang-format off
#define SERVER_OPTION \
    {"server", "URL", \
     "arena:MAP (arena:yard), openarena:MAP, zeroad:SCENARIO or plugin:FILE; may be repeated", \
     .repeats = OPTION_LIST}

#define RULE_OPTIONS \
    {"seconds", "S", "game time, after which the score decides (120)"}, \
    {"score-limit", "N", "end a game when a side reaches this score"}, \
    {"mode", "dm|tdm|ctf", "deathmatch, team deathmatch or capture the flag (dm)"}, \
    {"team-size", "N", "copies of an entrant in its team (3)"}

#define CONFINE_OPTIONS \
    {"confine", NULL, "trust no bot: compile and run each in a confined process of its own"}, \
    {"patience", "S", "time for one tick, or a bot forfeits (5; confined, 1 of processor time)"}, \
    {"budget", "S", "a confined bot's processor time for a game (2, and a tenth of --seconds)"}

#define JOB_OPTIONS \
    {"jobs", "N", "games at a time (one a core)", 'j'}, \
    CONFINE_OPTIONS

#define SLURM_OPTIONS \
    {"slurm", "N", "submit N shards to Slurm, wait, and merge them; --jobs is then for each (1)"}, \
    {"sbatch", "OPTION", "pass this on to sbatch, as in --sbatch --time=30; may be repeated", \
     .repeats = OPTION_LIST}
// clang-format on

/// Too big for the stack. Starts as zeros.
struct runner {
    const struct arguments *arguments;
    const char *path; ///< Of the results.
    struct experiment experiment;
    struct roster roster;
    struct store store;
    struct slurm_request slurm;
    struct tournament tournament; ///< Its `user` is the runner.
    struct progress progress;
    bool may_set_aside; ///< Bots that do not compile or load.
};

/// Those that this process may run on, up to MAX_JOBS.
uint64_t count_cores(void);

/// Reads the options that say how to play, and reserves standard output. Exits on wrong usage.
void runner_begin(struct runner *runner, const struct arguments *arguments,
                  void (*show_progress)(const struct tournament *tournament, void *runner));

/// Reads --patience and --budget. Exits on wrong usage.
struct game_setup game_setup_from(const struct arguments *arguments, const struct roster *roster);

/// Confines the experiment if --confine says so, or the results in `path` are confined. Exits on
/// wrong usage.
void read_confinement(const struct arguments *arguments, const char *path,
                      struct experiment *experiment);

/// Changes the experiment by RULE_OPTIONS and --seed. Exits on wrong usage.
void read_rules(const struct arguments *arguments, struct experiment *experiment);

/// Fills in an experiment of all zeros. To be played anew, it gets its files' present paths.
bot_status read_stored_experiment(const char *path, bool is_played_anew,
                                  struct experiment *experiment, bot_error *error);

/// Takes the experiment's bots and maps from the results in `stored`, or if that is NULL from their
/// files. Exits if playing would overwrite what it must not.
bot_status runner_take_inputs(struct runner *runner, const char *stored, bot_error *error);

/// Tries the servers and entrants, and then opens the store and claims it for the experiment.
bot_status runner_open_store(struct runner *runner, bot_error *error);

/// Closes all, prints the report or says why there is none, and gives an exit status.
int runner_end(struct runner *runner, bot_status status, const bot_error *error);

#endif
