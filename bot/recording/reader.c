// Reading a recording line by line, with no more parsing than it takes to tell what each line is.
#include "base/array.h"
#include "base/utf8.h"
#include "bot/errors.h"

#include <botwright/bot/recording.h>

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <zlib.h>

// The text of a recording, from a file that is gzipped or not. That of a gzip member is held back
// until its checksum has vouched for it, unless the member is cut short or very long.

enum input_state {
    INPUT_OPEN,
    INPUT_ENDED,
    INPUT_CUT_SHORT,
    INPUT_DAMAGED,
    INPUT_FAILED, ///< With `error_number`.
};

struct gzip_input {
    enum input_state state;
    int error_number;
    char *text;
    size_t start, end; ///< The part of `text` that is still to be used. The user moves `start` on.

    size_t room;
    FILE *file;
    bool is_gzipped;
    bool is_in_member;
    bool has_members; ///< One has been read to its end.
    off_t member_at;  ///< Where in the file the present one begins.
    z_stream stream;
    unsigned char buffer[64 * 1024];
};

#define MOST_HELD_BACK ((size_t)4 * 1024 * 1024)
#define GZIP_WINDOW (MAX_WBITS + 16)
#define MEMBER_MARK 0x1f8b0800U // gzip, deflated, with no flags

static void fail(struct gzip_input *input, int error_number)
{
    input->state = INPUT_FAILED;
    input->error_number = error_number;
}

/// False if there is no more.
static bool fill_buffer(struct gzip_input *input)
{
    z_stream *stream = &input->stream;
    if (!stream->avail_in) {
        stream->next_in = input->buffer;
        stream->avail_in = (uInt)fread(input->buffer, 1, sizeof input->buffer, input->file);
    }
    if (ferror(input->file)) {
        fail(input, errno);
    } else if (!stream->avail_in) {
        input->state = input->is_in_member ? INPUT_CUT_SHORT : INPUT_ENDED;
    }
    return input->state == INPUT_OPEN;
}

/// `input` starts as zeros, and needs closing even if this fails, as its state tells.
static void input_open(struct gzip_input *input, const char *path)
{
    input->file = fopen(path, "rbe");
    if (!input->file) {
        fail(input, errno);
    } else if (fill_buffer(input) && input->buffer[0] == 0x1f) {
        input->is_gzipped = true;
        if (inflateInit2(&input->stream, GZIP_WINDOW) != Z_OK) {
            fail(input, ENOMEM);
        }
    }
}

static void input_close(struct gzip_input *input)
{
    if (input->is_gzipped) {
        inflateEnd(&input->stream);
    }
    if (input->file) {
        fclose(input->file);
    }
    free(input->text);
}

/// Moves what is left to the front, with room after it for MOST_HELD_BACK and a terminator.
static bool make_room(struct gzip_input *input)
{
    size_t left = input->end - input->start;
    if (input->start) {
        memmove(input->text, input->text + input->start, left);
    }
    input->start = 0;
    input->end = left;
    if (!ARRAY_RESERVE(input->text, input->room, left + MOST_HELD_BACK + 1)) {
        fail(input, ENOMEM);
        return false;
    }
    return true;
}

static void copy_plain(struct gzip_input *input)
{
    if (fill_buffer(input)) {
        memcpy(input->text + input->end, input->stream.next_in, input->stream.avail_in);
        input->end += input->stream.avail_in;
        input->stream.avail_in = 0;
    }
}

static void inflate_member(struct gzip_input *input)
{
    z_stream *stream = &input->stream;
    stream->next_out = (Bytef *)input->text + input->end;
    stream->avail_out = MOST_HELD_BACK;
    int status = Z_OK;
    while (status == Z_OK && stream->avail_out && fill_buffer(input)) {
        input->is_in_member = true;
        status = inflate(stream, Z_NO_FLUSH);
    }
    if (status == Z_STREAM_END) {
        input->is_in_member = false;
        input->has_members = true;
        input->member_at += (off_t)stream->total_in;
        inflateReset(stream);
    } else if (status == Z_MEM_ERROR) {
        fail(input, ENOMEM);
    } else if (status != Z_OK) {
        input->state = INPUT_DAMAGED;
    }
    // In a file that was gzipped anew, as one member, doubtful text is all that there is.
    if (input->state != INPUT_DAMAGED || !input->has_members) {
        input->end += MOST_HELD_BACK - stream->avail_out;
    }
}

