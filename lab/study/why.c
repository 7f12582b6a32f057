// `botwright why`: the decision at one moment of a recording, and what led up to it.
#include "lab/study/knowledge.h"
#include "lab/study/study.h"

#include <string.h>

/// From the opening quote of a JSON string to its closing one, or to the end of the text.
static const char *end_of_string(const char *at)
{
    for (at++; *(at += strcspn(at, "\"\\")) == '\\' && at[1]; at += 2) {
    }
    return at;
}

/// Where the value of one of an object's own keys begins, or NULL. Far quicker than parsing.
static const char *find_member(const char *object, const char *key)
{
    size_t length = strlen(key);
    int depth = 0;
    for (const char *at = object; at && *(at += strcspn(at, "\"{}")); at += *at != '\0') {
        if (*at != '"') {
            depth += *at == '{' ? 1 : -1;
        } else if (depth == 1 && !strncmp(at + 1, key, length) &&
                   !strncmp(at + 1 + length, "\":", 2)) {
            return at + length + strlen("\"\":");
        } else {
            at = end_of_string(at);
        }
        if (depth <= 0) {
            break;
        }
    }
    return NULL;
}

/// What the ticks before the moment tell about one executor: its last transition, any death, and
/// what the bot heard.
struct recent_past {
    uint32_t unit;
    char key[16];    ///< Of the unit, in `minds`.
    json_t *latest;  ///< Its last transitions, or else its start. NULL while it does not run.
    json_t *death;   ///< {since, by}, until it runs again.
    bool has_missed; ///< Its start may lie in a gap.
    json_t *sounds;  ///< Those noticed since `lately`.
    fsm_time lately;
};

static void replace(json_t **held, json_t *value)
{
    json_decref(*held);
    *held = value;
}

static json_t *parse_member(const char *object, const char *key)
{
    const char *text = find_member(object, key);
    return text ? json_loads(text, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
}

static void note_death(struct recent_past *past, const bot_line *line)
{
    json_t *events = strstr(line->text, "\"died\"") ? parse_member(line->text, "events") : NULL;
    FOR_EACH_ITEM(json, events) {
        bot_event event = WIRE_SALVAGE(bot_event, json);
        if (event.kind == BOT_EVENT_DIED) {
            replace(&past->death,
                    json_pack("{sf ss}", "since", fsm_time_seconds(line->time), "by", event.name));
        }
    }
    json_decref(events);
}

static void note_past(const struct tick_cursor *cursor, const bot_line *line, void *user)
{
    struct recent_past *past = user;
    if (line->follows_gap) {
        replace(&past->latest, NULL);
        replace(&past->death, NULL);
        past->has_missed = true;
    }
    if (line->time >= past->lately) {
        json_t *heard = parse_member(line->text, "heard");
        json_array_extend(past->sounds, heard);
        json_decref(heard);
    }
    if (past->latest && !strstr(line->text, "\"fired\":") && !strstr(line->text, "\"states\":[]")) {
        return;
    }
    const char *executor =
        past->unit ? find_member(find_member(line->text, "minds"), past->key) : line->text;
    const char *states = find_member(executor, "states");
    json_t *fired = parse_member(executor, "fired");
    bool has_stopped = states && !strncmp(states, "[]", 2);
    if (has_stopped && !fired) {
        replace(&past->latest, NULL);
        past->has_missed = false;
    } else if (fired || (states && !past->latest && !past->has_missed)) {
        replace(&past->latest, json_pack("{sf so}", "t", fsm_time_seconds(line->time), "fired",
                                         decision_fired(cursor, past->unit, fired)));
    }
    json_decref(fired);
    if (states && !has_stopped) {
        replace(&past->death, NULL);
    }
    note_death(past, line);
}

/// Adds the reasons for which a bot decides nothing. A commander has no body to lose.
static void add_why_idle(json_t *answer, const struct tick_cursor *cursor, json_t *death)
{
    const json_t *self = json_object_get(cursor->tick, "self");
    bool is_over = field_flag(cursor->tick, "over");
    bool has_states = json_array_size(json_object_get(cursor->tick, "states")) > 0;
    if (self && !WIRE_SALVAGE(bot_self, self).alive && !cursor->machines[OF_UNITS] &&
        (death || (!has_states && !is_over))) {
        json_object_set_new(answer, "dead", death ? json_incref(death) : json_object());
    }
    if (is_over) {
        const char *result = field_text(cursor->tick, "result");
        json_object_set_new(answer, "over", json_string(*result ? result : "unfinished"));
    }
    json_object_set(answer, "error", json_object_get(cursor->end, "error"));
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
    struct recent_past past = {unit, .sounds = json_array(), .lately = time - HEARD_LATELY};
    snprintf(past.key, sizeof past.key, "%u", unit);
    bot_status status = tick_cursor_find(cursor, time, note_past, &past, error);
    *answer = decision_at(cursor, unit);
    if (json_array_size(json_object_get(*answer, "fired")) == 0) {
        json_object_set(*answer, "earlier", past.latest);
    }
    add_why_idle(*answer, cursor, past.death);
    json_decref(past.latest);
    json_decref(past.death);
    if (!cursor->machines[OF_UNITS]) {
        json_object_update_new(*answer, knowledge_at(cursor, past.sounds));
    }
    json_decref(past.sounds);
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
    if (dead) {
        show_line(out, "  The bot is dead%s; its machine starts when it spawns.", known.text);
    }
    if (json_object_get(answer, "over")) {
        show_line(out, "  The game is over (%s), so nothing is decided.",
                  field_text(answer, "over"));
    }
    if (*field_text(answer, "error")) {
        show_line(out, "  The game then ended by a failure: %s", field_text(answer, "error"));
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
    const json_t *earlier = json_object_get(answer, "earlier");
    double then = field_number(earlier, "t");
    if (earlier && json_array_size(json_object_get(earlier, "fired")) == 0) {
        show_line(out, "  %-11s at %.10g s, and nothing has fired since", "Started", then);
    }
    FOR_EACH_ITEM(move, json_object_get(earlier, "fired")) {
        show_line(out, "  %-11s %s -> %s: %s (at %.10g s, %g s ago)", move_at ? "" : "Last fired",
                  field_text(move, "from"), field_text(move, "to"), field_text(move, "reason"),
                  then, now - then);
    }
    FOR_EACH_ITEM(unit, json_object_get(answer, "units")) {
        json_t *states = join_texts(json_object_get(unit, "states"), "name", " ");
        show_line(out, "  %-11s %.0f: %s", unit_at ? "" : "Units", field_number(unit, "unit"),
                  text_of(states));
        json_decref(states);
    }
}
