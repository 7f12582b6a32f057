#include "lab/study/clip.h"

#include "lab/common/whole_file.h"

#include <botwright/bot/recording.h>

#include <unistd.h>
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

bot_status clip_write(const char *recording, fsm_time time, const char *path,
                      struct new_file *new_file, bot_error *error)
{
    bot_recording *reader;
    bot_status status = bot_recording_open(recording, &reader, error);
    if (status != BOT_OK) {
        return status;
    }
    gzFile out = new_file_open(new_file, path) ? gzdopen(dup(new_file->file), "wb") : NULL;
    bool is_whole = out && copy_lines(reader, time, out);
    is_whole &= out && gzclose(out) == Z_OK;
    status = is_whole ? BOT_OK : fail_to_write(path, error);
    bot_recording_close(reader);
    return status;
}
