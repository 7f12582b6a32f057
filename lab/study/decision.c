// What one executor decided in a recorded tick, as JSON and in words.
#include "lab/study/decision.h"

#include "base/array.h"
#include "base/c_locale.h"

#include <math.h>
#include <string.h>

static const json_t *machine_of(const struct tick_cursor *cursor, uint32_t unit)
{
    return cursor->machines[unit ? OF_UNITS : OF_BOT];
}

/// Lists are numbered from 1. Any other number gives NULL.
static json_t *numbered(const json_t *machine, const char *list, json_int_t number)
{
    return json_array_get(json_object_get(machine, list), (size_t)number - 1);
}

const json_t *recorded_state(const json_t *machine, json_int_t number)
{
    return numbered(machine, "states", number);
}

const char *recorded_weapon_name(const struct tick_cursor *cursor, int weapon)
{
    return field_text(json_array_get(cursor->weapons, (size_t)weapon), "name");
}

static const char *state_name(const json_t *machine, const json_t *number, const char *if_none)
{
    const json_t *state = numbered(machine, "states", whole_of(number));
    return state ? field_text(state, "name") : whole_of(number) ? "?" : if_none;
}

/// From a number or a list of them.
static json_t *target_names(const json_t *machine, const json_t *to)
{
    if (json_array_size(to) == 0) {
        return json_string(state_name(machine, to, "(stays)"));
    }
    json_t *names = json_array();
    FOR_EACH_ITEM(target, to) {
        json_array_append_new(names, json_string(state_name(machine, target, "?")));
    }
    json_t *joined = join_texts(names, NULL, " ");
    json_decref(names);
    return joined;
}

static json_t *name_ends(const json_t *machine, const json_t *move, const char *words)
{
    return json_pack("{ss so ss}", "from", state_name(machine, json_object_get(move, "from"), "*"),
                     "to", target_names(machine, json_object_get(move, "to")), words,
                     field_text(move, words));
}

json_t *decision_transition(const json_t *machine, json_int_t number)
{
    const json_t *transition = numbered(machine, "transitions", number);
    return transition ? name_ends(machine, transition, "when")
                      : json_pack("{ss ss ss}", "from", "?", "to", "?", "when", "?");
}

json_t *decision_states(const struct tick_cursor *cursor, uint32_t unit)
{
    const json_t *active = json_object_get(tick_cursor_executor(cursor, unit), "states");
    json_t *states = json_array();
    FOR_EACH_ITEM(state, active) {
        const char *name = state_name(machine_of(cursor, unit), json_array_get(state, 0), "?");
        json_array_append_new(
            states, json_pack("{ss ss}", "name", name, "phase", text_of(json_array_get(state, 1))));
    }
    return states;
}

json_t *decision_name_fired(const json_t *machine, const json_t *fired)
{
    json_t *named = json_array();
    FOR_EACH_ITEM(move, fired) {
        json_t *one = name_ends(machine, move, "reason");
        if (*field_text(move, "words")) {
            json_object_set(one, "words", json_object_get(move, "words"));
        }
        json_array_append_new(named, one);
    }
    return named;
}

json_t *decision_fired(const struct tick_cursor *cursor, uint32_t unit, const json_t *fired)
{
    return decision_name_fired(machine_of(cursor, unit), fired);
}

static json_t *name_candidates(const json_t *machine, const json_t *why)
{
    json_t *candidates = json_array();
    FOR_EACH_ITEM(entry, why) {
        json_t *named = decision_transition(machine, whole_of(json_array_get(entry, 0)));
        json_object_set_new(named, "verdict", json_string(text_of(json_array_get(entry, 1))));
        json_object_set_new(named, "words", json_string(text_of(json_array_get(entry, 2))));
        json_array_append_new(candidates, named);
    }
    return candidates;
}

/// Triggers are left out: the step has spent them, and the candidates tell which were set.
static json_t *name_values(const json_t *machine, const json_t *values)
{
    json_t *named = json_object();
    FOR_EACH_ITEM(name, json_object_get(machine, "parameters")) {
        const char *type =
            text_of(json_array_get(json_object_get(machine, "parameter_types"), name_at));
        json_t *value = json_array_get(values, name_at);
        if (value && strcmp(type, "bool") == 0) {
            json_object_set_new(named, text_of(name), json_boolean(json_number_value(value) != 0));
        } else if (strcmp(type, "trigger") != 0) {
            json_object_set(named, text_of(name), value);
        }
    }
    return named;
}

