// Describing to the builder the parameters, states and transitions that a .fsm file returned.
#include "fsm/formats/lua/to_builder.h"

#include "fsm/formats/lua/library.h"

#define MAX_GUARDS 100000 // of one transition, as in the builder

// From a transition's conditions to a guard. A faulty condition becomes an empty guard, in which
// the builder finds nothing more to report.

enum {
    PARAM,
    COMPARISON,
    OPERAND,
    TEST,
    ALL,
    ANY,
    NONE,
    FOR_AT_LEAST
};

static const struct shape condition_shape = {
    .noun = "a condition",
    .example = "{ \"health\", \"<\", 20 }",
    .keys = {"the parameter", "comparison", "the value", "condition", "all", "any", "none",
             "forAtLeast"},
    .positions = 3,
};

enum {
    UNDECLARED = -1,
    UNTYPED = -2
};

static int type_of_param(const struct reader *reader, const char *name)
{
    int found = name ? lua_getfield(reader->lua, reader->params, name) : LUA_TBOOLEAN;
    return found == LUA_TNUMBER                        ? (int)lua_tointeger(reader->lua, -1)
           : found == LUA_TNIL && !reader->lost_params ? UNDECLARED
                                                       : UNTYPED;
}

/// False for a constant or a parameter that may be unknown only because of an earlier fault.
static bool is_worth_naming(const struct reader *reader, const char *name)
{
    return !reader->lost_constants && type_of_param(reader, name) != UNTYPED;
}

/// Seconds, or the name of a constant that has them.
static void read_time(const struct reader *reader, struct value value, fsm_time *time,
                      const char **name)
{
    if (value.type == LUA_TSTRING && !lua_isnumber(reader->lua, value.index)) {
        *name = reader->lost_constants ? NULL : value_name(reader, value);
    } else {
        *time = value_time(reader, value);
    }
}

static bool read_operand(const struct reader *reader, struct value operand, int type,
                         fsm_guard *guard)
{
    bool is_order = guard->comparison >= FSM_LESS && guard->comparison < FSM_EQUAL;
    if (type == FSM_PARAM_TRIGGER || (type == FSM_PARAM_BOOL && is_order)) {
        return true; // no value would do, as the builder will say
    }
    if (operand.type == LUA_TSTRING && !lua_isnumber(reader->lua, operand.index)) {
        const char *name = value_name(reader, operand);
        guard->value_name = type >= 0 && name && is_worth_naming(reader, name) ? name : NULL;
        return guard->value_name;
    }
    if (type >= 0) {
        operand.key = lua_pushfstring(reader->lua, "the value for the %s \"%s\"",
                                      type == FSM_PARAM_BOOL ? "bool" : "float", guard->param);
    }
    if (type == FSM_PARAM_BOOL || (type < 0 && operand.type == LUA_TBOOLEAN)) {
        guard->value = value_flag(reader, operand) ? 1 : 0;
        return operand.type == LUA_TBOOLEAN;
    }
    return value_float(reader, operand, &guard->value);
}

static fsm_guard read_comparison(const struct reader *reader, const struct record *record)
{
    static const char *const comparisons[] = {"<", "<=", ">", ">=", "==", "~=", NULL};
    const struct value *fields = record->fields;
    fsm_guard guard = {.param = value_name(reader, fields[PARAM])};
    int type = type_of_param(reader, guard.param);
    bool compares = value_is_given(fields[COMPARISON]) || value_is_given(fields[OPERAND]);
    bool is_sound = true;
    if (compares && !(value_is_given(fields[COMPARISON]) && value_is_given(fields[OPERAND]))) {
        sandbox_fault(reader->lua, fields[PARAM].line, FSM_ERROR_GUARD,
                      "a condition needs both a comparison and a value, as in %s, or neither",
                      condition_shape.example);
        is_sound = false;
    } else if (compares) {
        int choice = value_choice(reader, fields[COMPARISON], comparisons);
        guard.comparison = choice < 0 ? FSM_EQUAL : (fsm_comparison)(FSM_LESS + choice);
        is_sound = read_operand(reader, fields[OPERAND], type, &guard) && choice >= 0;
    }
    // The builder has one place for a guard, and the only fault left to it is in one of these.
    int culprit = !compares || type < 0 ? PARAM : guard.value_name ? OPERAND : COMPARISON;
    guard.place = reader_place(reader, fields[culprit].line);
    return type == UNDECLARED || (is_sound && type != UNTYPED) ? guard : (fsm_guard){0};
}

