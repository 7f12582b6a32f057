// Describing to the builder the states and transitions that a .fsm file returned.
#include "fsm/formats/lua/to_builder.h"

#include "fsm/formats/lua/any_state.h"
#include "fsm/formats/lua/conditions.h"
#include "fsm/formats/lua/declarations.h"
#include "fsm/formats/lua/files.h"
#include "fsm/formats/lua/state_data.h"

#include <string.h>

enum {
    MACHINE_INITIAL,
    MACHINE_PARAMS,
    MACHINE_ANY_STATE,
    MACHINE_STATES,
    MACHINE_CONSTANTS,
    MACHINE_REQUESTS
};
static const struct shape machine_shape = {
    .noun = "the machine",
    .example = "return { initialState = \"Idle\", states = { { name = \"Idle\" } } }",
    .keys = {"initialState", "parameters", "anyState", "states", "constants", "requests"},
    .inherited = MACHINE_CONSTANTS,
};

enum {
    REQUEST_NAME,
    REQUEST_PRIORITY,
    REQUEST_INTERRUPT,
    REQUEST_DURATION,
    REQUEST_EXIT
};
static const struct shape request_shape = {
    .noun = "a request",
    .example = "{ name = \"crouch\" }",
    .keys = {"name", "priority", "interrupt", "duration", "exit"},
    .is_named = true,
};

enum {
    NAME,
    TRANSITIONS,
    CHILDREN,
    INITIAL,
    STATE_KIND,
    BEHAVIOUR,
    FAILS,
    DATA,
    SUB_MACHINE,
    ARGUMENTS,
    TAGS,
    ONLY_FOR,
    PARTS
};
static const struct shape state_shape = {
    .noun = "a state",
    .example = "{ name = \"Idle\" }",
    .keys = {"name", "transitions", "states", "initialState", "kind", "behaviour", "fails", "data",
             "machine", "arguments", "tags", "onlyFor", "parts"},
    .is_named = true,
    .inherited = DATA,
};

enum {
    TO,
    CONDITIONS,
    MINIMUM_TIME,
    PRIORITY,
    TRANSITION_KIND,
    OUTCOME,
    REENTER,
    INTERNAL,
    EVENT,
    ALWAYS,
    CHANCE,
    ON_REQUEST,
    TRANSIT
};
static const struct shape transition_shape = {
    .noun = "a transition",
    .example = "{ to = \"Idle\" }",
    .keys = {"to", "conditions", "minimumTimeInState", "priority", "kind", "outcome", "reenter",
             "internal", "event", "always", "chance", "onRequest", "transit"},
    .inherited = EVENT,
};

// The names of states

/// What the whole machine calls a state that the file being read calls `name`, which may be NULL.
static const char *full_name(const struct reader *reader, const char *name, uint32_t line)
{
    if (!name || !reader->source->prefix) {
        return name;
    }
    name = lua_pushfstring(reader->lua, "%s%s", reader->source->prefix, name);
    if (strlen(name) > FSM_MAX_NAME) {
        sandbox_stop(
            reader->lua, line, FSM_ERROR_LIMIT,
            "with the states that use this file in front, a name is longer than 255 bytes");
    }
    return name;
}

static const char *new_stand_in_name(struct reader *reader)
{
    return lua_pushfstring(reader->lua, "(unnamed %d)", (int)++reader->stand_ins);
}

static const char *add_stand_in(const struct reader *reader, const char *name, const char *parent)
{
    fsm_builder_add_state(reader->builder, &(fsm_state_def){.name = name, .parent = parent});
    return name;
}

/// Records that a state is expected to exist, inside `parent` if that is not NULL.
static void expect_state(const struct reader *reader, const char *name, const char *parent)
{
    lua_State *lua = reader->lua;
    int known = lua_getfield(lua, reader->states, name);
    if (known == LUA_TNIL || (known == LUA_TSTRING && parent)) {
        lua_pushstring(lua, parent ? parent : "");
        lua_setfield(lua, reader->states, name);
    }
    lua_pop(lua, 1);
}