static json_t *name_owners(const json_t *machine, json_t *owners)
{
    json_t *named = json_object();
    const char *kind;
    json_t *state;
    json_object_foreach(owners, kind, state) {
        json_object_set_new(named, kind, json_string(state_name(machine, state, "?")));
    }
    return named;
}

static json_t *list_at(const json_t *object, const char *key)
{
    json_t *list = json_object_get(object, key);
    return json_is_array(list) ? json_incref(list) : json_array();
}

static uint32_t subject_of_event(const json_t *event)
{
    return WIRE_SALVAGE(bot_event, event).other.index;
}

static uint32_t subject_of_command(const json_t *command)
{
    return WIRE_SALVAGE(bot_unit_command, command).unit.index;
}

/// The items of a tick's list that are about a unit, or with none all of them.
static json_t *concerning(const json_t *tick, const char *list,
                          uint32_t (*subject_of)(const json_t *item), uint32_t unit)
{
    json_t *chosen = json_array();
    FOR_EACH_ITEM(item, json_object_get(tick, list)) {
        if (!unit || subject_of(item) == unit) {
            json_array_append(chosen, item);
        }
    }
    return chosen;
}

static json_t *name_orders(const struct tick_cursor *cursor, json_t *orders)
{
    json_t *named = json_is_object(orders) ? json_copy(orders) : json_object();
    const char *weapon = recorded_weapon_name(cursor, WIRE_SALVAGE(bot_orders, orders).weapon);
    if (*weapon) {
        json_object_set_new(named, "weapon_name", json_string(weapon));
    }
    return named;
}

json_t *decision_at(const struct tick_cursor *cursor, uint32_t unit)
{
    const json_t *machine = machine_of(cursor, unit);
    const json_t *executor = tick_cursor_executor(cursor, unit);
    if (!executor) {
        return NULL;
    }
    json_t *orders = json_object_get(executor, "orders");
    return json_pack("{sf sI so so so so so so so so so}", "t", fsm_time_seconds(cursor->time),
                     "unit", (json_int_t)unit, "events",
                     concerning(cursor->tick, "events", subject_of_event, unit), "states",
                     decision_states(cursor, unit), "fired",
                     decision_fired(cursor, unit, json_object_get(executor, "fired")), "candidates",
                     name_candidates(machine, json_object_get(executor, "why")), "values",
                     name_values(machine, json_object_get(executor, "values")), "requests",
                     list_at(executor, "requests"), "orders", name_orders(cursor, orders), "owners",
                     name_owners(machine, json_object_get(executor, "owners")), "unit_commands",
                     concerning(cursor->tick, "unit_commands", subject_of_command, unit));
}

void earlier_units_keep(struct earlier_units *earlier, const json_t *tick)
{
    json_decref(earlier->units);
    json_decref(earlier->in_sight);
    earlier->units = json_incref(json_object_get(tick, "units"));
    earlier->in_sight = json_incref(json_object_get(tick, "units_in_sight"));
}

bot_side witnessed_side(const json_t *tick, const struct earlier_units *earlier, uint32_t index)
{
    bot_unit unit = recorded_unit(json_object_get(tick, "units"), index);
    const json_t *in_sight = json_object_get(tick, "units_in_sight");
    if (!unit.id.index) {
        unit = recorded_unit(earlier->units, index);
        in_sight = earlier->in_sight;
    }
    FOR_EACH_ITEM(seen, in_sight) {
        if (whole_of(seen) == index) {
            return unit.side;
        }
    }
    return BOT_SIDE_NEUTRAL;
}

bot_unit recorded_unit(const json_t *units, uint32_t index)
{
    FOR_EACH_ITEM(json, units) {
        // Only the id is looked at until it matches, for a game may have thousands of units.
        if (index && whole_of(json_array_get(json_object_get(json, "id"), 0)) == index) {
            return WIRE_SALVAGE(bot_unit, json);
        }
    }
    return (bot_unit){0};
}

bool unit_command_has_point(const bot_unit_command *command)
{
    return command->point.x != 0 || command->point.y != 0 || command->point.z != 0;
}

// In words

double recorded_number(float value)
{
    return isfinite(value) ? shortest_decimal(value) : 0;
}