static fsm_guard *take_guards(struct reader *reader, lua_Integer count, uint32_t line)
{
    if (count > (lua_Integer)(MAX_GUARDS - reader->guard_count)) {
        sandbox_stop(reader->lua, line, FSM_ERROR_LIMIT,
                     "a transition passes the limit of 100000 conditions");
    }
    reader->guard_count += (size_t)count;
    return reader->guards + reader->guard_count - count;
}

static fsm_guard read_condition(struct reader *reader, struct value value, int depth);

/// Fills `guards`, and returns how many there are.
static size_t read_conditions(struct reader *reader, struct list *list, fsm_guard *guards,
                              int depth)
{
    size_t count = 0;
    for (struct value item; list_next(reader, list, &item);) {
        guards[count++] = read_condition(reader, item, depth);
    }
    return count;
}

static fsm_guard_list read_group(struct reader *reader, struct value value, int depth)
{
    if (!value_is_given(value)) {
        return (fsm_guard_list){0};
    }
    if (depth == FSM_MAX_DEPTH) {
        sandbox_stop(reader->lua, value.line, FSM_ERROR_LIMIT,
                     "conditions are nested more than 100 deep; does one contain itself?");
    }
    struct list list = value_list(reader, value, &condition_shape);
    if (list.count == 0 && !list.is_partial) {
        sandbox_fault(reader->lua, value.line, FSM_ERROR_GUARD, "%s needs at least one condition",
                      value.key);
    }
    fsm_guard *guards = take_guards(reader, list.count, value.line);
    return (fsm_guard_list){guards, read_conditions(reader, &list, guards, depth + 1)};
}

static void check_form(const struct reader *reader, const struct record *record)
{
    int forms = value_is_given(record->fields[PARAM]);
    for (int i = TEST; i <= NONE; i++) {
        forms += value_is_given(record->fields[i]);
    }
    bool is_headless =
        !value_is_given(record->fields[PARAM]) &&
        (value_is_given(record->fields[COMPARISON]) || value_is_given(record->fields[OPERAND]));
    if (forms > 1 || ((forms == 0 || is_headless) && !record->has_strays)) {
        sandbox_fault(reader->lua, record->line, FSM_ERROR_GUARD,
                      "a condition needs %s of these: a parameter, condition, all, any or none",
                      forms ? "only one" : "one");
    }
}

static fsm_guard read_condition(struct reader *reader, struct value value, int depth)
{
    struct record record;
    if (!value_record(reader, value, &condition_shape, &record)) {
        return (fsm_guard){0};
    }
    const struct value *fields = record.fields;
    check_form(reader, &record);
    fsm_guard guard = value_is_given(fields[PARAM])
                          ? read_comparison(reader, &record)
                          : (fsm_guard){.place = reader_place(reader, fields[TEST].line)};
    guard.test_name = value_name(reader, fields[TEST]);
    guard.all = read_group(reader, fields[ALL], depth);
    guard.any = read_group(reader, fields[ANY], depth);
    guard.none = read_group(reader, fields[NONE], depth);
    read_time(reader, fields[FOR_AT_LEAST], &guard.held_for, &guard.held_for_name);
    bool is_sound =
        guard.param || guard.test_name || guard.all.count || guard.any.count || guard.none.count;
    return is_sound ? guard : (fsm_guard){.place = guard.place};
}

/// The guard of a transition with these conditions, and with what else `extra` asks for. It lasts
/// until the next call.
static fsm_guard describe_guard(struct reader *reader, struct value conditions, fsm_guard extra)
{
    // All go into one list, which the builder makes one node, or none if there is one item.
    struct list list = value_list(reader, conditions, &condition_shape);
    reader->guard_count = 0;
    fsm_guard *guards = take_guards(reader, list.count + 2, conditions.line);
    size_t count = 0;
    if (extra.outcome) {
        guards[count++] = (fsm_guard){.outcome = extra.outcome};
    }
    count += read_conditions(reader, &list, guards + count, 0);
    if (extra.in_state_for || extra.in_state_for_name) {
        extra.outcome = FSM_CONTINUE;
        guards[count++] = extra;
    }
    return (fsm_guard){.all = {guards, count}};
}

