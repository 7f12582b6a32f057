// How the library's structs appear in a recording: one description, for writing and for replay.
#ifndef BOT_RECORDING_LAYOUT_H
#define BOT_RECORDING_LAYOUT_H

#include <botwright/bot/base.h>

enum slot_type {
    SLOT_BOOL,
    SLOT_INT,
    SLOT_UINT,
    SLOT_FLOAT,
    SLOT_TIME,
    SLOT_WORD,   ///< An enumeration.
    SLOT_TEXT,   ///< An array of char.
    SLOT_STRING, ///< A pointer to one, or NULL.
    SLOT_RECORD, ///< A struct.
    SLOT_LIST,   ///< A pointer to structs, whose number is kept elsewhere.
};

/// A field. One that is larger than a value of its type is an array: a bot_vec is three floats.
struct slot {
    const char *name;
    size_t offset, size;
    enum slot_type type;
    int limit;                      ///< For an int that is an index: it is from 0 to below this.
    const char *(*word)(int value); ///< For a word; "?" after the last.
    const struct layout *layout;    ///< For a record or a list.
    size_t count_offset;            ///< For a list.
};

struct layout {
    size_t size;              ///< Of the struct.
    const struct slot *slots; ///< Ends with one that has no name.
};

/// The size of one of a slot's values.
size_t slot_value_size(const struct slot *slot);

#define OBSERVATION_SLOTS 14

extern const struct layout observation_layout; ///< Its standing keys.
extern const struct layout passing_layout;     ///< Its passing keys.
extern const struct layout level_layout;       ///< What of a level may change within a round.
extern const struct layout graph_layout;       ///< What may not.
extern const struct layout known_player_layout, known_item_layout, known_projectile_layout;
extern const struct layout orders_layout, command_layout, unit_command_layout;

/// What the answer to a question about the map is filed under: 24 bits of a hash of its points.
uint32_t question_key(const void *points, size_t size);

#endif
