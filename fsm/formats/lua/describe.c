// From the file's parameters, states and transitions to the builder's.
//
// Where a fault leaves a gap, a stand-in fills it. The builder can then check the rest without
// reporting the gap again; it builds nothing once there is an error.
#include "fsm/formats/lua/describe.h"

#include "fsm/formats/lua/library.h"

enum {
    MACHINE_INITIAL,
    MACHINE_PARAMS,
    MACHINE_ANY_STATE,
    MACHINE_STATES
};
static const struct shape machine_shape = {
    .noun = "the machine",
    .example = "return { initialState = \"Idle\", states = { { name = \"Idle\" } } }",
    .keys = {"initialState", "parameters", "anyState", "states"},
};

enum {
    PARAM_NAME,
    PARAM_TYPE,
    PARAM_DEFAULT
};
static const struct shape param_shape = {
    .noun = "a parameter",
    .example = "{ name = \"health\", type = \"float\" }",
    .keys = {"name", "type", "default"},
    .is_named = true,
};

enum {
    NAME,
    TRANSITIONS,
    CHILDREN,
    INITIAL,
    STATE_KIND,
    BEHAVIOUR,
    FAILS
};
static const struct shape state_shape = {
    .noun = "a state",
    .example = "{ name = \"Idle\" }",
    .keys = {"name", "transitions", "states", "initialState", "kind", "behaviour", "fails"},
    .is_named = true,
};

enum {
    TO,
    CONDITIONS,
    MINIMUM_TIME,
    PRIORITY,
    TRANSITION_KIND,
    OUTCOME,
    REENTER,
    INTERNAL
};
static const struct shape transition_shape = {
    .noun = "a transition",
    .example = "{ to = \"Idle\" }",
    .keys = {"to", "conditions", "minimumTimeInState", "priority", "kind", "outcome", "reenter",
             "internal"},
};

/// The name that a record declares. One that only lacked its quotes still counts.
static const char *read_own_name(const struct reader *reader, const struct record *record,
                                 const struct shape *shape)
{
    record_require(reader, record, shape, 0);
    const char *name = value_name(reader, record->fields[0]);
    return name ? name : library_undefined_name(reader->lua, record->fields[0].index);
}

static float read_default(const struct reader *reader, struct value value, int type,
                          const char *name)
{
    float initial = 0;
    if (type == FSM_PARAM_FLOAT) {
        value_float(reader, value, &initial);
    } else if (type == FSM_PARAM_BOOL) {
        initial = value_flag(reader, value) ? 1 : 0;
    } else if (type == FSM_PARAM_TRIGGER && value_is_given(value)) {
        sandbox_fault(reader->lua, value.line, FSM_ERROR_TYPE,
                      "parameter \"%s\" is a trigger, which can have no default", name ? name : "");
    }
    return initial;
}

