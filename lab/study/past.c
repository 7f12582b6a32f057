#include "lab/study/past.h"

#include "lab/common/json_scan.h"
#include "lab/study/decision.h"

#include <math.h>
#include <string.h>

#define OWN_KEY "0"
#define SAME_TIME 1e-7 // seconds

static void replace(json_t **held, json_t *value)
{
    json_decref(*held);
    *held = value;
}

static bool begins(const char *text, const char *start)
{
    return text && strncmp(text, start, strlen(start)) == 0;
}

static json_t *now_json(const struct past *past)
{
    return json_real(fsm_time_seconds(past->time));
}

static void mark_changed(struct past *past, const char *key)
{
    json_object_set_new(past->news, key, json_true());
}

// One executor. Its record has the `entered` and `last` of its answer, its `states` as recorded,
// and `tells_entries` if the recording has `entered`. If not, `by_name` has the entries' times.

/// Whether a transition has led to this state or to one around it.
static bool is_within_target(const json_t *machine, json_int_t state, const json_t *fired)
{
    for (json_int_t inner = INT64_MAX; state > 0 && state < inner;) { // a parent comes first
        FOR_EACH_ITEM(move, fired) {
            if (whole_of(json_object_get(move, "to")) == state) {
                return true;
            }
        }
        inner = state;
        state = whole_of(json_object_get(recorded_state(machine, state), "parent"));
    }
    return false;
}

/// For a recording from before `entered` was written: a state is as old as its namesake of the tick
/// before, unless a transition has led to it.
static void infer_entries(const struct past *past, json_t *record, const json_t *machine,
                          const json_t *fired)
{
    json_t *entered = json_array(), *by_name = json_object();
    FOR_EACH_ITEM(active, json_object_get(record, "states")) {
        json_int_t state = whole_of(json_array_get(active, 0));
        const char *name = field_text(recorded_state(machine, state), "name");
        json_t *before = json_object_get(json_object_get(record, "by_name"), name);
        json_t *time = is_within_target(machine, state, fired) ? now_json(past)
                       : before                                ? json_incref(before)
                       : past->follows_gap                     ? json_null()
                                                               : now_json(past);
        json_object_set(by_name, name, time);
        json_array_append_new(entered, time);
    }
    json_object_set_new(record, "entered", entered);
    json_object_set_new(record, "by_name", by_name);
}

static bool are_all_just_entered(const struct past *past, const json_t *entered)
{
    bool are_all = json_array_size(entered) > 0;
    FOR_EACH_ITEM(time, entered) {
        are_all &= json_is_number(time) &&
                   fabs(json_number_value(time) - fsm_time_seconds(past->time)) < SAME_TIME;
    }
    return are_all;
}

static void note_last(const struct past *past, json_t *record, const json_t *machine, json_t *fired,
                      bool was_running)
{
    if (json_array_size(fired) || are_all_just_entered(past, json_object_get(record, "entered"))) {
        json_object_set_new(record, "last",
                            json_pack("{so so sO*}", "t", now_json(past), "fired",
                                      decision_name_fired(machine, fired), "numbered", fired));
    } else if (was_running && !json_array_size(json_object_get(record, "states"))) {
        json_object_del(record, "last");
    }
}

/// `text` is the executor's object in a tick.
static void take_executor(struct past *past, const char *key, const char *text,
                          const json_t *machine)
{
    json_t *states = scan_and_parse(text, "states");
    json_t *entered = scan_and_parse(text, "entered");
    json_t *fired = scan_and_parse(text, "fired");
    if ((states || entered || fired) && !json_object_get(past->executors, key)) {
        json_object_set_new(past->executors, key, json_object());
    }
    json_t *record = json_object_get(past->executors, key);
    if (states || entered || fired) {
        bool was_running = json_array_size(json_object_get(record, "states")) > 0;
        json_object_set(record, "states", states);
        if (entered) {
            json_object_set(record, "entered", entered);
            json_object_set_new(record, "tells_entries", json_true());
        } else if (!field_flag(record, "tells_entries")) {
            infer_entries(past, record, machine, fired);
        }
        note_last(past, record, machine, fired, was_running);
        mark_changed(past, key);
    }
    json_decref(states);
    json_decref(entered);
    json_decref(fired);
}

static void take_unit(struct past *past, const char *member, const char *end)
{
    char key[sizeof "4294967295"];
    size_t length = *member == '"' ? strspn(member + 1, "0123456789") : 0;
    const char *value = member + length + strlen("\"\":");
    if (!length || length >= sizeof key || value >= end) {
        return;
    }
    snprintf(key, sizeof key, "%.*s", (int)length, member + 1);
    uint32_t unit = unit_of_key(key);
    if (!unit || (past->only_unit && *past->only_unit != unit)) {
        return;
    }
    if (*value == '{') {
        take_executor(past, key, value, past->machines[OF_UNITS]);
    } else {
        json_object_del(past->executors, key);
    }
}

static void take_units(struct past *past, const bot_line *tick)
{
    const char *end = tick->text + tick->size;
    const char *at = scan_for_member(tick->text, "minds");
    for (bool has_more = begins(at, "{"); has_more; has_more = *at == ',') {
        const char *member = at + 1;
        at = scan_to_member_end(member, end);
        take_unit(past, member, at);
    }
}

/// A key tick has told of every executor that is left.
static void forget_untold(struct past *past)
{
    const char *key;
    json_t *record;
    void *next;
    json_object_foreach_safe(past->executors, next, key, record) {
        if (!json_object_get(past->news, key)) {
            json_object_del(past->executors, key);
        }
    }
}