static void add_rounded(struct phrase *words, double number)
{
    phrase_add(words, fabs(number) >= 100 && fabs(number) < 1e9 ? "%.0f" : "%.3g", number);
}

struct phrase describe_point(bot_vec point)
{
    const float parts[] = {point.x, point.y, point.z};
    struct phrase words = {"("};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        add_rounded(&words, fabsf(parts[i]) < 0.0005F ? 0 : recorded_number(parts[i]));
        phrase_add(&words, i + 1 < COUNT_OF(parts) ? ", " : ")");
    }
    return words;
}

/// A recording of a later version may have words that this one has no value for, so a word is shown
/// as it was written.
static const char *recorded_word(const json_t *json, const char *key, const char *if_none)
{
    return json_object_get(json, key) ? field_text(json, key) : if_none;
}

/// Lines under a heading, which only the first of them shows.
struct section {
    FILE *out;
    const char *margin;
    const char *heading;
};

static void add_line(struct section *section, const char *text)
{
    show_line(section->out, "%s%-11s %s", section->margin, section->heading, text);
    section->heading = "";
}

static void add_line_if_any(struct section *section, const char *text)
{
    if (*text) {
        add_line(section, text);
    }
}

static void add_each(struct section section, const json_t *list,
                     struct phrase (*describe)(const json_t *item), const char *if_none)
{
    FOR_EACH_ITEM(item, list) {
        add_line(&section, describe(item).text);
    }
    if (if_none && json_array_size(list) == 0) {
        add_line(&section, if_none);
    }
}

static struct phrase describe_text(const json_t *text)
{
    struct phrase words = {""};
    phrase_add(&words, "%s", text_of(text));
    return words;
}

struct phrase describe_event(const json_t *json)
{
    bot_event event = WIRE_SALVAGE(bot_event, json);
    struct phrase words = {""};
    phrase_add(&words, "%s", recorded_word(json, "kind", bot_event_name(event.kind)));
    if (*event.name) {
        phrase_add(&words, ": %s", event.name);
    }
    if (event.amount) {
        phrase_add(&words, ", %g", (double)event.amount);
    }
    if (event.kind == BOT_EVENT_BUMPED && !event.other.index) {
        phrase_add(&words, ": a wall");
    } else if (event.kind == BOT_EVENT_OTHER_DIED && *event.text) {
        phrase_add(&words, ", killed by %s", event.text);
    } else if (*event.text) {
        phrase_add(&words, ", \"%s\"", event.text);
    }
    return words;
}

static struct phrase describe_state(const json_t *state)
{
    struct phrase words = {""};
    phrase_add(&words, "%s (%s)", field_text(state, "name"), field_text(state, "phase"));
    if (json_object_get(state, "age")) {
        phrase_add(&words, ", entered %.2f s ago", field_number(state, "age"));
    }
    return words;
}

struct phrase describe_move(const json_t *move)
{
    struct phrase words = {""};
    phrase_add(&words, "%s -> %s: %s", field_text(move, "from"), field_text(move, "to"),
               field_text(move, "reason"));
    if (*field_text(move, "words")) {
        phrase_add(&words, " [%s]", field_text(move, "words"));
    }
    return words;
}

static struct phrase describe_candidate(const json_t *candidate)
{
    const char *verdict = field_text(candidate, "words");
    struct phrase words = {""};
    phrase_add(&words, "%s -> %s: %s [%s]", field_text(candidate, "from"),
               field_text(candidate, "to"), field_text(candidate, "when"),
               *verdict ? verdict : field_text(candidate, "verdict"));
    return words;
}

static struct phrase describe_command(const json_t *json)
{
    bot_unit_command command = WIRE_SALVAGE(bot_unit_command, json);
    struct phrase words = {""};
    phrase_add(&words, "unit %u: %s", command.unit.index,
               recorded_word(json, "task", wire_task_name((int)command.task)));
    if (command.count) {
        phrase_add(&words, " %g", (double)command.count);
    }
    if (*command.type) {
        phrase_add(&words, " %s", command.type);
    }
    if (command.target.index) {
        phrase_add(&words, " unit %u", command.target.index);
    } else if (unit_command_has_point(&command)) {
        phrase_add(&words, " %s", describe_point(command.point).text);
    }
    return words;
}

