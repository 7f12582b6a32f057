#include "lab/inspector/abridge.h"

#include <string.h>

/// Each with its closing quote.
static const char *const unread_keys[BOT_LINE_END + 1][3] = {
    [BOT_LINE_MACHINE] = {"image\"", "whole_image\""},
    [BOT_LINE_LEVEL] = {"nodes\"", "links\""},
    [BOT_LINE_TICK] = {"answers\"", "items\""},
};

static bool begins(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/// `member` begins at its comma. A second `type`, however it is spelt, goes too: with one, a
/// recording could pass its own markup off as a layout.
static bool is_left_out(bot_line_kind kind, const char *member)
{
    const char *key = member + strspn(member, ", \t\r");
    if (*key++ != '"') {
        return false;
    }
    for (const char *const *unread = unread_keys[kind]; *unread; unread++) {
        if (begins(key, *unread)) {
            return true;
        }
    }
    return begins(key, "type\"") || key[strcspn(key, "\"\\")] == '\\';
}

/// The next comma or closing bracket that lies in no string, array or object; or `end`.
static const char *member_end(const char *at, const char *end)
{
    size_t depth = 0;
    for (bool in_string = false; at < end; at++) {
        if (in_string) {
            in_string = *at != '"';
            at += *at == '\\' && at + 1 < end;
        } else if (*at == '"') {
            in_string = true;
        } else if (*at == '{' || *at == '[') {
            depth++;
        } else if (*at == '}' || *at == ']' || *at == ',') {
            if (!depth) {
                break;
            }
            depth -= *at != ',';
        }
    }
    return at;
}

size_t abridge(const bot_line *line, char *out)
{
    const char *end = line->text + line->size;
    size_t size = 0;
    for (const char *member = line->text, *next; member < end; member = next) {
        next = member_end(member + 1, end);
        if (*member != ',' || !is_left_out(line->kind, member)) {
            memcpy(out + size, member, (size_t)(next - member));
            size += (size_t)(next - member);
        }
    }
    return size;
}