/// Adds text, or leaves INPUT_OPEN, or both. The text may move.
static void input_read(struct gzip_input *input)
{
    if (input->state == INPUT_OPEN && make_room(input)) {
        (input->is_gzipped ? inflate_member : copy_plain)(input);
    }
}

/// Reads past the next MEMBER_MARK. False if there is none.
static bool find_mark(struct gzip_input *input)
{
    z_stream *stream = &input->stream;
    uint32_t latest = 0;
    for (; latest != MEMBER_MARK && fill_buffer(input); stream->avail_in--) {
        latest = latest << 8 | *stream->next_in++;
        input->member_at++;
    }
    input->member_at -= (off_t)sizeof latest;
    return latest == MEMBER_MARK;
}

/// False for a pipe, which stays where it is.
static bool seek_input(struct gzip_input *input, off_t place)
{
    if (fseeko(input->file, place, SEEK_SET) != 0) {
        return false;
    }
    input->stream.avail_in = 0;
    return true;
}

/// After INPUT_DAMAGED: drops the text that is left, and goes to the next gzip member or the end.
static void input_skip_damage(struct gzip_input *input)
{
    input->start = input->end;
    input->is_in_member = false;
    input->has_members = true;
    inflateReset(&input->stream);
    // Damage may show only after the next member has begun, so the search starts within this one.
    input->state = seek_input(input, ++input->member_at) ? INPUT_OPEN : INPUT_ENDED;
    if (input->state == INPUT_OPEN && find_mark(input)) {
        seek_input(input, input->member_at);
    }
}

// Lines

#define MOST_SECONDS 1000000000000
#define MOST_FAULTS_TOLD 4