// The bot

static void take_machines(struct past *past, json_t *const machines[OWNERS])
{
    if (past->machines[OF_BOT] && past->machines[OF_BOT] != machines[OF_BOT]) {
        json_t *own = json_object_get(past->executors, OWN_KEY);
        json_object_del(json_object_get(own, "last"), "numbered");
        if (!field_flag(machines[OF_BOT], "remade")) {
            replace(&past->reloaded_at, past->follows_gap ? NULL : now_json(past));
        }
        mark_changed(past, OWN_KEY);
    }
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        replace(&past->machines[owner], json_incref(machines[owner]));
    }
}

/// Every machine starts anew with a round.
static void take_round(struct past *past, const bot_line *key_tick)
{
    json_t *round = scan_and_parse(key_tick->text, "round");
    json_t *features = scan_and_parse(key_tick->text, "features");
    if (round && whole_of(round) != past->round) {
        past->round = whole_of(round);
        json_object_clear(past->executors);
    }
    past->is_bodiless = features && !(whole_of(features) & BOT_FEATURE_BODY);
    json_decref(round);
    json_decref(features);
}

static void take_died_event(struct past *past, const bot_line *tick)
{
    json_t *events = strstr(tick->text, "\"died\"") ? scan_and_parse(tick->text, "events") : NULL;
    FOR_EACH_ITEM(json, events) {
        bot_event event = WIRE_SALVAGE(bot_event, json);
        if (event.kind == BOT_EVENT_DIED) {
            json_t *since = json_incref(json_object_get(past->death, "since"));
            replace(&past->death, json_pack("{so ss}", "since", since ? since : now_json(past),
                                            "by", event.name));
            mark_changed(past, OWN_KEY);
        }
    }
    json_decref(events);
}

/// A game that is over may take the body away, which is no death.
static bool is_dead(const struct past *past)
{
    return past->has_body && !past->is_alive && !past->is_bodiless && !past->machines[OF_UNITS] &&
           (past->death || !past->is_over);
}

static void take_life(struct past *past, const bot_line *tick)
{
    bool was_dead = is_dead(past), was_alive = past->is_alive && !past->follows_gap;
    const char *self = scan_for_member(tick->text, "self");
    if (self) {
        past->has_body = true;
        past->is_alive = begins(scan_for_member(self, "alive"), "true");
    }
    if (tick->is_key || strstr(tick->text, "\"over\":")) {
        past->is_over = begins(scan_for_member(tick->text, "over"), "true");
    }
    if (past->is_alive) {
        replace(&past->death, NULL);
    } else if (was_alive && !past->death && !past->is_over) {
        past->death = json_pack("{so}", "since", now_json(past));
    }
    take_died_event(past, tick);
    if (is_dead(past) != was_dead) {
        mark_changed(past, OWN_KEY);
    }
}

static void begin_tick(struct past *past, const bot_line *tick)
{
    past->executors = past->executors ? past->executors : json_object();
    past->news = past->news ? past->news : json_object();
    json_object_clear(past->news);
    past->follows_gap = tick->follows_gap;
    if (tick->follows_gap) {
        json_object_clear(past->executors);
        replace(&past->death, NULL);
        replace(&past->gap, json_pack("{sf sf}", "after", fsm_time_seconds(past->time), "until",
                                      fsm_time_seconds(tick->time)));
    }
    past->time = tick->time;
}

void past_take(struct past *past, const bot_line *tick, json_t *const machines[OWNERS])
{
    begin_tick(past, tick);
    take_machines(past, machines);
    if (tick->is_key) {
        take_round(past, tick);
        mark_changed(past, OWN_KEY);
    }
    take_life(past, tick);
    const char *text = tick->text;
    bool has_moves =
        strstr(text, "\"states\":") || strstr(text, "\"fired\":") || strstr(text, "\"entered\":");
    if (has_moves && machines[OF_BOT]) {
        take_executor(past, OWN_KEY, text, machines[OF_BOT]);
    }
    if (machines[OF_UNITS] && (!past->only_unit || *past->only_unit) &&
        (has_moves || strstr(text, ":null"))) {
        take_units(past, tick);
    }
    if (tick->is_key) {
        forget_untold(past);
    }
}

static json_t *answer_for(const struct past *past, const char *key)
{
    const json_t *record = json_object_get(past->executors, key);
    json_t *dead = !is_dead(past) ? NULL : past->death ? json_incref(past->death) : json_object();
    return json_pack("{sO* sO* so* sO* sO*}", "entered", json_object_get(record, "entered"), "last",
                     json_object_get(record, "last"), "dead", dead, "gap", past->gap, "reloaded_at",
                     strcmp(key, OWN_KEY) == 0 ? past->reloaded_at : NULL);
}

json_t *past_answer(const struct past *past, uint32_t unit)
{
    char key[sizeof "4294967295"];
    snprintf(key, sizeof key, "%u", unit);
    return answer_for(past, key);
}

json_t *past_news(const struct past *past)
{
    json_t *answers = json_object_size(past->news) ? json_object() : NULL;
    const char *key;
    json_t *unused;
    json_object_foreach(past->news, key, unused) {
        json_object_set_new(answers, key, answer_for(past, key));
    }
    return answers;
}

void past_free(struct past *past)
{
    json_decref(past->machines[OF_BOT]);
    json_decref(past->machines[OF_UNITS]);
    json_decref(past->executors);
    json_decref(past->news);
    json_decref(past->death);
    json_decref(past->gap);
    json_decref(past->reloaded_at);
    *past = (struct past){0};
}