/// Adds a stand-in for each state that was expected and never declared.
static void add_expected_states(const struct reader *reader)
{
    lua_State *lua = reader->lua;
    for (lua_pushnil(lua); lua_next(lua, reader->states); lua_pop(lua, 1)) {
        if (lua_type(lua, -1) == LUA_TSTRING) {
            add_stand_in(reader, lua_tostring(lua, -2), lua_tostring(lua, -1));
        }
    }
}

/// States to be entered together.
struct targets {
    const char *first;       ///< NULL for nil, or after a fault.
    const char *const *rest; ///< Ends with NULL, if it is not NULL itself.
    fsm_place place;
};

/// A name or a list of them, expected inside `parent` if that is not NULL.
static struct targets read_targets(const struct reader *reader, struct value value,
                                   const char *parent)
{
    const char *lone[2] = {0};
    const char **names = lone;
    if (value.type == LUA_TTABLE) {
        names = value_names(reader, value);
    } else {
        *lone = value_name(reader, value);
    }
    if (names && !*names && value.type == LUA_TTABLE) {
        sandbox_fault(reader->lua, value.line, FSM_ERROR_STRUCTURE, "%s needs at least one name",
                      value.key);
    }
    size_t count = 0;
    for (int top = lua_gettop(reader->lua); names && names[count];
         count++, lua_settop(reader->lua, top)) {
        names[count] = full_name(reader, names[count], value.line);
        expect_state(reader, names[count], parent);
    }
    return (struct targets){count ? *names : NULL, count > 1 ? names + 1 : NULL,
                            reader_place(reader, value.line)};
}

// Transitions

static int32_t read_whole(const struct reader *reader, struct value value, int32_t usual)
{
    int is_whole = false;
    lua_Integer number =
        value.type == LUA_TNUMBER ? lua_tointegerx(reader->lua, value.index, &is_whole) : 0;
    if (is_whole && number >= INT32_MIN && number <= INT32_MAX) {
        return (int32_t)number;
    }
    if (value_is_given(value)) {
        value_refuse(reader, value, "a whole number that fits in 32 bits");
    }
    return usual;
}

/// The event that a state raises as it finishes has the state's full name.
static const char *read_event(const struct reader *reader, struct value value)
{
    lua_State *lua = reader->lua;
    const char *event = value_name(reader, value);
    if (!event || !reader->source->prefix) {
        return event;
    }
    const char *spaced = lua_pushfstring(lua, " %s", event);
    const char *full = lua_pushfstring(lua, " done.state.%s", reader->source->prefix);
    return luaL_gsub(lua, spaced, " done.state.", full) + 1;
}

/// `from` is NULL for any state.
static void read_transition(struct reader *reader, struct value value, const char *from)
{
    static const char *const kinds[] = {"interrupt", "normal", NULL};
    struct record record;
    if (!value_record(reader, value, &transition_shape, &record)) {
        return;
    }
    const struct value *fields = record.fields;
    if (!value_is_given(fields[EVENT])) {
        record_require(reader, &record, &transition_shape, TO);
    }
    struct targets targets = read_targets(reader, fields[TO], NULL);
    fsm_transition_def transition = {from ? from : FSM_ANY_STATE, targets.first,
                                     .also_to = targets.rest, .place = targets.place};
    transition.priority = read_whole(reader, fields[PRIORITY], from ? 0 : -1);
    transition.kind =
        value_choice(reader, fields[TRANSITION_KIND], kinds) == 1 ? FSM_NORMAL : FSM_INTERRUPT;
    transition.reenter = value_flag(reader, fields[REENTER]);
    transition.local = value_flag(reader, fields[INTERNAL]) && transition.to;
    transition.event = read_event(reader, fields[EVENT]);
    transition.always = value_flag(reader, fields[ALWAYS]);
    transition.on_request = value_flag(reader, fields[ON_REQUEST]);
    transition.transit = value_flag(reader, fields[TRANSIT]);
    transition.when = read_guard(reader, (struct guard_keys){fields[CONDITIONS], fields[OUTCOME],
                                                             fields[MINIMUM_TIME], fields[CHANCE]});

    if (!transition.to && !transition.event) {
        transition.to = add_stand_in(reader, new_stand_in_name(reader), NULL);
    }
    if (!from && reader->source->user) {
        add_from_any_state(reader, transition, fields[TO].line);
    } else {
        fsm_builder_add_transition(reader->builder, &transition);
    }
}

