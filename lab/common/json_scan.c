#include "lab/common/json_scan.h"

#include <stdbool.h>
#include <string.h>

/// From the opening quote of a JSON string to its closing one, or to the end of the text.
static const char *end_of_string(const char *at)
{
    for (at++; *(at += strcspn(at, "\"\\")) == '\\' && at[1]; at += 2) {
    }
    return at;
}

const char *scan_for_member(const char *object, const char *key)
{
    size_t length = strlen(key);
    int depth = 0;
    for (const char *at = object; at && *(at += strcspn(at, "\"{}")); at += *at != '\0') {
        if (*at != '"') {
            depth += *at == '{' ? 1 : -1;
        } else if (depth == 1 && !strncmp(at + 1, key, length) &&
                   !strncmp(at + 1 + length, "\":", 2)) {
            return at + length + strlen("\"\":");
        } else {
            at = end_of_string(at);
        }
        if (depth <= 0) {
            break;
        }
    }
    return NULL;
}

json_t *scan_and_parse(const char *object, const char *key)
{
    const char *text = scan_for_member(object, key);
    return text ? json_loads(text, JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, NULL) : NULL;
}

const char *scan_to_member_end(const char *at, const char *end)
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
