// From a transition's conditions to a guard. A faulty condition becomes an empty guard, in which
// the builder finds nothing more to report.
#include "fsm/formats/lua/describe.h"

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

static bool read_operand(const struct reader *reader, struct value operand, int type,
                         fsm_guard *guard)
{
    bool is_order = guard->comparison >= FSM_LESS && guard->comparison < FSM_EQUAL;
    if (type == FSM_PARAM_TRIGGER || (type == FSM_PARAM_BOOL && is_order)) {
        return true; // no value would do, as the builder will say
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
    // The builder has one place for a guard, and the only fault left to it is in one or the other.
    guard.place = reader_place(reader, fields[compares && type >= 0 ? COMPARISON : PARAM].line);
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
    fsm_time time = value_time(reader, fields[FOR_AT_LEAST]);
    if (guard.param || guard.test_name || guard.all.count || guard.any.count || guard.none.count) {
        guard.held_for = time;
    }
    return guard;
}

fsm_guard reader_describe_guard(struct reader *reader, struct value conditions, fsm_guard extra)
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
    if (extra.in_state_for) {
        guards[count++] = (fsm_guard){.in_state_for = extra.in_state_for};
    }
    return (fsm_guard){.all = {guards, count}};
}
