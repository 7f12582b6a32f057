// A progress bar with the time left, on standard error.
#include "cli/progress.h"

#include "lab/common/json_fields.h"
#include "os/clock.h"

#include <inttypes.h>
#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define BAR_WIDTH 24
#define BETWEEN_BARS FSM_MS(100)
#define BETWEEN_LINES FSM_SECONDS(10)

static void add_time_left(struct phrase *line, const struct progress *progress, int64_t done,
                          int64_t total)
{
    double spent = fsm_time_seconds(progress->shown_at - progress->began_at);
    if (done > progress->first && done < total) {
        long left = lround(ceil(spent / (double)(done - progress->first) * (double)(total - done)));
        phrase_add(line, ", %ld:%02ld:%02ld left", left / 3600, left / 60 % 60, left % 60);
    }
}

void progress_show(struct progress *progress, int64_t done, int64_t total, const char *note)
{
    fsm_time now = clock_now();
    if (!progress->has_begun) {
        *progress = (struct progress){progress->is_quiet, true, .first = done, .began_at = now};
    }
    bool is_terminal = isatty(STDERR_FILENO);
    if (progress->is_quiet || total <= 0 ||
        (progress->shown_at &&
         now - progress->shown_at < (is_terminal ? BETWEEN_BARS : BETWEEN_LINES))) {
        return;
    }
    progress->shown_at = now;
    struct phrase line = {"["};
    for (int64_t i = 0; i < BAR_WIDTH; i++) {
        phrase_add(&line, "%c", i < BAR_WIDTH * done / total ? '#' : '.');
    }
    phrase_add(&line, "] %" PRId64 "/%" PRId64 " games", done, total);
    add_time_left(&line, progress, done, total);
    phrase_add(&line, "%s%s", *note ? "; " : "", note);

    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    int width = window.ws_col ? window.ws_col - 1 : (int)sizeof line.text;
    fprintf(stderr, is_terminal ? "\r%.*s\033[K" : "%.*s\n", width, line.text);
    progress->is_drawn = is_terminal;
}

void progress_clear(struct progress *progress)
{
    if (progress->is_drawn) {
        fputs("\r\033[K", stderr);
    }
    progress->is_drawn = false;
}