static void read_transitions(struct reader *reader, struct value value, const char *from)
{
    struct list list = value_list(reader, value, &transition_shape);
    for (struct value item; list_next(reader, &list, &item);) {
        read_transition(reader, item, from);
    }
}

// A file's own keys

static int push_table(lua_State *lua)
{
    lua_newtable(lua);
    return lua_gettop(lua);
}

static void open_source(struct reader *reader, struct source *source)
{
    source->declared = push_table(reader->lua);
    source->parents = push_table(reader->lua);
    reader->source = source;
}

/// `parent` is the state that uses the file, or NULL.
static struct targets read_initial(struct reader *reader, const struct record *machine,
                                   const char *parent)
{
    struct value value = machine->fields[MACHINE_INITIAL];
    struct targets initial = read_targets(reader, value, parent);
    if (!value_is_given(value) && !machine->has_strays) {
        sandbox_fault(
            reader->lua, machine->line, FSM_ERROR_INITIAL,
            "the machine is missing \"initialState\", the name of the state it starts in");
    }
    if (!initial.first) {
        initial.first = add_stand_in(reader, new_stand_in_name(reader), parent);
    }
    return initial;
}

static void read_request(const struct reader *reader, struct value value)
{
    struct record record;
    if (!value_record(reader, value, &request_shape, &record)) {
        return;
    }
    const struct value *fields = record.fields;
    fsm_request_def request = {record_name(reader, &record, &request_shape)};
    request.priority = read_whole(reader, fields[REQUEST_PRIORITY], 0);
    request.interrupt = value_flag(reader, fields[REQUEST_INTERRUPT]);
    request.exit = value_name(reader, fields[REQUEST_EXIT]);
    request.place = reader_place(reader, fields[REQUEST_NAME].line);
    int32_t duration = read_whole(reader, fields[REQUEST_DURATION], 0);
    if (duration < 0) {
        value_refuse(reader, fields[REQUEST_DURATION], "a number of steps");
    }
    request.duration = duration < 0 ? 0 : (uint32_t)duration;
    if (request.name) {
        fsm_builder_add_request(reader->builder, &request);
    }
}

static void read_states(struct reader *reader, struct list *list, const char *parent, int depth);

static void read_top_states(struct reader *reader, const struct record *machine, const char *parent,
                            int depth)
{
    struct value value = machine->fields[MACHINE_STATES];
    struct list states = value_list(reader, value, &state_shape);
    if (states.count == 0 && !states.is_partial && !machine->has_strays) {
        sandbox_fault(reader->lua, value.line, FSM_ERROR_STRUCTURE,
                      "the machine has no states; list them as states = { %s, ... }",
                      state_shape.example);
    }
    read_states(reader, &states, parent, depth);
    reader->lost_states |= states.count == 0;
}

// Sub-machines

struct sub_machine {
    struct source source;
    struct record record;
};

