// Reading and writing the lines of GameBots2004. Nothing here depends on the locale.
#include "connectors/gamebots/wire.h"

#include "base/array.h"
#include "base/c_locale.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

// From bytes to messages, and from their text to values.

#define LARGEST 1e9

char *gb_reader_room(struct gb_reader *reader, size_t *size)
{
    if (reader->start > 0) {
        memmove(reader->bytes, reader->bytes + reader->start, reader->end - reader->start);
        reader->end -= reader->start;
        reader->searched -= reader->start;
        reader->start = 0;
    }
    *size = sizeof reader->bytes - reader->end;
    return reader->bytes + reader->end;
}

void gb_reader_fill(struct gb_reader *reader, size_t size)
{
    reader->end += size;
}

bool gb_reader_is_mid_line(const struct gb_reader *reader)
{
    return reader->start != reader->end || reader->skipping;
}

static char *next_line(struct gb_reader *reader)
{
    while (reader->searched < reader->end) {
        char *byte = &reader->bytes[reader->searched++];
        if (*byte == '\0') {
            *byte = '?';
        } else if (*byte == '\r' || *byte == '\n') {
            char *line = reader->bytes + reader->start;
            bool is_wanted = !reader->skipping && line != byte;
            *byte = '\0';
            reader->start = reader->searched;
            reader->skipping = false;
            if (is_wanted) {
                return line;
            }
        }
    }
    if (reader->end - reader->start == sizeof reader->bytes) {
        reader->start = reader->end;
        reader->skipping = true;
    }
    return NULL;
}

/// Ends the text at `at`, and returns what follows.
static char *cut(char *at)
{
    char *rest = *at ? at + 1 : at;
    *at = '\0';
    return rest;
}

bool gb_reader_next(struct gb_reader *reader, struct gb_message *message)
{
    char *line = next_line(reader);
    if (!line) {
        return false;
    }
    message->name = line;
    message->count = 0;
    char *rest = cut(line + strcspn(line, " "));
    while (message->count < GB_MAX_ATTRIBUTES) {
        char *open = strchr(rest, '{');
        char *close = open ? strchr(open, '}') : NULL;
        if (!close) {
            break;
        }
        rest = cut(close);
        message->attributes[message->count].key = open + 1;
        message->attributes[message->count++].value = cut(open + strcspn(open, " "));
    }
    return true;
}

bool gb_same(const char *a, const char *b)
{
    return c_strcasecmp(a, b) == 0;
}

bool gb_is(const struct gb_message *message, const char *name)
{
    return gb_same(message->name, name);
}

const char *gb_text(const struct gb_message *message, const char *key)
{
    for (size_t i = 0; i < message->count; i++) {
        if (gb_same(message->attributes[i].key, key)) {
            return message->attributes[i].value;
        }
    }
    return "";
}

bool gb_has(const struct gb_message *message, const char *key)
{
    return *gb_text(message, key);
}

bool gb_bool(const struct gb_message *message, const char *key, bool otherwise)
{
    const char *text = gb_text(message, key);
    return *text ? gb_same(text, "true") : otherwise;
}

/// Takes only decimals, where strtod() would also take spaces, hexadecimal and words.
static bool take_number(const char **text, double *number)
{
    const char *start = *text;
    char *end;
    *number = c_strtod(start, &end);
    *text += strspn(start, "+-.0123456789eE");
    return end > start && end == *text && fabs(*number) <= LARGEST;
}

static bool read_numbers(const char *text, double *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        if (!take_number(&text, &numbers[i]) || *text++ != (i + 1 < count ? ',' : '\0')) {
            return false;
        }
    }
    return true;
}

double gb_real(const struct gb_message *message, const char *key, double otherwise)
{
    double number;
    return read_numbers(gb_text(message, key), &number, 1) ? number : otherwise;
}

int gb_int(const struct gb_message *message, const char *key, int otherwise)
{
    return (int)gb_real(message, key, otherwise);
}

float gb_length(const struct gb_message *message, const char *key)
{
    return (float)gb_real(message, key, 0) * GB_SCALE;
}

bot_team gb_team(const struct gb_message *message, const char *key)
{
    int number = gb_int(message, key, GB_NO_TEAM);
    return number == 0 ? BOT_TEAM_RED : number == 1 ? BOT_TEAM_BLUE : BOT_TEAM_NONE;
}

bool gb_vector(const struct gb_message *message, const char *key, bot_vec *vector)
{
    double xyz[3];
    if (!read_numbers(gb_text(message, key), xyz, 3)) {
        return false;
    }
    *vector = bot_vec_scale((bot_vec){(float)xyz[0], (float)-xyz[1], (float)xyz[2]}, GB_SCALE);
    return true;
}

bool gb_point(const struct gb_message *message, const char *key, bot_vec *point)
{
    if (!gb_vector(message, key, point)) {
        return false;
    }
    point->z -= GB_WAIST;
    return true;
}

static float degrees(double angle)
{
    return (float)(remainder(angle, GB_FULL_TURN) * 360 / GB_FULL_TURN);
}

bool gb_angles(const struct gb_message *message, const char *key, bot_angles *angles)
{
    double pitch_yaw_roll[3];
    if (!read_numbers(gb_text(message, key), pitch_yaw_roll, 3)) {
        return false;
    }
    *angles = (bot_angles){degrees(-pitch_yaw_roll[1]), degrees(pitch_yaw_roll[0])};
    return true;
}