struct bot_recording {
    struct gzip_input input;
    char *path;
    size_t line_number; ///< Of the last line taken.
    bot_line header;    ///< Until it has been given.
    long version;
    fsm_time time; ///< Of the last tick.
    bool has_ended;
    bool is_done;
    long machine_count; ///< Of the bot's own, so far.
    bool skips_damage, is_damaged;
    bool is_lost; ///< No key tick has come since the last damage.
    unsigned fault_count;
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

struct seconds {
    char text[32];
};

static struct seconds seconds_of(fsm_time time)
{
    struct seconds seconds;
    snprintf(seconds.text, sizeof seconds.text, "%lld.%02d s", (long long)(time / FSM_SECONDS(1)),
             (int)(time / FSM_MS(10) % 100));
    return seconds;
}

/// The first fault is told in full, and the next few in brief.
static void note_fault(bot_recording *recording, const char *fault, const char *cause)
{
    bot_error *flaw = &recording->flaw;
    struct seconds after = seconds_of(recording->time);
    if (++recording->fault_count == 1) {
        bot_fail(flaw, BOT_ERROR_FORMAT, "%s:%zu: the recording is %s after %s%s", recording->path,
                 recording->line_number, fault, after.text, cause);
    } else if (recording->fault_count <= MOST_FAULTS_TOLD) {
        bot_fail(flaw, flaw->status, "%s; it is %s after %s", flaw->message, fault, after.text);
    } else if (recording->fault_count == MOST_FAULTS_TOLD + 1) {
        bot_fail(flaw, flaw->status, "%s; and more is amiss after %s", flaw->message, after.text);
    }
}

/// Returns false, for there is no line to give.
static bool note_damage(bot_recording *recording, const char *cause)
{
    if (!recording->is_lost) {
        note_fault(recording, "damaged", cause);
    }
    recording->is_damaged = recording->is_lost = true;
    recording->is_done |= !recording->skips_damage;
    return false;
}

/// For damage that there is no way past.
static bool stop(bot_recording *recording, const char *cause)
{
    recording->is_done = true;
    return note_damage(recording, cause);
}

static bool meet_end_of_text(bot_recording *recording)
{
    struct gzip_input *input = &recording->input;
    recording->is_done = input->state != INPUT_DAMAGED;
    recording->line_number++;
    if (input->state == INPUT_FAILED) {
        recording->is_damaged = true;
        bot_fail(&recording->flaw,
                 input->error_number == ENOENT ? BOT_ERROR_NOT_FOUND : BOT_ERROR_SYSTEM,
                 "cannot read %s: %s", recording->path, strerror(input->error_number));
    } else if (input->state == INPUT_DAMAGED) {
        note_damage(recording, ": its compressed data is corrupt");
        if (!recording->is_done) {
            input_skip_damage(input);
        }
    } else if (!recording->is_lost && (input->state == INPUT_CUT_SHORT || !recording->has_ended)) {
        note_fault(recording, "cut short", "");
    }
    return false;
}

/// Whether what is left is the `end` line, which an editor may have saved with no line end.
static bool is_at_bare_end(const struct gzip_input *input)
{
    static const char begins[] = "{\"type\":\"end\"";
    return input->state == INPUT_ENDED && input->end - input->start >= sizeof begins &&
           memcmp(input->text + input->start, begins, sizeof begins - 1) == 0 &&
           input->text[input->end - 1] == '}';
}

/// Takes the text up to the next line end.
static bool take_line(bot_recording *recording, bot_line *line)
{
    struct gzip_input *input = &recording->input;
    size_t size = 0;
    for (;;) {
        size_t left = input->end - input->start;
        const char *end =
            left > size ? memchr(input->text + input->start + size, '\n', left - size) : NULL;
        size = end ? (size_t)(end - input->text) - input->start : left;
        if (size > BOT_MAX_RECORDING_LINE) {
            recording->line_number++;
            return stop(recording, ": the line passes the limit of 64 MiB");
        }
        if (end) {
            break;
        }
        if (is_at_bare_end(input)) {
            input->end++;
            break;
        }
        if (input->state != INPUT_OPEN) {
            return meet_end_of_text(recording);
        }
        input_read(input);
    }
    char *text = input->text + input->start;
    input->start += size + 1;
    size -= size && text[size - 1] == '\r';
    text[size] = '\0';
    size_t mark = recording->line_number++ ? 0 : utf8_mark_length(text, size);
    *line = (bot_line){.text = text + mark, .size = size - mark};
    return true;
}

/// Ticks name states by number, so they mean nothing if their machine was lost with the damage.
static bool can_resume_at(const bot_recording *recording, const bot_line *tick)
{
    static const char key[] = ",\"reloads\":";
    const char *reloads = tick->is_key ? strstr(tick->text, key) : NULL;
    return reloads ? strtol(reloads + strlen(key), NULL, 10) < recording->machine_count
                   : tick->is_key;
}

static bool accept_tick(bot_recording *recording, bot_line *tick)
{
    if (tick->time < recording->time) {
        return note_damage(recording, ": its time runs backwards");
    }
    if (recording->is_lost && !can_resume_at(recording, tick)) {
        return false;
    }
    if (recording->is_lost && recording->fault_count <= MOST_FAULTS_TOLD) {
        bot_fail(&recording->flaw, recording->flaw.status, "%s; the ticks are lost until %s",
                 recording->flaw.message, seconds_of(tick->time).text);
    }
    tick->follows_gap = recording->is_lost;
    recording->is_lost = false;
    recording->time = tick->time;
    return true;
}

static bool accept_line(bot_recording *recording, bot_line *line)
{
    if (!classify(line)) {
        return note_damage(recording, ": the line is not one of a recording");
    }
    if (line->kind == BOT_LINE_HEADER && recording->version) {
        return stop(recording, ": another recording begins within it");
    }
    recording->machine_count +=
        line->kind == BOT_LINE_MACHINE && strstr(line->text, "\"of\":\"bot\"");
    recording->has_ended |= line->kind == BOT_LINE_END;
    return line->kind != BOT_LINE_TICK || accept_tick(recording, line);
}

static bool read_line(bot_recording *recording, bot_line *line)
{
    while (!recording->is_done) {
        if (take_line(recording, line) && line->size && accept_line(recording, line)) {
            return true;
        }
    }
    return false;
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
    if (recording->input.state == INPUT_FAILED) {
        return bot_recording_flaw(recording, error);
    }
    return bot_fail(error, BOT_ERROR_FORMAT,
                    "%s is not a recording, or has lost its first line, which begins "
                    "{\"type\":\"header\" with no spaces; make one with "
                    "\"botwright run BOT --record FILE\"",
                    recording->path);
}

bot_status bot_recording_open(const char *path, bot_recording **recording, bot_error *error)
{
    *recording = NULL;
    bot_recording *made = calloc(1, sizeof *made);
    if (!made || !(made->path = strdup(path))) {
        free(made);
        return out_of_memory(error);
    }
    input_open(&made->input, path);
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
        input_close(&recording->input);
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

void bot_recording_skip_damage(bot_recording *recording)
{
    recording->skips_damage = true;
}

bool bot_recording_is_damaged(const bot_recording *recording)
{
    return recording->is_damaged;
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
