// From bytes to messages, and from their text to values. Nothing here depends on the locale.
#include "connectors/gamebots/wire.h"

#include <string.h>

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

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool gb_same(const char *a, const char *b)
{
    for (; *a && lower(*a) == lower(*b); a++) {
        b++;
    }
    return *a == *b;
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

static double take_sign(const char **text)
{
    double sign = **text == '-' ? -1 : 1;
    *text += **text == '-' || **text == '+';
    return sign;
}

/// Appends digits to `value`, and returns how many there were.
static int take_digits(const char **text, double *value)
{
    int count = 0;
    for (; **text >= '0' && **text <= '9'; ++*text, count++) {
        *value = *value * 10 + (**text - '0');
    }
    return count;
}

static bool take_number(const char **text, double *number)
{
    double sign = take_sign(text);
    double digits = 0;
    double exponent = 0;
    int whole = take_digits(text, &digits);
    *text += **text == '.';
    int decimals = take_digits(text, &digits);
    if (lower(**text) == 'e') {
        ++*text;
        double exponent_sign = take_sign(text);
        if (!take_digits(text, &exponent)) {
            return false;
        }
        exponent *= exponent_sign;
    }
    *number = sign * digits / pow(10, decimals - exponent);
    return whole + decimals > 0 && fabs(*number) <= LARGEST;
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
