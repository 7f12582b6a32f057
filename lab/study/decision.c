#include "lab/study/decision.h"

#include <string.h>

static const json_t *machine_of(const struct playhead *playhead, uint32_t unit)
{
    return playhead->machines[unit ? OF_UNITS : OF_BOT];
}

/// Lists are numbered from 1. Any other number gives NULL.
static json_t *numbered(const json_t *machine, const char *list, json_int_t number)
{
    return json_array_get(json_object_get(machine, list), (size_t)number - 1);
}

static const char *state_name(const json_t *machine, const json_t *number, const char *if_none)
{
    const json_t *state = numbered(machine, "states", json_integer_value(number));
    return state ? field_text(state, "name") : json_integer_value(number) ? "?" : if_none;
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

json_t *decision_states(const struct playhead *playhead, uint32_t unit)
{
    const json_t *active = json_object_get(playhead_mind(playhead, unit), "states");
    json_t *states = json_array();
    FOR_EACH_ITEM(state, active) {
        const char *name = state_name(machine_of(playhead, unit), json_array_get(state, 0), "?");
        json_array_append_new(
            states, json_pack("{ss ss}", "name", name, "phase", text_of(json_array_get(state, 1))));
    }
    return states;
}

json_t *decision_fired(const struct playhead *playhead, uint32_t unit, const json_t *fired)
{
    json_t *named = json_array();
    FOR_EACH_ITEM(move, fired) {
        json_array_append_new(named, name_ends(machine_of(playhead, unit), move, "reason"));
    }
    return named;
}

static json_t *name_candidates(const json_t *machine, const json_t *why)
{
    json_t *candidates = json_array();
    FOR_EACH_ITEM(entry, why) {
        json_t *named = decision_transition(machine, json_integer_value(json_array_get(entry, 0)));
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

static json_t *list_at(const json_t *object, const char *key)
{
    json_t *list = json_object_get(object, key);
    return json_is_array(list) ? json_incref(list) : json_array();
}

/// The items of a tick's list that are about a unit, or with none all of them.
static json_t *concerning(const json_t *tick, const char *list, const char *key, uint32_t unit)
{
    json_t *chosen = json_array();
    FOR_EACH_ITEM(item, json_object_get(tick, list)) {
        if (!unit || field_index(item, key) == unit) {
            json_array_append(chosen, item);
        }
    }
    return chosen;
}

json_t *decision_at(const struct playhead *playhead, uint32_t unit)
{
    const json_t *machine = machine_of(playhead, unit);
    const json_t *mind = playhead_mind(playhead, unit);
    if (!mind) {
        return NULL;
    }
    json_t *orders = json_object_get(mind, "orders");
    return json_pack("{sf sI so so so so so so so so}", "t", fsm_time_seconds(playhead->time),
                     "unit", (json_int_t)unit, "events",
                     concerning(playhead->tick, "events", "other", unit), "states",
                     decision_states(playhead, unit), "fired",
                     decision_fired(playhead, unit, json_object_get(mind, "fired")), "candidates",
                     name_candidates(machine, json_object_get(mind, "why")), "values",
                     name_values(machine, json_object_get(mind, "values")), "requests",
                     list_at(mind, "requests"), "orders",
                     json_is_object(orders) ? json_incref(orders) : json_object(), "unit_commands",
                     concerning(playhead->tick, "unit_commands", "unit", unit));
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

struct phrase describe_event(const json_t *event)
{
    struct phrase words = {""};
    phrase_add(&words, "%s",
               json_object_get(event, "kind") ? field_text(event, "kind") : "spawned");
    if (*field_text(event, "name")) {
        phrase_add(&words, ": %s", field_text(event, "name"));
    }
    if (field_number(event, "amount") != 0) {
        phrase_add(&words, ", %g", field_number(event, "amount"));
    }
    if (*field_text(event, "text")) {
        phrase_add(&words, ", \"%s\"", field_text(event, "text"));
    }
    return words;
}

static struct phrase describe_state(const json_t *state)
{
    struct phrase words = {""};
    phrase_add(&words, "%s (%s)", field_text(state, "name"), field_text(state, "phase"));
    return words;
}

static struct phrase describe_move(const json_t *move)
{
    struct phrase words = {""};
    phrase_add(&words, "%s -> %s: %s", field_text(move, "from"), field_text(move, "to"),
               field_text(move, "reason"));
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

static struct phrase describe_command(const json_t *command)
{
    struct phrase words = {""};
    phrase_add(&words, "unit %u: %s", field_index(command, "unit"),
               json_object_get(command, "task") ? field_text(command, "task") : "stop");
    if (field_number(command, "count") != 0) {
        phrase_add(&words, " %g", field_number(command, "count"));
    }
    if (*field_text(command, "type")) {
        phrase_add(&words, " %s", field_text(command, "type"));
    }
    if (field_index(command, "target")) {
        phrase_add(&words, " unit %u", field_index(command, "target"));
    } else if (json_object_get(command, "point")) {
        phrase_add(&words, " %s", field_point(command, "point").text);
    }
    return words;
}

static struct phrase describe_orders(const json_t *orders)
{
    struct phrase words = {""};
    if (field_flag(orders, "going")) {
        phrase_add(&words, "; go to %s, %s", field_point(orders, "goal").text,
                   json_object_get(orders, "nav") ? field_text(orders, "nav") : "idle");
    }
    if (field_flag(orders, "moving")) {
        phrase_add(&words, "; move along %s", field_point(orders, "direction").text);
    }
    if (field_flag(orders, "facing")) {
        phrase_add(&words, "; face %s", field_point(orders, "focus").text);
    }
    if (field_number(orders, "weapon") != 0) {
        phrase_add(&words, "; hold weapon %g", field_number(orders, "weapon"));
    }
    phrase_add(&words, "%s%s", field_flag(orders, "firing") ? "; fire" : "",
               field_flag(orders, "jumping") ? "; jump" : "");
    if (*field_text(orders, "saying")) {
        phrase_add(&words, "; say \"%s\"", field_text(orders, "saying"));
    }
    return words;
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
            phrase_add(&words, "%s = %g", name, json_number_value(value));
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
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        add_each((struct section){out, margin, lists[i].heading},
                 json_object_get(decision, lists[i].key), lists[i].describe, lists[i].if_none);
    }
    add_values((struct section){out, margin, "Parameters"}, json_object_get(decision, "values"));
    struct section section = {out, margin, "Orders"};
    struct phrase orders = describe_orders(json_object_get(decision, "orders"));
    if (*orders.text) {
        add_line(&section, orders.text + sizeof "; " - 1);
    }
    const char *if_none = field_number(decision, "unit") != 0 ? "no new one" : "none";
    add_each(section, json_object_get(decision, "unit_commands"), describe_command,
             *orders.text ? NULL : if_none);
}
