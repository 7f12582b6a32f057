// Reading a recording line by line, with no more parsing than it takes to tell what each line is.
#include "bot/recording/source.h"

#include <botwright/bot/recording.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MOST_SECONDS 1000000000000

struct bot_recording {
    struct source source;
    char *path;
    size_t line_number; ///< Of the last line taken.
    bot_line header;    ///< Until it has been given.
    long version;
    fsm_time time; ///< Of the last tick.
    bool has_ended;
    bool is_done;
    bot_error flaw;
};

/// Moves `*at` past `prefix`, if that is what stands there.
static bool skip(const char **at, const char *prefix)
{
    size_t size = strlen(prefix);
    bool matches = strncmp(*at, prefix, size) == 0;
    *at += matches ? size : 0;
    return matches;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool read_time(const char **at, fsm_time *time)
{
    const char *start = *at;
    fsm_time seconds = 0;
    for (; is_digit(**at) && seconds < MOST_SECONDS / 10; ++*at) {
        seconds = 10 * seconds + (**at - '0');
    }
    fsm_time place = FSM_SECONDS(1);
    *time = seconds * place;
    for (bool has_point = skip(at, "."); has_point && is_digit(**at); ++*at) {
        place /= 10;
        *time += place * (**at - '0');
    }
    return *at > start && (**at == ',' || **at == '}');
}

/// False if the line has not the shape that every line has.
static bool classify(bot_line *line)
{
    static const char *const types[] = {
        [BOT_LINE_HEADER] = "header\"", [BOT_LINE_MACHINE] = "machine\"",
        [BOT_LINE_LEVEL] = "level\"",   [BOT_LINE_TICK] = "tick\"",
        [BOT_LINE_END] = "end\"",
    };
    const char *at = line->text;
    if (!skip(&at, "{\"type\":\"") || line->text[line->size - 1] != '}' ||
        strlen(line->text) != line->size) {
        return false;
    }
    line->kind = BOT_LINE_END;
    while (line->kind != BOT_LINE_OTHER && !skip(&at, types[line->kind])) {
        line->kind--;
    }
    if (line->kind != BOT_LINE_TICK) {
        return true;
    }
    bool has_time = skip(&at, ",\"t\":") && read_time(&at, &line->time);
    line->is_key = skip(&at, ",\"key\":true");
    return has_time;
}

static bool stop(bot_recording *recording, const char *fault, const char *cause)
{
    recording->is_done = true;
    bot_fail(&recording->flaw, BOT_ERROR_FORMAT, "%s:%zu: the recording is %s after %lld.%02d s%s",
             recording->path, recording->line_number, fault,
             (long long)(recording->time / FSM_SECONDS(1)),
             (int)(recording->time / FSM_MS(10) % 100), cause);
    return false;
}

static bool stop_at_end_of_text(bot_recording *recording)
{
    const struct source *source = &recording->source;
    recording->is_done = true;
    recording->line_number++;
    if (source->state == SOURCE_FAILED) {
        bot_fail(&recording->flaw,
                 source->error_number == ENOENT ? BOT_ERROR_NOT_FOUND : BOT_ERROR_SYSTEM,
                 "cannot read %s: %s", recording->path, strerror(source->error_number));
    } else if (source->state == SOURCE_DAMAGED) {
        stop(recording, "damaged", ": its compressed data is corrupt");
    } else if (source->state == SOURCE_CUT_SHORT || !recording->has_ended) {
        stop(recording, "cut short", "");
    }
    return false;
}

/// Whether what is left is the `end` line, which an editor may have saved with no line end.
static bool is_at_bare_end(const struct source *source)
{
    static const char begins[] = "{\"type\":\"end\"";
    return source->state == SOURCE_ENDED && source->end - source->start >= sizeof begins &&
           memcmp(source->text + source->start, begins, sizeof begins - 1) == 0 &&
           source->text[source->end - 1] == '}';
}

/// Takes the text up to the next line end.
static bool take_line(bot_recording *recording, bot_line *line)
{
    struct source *source = &recording->source;
    size_t size = 0;
    for (;;) {
        size_t left = source->end - source->start;
        const char *end =
            left > size ? memchr(source->text + source->start + size, '\n', left - size) : NULL;
        size = end ? (size_t)(end - source->text) - source->start : left;
        if (size > BOT_MAX_RECORDING_LINE) {
            recording->line_number++;
            return stop(recording, "damaged", ": the line passes the limit of 64 MiB");
        }
        if (end) {
            break;
        }
        if (is_at_bare_end(source)) {
            source->end++;
            break;
        }
        if (source->state != SOURCE_OPEN) {
            return stop_at_end_of_text(recording);
        }
        source_read(source);
    }
    char *text = source->text + source->start;
    source->start += size + 1;
    size -= size && text[size - 1] == '\r';
    text[size] = '\0';
    *line = (bot_line){.text = text, .size = size};
    if (!recording->line_number++ && skip(&line->text, BYTE_ORDER_MARK)) {
        line->size -= strlen(BYTE_ORDER_MARK);
    }
    return true;
}

static bool read_line(bot_recording *recording, bot_line *line)
{
    do {
        if (recording->is_done || !take_line(recording, line)) {
            return false;
        }
    } while (!line->size);
    if (!classify(line)) {
        return stop(recording, "damaged", ": the line is not one of a recording");
    }
    if (line->kind == BOT_LINE_HEADER && recording->version) {
        return stop(recording, "damaged", ": another recording begins within it");
    }
    if (line->kind == BOT_LINE_TICK && line->time < recording->time) {
        return stop(recording, "damaged", ": its time runs backwards");
    }
    recording->time = line->kind == BOT_LINE_TICK ? line->time : recording->time;
    recording->has_ended |= line->kind == BOT_LINE_END;
    return true;
}

static bot_status read_header(bot_recording *recording, bot_error *error)
{
    static const char version_key[] = "\"version\":";
    bot_line *header = &recording->header;
    if (read_line(recording, header) && header->kind == BOT_LINE_HEADER &&
        strstr(header->text, "\"format\":\"botwright-recording\"")) {
        const char *version = strstr(header->text, version_key);
        recording->version = version ? strtol(version + strlen(version_key), NULL, 10) : 0;
    }
    if (recording->version > 0) {
        return BOT_OK;
    }
    if (recording->source.state == SOURCE_FAILED) {
        return bot_recording_flaw(recording, error);
    }
    return bot_fail(error, BOT_ERROR_FORMAT,
                    "%s is not a recording, or has lost its first line; make one with "
                    "\"botwright run BOT --record FILE\"",
                    recording->path);
}

bot_status bot_recording_open(const char *path, bot_recording **recording, bot_error *error)
{
    *recording = NULL;
    bot_recording *made = calloc(1, sizeof *made);
    if (!made || !(made->path = strdup(path))) {
        free(made);
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
    }
    source_open(&made->source, path);
    bot_status status = read_header(made, error);
    if (status == BOT_OK) {
        *recording = made;
    } else {
        bot_recording_close(made);
    }
    return status;
}

void bot_recording_close(bot_recording *recording)
{
    if (recording) {
        source_close(&recording->source);
        free(recording->path);
        free(recording);
    }
}

bool bot_recording_next(bot_recording *recording, bot_line *line)
{
    if (!recording->header.text) {
        return read_line(recording, line);
    }
    *line = recording->header;
    recording->header.text = NULL;
    return true;
}

size_t bot_recording_line_number(const bot_recording *recording)
{
    return recording->line_number;
}

bot_status bot_recording_flaw(const bot_recording *recording, bot_error *error)
{
    const bot_error *flaw = &recording->flaw;
    if (recording->version > BOT_RECORDING_VERSION) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "%s%s%s is a recording of version %ld, and this release knows version %d; "
                        "a later release would read all of it",
                        flaw->message, flaw->status ? "; " : "", recording->path,
                        recording->version, BOT_RECORDING_VERSION);
    }
    return flaw->status ? bot_fail(error, flaw->status, "%s", flaw->message) : BOT_OK;
}