// From values to lines. The protocol has no escapes, so whatever could end a value is replaced.

static void put(struct gb_writer *writer, const char *bytes, size_t size)
{
    if (writer->failed || size == 0) {
        return;
    }
    if (!ARRAY_RESERVE(writer->bytes, writer->capacity, writer->size + size)) {
        writer->failed = true;
        return;
    }
    memcpy(writer->bytes + writer->size, bytes, size);
    writer->size += size;
}

static size_t plain_length(const char *text)
{
    size_t length = 0;
    while ((unsigned char)text[length] >= ' ' && text[length] != '{' && text[length] != '}') {
        length++;
    }
    return length;
}

bot_status gb_check_password(const char *password, bot_error *error)
{
    size_t length = plain_length(password);
    if (password[length] || length >= BOT_TEXT_SIZE) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "a GameBots2004 password can have at most %d bytes, and no braces or "
                        "control characters",
                        BOT_TEXT_SIZE - 1);
    }
    return BOT_OK;
}

static void put_text(struct gb_writer *writer, const char *text)
{
    while (*text) {
        size_t length = plain_length(text);
        put(writer, length ? text : "_", length ? length : 1);
        text += length ? length : 1;
    }
}

static void put_int(struct gb_writer *writer, int number)
{
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    put_text(writer, text);
}

/// Two decimals, printed as integers so that the locale has no say.
static void put_real(struct gb_writer *writer, double number)
{
    long long cents = isnan(number) ? 0 : llround(fmax(-LARGEST, fmin(number, LARGEST)) * 100);
    char text[32];
    snprintf(text, sizeof text, "%s%lld.%02lld", cents < 0 ? "-" : "", llabs(cents) / 100,
             llabs(cents) % 100);
    put_text(writer, text);
}

static void put_vector(struct gb_writer *writer, bot_vec vector, double unit)
{
    put_real(writer, vector.x / unit);
    put_text(writer, ",");
    put_real(writer, -vector.y / unit);
    put_text(writer, ",");
    put_real(writer, vector.z / unit);
}

/// Unreal takes the origin for "not given", so a point there is moved aside by a hair.
static void put_point(struct gb_writer *writer, bot_vec point)
{
    const float hair = 0.01F;
    point.z += GB_WAIST;
    put_vector(writer, bot_vec_length(point) < hair ? (bot_vec){hair, 0, 0} : point, GB_SCALE);
}

static int turn_units(float degrees)
{
    long units = isfinite(degrees) ? lround(remainder(degrees, 360) * GB_FULL_TURN / 360) : 0;
    return (int)((units + GB_FULL_TURN) % GB_FULL_TURN);
}

static void put_angles(struct gb_writer *writer, bot_angles angles)
{
    put_int(writer, turn_units(angles.pitch));
    put_text(writer, ",");
    put_int(writer, turn_units(-angles.yaw));
    put_text(writer, ",0");
}

static void put_argument(struct gb_writer *writer, char letter, va_list *arguments)
{
    switch (letter) {
    case 's':
        put_text(writer, va_arg(*arguments, const char *));
        break;
    case 'd':
        put_int(writer, va_arg(*arguments, int));
        break;
    case 'b':
        put_text(writer, va_arg(*arguments, int) ? "True" : "False");
        break;
    case 'f':
    case 'l':
        put_real(writer, va_arg(*arguments, double) / (letter == 'l' ? GB_SCALE : 1));
        break;
    case 'a':
        put_angles(writer, va_arg(*arguments, bot_angles));
        break;
    case 'p':
        put_point(writer, va_arg(*arguments, bot_vec));
        break;
    default:
        put_vector(writer, va_arg(*arguments, bot_vec), letter == 'v' ? GB_SCALE : 1);
        break;
    }
}

static void put_form(struct gb_writer *writer, const char *form, va_list *arguments)
{
    for (const char *mark; (mark = strchr(form, '%')); form = mark + 2) {
        put(writer, form, (size_t)(mark - form));
        put_argument(writer, mark[1], arguments);
    }
    put(writer, form, strlen(form));
}

void gb_write(struct gb_writer *writer, const char *form, ...)
{
    va_list arguments;
    va_start(arguments, form);
    put_form(writer, form, &arguments);
    va_end(arguments);
}

void gb_line(struct gb_writer *writer, const char *form, ...)
{
    va_list arguments;
    va_start(arguments, form);
    put_form(writer, form, &arguments);
    va_end(arguments);
    put(writer, "\r\n", 2);
}

int gb_writer_send(struct gb_writer *writer, int socket)
{
    if (writer->failed || gb_writer_backlog(writer) == 0) {
        return writer->failed ? ENOMEM : 0;
    }
    ssize_t sent = send(socket, writer->bytes + writer->sent, gb_writer_backlog(writer),
                        MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0) {
        return errno == EAGAIN || errno == EINTR ? 0 : errno;
    }
    writer->sent += (size_t)sent;
    if (writer->sent >= gb_writer_backlog(writer)) {
        memmove(writer->bytes, writer->bytes + writer->sent, gb_writer_backlog(writer));
        writer->size -= writer->sent;
        writer->sent = 0;
    }
    return 0;
}

void gb_writer_release(struct gb_writer *writer)
{
    free(writer->bytes);
    *writer = (struct gb_writer){0};
}
