// From a transition's conditions to a guard. A faulty condition becomes an empty guard, in which
// the builder finds nothing more to report.
#include "fsm/formats/lua/conditions.h"

enum {
    PARAM,
    COMPARISON,
    OPERAND,
    TEST,
    ALL,
    ANY,
    NONE,
    FOR_AT_LEAST,
    CHANCE
};

static const struct shape condition_shape = {
    .noun = "a condition",
    .example = "{ \"health\", \"<\", 20 }",
    .keys = {"the parameter", "comparison", "the value", "condition", "all", "any", "none",
             "forAtLeast", "chance"},
    .positions = 3,
    .inherited = CHANCE,
};

static const struct shape range_shape = {
    .noun = "a range of times",
    .example = "{ 1, 3 }",
    .keys = {"the shortest time", "the longest time"},
    .positions = 2,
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

static bool is_name(const struct reader *reader, struct value value)
{
    return value.type == LUA_TSTRING && !lua_isnumber(reader->lua, value.index);
}

/// Seconds, or the name of a constant that has them.
static void read_time(const struct reader *reader, struct value value, fsm_time *time,
                      const char **name)
{
    if (is_name(reader, value)) {
        *name = reader->lost_constants ? NULL : value_name(reader, value);
    } else {
        *time = value_time(reader, value);
    }
}

/// A time in state, or the two between which one is drawn.
static fsm_guard read_wait(const struct reader *reader, struct value value)
{
    fsm_guard guard = {.place = reader_place(reader, value.line)};
    struct record range;
    if (value.type != LUA_TTABLE || !value_record(reader, value, &range_shape, &range)) {
        read_time(reader, value, &guard.in_state_for, &guard.in_state_for_name);
        return guard;
    }
    struct value longest = range.fields[1];
    if (record_require(reader, &range, &range_shape, 0)) {
        record_require(reader, &range, &range_shape, 1);
    }
    read_time(reader, range.fields[0], &guard.in_state_for, &guard.in_state_for_name);
    read_time(reader, longest, &guard.in_state_up_to, &guard.in_state_up_to_name);
    // To the builder, a range that ends at 0 is none.
    double seconds = longest.type == LUA_TNUMBER ? lua_tonumber(reader->lua, longest.index) : -1;
    bool ends_at_0 = seconds >= 0 && seconds < 1 && !guard.in_state_up_to;
    if (ends_at_0 && (guard.in_state_for || guard.in_state_for_name)) {
        sandbox_fault(reader->lua, longest.line, FSM_ERROR_GUARD,
                      "a range of times ends before it starts");
    }
    return guard;
}

static void read_chance(const struct reader *reader, struct value value, fsm_guard *guard)
{
    static const fsm_guard always;
    double chance = value.type == LUA_TNUMBER ? lua_tonumber(reader->lua, value.index) : -1;
    if (is_name(reader, value)) {
        guard->chance_name = reader->lost_constants ? NULL : value_name(reader, value);
    } else if (chance >= 0 && chance <= 1) {
        guard->chance = (float)chance;
        if (guard->chance == 0) { // which the builder takes for no chance given
            guard->none = (fsm_guard_list){&always, 1};
        }
    } else if (value_is_given(value)) {
        value_refuse(reader, value, "a number from 0 to 1");
    }
}

static bool has_chance(const fsm_guard *guard)
{
    return guard->chance > 0 || guard->chance_name || guard->none.count;
}

/// A sub-machine that is read later may yet declare the parameter, and must then agree.
static void presume_type(const struct reader *reader, const char *param, struct value operand)
{
    lua_pushinteger(reader->lua, operand.line);
    lua_setfield(reader->lua,
                 reader->presumed[operand.type == LUA_TBOOLEAN ? FSM_PARAM_BOOL : FSM_PARAM_FLOAT],
                 param);
}

static bool read_operand(const struct reader *reader, struct value operand, int type,
                         fsm_guard *guard)
{
    bool is_order = guard->comparison >= FSM_LESS && guard->comparison < FSM_EQUAL;
    if (type == FSM_PARAM_TRIGGER || (type == FSM_PARAM_BOOL && is_order)) {
        return true; // no value would do, as the builder will say
    }
    if (is_name(reader, operand)) {
        const char *name = value_name(reader, operand);
        guard->value_name = type != UNTYPED && name && is_worth_naming(reader, name) ? name : NULL;
        return guard->value_name;
    }
    if (type >= 0) {
        operand.key = lua_pushfstring(reader->lua, "the value for the %s \"%s\"",
                                      type == FSM_PARAM_BOOL ? "bool" : "float", guard->param);
    } else if (type == UNDECLARED) {
        presume_type(reader, guard->param, operand);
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
    int forms = value_is_given(record->fields[PARAM]) + value_is_given(record->fields[CHANCE]);
    for (int i = TEST; i <= NONE; i++) {
        forms += value_is_given(record->fields[i]);
    }
    bool is_headless =
        !value_is_given(record->fields[PARAM]) &&
        (value_is_given(record->fields[COMPARISON]) || value_is_given(record->fields[OPERAND]));
    if (forms > 1 || ((forms == 0 || is_headless) && !record->has_strays)) {
        sandbox_fault(
            reader->lua, record->line, FSM_ERROR_GUARD,
            "a condition needs %s of these: a parameter, condition, all, any, none or chance",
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
    read_chance(reader, fields[CHANCE], &guard);
    read_time(reader, fields[FOR_AT_LEAST], &guard.held_for, &guard.held_for_name);
    bool is_sound = guard.param || guard.test_name || guard.all.count || guard.any.count ||
                    guard.none.count || has_chance(&guard);
    if (value_is_given(fields[CHANCE]) && value_is_given(fields[FOR_AT_LEAST])) {
        sandbox_fault(reader->lua, fields[FOR_AT_LEAST].line, FSM_ERROR_GUARD,
                      "a chance is drawn at once, so it takes no forAtLeast");
        is_sound = false;
    }
    return is_sound ? guard : (fsm_guard){.place = guard.place};
}

fsm_guard read_guard(struct reader *reader, struct guard_keys keys)
{
    static const char *const outcomes[] = {"done", "failed", NULL};
    fsm_guard last = read_wait(reader, keys.time_in_state);
    read_chance(reader, keys.chance, &last);
    if (!value_is_given(keys.time_in_state)) {
        last.place = reader_place(reader, keys.chance.line);
    }
    int outcome = value_choice(reader, keys.outcome, outcomes);

    // All go into one list, which the builder makes one node, or none if there is one item.
    struct list list = value_list(reader, keys.conditions, &condition_shape);
    reader->guard_count = 0;
    fsm_guard *guards = take_guards(reader, list.count + 2, keys.conditions.line);
    size_t count = 0;
    if (outcome >= 0) {
        guards[count++] = (fsm_guard){.outcome = outcome == 0 ? FSM_DONE : FSM_FAILED};
    }
    count += read_conditions(reader, &list, guards + count, 0);
    if (last.in_state_for || last.in_state_for_name || last.in_state_up_to ||
        last.in_state_up_to_name || has_chance(&last)) {
        guards[count++] = last;
    }
    return (fsm_guard){.all = {guards, count}};
}
