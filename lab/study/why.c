// `botwright why`: the decision at one moment of a recording, and what led up to it.
#include "lab/common/json_scan.h"
#include "lab/study/knowledge.h"
#include "lab/study/past.h"
#include "lab/study/study.h"

#include <math.h>

/// What is gathered on the way to the moment.
struct way {
    struct past past;
    json_t *sounds; ///< Those noticed since `lately`.
    fsm_time lately;
};

static void pass_tick(const struct tick_cursor *cursor, const bot_line *line, void *user)
{
    struct way *way = user;
    past_take(&way->past, line, cursor->machines);
    if (line->time >= way->lately) {
        json_t *heard = scan_and_parse(line->text, "heard");
        json_array_extend(way->sounds, heard);
        json_decref(heard);
    }
}

/// `told` is from past_answer().
static void add_past(json_t *answer, const json_t *told)
{
    FOR_EACH_ITEM(state, json_object_get(answer, "states")) {
        json_t *entered = json_array_get(json_object_get(told, "entered"), state_at);
        if (json_is_number(entered)) {
            double age = field_number(answer, "t") - json_number_value(entered);
            json_object_set(state, "entered", entered);
            json_object_set_new(state, "age", json_real(round(age * 1e6) / 1e6));
        }
    }
    const json_t *last = json_object_get(told, "last");
    if (last && json_array_size(json_object_get(answer, "fired")) == 0) {
        json_object_set_new(answer, "earlier",
                            json_pack("{sO sO}", "t", json_object_get(last, "t"), "fired",
                                      json_object_get(last, "fired")));
    }
    json_object_set(answer, "dead", json_object_get(told, "dead"));
    json_object_set(answer, "gap", json_object_get(told, "gap"));
    json_object_set(answer, "reloaded_at", json_object_get(told, "reloaded_at"));
}

static void add_circumstances(json_t *answer, const struct tick_cursor *cursor)
{
    if (field_flag(cursor->tick, "over")) {
        const char *result = field_text(cursor->tick, "result");
        json_object_set_new(answer, "over", json_string(*result ? result : "unfinished"));
    }
    json_object_set(answer, "error", json_object_get(cursor->end, "error"));
    json_object_set(answer, "changed", json_object_get(cursor->tick, "changed"));
    json_object_set_new(answer, "has_machine",
                        json_boolean(cursor->machines[OF_BOT] || cursor->machines[OF_UNITS]));
}

/// For each unit that has an executor: [{unit, states}].
static json_t *list_units(const struct tick_cursor *cursor)
{
    json_t *units = json_array();
    const char *key;
    json_t *executor;
    json_object_foreach(json_object_get(cursor->tick, "minds"), key, executor) {
        uint32_t unit = unit_of_key(key);
        if (unit) {
            json_array_append_new(units, json_pack("{sI so}", "unit", (json_int_t)unit, "states",
                                                   decision_states(cursor, unit)));
        }
    }
    return units;
}

bot_status why_ask(struct tick_cursor *cursor, fsm_time time, uint32_t unit, json_t **answer,
                   bot_error *error)
{
    struct way way = {{.only_unit = &unit}, json_array(), time - HEARD_LATELY};
    cursor->wants_weapons = true;
    bot_status status = tick_cursor_find(cursor, time, pass_tick, &way, error);
    *answer = decision_at(cursor, unit);
    if (way.past.time == cursor->time) { // A malformed line stops the cursor short.
        json_t *told = past_answer(&way.past, unit);
        add_past(*answer, told);
        json_decref(told);
    }
    add_circumstances(*answer, cursor);
    if (!cursor->machines[OF_UNITS]) {
        json_object_update_new(*answer, knowledge_at(cursor, way.sounds));
    }
    past_free(&way.past);
    json_decref(way.sounds);
    if (!unit) {
        json_object_set_new(*answer, "units", list_units(cursor));
    }
    return status || *answer ? status
                             : bot_fail(error, BOT_ERROR_NOT_FOUND,
                                        "unit %u has no executor at %.10g s; without --unit, those "
                                        "that have one are listed",
                                        unit, fsm_time_seconds(cursor->time));
}

static void print_why_idle(const json_t *answer, FILE *out)
{
    const json_t *dead = json_object_get(answer, "dead");
    struct phrase known = {""};
    if (json_object_get(dead, "since")) {
        phrase_add(&known, " since %.10g s", field_number(dead, "since"));
    }
    if (*field_text(dead, "by")) {
        phrase_add(&known, ", killed by %s", field_text(dead, "by"));
    }
    bool has_machine = field_flag(answer, "has_machine");
    if (dead) {
        bool is_stopped = has_machine && !json_array_size(json_object_get(answer, "states"));
        show_line(out, "  The bot is dead%s%s.", known.text,
                  is_stopped ? "; its machine starts when it spawns" : "");
    }
    if (!has_machine) {
        show_line(out, "  This recording has no machine, so it has no states and no reasons.");
    }
    if (json_object_get(answer, "over")) {
        show_line(out, "  The game is over (%s), so nothing is decided.",
                  field_text(answer, "over"));
    }
    if (*field_text(answer, "error")) {
        show_line(out, "  The game then ended by a failure: %s", field_text(answer, "error"));
    }
}

static void print_past(const json_t *answer, FILE *out)
{
    const json_t *earlier = json_object_get(answer, "earlier");
    double now = field_number(answer, "t"), then = field_number(earlier, "t");
    if (earlier && json_array_size(json_object_get(earlier, "fired")) == 0) {
        show_line(out, "  %-11s at %.10g s, and nothing has fired since", "Started", then);
    }
    FOR_EACH_ITEM(move, json_object_get(earlier, "fired")) {
        show_line(out, "  %-11s %s (at %.10g s, %g s ago)", move_at ? "" : "Last fired",
                  describe_move(move).text, then, now - then);
    }
    const json_t *gap = json_object_get(answer, "gap");
    if (gap && !earlier && json_array_size(json_object_get(answer, "states")) &&
        !json_array_size(json_object_get(answer, "fired"))) {
        show_line(out, "  %-11s not known: the ticks between %.10g and %.10g s are lost",
                  "Last fired", field_number(gap, "after"), field_number(gap, "until"));
    }
    if (json_object_get(answer, "reloaded_at")) {
        show_line(out, "  %-11s at %.10g s", "Reloaded", field_number(answer, "reloaded_at"));
    }
    const char *heading = "Set in play", *name;
    json_t *value;
    json_object_foreach(json_object_get(answer, "changed"), name, value) {
        show_line(out, "  %-11s %s = %g", heading, name, json_number_value(value));
        heading = "";
    }
}

void why_print(const json_t *answer, FILE *out)
{
    double now = field_number(answer, "t");
    if (field_number(answer, "unit") != 0) {
        show_line(out, "Unit %.0f at %.10g s", field_number(answer, "unit"), now);
    } else {
        show_line(out, "At %.10g s", now);
    }
    print_why_idle(answer, out);
    knowledge_print(answer, out);
    decision_print(answer, "  ", out);
    print_past(answer, out);
    FOR_EACH_ITEM(unit, json_object_get(answer, "units")) {
        json_t *states = join_texts(json_object_get(unit, "states"), "name", " ");
        show_line(out, "  %-11s %.0f: %s", unit_at ? "" : "Units", field_number(unit, "unit"),
                  text_of(states));
        json_decref(states);
    }
}
