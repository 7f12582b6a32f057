// From values to lines. The protocol has no escapes, so whatever could end a value is replaced.
#include "connectors/gamebots/wire.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#define LARGEST 1e9

static void put(struct gb_writer *writer, const char *bytes, size_t size)
{
    if (writer->failed || size == 0) {
        return;
    }
    if (writer->size + size > writer->capacity) {
        size_t capacity = 2 * (writer->size + size);
        char *grown = realloc(writer->bytes, capacity);
        if (!grown) {
            writer->failed = true;
            return;
        }
        writer->bytes = grown;
        writer->capacity = capacity;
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
