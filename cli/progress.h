// A progress bar with the time left, on standard error. Into a file it is a line now and then.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <botwright/fsm/base.h>

/// Starts as zeros.
struct progress {
    bool is_quiet;
    bool has_begun, is_drawn;
    int64_t first; ///< What was done already at the start.
    fsm_time began_at, shown_at;
};

/// As often as one likes. `note` goes at the end of the line.
void progress_show(struct progress *progress, int64_t done, int64_t total, const char *note);

/// Takes the bar away, before anything else is printed.
void progress_clear(struct progress *progress);

#endif