static void read_param(struct reader *reader, struct value value)
{
    static const char *const types[] = {"float", "bool", "trigger", NULL};
    lua_State *lua = reader->lua;
    struct record record;
    if (!value_record(reader, value, &param_shape, &record)) {
        reader->lost_params = true;
        return;
    }
    const char *name = read_own_name(reader, &record, &param_shape);
    record_require(reader, &record, &param_shape, PARAM_TYPE);
    int type = value_choice(reader, record.fields[PARAM_TYPE], types);
    fsm_param_def param = {
        .name = name,
        .type = type < 0 ? FSM_PARAM_FLOAT : (fsm_param_type)type,
        .initial = read_default(reader, record.fields[PARAM_DEFAULT], type, name),
        .place = reader_place(reader, record.fields[PARAM_NAME].line),
    };
    if (!name) {
        reader->lost_params = true;
        return;
    }
    fsm_builder_add_param(reader->builder, &param);
    if (lua_getfield(lua, reader->params, name) == LUA_TNIL && type >= 0) {
        lua_pushinteger(lua, type);
    } else {
        lua_pushboolean(lua, false);
    }
    lua_setfield(lua, reader->params, name);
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

/// Notes that a state is expected to exist, inside `parent` if that is not NULL.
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

static int32_t read_priority(const struct reader *reader, struct value value, int32_t usual)
{
    int is_whole = false;
    lua_Integer priority =
        value.type == LUA_TNUMBER ? lua_tointegerx(reader->lua, value.index, &is_whole) : 0;
    if (is_whole && priority >= INT32_MIN && priority <= INT32_MAX) {
        return (int32_t)priority;
    }
    if (value_is_given(value)) {
        value_refuse(reader, value, "a whole number that fits in 32 bits");
    }
    return usual;
}

/// `from` is NULL for any state.
static void read_transition(struct reader *reader, struct value value, const char *from)
{
    static const char *const kinds[] = {"interrupt", "normal", NULL};
    static const char *const outcomes[] = {"done", "failed", NULL};
    struct record record;
    if (!value_record(reader, value, &transition_shape, &record)) {
        return;
    }
    const struct value *fields = record.fields;
    record_require(reader, &record, &transition_shape, TO);
    fsm_transition_def transition = {.from = from ? from : FSM_ANY_STATE};
    transition.place = reader_place(reader, fields[TO].line);
    transition.to = value_name(reader, fields[TO]);
    transition.priority = read_priority(reader, fields[PRIORITY], from ? 0 : -1);
    transition.kind =
        value_choice(reader, fields[TRANSITION_KIND], kinds) == 1 ? FSM_NORMAL : FSM_INTERRUPT;
    transition.reenter = value_flag(reader, fields[REENTER]);
    transition.local = value_flag(reader, fields[INTERNAL]) && transition.to;

    fsm_guard extra = {.in_state_for = value_time(reader, fields[MINIMUM_TIME])};
    int outcome = value_choice(reader, fields[OUTCOME], outcomes);
    if (outcome >= 0) {
        extra.outcome = outcome == 0 ? FSM_DONE : FSM_FAILED;
    }
    transition.when = reader_describe_guard(reader, fields[CONDITIONS], extra);

    if (transition.to) {
        expect_state(reader, transition.to, NULL);
    } else {
        transition.to = add_stand_in(reader, new_stand_in_name(reader), NULL);
    }
    fsm_builder_add_transition(reader->builder, &transition);
}

static void read_transitions(struct reader *reader, struct value value, const char *from)
{
    struct list list = value_list(reader, value, &transition_shape);
    for (struct value item; list_next(reader, &list, &item);) {
        read_transition(reader, item, from);
    }
}

/// Reads how a state starts and ends. After a fault, it picks what draws no other.
static void read_nature(struct reader *reader, const struct record *record, bool has_children,
                        fsm_state_def *state)
{
    static const char *const kinds[] = {"parallel", "final", "history", "deepHistory", NULL};
    const struct value *fields = record->fields;
    int kind = value_choice(reader, fields[STATE_KIND], kinds);
    state->kind = kind < 0 ? FSM_STATE_PLAIN : (fsm_state_kind)(FSM_STATE_PARALLEL + kind);
    state->fails = value_flag(reader, fields[FAILS]);
    state->initial = value_name(reader, fields[INITIAL]);
    state->initial_place = reader_place(reader, fields[INITIAL].line);

    bool is_doubtful = kind < 0 && (value_is_given(fields[STATE_KIND]) || record->has_strays);
    if (is_doubtful) {
        state->fails = false;
        state->initial = has_children ? state->initial : NULL;
    }
    if (state->initial) {
        expect_state(reader, state->initial, state->name);
    } else if (has_children && kind < 0) {
        if (!is_doubtful && !value_is_given(fields[INITIAL])) {
            sandbox_fault(reader->lua, fields[NAME].line, FSM_ERROR_INITIAL,
                          "state \"%s\" has states of its own, but is missing \"initialState\"",
                          state->name);
        }
        state->initial = add_stand_in(reader, new_stand_in_name(reader), state->name);
    }
}

/// Whether the table at an index is met for the first time as a state with children.
static bool is_new_parent(const struct reader *reader, int table)
{
    const void *identity = lua_topointer(reader->lua, table);
    bool is_new = lua_rawgetp(reader->lua, reader->parents, identity) == LUA_TNIL;
    lua_pushboolean(reader->lua, true);
    lua_rawsetp(reader->lua, reader->parents, identity);
    lua_pop(reader->lua, 1);
    return is_new;
}

static void read_states(struct reader *reader, struct list *list, const char *parent, int depth);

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
    state.name = read_own_name(reader, &record, &state_shape);
    reader->lost_states |= !state.name;
    state.name = state.name ? state.name : new_stand_in_name(reader);
    state.behaviour_name = value_name(reader, fields[BEHAVIOUR]);
    state.behaviour_place = reader_place(reader, fields[BEHAVIOUR].line);
    lua_pushboolean(reader->lua, true);
    lua_setfield(reader->lua, reader->states, state.name);

    struct list children = value_list(reader, fields[CHILDREN], &state_shape);
    if (children.count && !is_new_parent(reader, value.index)) {
        sandbox_fault(reader->lua, fields[NAME].line, FSM_ERROR_DUPLICATE,
                      "duplicate state \"%s\": its table is listed twice, or contains itself",
                      state.name);
        return;
    }
    read_nature(reader, &record, children.count > 0, &state);
    fsm_builder_add_state(reader->builder, &state);
    read_transitions(reader, fields[TRANSITIONS], state.name);
    children.top = lua_gettop(reader->lua);
    read_states(reader, &children, state.name, depth + 1);
}

