#include "lab/study/clip.h"

#include <botwright/bot/recording.h>

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

static bool copy_lines(bot_recording *recording, fsm_time time, gzFile out)
{
    bot_line line = {0};
    while ((line.kind != BOT_LINE_TICK || line.time < time) &&
           bot_recording_next(recording, &line)) {
        if (gzfwrite(line.text, 1, line.size, out) != line.size || gzputc(out, '\n') < 0) {
            return false;
        }
    }
    return gzprintf(out, "{\"type\":\"end\",\"t\":%.6f,\"result\":\"unfinished\"}\n",
                    fsm_time_seconds(time)) > 0;
}

bot_status clip_write(const char *recording, fsm_time time, const char *path, bot_error *error)
{
    struct stat from;
    struct stat to;
    if (stat(recording, &from) == 0 && stat(path, &to) == 0 && from.st_dev == to.st_dev &&
        from.st_ino == to.st_ino) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the clip %s would replace its own source",
                        path);
    }
    bot_recording *reader;
    bot_status status = bot_recording_open(recording, &reader, error);
    if (status != BOT_OK) {
        return status;
    }
    gzFile out = gzopen(path, "wb");
    bool is_whole = out && copy_lines(reader, time, out);
    is_whole &= out && gzclose(out) == Z_OK;
    status = is_whole
                 ? BOT_OK
                 : bot_fail(error, BOT_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    bot_recording_close(reader);
    return status;
}
