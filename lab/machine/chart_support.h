// The macros and functions that a chart's C scripts call. `botwright gen` copies this into each
// file that has any.
#include <botwright/fsm.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __GNUC__
#define CHART_UNUSED __attribute__((unused))
#else
#define CHART_UNUSED
#endif

// For the chart's author.

/// Whether the state of this name is active. Only a string compiles: In("alive"), not In('alive').
#define In(state) \
    fsm_exec_is_active(tick->exec, fsm_machine_find_state(fsm_exec_machine(tick->exec), _Generic((state), char *: (state), const char *: (state))))

/// A number or a truth value in the JSON object that the event carries; 0 if it has none so named.
#define EventNumber(name) chart_find_number(_event->data, name)

/// Gets each <log>. Define it when compiling to send them elsewhere.
#ifndef CHART_LOG
#define CHART_LOG(label, text) \
    fprintf(stderr, "%s%s%s\n", label, *(label) && *(text) ? ": " : "", text)
#endif

/// The most bytes that a <log> or the data of an event can have, with the terminator.
#ifndef CHART_TEXT_SIZE
#define CHART_TEXT_SIZE 1024
#endif

// For the C that is made from the chart's elements.

struct chart_data;

#define CHART_PARAMETERS CHART_UNUSED const fsm_tick *tick, CHART_UNUSED struct chart_data *data
#define CHART_LOCALS \
    CHART_UNUSED const fsm_event *_event = tick->event ? tick->event : &chart_no_event

CHART_UNUSED static const fsm_event chart_no_event = {.name = ""};

#define CHART_FOR_EACH(index, array)                                               \
    _Static_assert(_Generic(&(array), __typeof__(&(array)[0]) * : 0, default : 1), \
                   "<foreach> needs an array, not a pointer");                     \
    for (int index = 0; (index) < (int)(sizeof(array) / sizeof(array)[0]); (index)++)

struct chart_text {
    size_t length; ///< Counts on when the bytes are full.
    char bytes[CHART_TEXT_SIZE];
};

#define CHART_TEXT struct chart_text chart_text[1] = {{.length = 0}}

/// Appends a string, a number or a truth value: as it reads, or as JSON.
#define CHART_PUT(text, value, as_json) \
    _Generic((value),                           \
        char *: chart_put_string,               \
        const char *: chart_put_string,         \
        bool: chart_put_truth,                  \
        float: chart_put_float,                 \
        double: chart_put_double,               \
        long double: chart_put_double,          \
        unsigned long: chart_put_unsigned,      \
        unsigned long long: chart_put_unsigned, \
        default: chart_put_signed)(text, value, as_json)

/// Adds a member to the JSON object that the text is.
#define CHART_PUT_FIELD(text, name, value) \
    (chart_open_field(text, name), CHART_PUT(text, value, true), chart_print(text, "}"))

CHART_UNUSED FSM_PRINTF(2, 3) static void chart_print(struct chart_text *text, const char *format,
                                                      ...)
{
    if (text->length < sizeof text->bytes) {
        va_list args;
        va_start(args, format);
        int added =
            vsnprintf(text->bytes + text->length, sizeof text->bytes - text->length, format, args);
        va_end(args);
        text->length += (size_t)added;
    }
}

CHART_UNUSED static void chart_put_string(struct chart_text *text, const char *value, bool as_json)
{
    if (!value || !as_json) {
        chart_print(text, "%s", value ? value : "null");
        return;
    }
    chart_print(text, "\"");
    for (; *value; value++) {
        bool is_plain = (unsigned char)*value >= ' ' && *value != '"' && *value != '\\';
        chart_print(text, is_plain ? "%c" : "\\u%04x", *value);
    }
    chart_print(text, "\"");
}

CHART_UNUSED static void chart_put_truth(struct chart_text *text, bool value,
                                         CHART_UNUSED bool as_json)
{
    chart_print(text, value ? "true" : "false");
}

CHART_UNUSED static void chart_put_signed(struct chart_text *text, long long value,
                                          CHART_UNUSED bool as_json)
{
    chart_print(text, "%lld", value);
}

CHART_UNUSED static void chart_put_unsigned(struct chart_text *text, unsigned long long value,
                                            CHART_UNUSED bool as_json)
{
    chart_print(text, "%llu", value);
}

