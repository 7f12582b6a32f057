// The one description of the world's structs, and writing a struct as JSON by it. Recordings, the
// HTTP protocol and packets all work from the tables in field_tables.c, so that is where a new
// field is added.
#ifndef BOT_WIRE_WIRE_H
#define BOT_WIRE_WIRE_H

#include "bot/wire/json_writer.h"

#include <botwright/bot/base.h>

/// The ways in which a struct is written. Each has its own choice of the fields.
enum wire_form {
    WIRE_PACKED = 0,     ///< For a field that only a packet has, since that has them all.
    WIRE_RECORDED = 1,   ///< In a recording, which leaves out the fields that are zero.
    WIRE_REMEMBERED = 2, ///< Likewise, in the `known_` lists that show the bot's memory.
    WIRE_HTTP = 4,       ///< As in docs/http.md: zeros too, and times in whole milliseconds.
};

enum wire_type {
    WIRE_BOOL,
    WIRE_INT,
    WIRE_UINT,
    WIRE_WEAPON, ///< An int that is an index into the level's weapons.
    WIRE_FLOAT,
    WIRE_TIME,
    WIRE_WORD,   ///< An enumeration.
    WIRE_TEXT,   ///< An array of char.
    WIRE_STRING, ///< A pointer to one, or NULL.
    WIRE_RECORD, ///< A struct.
    WIRE_LIST,   ///< A pointer to structs, whose number is in another member.
    WIRE_RAW,    ///< For packets: a member without pointers, for which any bytes will do.
    WIRE_BYTES,  ///< For packets: a pointer to bytes, whose number is in another member.
};

#define WIRE_HTTP_WEAPONS 3 ///< The protocol has only the arena's, counting "none".

/// A member that is larger than a value of its type is an array: a bot_vec is three floats.
struct wire_field {
    unsigned forms; ///< Each wire_form that has it.
    enum wire_type type;
    const char *name;
    size_t name_length;
    size_t offset, size;
    const char *(*word)(int value);   ///< For a word; "?" after the last.
    const struct wire_layout *layout; ///< For a record or a list.
    size_t count_offset;              ///< For a list.

    /// Where HTTP has only the first so many of an array's values or of an enumeration's words. For
    /// a list, the most entries that HTTP allows.
    size_t http_count;
    double http_limit; ///< The greatest size of a float over HTTP; 0 for a million.
};

struct wire_layout {
    size_t size;                     ///< Of the struct.
    const struct wire_field *fields; ///< Ends with one that has no name.
};

// For tables, with WIRE_STRUCT defined as the struct that is being described:
//
//     WIRE_LAYOUT({WIRE_RECORDED | WIRE_HTTP, WIRE_MEMBER(WIRE_INT, health)}, ...)

// clang-format off
#define WIRE_NAMED(kind, key, member) \
    .name = (key), .name_length = sizeof(key) - 1, .offset = offsetof(WIRE_STRUCT, member), \
    .size = sizeof(((WIRE_STRUCT *)NULL)->member), .type = (kind)
#define WIRE_MEMBER(kind, member) WIRE_NAMED(kind, #member, member)
#define WIRE_POINTER(kind, member, count) \
    .name = #member, .name_length = sizeof #member - 1, .offset = offsetof(WIRE_STRUCT, member), \
    .size = sizeof(void *), .type = (kind), .count_offset = offsetof(WIRE_STRUCT, count)
#define WIRE_LIST_OF(entry, member, count) \
    WIRE_POINTER(WIRE_LIST, member, count), .layout = &wire_##entry
#define WIRE_BYTES_OF(member, count) WIRE_POINTER(WIRE_BYTES, member, count)
#define WIRE_LAYOUT(...) {sizeof(WIRE_STRUCT), (const struct wire_field[]){__VA_ARGS__, {0}}}
// clang-format on

extern const struct wire_layout wire_bot_self, wire_bot_player, wire_bot_item, wire_bot_projectile,
    wire_bot_flag, wire_bot_score, wire_bot_unit, wire_bot_event, wire_bot_orders, wire_bot_command,
    wire_bot_unit_command, wire_bot_sound, wire_bot_heard_player;

/// Without its level.
extern const struct wire_layout wire_bot_view;

#define WIRE_STANDING_FIELDS 14

/// The fields of an observation that a recording writes only when they change, and those that hold
/// for their own tick alone.
extern const struct wire_layout wire_observation_standing, wire_observation_passing;

/// The fields of a level that may change within a round, and its graph, which may not.
extern const struct wire_layout wire_level_rules, wire_level_graph;

/// For the `word` of a field in a table elsewhere.
const char *wire_team_name(int value);
const char *wire_result_name(int value);
const char *wire_mode_name(int value);
const char *wire_task_name(int value);

/// The size of one of a field's values.
static inline size_t wire_value_size(const struct wire_field *field)
{
    switch (field->type) {
    case WIRE_BOOL:
        return sizeof(bool);
    case WIRE_INT:
    case WIRE_UINT:
    case WIRE_FLOAT:
        return sizeof(uint32_t);
    case WIRE_TIME:
        return sizeof(fsm_time);
    case WIRE_RECORD:
        return field->layout->size;
    default:
        return field->size;
    }
}

/// How many values a field has in this form. More than one make an array.
size_t wire_value_count(const struct wire_field *field, enum wire_form form);

/// What a recording files the answer to a question about the map under: 24 bits of a hash of the
/// question's points.
uint32_t wire_question_key(const void *points, size_t size);

// Writing

/// One field's key and value, even if it is zero. Returns what json_write_key() does.
size_t wire_encode_field(struct json_writer *out, const struct wire_field *field,
                         enum wire_form form, const void *record);

/// Keys and values, into an object that the caller opens and closes.
void wire_encode_fields(struct json_writer *out, const struct wire_layout *layout,
                        enum wire_form form, const void *record);

/// Whether two lists of structs without pointers agree in every field that this form has.
bool wire_lists_match(const struct wire_layout *layout, enum wire_form form, const void *these,
                      const void *those, size_t count);

/// An object, and an array of them.
void wire_encode(struct json_writer *out, const struct wire_layout *layout, enum wire_form form,
                 const void *record);
void wire_encode_list(struct json_writer *out, const struct wire_layout *layout,
                      enum wire_form form, const void *records, size_t count);

#endif
