#include "lab/study/why.h"

#include "lab/study/decision.h"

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

/// What a seek passes that bears on one executor's present.
struct lookout {
    uint32_t unit;
    char key[16];    ///< Of the unit, in `minds`.
    json_t *latest;  ///< Its last transitions, or else its start. NULL while it does not run.
    json_t *death;   ///< {since, by}, until it runs again.
    bool has_missed; ///< Its start may lie in a gap.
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

static void look_for_death(struct lookout *lookout, const bot_line *line)
{
    json_t *events = strstr(line->text, "\"died\"") ? parse_member(line->text, "events") : NULL;
    FOR_EACH_ITEM(event, events) {
        if (field_is(event, "kind", "died")) {
            replace(&lookout->death, json_pack("{sf ss}", "since", fsm_time_seconds(line->time),
                                               "by", field_text(event, "name")));
        }
    }
    json_decref(events);
}

static void look_out(const struct playhead *playhead, const bot_line *line, void *user)
{
    struct lookout *lookout = user;
    if (line->follows_gap) {
        replace(&lookout->latest, NULL);
        replace(&lookout->death, NULL);
        lookout->has_missed = true;
    }
    if (lookout->latest && !strstr(line->text, "\"fired\":") &&
        !strstr(line->text, "\"states\":[]")) {
        return;
    }
    const char *mind =
        lookout->unit ? find_member(find_member(line->text, "minds"), lookout->key) : line->text;
    const char *states = find_member(mind, "states");
    json_t *fired = parse_member(mind, "fired");
    bool has_stopped = states && !strncmp(states, "[]", 2);
    if (has_stopped && !fired) {
        replace(&lookout->latest, NULL);
        lookout->has_missed = false;
    } else if (fired || (states && !lookout->latest && !lookout->has_missed)) {
        replace(&lookout->latest, json_pack("{sf so}", "t", fsm_time_seconds(line->time), "fired",
                                            decision_fired(playhead, lookout->unit, fired)));
    }
    json_decref(fired);
    if (states && !has_stopped) {
        replace(&lookout->death, NULL);
    }
    look_for_death(lookout, line);
}

/// Adds the reasons for which a bot decides nothing. A commander has no body to lose.
static void add_fate(json_t *answer, const struct playhead *playhead, json_t *death)
{
    const json_t *self = json_object_get(playhead->tick, "self");
    bool is_over = field_flag(playhead->tick, "over");
    bool has_states = json_array_size(json_object_get(playhead->tick, "states")) > 0;
    if (self && !field_flag(self, "alive") && !playhead->machines[OF_UNITS] &&
        (death || (!has_states && !is_over))) {
        json_object_set_new(answer, "dead", death ? json_incref(death) : json_object());
    }
    if (is_over) {
        const char *result = field_text(playhead->tick, "result");
        json_object_set_new(answer, "over", json_string(*result ? result : "unfinished"));
    }
    json_object_set(answer, "error", json_object_get(playhead->end, "error"));
}

/// {health, armour, weapon, ammo}, or NULL if the bot has no living body.
static json_t *describe_body(const json_t *self)
{
    if (!field_flag(self, "alive")) {
        return NULL;
    }
    json_int_t weapon = json_integer_value(json_object_get(self, "weapon"));
    const json_t *ammo = json_array_get(json_object_get(self, "ammo"), (size_t)weapon);
    return json_pack("{sI sI sI sI}", "health", json_integer_value(json_object_get(self, "health")),
                     "armour", json_integer_value(json_object_get(self, "armour")), "weapon",
                     weapon, "ammo", json_integer_value(ammo));
}

/// For each unit that has an executor: [{unit, states}].
static json_t *list_units(const struct playhead *playhead)
{
    json_t *units = json_array();
    const char *key;
    json_t *mind;
    json_object_foreach(json_object_get(playhead->tick, "minds"), key, mind) {
        uint32_t unit = unit_of_key(key);
        if (unit) {
            json_array_append_new(units, json_pack("{sI so}", "unit", (json_int_t)unit, "states",
                                                   decision_states(playhead, unit)));
        }
    }
    return units;
}

bot_status why_ask(struct playhead *playhead, fsm_time time, uint32_t unit, json_t **answer,
                   bot_error *error)
{
    struct lookout lookout = {unit};
    snprintf(lookout.key, sizeof lookout.key, "%u", unit);
    bot_status status = playhead_find(playhead, time, look_out, &lookout, error);
    *answer = decision_at(playhead, unit);
    if (json_array_size(json_object_get(*answer, "fired")) == 0) {
        json_object_set(*answer, "earlier", lookout.latest);
    }
    add_fate(*answer, playhead, lookout.death);
    json_decref(lookout.latest);
    json_decref(lookout.death);
    if (!playhead->machines[OF_UNITS]) {
        json_object_set_new(*answer, "body",
                            describe_body(json_object_get(playhead->tick, "self")));
    }
    if (!unit) {
        json_object_set_new(*answer, "units", list_units(playhead));
    }
    return status || *answer ? status
                             : bot_fail(error, BOT_ERROR_NOT_FOUND,
                                        "unit %u has no executor at %.10g s; without --unit, those "
                                        "that have one are listed",
                                        unit, fsm_time_seconds(playhead->time));
}

static void print_fate(const json_t *answer, FILE *out)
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

static void print_body(const json_t *body, FILE *out)
{
    double weapon = field_number(body, "weapon"), ammo = field_number(body, "ammo");
    struct phrase arms = {""};
    if (weapon != 0) {
        phrase_add(&arms, ammo < 0 ? ", weapon %g" : ", weapon %g, ammo %g", weapon, ammo);
    }
    if (body) {
        show_line(out, "  %-11s health %g, armour %g%s", "Body", field_number(body, "health"),
                  field_number(body, "armour"), arms.text);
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
    print_fate(answer, out);
    print_body(json_object_get(answer, "body"), out);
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