/// Runs the file that a state uses, and reads its declarations and where it starts. False if the
/// state uses none, or after a fault.
static bool open_sub_machine(struct reader *reader, const struct record *user, fsm_state_def *state,
                             struct sub_machine *sub)
{
    const struct value *fields = user->fields;
    if (!value_is_given(fields[SUB_MACHINE]) && value_is_given(fields[ARGUMENTS]) &&
        !user->has_strays) {
        sandbox_fault(reader->lua, fields[ARGUMENTS].line, FSM_ERROR_STRUCTURE,
                      "state \"%s\" has arguments, but no machine to give them to", state->name);
    }
    if (!value_name(reader, fields[SUB_MACHINE])) {
        reader->lost_states |= value_is_given(fields[SUB_MACHINE]);
        return false;
    }
    if (value_is_given(fields[STATE_KIND])) {
        sandbox_stop(reader->lua, fields[STATE_KIND].line, FSM_ERROR_STRUCTURE,
                     "a state that uses a machine can have no kind");
    }
    sub->source =
        (struct source){reader->source, .prefix = lua_pushfstring(reader->lua, "%s.", state->name)};
    struct value result =
        run_sub_machine(reader, fields[SUB_MACHINE], fields[ARGUMENTS], &sub->source);
    if (!value_record(reader, result, &machine_shape, &sub->record)) {
        reader->lost_params = reader->lost_constants = reader->lost_states = true;
        return false;
    }
    fields = sub->record.fields;
    if (value_is_given(fields[MACHINE_REQUESTS])) {
        sandbox_fault(reader->lua, fields[MACHINE_REQUESTS].line, FSM_ERROR_STRUCTURE,
                      "a sub-machine can have no requests; list them in the outermost file");
    }
    open_source(reader, &sub->source);
    read_declarations(reader, fields[MACHINE_PARAMS], fields[MACHINE_CONSTANTS],
                      sub->record.has_strays);
    struct targets initial = read_initial(reader, &sub->record, state->name);
    state->initial = initial.first;
    state->also_initial = initial.rest;
    state->initial_place = initial.place;
    reader->source = sub->source.user;
    return true;
}

static void read_sub_machine(struct reader *reader, const struct sub_machine *sub, const char *user,
                             int depth)
{
    reader->source = &sub->source;
    read_top_states(reader, &sub->record, user, depth);
    outline_close(reader, sub->source.outline);
    read_transitions(reader, sub->record.fields[MACHINE_ANY_STATE], NULL);
    reader->source = sub->source.user;
}

// States

/// Reads how a state starts and ends. After a fault, it picks what draws no other.
static void read_nature(struct reader *reader, const struct record *record, bool has_children,
                        fsm_state_def *state)
{
    static const char *const kinds[] = {"parallel", "final", "history", "deepHistory", NULL};
    const struct value *fields = record->fields;
    int kind = value_choice(reader, fields[STATE_KIND], kinds);
    state->kind = kind < 0 ? FSM_STATE_PLAIN : (fsm_state_kind)(FSM_STATE_PARALLEL + kind);
    bool is_doubtful = kind < 0 && (value_is_given(fields[STATE_KIND]) || record->has_strays);
    state->fails = value_flag(reader, fields[FAILS]) && !is_doubtful;

    bool has_initial = value_is_given(fields[INITIAL]);
    if (!state->initial || has_initial) { // or else it starts as its sub-machine does
        bool may_start = has_children || state->initial || !is_doubtful;
        struct targets initial =
            may_start ? read_targets(reader, fields[INITIAL], state->name) : (struct targets){0};
        has_children |= state->initial != NULL;
        state->initial = initial.first;
        state->also_initial = initial.rest;
        state->initial_place = initial.place;
    }
    if (!state->initial && has_children && kind < 0) {
        if (!is_doubtful && !has_initial && !value_is_given(fields[SUB_MACHINE])) {
            sandbox_fault(reader->lua, fields[NAME].line, FSM_ERROR_INITIAL,
                          "state \"%s\" has states of its own, but is missing \"initialState\"",
                          state->name);
        }
        state->initial = add_stand_in(reader, new_stand_in_name(reader), state->name);
    }
}

/// Reads what a state does.
static void read_role(struct reader *reader, const struct value *fields, fsm_state_def *state)
{
    state->behaviour_name = value_name(reader, fields[BEHAVIOUR]);
    state->behaviour_place = reader_place(reader, fields[BEHAVIOUR].line);
    state->tags = value_names(reader, fields[TAGS]);
    state->only_for = value_names(reader, fields[ONLY_FOR]);
    state->parts = value_names(reader, fields[PARTS]);
    state->values = read_data(reader, fields[DATA]);
}

/// Whether the table at an index is met for the first time as a state with children.
static bool is_new_parent(const struct reader *reader, int table)
{
    lua_State *lua = reader->lua;
    lua_pushvalue(lua, table);
    bool is_new = lua_rawget(lua, reader->source->parents) == LUA_TNIL;
    lua_pushvalue(lua, table);
    lua_pushboolean(lua, true);
    lua_rawset(lua, reader->source->parents);
    lua_pop(lua, 1);
    return is_new;
}