// Parameters, states and transitions.

enum {
    MACHINE_INITIAL,
    MACHINE_PARAMS,
    MACHINE_ANY_STATE,
    MACHINE_STATES,
    MACHINE_CONSTANTS
};
static const struct shape machine_shape = {
    .noun = "the machine",
    .example = "return { initialState = \"Idle\", states = { { name = \"Idle\" } } }",
    .keys = {"initialState", "parameters", "anyState", "states", "constants"},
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
    CONSTANT_NAME,
    CONSTANT_DEFAULT,
    CONSTANT_MIN,
    CONSTANT_MAX,
    CONSTANT_HELP,
    CONSTANT_OF,
    CONSTANT_TIMES,
    CONSTANT_PLUS
};
static const struct shape constant_shape = {
    .noun = "a constant",
    .example = "{ name = \"badlyHurt\", default = 40, min = 0, max = 100 }",
    .keys = {"name", "default", "min", "max", "help", "of", "times", "plus"},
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

/// Either a default, perhaps with both ends of a range, or what makes it follow another.
static bool check_constant_form(const struct reader *reader, const struct record *record)
{
    const struct value *fields = record->fields;
    if (value_is_given(fields[CONSTANT_OF])) {
        return true;
    }
    bool has_range = value_is_given(fields[CONSTANT_MIN]) || value_is_given(fields[CONSTANT_MAX]);
    return record_require(reader, record, &constant_shape, CONSTANT_DEFAULT) &&
           (!has_range || (record_require(reader, record, &constant_shape, CONSTANT_MIN) &&
                           record_require(reader, record, &constant_shape, CONSTANT_MAX)));
}

static void read_constant(struct reader *reader, struct value value)
{
    struct record record;
    if (!value_record(reader, value, &constant_shape, &record)) {
        reader->lost_constants = true;
        return;
    }
    const struct value *fields = record.fields;
    fsm_constant_def constant = {.name = read_own_name(reader, &record, &constant_shape)};
    constant.help = value_name(reader, fields[CONSTANT_HELP]);
    constant.of = value_name(reader, fields[CONSTANT_OF]);
    constant.place = reader_place(reader, fields[CONSTANT_NAME].line);
    bool is_sound = check_constant_form(reader, &record) && constant.name;
    float *const numbers[MAX_KEYS] = {
        [CONSTANT_DEFAULT] = &constant.value, [CONSTANT_MIN] = &constant.min,
        [CONSTANT_MAX] = &constant.max,       [CONSTANT_TIMES] = &constant.times,
        [CONSTANT_PLUS] = &constant.plus,
    };
    for (int i = 0; i < MAX_KEYS; i++) {
        is_sound &=
            !numbers[i] || !value_is_given(fields[i]) || value_float(reader, fields[i], numbers[i]);
    }
    if (is_sound && value_is_given(fields[CONSTANT_TIMES]) && constant.times == 0) {
        value_refuse(reader, fields[CONSTANT_TIMES], "a number other than 0");
    }
    if (is_sound && !(constant.of && reader->lost_constants)) {
        fsm_builder_add_constant(reader->builder, &constant);
    } else {
        reader->lost_constants = true;
    }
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

    fsm_guard extra = {.place = reader_place(reader, fields[MINIMUM_TIME].line)};
    read_time(reader, fields[MINIMUM_TIME], &extra.in_state_for, &extra.in_state_for_name);
    int outcome = value_choice(reader, fields[OUTCOME], outcomes);
    if (outcome >= 0) {
        extra.outcome = outcome == 0 ? FSM_DONE : FSM_FAILED;
    }
    transition.when = describe_guard(reader, fields[CONDITIONS], extra);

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
    struct list constants = value_list(reader, fields[MACHINE_CONSTANTS], &constant_shape);
    for (struct value item; list_next(reader, &constants, &item);) {
        read_constant(reader, item);
    }
    reader->lost_constants |=
        constants.is_partial || (record->has_strays && !value_is_given(fields[MACHINE_CONSTANTS]));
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