/// Empty for the order to do as the body would without one.
static struct phrase describe_order(const json_t *json, const bot_orders *orders,
                                    bot_order_kind kind)
{
    struct phrase words = {""};
    if (kind == BOT_ORDER_MOVE && orders->going) {
        phrase_add(&words, "go to %s, %s", describe_point(orders->goal).text,
                   recorded_word(json, "nav", bot_nav_name(orders->nav)));
    } else if (kind == BOT_ORDER_MOVE && orders->moving) {
        phrase_add(&words, "move along %s", describe_point(orders->direction).text);
    } else if (kind == BOT_ORDER_FACE && orders->facing) {
        phrase_add(&words, "face %s", describe_point(orders->focus).text);
    } else if (kind == BOT_ORDER_FIRE && orders->firing) {
        phrase_add(&words, orders->secondary ? "fire in the other mode" : "fire");
    } else if (kind == BOT_ORDER_WEAPON && *field_text(json, "weapon_name")) {
        phrase_add(&words, "hold %s", field_text(json, "weapon_name"));
    } else if (kind == BOT_ORDER_WEAPON && orders->weapon) {
        phrase_add(&words, "hold weapon %g", (double)orders->weapon);
    } else if (kind == BOT_ORDER_GAIT && orders->gait) {
        phrase_add(&words, "%s", field_text(json, "gait"));
    }
    return words;
}

/// An order that changes nothing is shown too if a state gave it, for it may overrule another's.
static void add_orders(struct section *section, const json_t *json, const json_t *owners)
{
    static const char *const plain[BOT_ORDER_KINDS] = {"halt", "face ahead", "hold fire",
                                                       "keep the weapon", "run"};
    bot_orders orders = WIRE_SALVAGE(bot_orders, json);
    for (bot_order_kind kind = 0; kind < BOT_ORDER_KINDS; kind++) {
        struct phrase words = describe_order(json, &orders, kind);
        const char *owner = field_text(owners, bot_order_name(kind));
        if (*owner) {
            phrase_add(&words, "%s [by %s]", *words.text ? "" : plain[kind], owner);
        }
        add_line_if_any(section, words.text);
    }
    struct phrase dodge = {""}, saying = {""};
    if (bot_vec_length(orders.dodge) > 0) {
        phrase_add(&dodge, "dodge along %s", describe_point(orders.dodge).text);
    }
    if (orders.saying && *orders.saying) {
        phrase_add(&saying, "say \"%s\"", orders.saying);
    }
    add_line_if_any(section, orders.jumping ? "jump" : "");
    add_line_if_any(section, dodge.text);
    add_line_if_any(section, orders.using_holdable ? "use the holdable item" : "");
    add_line_if_any(section, saying.text);
}

static void add_values(struct section section, json_t *values)
{
    const char *name;
    json_t *value;
    json_object_foreach(values, name, value) {
        struct phrase words = {""};
        if (json_is_string(value)) {
            phrase_add(&words, "%s = %s", name, text_of(value));
        } else if (json_is_boolean(value)) {
            phrase_add(&words, "%s = %s", name, json_is_true(value) ? "true" : "false");
        } else {
            phrase_add(&words, "%s = ", name);
            add_rounded(&words, json_number_value(value));
        }
        add_line(&section, words.text);
    }
}

void decision_print(const json_t *decision, const char *margin, FILE *out)
{
    static const struct {
        const char *heading, *key;
        struct phrase (*describe)(const json_t *item);
        const char *if_none;
    } lists[] = {
        {"Events", "events", describe_event},
        {"States", "states", describe_state, "none"},
        {"Fired", "fired", describe_move, "nothing"},
        {"Candidates", "candidates", describe_candidate},
        {"Requests", "requests", describe_text},
    };
    if (json_is_false(json_object_get(decision, "has_machine"))) {
        add_each((struct section){out, margin, "Events"}, json_object_get(decision, "events"),
                 describe_event, NULL);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        add_each((struct section){out, margin, lists[i].heading},
                 json_object_get(decision, lists[i].key), lists[i].describe, lists[i].if_none);
    }
    add_values((struct section){out, margin, "Parameters"}, json_object_get(decision, "values"));
    struct section section = {out, margin, "Orders"};
    add_orders(&section, json_object_get(decision, "orders"), json_object_get(decision, "owners"));
    const char *if_none = field_number(decision, "unit") != 0 ? "no new one" : "none";
    add_each(section, json_object_get(decision, "unit_commands"), describe_command,
             *section.heading ? if_none : NULL);
}
