#include "tests/support/replay.h"

#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <check.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct transcript transcript_of(const char *path)
{
    struct transcript transcript = {0};
    bot_recording *recording;
    ck_assert_msg(!bot_recording_open(path, &recording, &transcript.flaw), "%s",
                  transcript.flaw.message);
    const char *copy_path = scratch_path("transcript");
    FILE *copy = fopen(copy_path, "w");
    ck_assert_ptr_nonnull(copy);
    for (bot_line line; bot_recording_next(recording, &line);) {
        fprintf(copy, "%s\n", line.text);
        transcript.ticks += line.kind == BOT_LINE_TICK;
        transcript.time = line.kind == BOT_LINE_TICK ? line.time : transcript.time;
    }
    fclose(copy);
    bot_recording_flaw(recording, &transcript.flaw);
    bot_recording_close(recording);
    transcript.text = scratch_read(copy_path, &transcript.size);
    return transcript;
}

const char *replay_url(const char *path)
{
    static char url[PATH_MAX];
    snprintf(url, sizeof url, "replay:%s", path);
    return url;
}

static const char *next_line(const char *line)
{
    return strchr(line, '\n') + 1;
}

void expect_same_game(const char *path, const char *replayed_path)
{
    struct transcript first = transcript_of(path);
    struct transcript second = transcript_of(replayed_path);
    ck_assert_msg(!first.flaw.status, "%s", first.flaw.message);
    ck_assert_msg(!second.flaw.status, "%s", second.flaw.message);
    bool was_left = !strstr(first.text, "\"over\":true");
    ck_assert_uint_gt(first.ticks, 0);
    ck_assert_uint_eq(second.ticks, first.ticks + was_left);
    const char *ours = next_line(first.text);
    const char *theirs = next_line(second.text);
    for (; *ours; ours = next_line(ours), theirs = next_line(theirs)) {
        theirs = was_left && !*next_line(ours) ? next_line(theirs) : theirs;
        size_t same = 0;
        while (ours[same] == theirs[same] && ours[same] != '\n') {
            same++;
        }
        if (ours[same] != theirs[same]) {
            size_t from = same > 100 ? same - 100 : 0;
            ck_abort_msg("%.30s differs:\n%.300s\n%.300s", ours, ours + from, theirs + from);
        }
    }
}

void expect_same_replay(const char *path, const char *bot)
{
    const char *again = scratch_path("again.rec");
    struct process run = process_run(
        ARGS(BOTWRIGHT, "run", bot, "-q", "--server", replay_url(path), "--record", again), NULL);
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    expect_same_game(path, again);
}
