#include "lab/why.h"

#include "lab/decision.h"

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

/// The latest transitions of one executor, or else its start, as a seek passes them.
struct lookout {
    uint32_t unit;
    char key[16];   ///< Of the unit, in `minds`.
    json_t *latest; ///< NULL while the machine does not run.
};

static void look_out(const struct playhead *playhead, const bot_line *line, void *user)
{
    struct lookout *lookout = user;
    if (lookout->latest && !strstr(line->text, "\"fired\":") &&
        !strstr(line->text, "\"states\":[]")) {
        return;
    }
    const char *mind =
        lookout->unit ? find_member(find_member(line->text, "minds"), lookout->key) : line->text;
    const char *states = find_member(mind, "states");
    const char *text = find_member(mind, "fired");
    if (!text && states && !strncmp(states, "[]", 2)) {
        json_decref(lookout->latest);
        lookout->latest = NULL;
    } else if (text || (states && !lookout->latest)) {
        json_t *fired = text ? json_loads(text, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
        json_decref(lookout->latest);
        lookout->latest = json_pack("{sf so}", "t", fsm_time_seconds(line->time), "fired",
                                    decision_fired(playhead, lookout->unit, fired));
        json_decref(fired);
    }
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
    json_decref(lookout.latest);
    if (!unit) {
        json_object_set_new(*answer, "units", list_units(playhead));
    }
    return status || *answer ? status
                             : bot_fail(error, BOT_ERROR_NOT_FOUND,
                                        "unit %u has no executor at %.10g s; without --unit, those "
                                        "that have one are listed",
                                        unit, fsm_time_seconds(playhead->time));
}

void why_print(const json_t *answer, FILE *out)
{
    double now = field_number(answer, "t");
    if (field_number(answer, "unit") != 0) {
        show_line(out, "Unit %.0f at %.10g s", field_number(answer, "unit"), now);
    } else {
        show_line(out, "At %.10g s", now);
    }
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
