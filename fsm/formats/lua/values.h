// Taking the value that a file returned apart, into records, lists, names and numbers.
//
// Whatever is wrong is reported here, once, and the caller carries on with what can be made of it:
// a misspelt key is read as the right one, a lone item as a list of one.
#ifndef FSM_FORMATS_LUA_VALUES_H
#define FSM_FORMATS_LUA_VALUES_H

#include "fsm/formats/lua/line_origins.h"

#include <botwright/fsm/image.h>

// One table may be used in any number of places, so reading counts against the budget too. This
// also pays for what the builder will do with it.
#define STEPS_PER_RECORD 30

/// A value on Lua's stack.
struct value {
    int index;
    int type;
    uint32_t line;
    const char *key;   ///< What messages call it.
    const char *label; ///< The key that it had in a table that should have been a list.
};

#define MAX_KEYS 13

/// A kind of record.
struct shape {
    const char *noun;    ///< "a state"
    const char *example; ///< How one is written.
    /// Up to the first NULL. The first `positions` stand for [1], [2]... and serve only in
    /// messages.
    const char *keys[MAX_KEYS + 1];
    int positions;
    bool is_named; ///< Its first key is its name.
    /// If not 0, only so many keys are inherited. A file of release 0.1 may have the later ones in
    /// a metatable, for ends of its own.
    int inherited;
};

struct record {
    uint32_t line;
    bool has_strays; ///< Some key made no sense, and so might be one of those that are missing.
    struct value fields[MAX_KEYS];
};

struct list {
    int items; ///< The stack index of a table.
    int keys;  ///< That of the keys to visit in it; 0 for 1 to `count`, or -1 for the table itself.
    lua_Integer count, visited;
    struct origin origin;
    const struct shape *shape;
    int top;
    bool is_partial; ///< A fault may have cost it items.
};

/// One reading of a file: the outermost, or a sub-machine's for one state.
struct source {
    const struct source *user; ///< That of the state; NULL for the outermost.
    const char *file;
    const char *prefix; ///< Of its states' names: "Fight.". NULL for the outermost.
    size_t outline;     ///< Of the state.

    // Stack indices of tables:
    int declared; ///< By name: its own parameters and constants.
    int parents;  ///< By table: true if its children have been read.
};

struct reader {
    lua_State *lua;
    fsm_builder *builder;
    const fsm_load_options *options;
    struct origins origins;
    const struct source *source;
    size_t sub_machine_count, sub_machine_size;
    struct vector outlines; ///< See any_state.h.

    // Stack indices of tables by name:
    int params;       ///< Its type, or false if that is unknown.
    int declarations; ///< The first of each parameter and constant.
    int states; ///< True if it is declared, or else the state that refers to it as its initial one.
    /// By a parameter's type: the line that took it for one before it was declared.
    int presumed[FSM_PARAM_TRIGGER];

    /// A fault hid names, so unknown ones may be mere echoes.
    bool lost_params, lost_constants, lost_states;
    unsigned stand_ins;
    fsm_guard *guards; ///< Room for those of one transition.
    size_t guard_count;
    fsm_value_def *values; ///< Room for those of one state.
};

static inline bool value_is_given(struct value value)
{
    return value.type != LUA_TNIL;
}

static inline fsm_place reader_place(const struct reader *reader, uint32_t line)
{
    return sandbox_place(reader->lua, line);
}

/// Keeps the value on top of the stack to the end of the run. Others are safe from the collector
/// only until a sub-machine's file runs.
void reader_keep(const struct reader *reader);

/// Reports that a value is not `expected`, such as "a number".
void value_refuse(const struct reader *reader, struct value value, const char *expected);

/// Pushes a record's fields, in the order of the shape's keys. False if it is no table.
bool value_record(const struct reader *reader, struct value value, const struct shape *shape,
                  struct record *record);

/// Whether a record has a field; reports it if not.
bool record_require(const struct reader *reader, const struct record *record,
                    const struct shape *shape, int field);

/// The name that a record declares. One that only lacked its quotes still counts.
const char *record_name(const struct reader *reader, const struct record *record,
                        const struct shape *shape);

/// Starts on a list of records. It is empty if the value is nil.
struct list value_list(const struct reader *reader, struct value value, const struct shape *shape);

/// Pushes the next item, after dropping all that was pushed since the list was started.
bool list_next(const struct reader *reader, struct list *list, struct value *item);

// These give NULL, -1, false or 0 for a value that is wrong, and without a fault for nil.

const char *value_name(const struct reader *reader, struct value value);

/// The same, but it may be empty.
const char *value_text(const struct reader *reader, struct value value);

/// A list of names, or one alone, ending with NULL.
const char **value_names(const struct reader *reader, struct value value);

/// Its index among `choices`, which end with NULL.
int value_choice(const struct reader *reader, struct value value, const char *const *choices);

bool value_flag(const struct reader *reader, struct value value);
bool value_float(const struct reader *reader, struct value value, float *number);
fsm_time value_time(const struct reader *reader, struct value value);

#endif