static void read_state(struct reader *reader, struct value value, const char *parent, int depth)
{
    struct record record;
    if (!value_record(reader, value, &state_shape, &record)) {
        reader->lost_states = true;
        return;
    }
    const struct value *fields = record.fields;
    if (depth > FSM_MAX_DEPTH) {
        sandbox_stop(reader->lua, fields[NAME].line, FSM_ERROR_LIMIT,
                     "states are nested more than 100 deep");
    }
    fsm_state_def state = {.parent = parent, .place = reader_place(reader, fields[NAME].line)};
    state.name = full_name(reader, record_name(reader, &record, &state_shape), fields[NAME].line);
    reader->lost_states |= !state.name;
    state.name = state.name ? state.name : new_stand_in_name(reader);
    lua_pushboolean(reader->lua, true);
    lua_setfield(reader->lua, reader->states, state.name);

    struct sub_machine sub;
    bool has_sub = open_sub_machine(reader, &record, &state, &sub);
    read_role(reader, fields, &state);
    struct list children = value_list(reader, fields[CHILDREN], &state_shape);
    if (children.count && !is_new_parent(reader, value.index)) {
        sandbox_fault(reader->lua, fields[NAME].line, FSM_ERROR_DUPLICATE,
                      "duplicate state \"%s\": its table is listed twice, or contains itself",
                      state.name);
        return;
    }
    read_nature(reader, &record, children.count > 0, &state);
    fsm_builder_add_state(reader->builder, &state);
    bool has_outline = has_sub || reader->source->user;
    size_t outline = has_outline ? outline_open(reader, &state) : 0;
    read_transitions(reader, fields[TRANSITIONS], state.name);
    if (has_sub) {
        sub.source.outline = outline;
        read_sub_machine(reader, &sub, state.name, depth + 1);
    }
    children.top = lua_gettop(reader->lua);
    read_states(reader, &children, state.name, depth + 1);
    if (has_outline) {
        outline_close(reader, outline);
    }
}

static void read_states(struct reader *reader, struct list *list, const char *parent, int depth)
{
    for (struct value item; list_next(reader, list, &item);) {
        read_state(reader, item, parent, depth);
    }
    reader->lost_states |= list->is_partial;
}

static void read_machine(struct reader *reader, const struct record *record)
{
    const struct value *fields = record->fields;
    read_declarations(reader, fields[MACHINE_PARAMS], fields[MACHINE_CONSTANTS],
                      record->has_strays);
    struct targets initial = read_initial(reader, record, NULL);
    fsm_builder_set_initial_at(reader->builder, initial.first, initial.place);
    for (const char *const *more = initial.rest; more && *more; more++) {
        fsm_builder_add_initial(reader->builder, *more);
    }
    read_transitions(reader, fields[MACHINE_ANY_STATE], NULL);
    read_top_states(reader, record, NULL, 1);
    struct list requests = value_list(reader, fields[MACHINE_REQUESTS], &request_shape);
    for (struct value item; list_next(reader, &requests, &item);) {
        read_request(reader, item);
    }
    if (reader->lost_states) {
        add_expected_states(reader);
    }
}

void reader_describe_machine(struct reader *reader, const char *file, struct value result)
{
    lua_State *lua = reader->lua;
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    reader->params = push_table(lua);
    reader->declarations = push_table(lua);
    reader->states = push_table(lua);
    reader->presumed[FSM_PARAM_FLOAT] = push_table(lua);
    reader->presumed[FSM_PARAM_BOOL] = push_table(lua);
    reader->guards = lua_newuserdatauv(lua, MAX_GUARDS * sizeof *reader->guards, 0);
    reader->values = lua_newuserdatauv(lua, (FSM_MAX_VALUES + 1) * sizeof *reader->values, 0);
    struct source source = {.file = file};
    open_source(reader, &source);

    struct record record;
    if (value_record(reader, result, &machine_shape, &record)) {
        read_machine(reader, &record);
    } else {
        fsm_builder_give_up(reader->builder);
    }
    reader->source = NULL;
}