static void read_states(struct reader *reader, struct list *list, const char *parent, int depth)
{
    for (struct value item; list_next(reader, list, &item);) {
        read_state(reader, item, parent, depth);
    }
    reader->lost_states |= list->is_partial;
}

static void read_initial(struct reader *reader, const struct record *record)
{
    struct value value = record->fields[MACHINE_INITIAL];
    const char *name = value_name(reader, value);
    if (!value_is_given(value) && !record->has_strays) {
        sandbox_fault(
            reader->lua, record->line, FSM_ERROR_INITIAL,
            "the machine is missing \"initialState\", the name of the state it starts in");
    }
    if (name) {
        expect_state(reader, name, NULL);
    } else {
        name = add_stand_in(reader, new_stand_in_name(reader), NULL);
    }
    fsm_builder_set_initial_at(reader->builder, name, reader_place(reader, value.line));
}

static void read_machine(struct reader *reader, const struct record *record)
{
    const struct value *fields = record->fields;
    struct list params = value_list(reader, fields[MACHINE_PARAMS], &param_shape);
    for (struct value item; list_next(reader, &params, &item);) {
        read_param(reader, item);
    }
    reader->lost_params |=
        params.is_partial || (record->has_strays && !value_is_given(fields[MACHINE_PARAMS]));
    read_initial(reader, record);
    read_transitions(reader, fields[MACHINE_ANY_STATE], NULL);

    struct list states = value_list(reader, fields[MACHINE_STATES], &state_shape);
    if (states.count == 0 && !states.is_partial && !record->has_strays) {
        sandbox_fault(reader->lua, fields[MACHINE_STATES].line, FSM_ERROR_STRUCTURE,
                      "the machine has no states; list them as states = { %s, ... }",
                      state_shape.example);
    }
    read_states(reader, &states, NULL, 1);
    if (reader->lost_states || states.count == 0) {
        add_expected_states(reader);
    }
}

static int push_table(lua_State *lua)
{
    lua_newtable(lua);
    return lua_gettop(lua);
}

void reader_describe_machine(struct reader *reader)
{
    lua_State *lua = reader->lua;
    struct value result = {lua_gettop(lua), lua_type(lua, -1), 1, "what the file returns"};
    if (!value_is_given(result)) {
        sandbox_stop(
            lua, 1, FSM_ERROR_SOURCE,
            "the file returns no table; write return { initialState = ..., states = ... }");
    }
    // From here on nothing is collected, so the strings that were read stay where they are.
    lua_gc(lua, LUA_GCSTOP);
    reader->params = push_table(lua);
    reader->states = push_table(lua);
    reader->parents = push_table(lua);
    reader->guards = lua_newuserdatauv(lua, MAX_GUARDS * sizeof *reader->guards, 0);

    struct record record;
    if (value_record(reader, result, &machine_shape, &record)) {
        read_machine(reader, &record);
    } else {
        fsm_builder_give_up(reader->builder);
    }
}
