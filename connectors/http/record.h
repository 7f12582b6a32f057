// Structs to JSON objects and back, by a table of their fields, so that both ends of the protocol
// work from one description.
#ifndef CONNECTORS_HTTP_RECORD_H
#define CONNECTORS_HTTP_RECORD_H

#include <botwright/bot/base.h>

#include <jansson.h>

/// With this, a float that is written and read again is the same float.
#define RECORD_DUMP_FLAGS (JSON_COMPACT | JSON_REAL_PRECISION(9))

enum field_type {
    FIELD_BOOL,
    FIELD_INT,   ///< An int, or a uint32_t that would fit one.
    FIELD_FLOAT, ///< A field with one that is not finite is left out.
    FIELD_MS,    ///< An fsm_time, in whole milliseconds.
    FIELD_WORD,  ///< An enumeration.
    FIELD_TEXT,  ///< An array of char, read through bot_text_copy().
};

/// A table of these ends with one that has no name.
struct field {
    const char *name;
    size_t offset;
    enum field_type type;
    size_t count;             ///< If not zero: an array of this many, or the size of a text.
    double least, most;       ///< For numbers.
    const char *const *words; ///< For a word: by value, ending with NULL.
};

enum record_rule {
    RECORD_REQUEST, ///< Fields may be left out, and keep their values; an unknown one is a slip.
    RECORD_REPLY,   ///< Every field must be there; unknown ones are a later server's, and skipped.
};

/// Returns NULL if memory is short.
json_t *record_write(const struct field *fields, const void *record);

/// Fails with BOT_ERROR_PROTOCOL, naming the field and what it should be.
bot_status record_read(const struct field *fields, const json_t *object, enum record_rule rule,
                       void *record, bot_error *error);

#endif