/// With as few digits as read back the same, and a point whatever the locale.
CHART_UNUSED static void chart_put_real(struct chart_text *text, double value, bool is_float,
                                        bool as_json)
{
    char digits[32] = "null";
    for (int count = 6; count <= 17 && (isfinite(value) || !as_json); count++) {
        snprintf(digits, sizeof digits, "%.*g", count, value);
        if ((is_float ? (double)strtof(digits, NULL) : strtod(digits, NULL)) == value) {
            break;
        }
    }
    // The locale's decimal mark, of however many bytes, is all that follows the whole part's digits
    // and is neither a digit nor the exponent.
    size_t whole = strspn(digits, "-0123456789");
    size_t mark = isfinite(value) ? strcspn(digits + whole, "0123456789e") : 0;
    chart_print(text, "%.*s%s%s", (int)whole, digits, mark ? "." : "", digits + whole + mark);
}

CHART_UNUSED static void chart_put_float(struct chart_text *text, float value, bool as_json)
{
    chart_put_real(text, (double)value, true, as_json);
}

CHART_UNUSED static void chart_put_double(struct chart_text *text, double value, bool as_json)
{
    chart_put_real(text, value, false, as_json);
}

CHART_UNUSED static void chart_open_field(struct chart_text *text, const char *name)
{
    if (text->length == 0) {
        chart_print(text, "{");
    } else if (text->length < sizeof text->bytes) {
        text->bytes[text->length - 1] = ',';
    }
    chart_put_string(text, name, true);
    chart_print(text, ":");
}

/// Reads a JSON value as a number. strtod() gets "2.5e3" as "25e2", which every locale reads alike.
/// C11 has no strtod_l(), and localeconv() is not safe among threads.
CHART_UNUSED static double chart_read_number(const char *value)
{
    char whole[64] = "", fraction[64] = "", digits[160];
    sscanf(value, "%63[0123456789+-].%63[0123456789]", whole, fraction);
    const char *end = value + strspn(value, "+-.0123456789");
    long exponent = *end == 'e' || *end == 'E' ? strtol(end + 1, NULL, 10) : 0;
    snprintf(digits, sizeof digits, "%s%se%.0f", whole, fraction,
             (double)exponent - (double)strlen(fraction));
    return strncmp(value, "true", 4) == 0 ? 1 : strtod(digits, NULL);
}

CHART_UNUSED static double chart_find_number(const char *json, const char *name)
{
    static const char space[] = " \t\r\n";
    int depth = 0;
    for (const char *c = json; c && *c; c += *c != '\0') {
        depth += (*c == '{' || *c == '[') - (*c == '}' || *c == ']');
        if (*c != '"') {
            continue;
        }
        const char *key = ++c;
        while (*c && *c != '"') {
            c += *c == '\\' && c[1] ? 2 : 1;
        }
        const char *colon = *c ? c + 1 + strspn(c + 1, space) : c;
        size_t length = (size_t)(c - key);
        if (depth == 1 && *colon == ':' && strncmp(key, name, length) == 0 && !name[length]) {
            return chart_read_number(colon + 1 + strspn(colon + 1, space));
        }
    }
    return 0;
}

CHART_UNUSED static void chart_fail(const fsm_tick *tick)
{
    fsm_exec_post(tick->exec, &(fsm_event){.name = "error.execution", .kind = FSM_EVENT_PLATFORM});
}

/// The text as an event's data, which is none if the text is empty or was cut short.
CHART_UNUSED static const char *chart_payload(const fsm_tick *tick, const struct chart_text *text)
{
    if (text->length >= sizeof text->bytes) {
        chart_fail(tick);
        return NULL;
    }
    return text->length ? text->bytes : NULL;
}

/// What is no time becomes a delay that the engine refuses.
CHART_UNUSED static fsm_time chart_delay(double seconds)
{
    return seconds >= 0 && seconds <= fsm_time_seconds(FSM_MAX_TIME) ? FSM_SECONDS(seconds) : -1;
}

/// False after raising error.execution.
CHART_UNUSED static bool chart_send(const fsm_tick *tick, const struct chart_text *text,
                                    fsm_event event)
{
    event.data = chart_payload(tick, text);
    if (!event.data && text->length) {
        return false;
    }
    bool is_sent = fsm_exec_post(tick->exec, &event) == FSM_OK;
    if (!is_sent) {
        chart_fail(tick);
    }
    return is_sent;
}

CHART_UNUSED static void chart_raise(const fsm_tick *tick, const char *name)
{
    fsm_exec_post(tick->exec, &(fsm_event){.name = name, .kind = FSM_EVENT_INTERNAL});
}
