#include "lab/study/report.h"

#include "lab/study/decision.h"

#include <string.h>

#define FLIP_WITHIN FSM_SECONDS(1) // from a transition to the one back
#define LEAST_FLIPS 3
#define LEAST_WAIT FSM_SECONDS(1)

/// What is counted for one machine and all its executors. Each table is a JSON object of rows.
/// Times in them are microseconds until the end.
struct books {
    unsigned machine_count;
    json_t *states, *transitions, *flips, *waits;
    json_t
        *minds; ///< By unit: `active`, each state's wait by its name; `moves`, when each was made.
};

struct audit {
    struct playhead *playhead;
    struct books books[OWNERS];
    fsm_time before; ///< The time of the tick before.
    json_t *units;   ///< As they were then.
    json_t *totals;
    json_t *gaps;
    long ticks;
    json_int_t missed_ticks;
};

/// Finds a row, or adds an empty one.
static json_t *row(json_t *table, const char *key)
{
    if (!json_object_get(table, key)) {
        json_object_set_new(table, key, json_object());
    }
    return json_object_get(table, key);
}

static json_t *key_of(const char *first, const char *second, const char *third)
{
    return json_sprintf("%s\n%s\n%s", first, second, third);
}

static json_t *row_of(json_t *table, const char *first, const char *second, const char *third)
{
    json_t *key = key_of(first, second, third);
    json_t *found = row(table, text_of(key));
    json_decref(key);
    return found;
}

static json_int_t count_of(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static json_t *transition_row(struct books *books, const json_t *machine, json_int_t number)
{
    json_t *named = decision_transition(machine, number);
    json_t *found = row_of(books->transitions, field_text(named, "from"), field_text(named, "to"),
                           field_text(named, "when"));
    json_object_update_new(found, named);
    return found;
}

static void enter_machine(struct books *books, const json_t *machine)
{
    const json_t *states = json_object_get(machine, "states");
    FOR_EACH_ITEM(state, states) {
        if (!strstr(field_text(state, "kind"), "history")) {
            json_t *found = row(books->states, field_text(state, "name"));
            const json_t *parent = json_array_get(states, (size_t)count_of(state, "parent") - 1);
            const json_t *above = json_object_get(books->states, field_text(parent, "name"));
            json_object_set(found, "kind", json_object_get(state, "kind"));
            json_object_set_new(found, "depth",
                                json_integer(parent ? count_of(above, "depth") + 1 : 0));
        }
    }
    FOR_EACH_ITEM(transition, json_object_get(machine, "transitions")) {
        transition_row(books, machine, (json_int_t)transition_at + 1);
    }
}

// What happens between two ticks falls to the states that were active after the first.

static void charge(struct books *books, const char *unit, const char *column, json_int_t amount)
{
    const char *name;
    json_t *wait;
    json_object_foreach(json_object_get(json_object_get(books->minds, unit), "active"), name,
                        wait) {
        field_add(row(books->states, name), column, amount);
    }
}

/// To the bot, and to one of its units if there is such a one.
static void charge_event(struct audit *audit, uint32_t unit, const char *column, json_int_t amount)
{
    char key[16];
    snprintf(key, sizeof key, "%u", unit);
    field_add(audit->totals, column, amount);
    charge(&audit->books[OF_BOT], "0", column, amount);
    charge(&audit->books[OF_UNITS], key, column, amount);
}

/// A strategy game does not say who killed, so it goes to the first own unit that was at it.
static uint32_t find_attacker(const json_t *units, uint32_t victim)
{
    FOR_EACH_ITEM(unit, units) {
        if (field_is(unit, "side", "own") && field_index(unit, "target") == victim) {
            return field_index(unit, "id");
        }
    }
    return 0;
}

static void count_event(struct audit *audit, const json_t *event)
{
    uint32_t other = field_index(event, "other");
    const json_t *unit = item_with_index(audit->units, other);
    bool is_own = field_is(unit, "side", "own");
    if (field_is(event, "kind", "damaged") || (field_is(event, "kind", "unit_damaged") && is_own)) {
        charge_event(audit, is_own ? other : 0, "damage_taken", count_of(event, "amount"));
    } else if (field_is(event, "kind", "died") ||
               (field_is(event, "kind", "unit_died") && is_own)) {
        charge_event(audit, is_own ? other : 0, "deaths", 1);
    } else if (field_is(event, "kind", "killed")) {
        charge_event(audit, 0, "kills", 1);
    } else if (field_is(event, "kind", "unit_died") && field_is(unit, "side", "enemy")) {
        charge_event(audit, find_attacker(audit->units, other), "kills", 1);
    }
}

static void count_flip(struct books *books, json_t *mind, const json_t *move, fsm_time now)
{
    const char *from = field_text(move, "from");
    const char *to = field_text(move, "to");
    const json_t *there = json_object_get(row_of(row(mind, "moves"), to, from, ""), "at");
    int order = strcmp(from, to);
    if (order && there && now - json_integer_value(there) <= FLIP_WITHIN) {
        const char *first = order < 0 ? from : to;
        const char *second = order < 0 ? to : from;
        json_t *pair = row_of(books->flips, first, second, "");
        json_object_update_missing_new(pair, json_pack("{s[ss] sf}", "states", first, second,
                                                       "first_at", fsm_time_seconds(now)));
        field_add(pair, "count", 1);
    }
    json_object_set_new(row_of(row(mind, "moves"), from, to, ""), "at", json_integer(now));
}

/// Whether a state that was in `phase` and is now in `next` ("" if it has been left) has waited in
/// vain. `is_cut` says that the machine was stopped, or the recording has ended.
static bool was_in_vain(const char *phase, const char *next, bool is_cut)
{
    if (strcmp(phase, "readying") == 0) {
        return !*next || !strcmp(next, "interrupting") || !strcmp(next, "cleaning") ||
               !strcmp(next, "stopped");
    }
    return is_cut && (!strcmp(phase, "interrupting") || !strcmp(phase, "cleaning") ||
                      !strcmp(phase, "resting"));
}

static void count_wait(struct books *books, const char *state, const json_t *wait, fsm_time now)
{
    const char *phase = field_text(wait, "phase");
    fsm_time since = count_of(wait, "since");
    if (now - since < LEAST_WAIT || field_is(row(books->states, state), "kind", "final")) {
        return;
    }
    json_t *found = row_of(books->waits, state, phase, "");
    field_add(found, "count", 1);
    if (fsm_time_seconds(now - since) > field_number(found, "longest")) {
        json_object_update_new(found, json_pack("{ss ss sf sf}", "state", state, "phase", phase,
                                                "longest", fsm_time_seconds(now - since),
                                                "longest_at", fsm_time_seconds(since)));
    }
}

/// `states` are those now active; none once the executor has stopped.
static void follow_states(struct books *books, json_t *mind, const json_t *states, fsm_time now,
                          bool is_cut)
{
    json_t *before = json_object_get(mind, "active");
    json_t *active = json_object();
    FOR_EACH_ITEM(state, states) {
        const char *name = field_text(state, "name");
        const char *phase = field_text(state, "phase");
        json_t *wait = json_object_get(before, name);
        json_object_set_new(active, name,
                            wait && field_is(wait, "phase", phase)
                                ? json_incref(wait)
                                : json_pack("{ss sI}", "phase", phase, "since", (json_int_t)now));
    }
    const char *name;
    json_t *wait;
    json_object_foreach(before, name, wait) {
        const json_t *next = json_object_get(active, name);
        if (next != wait &&
            was_in_vain(field_text(wait, "phase"), field_text(next, "phase"), is_cut)) {
            count_wait(books, name, wait, now);
        }
    }
    json_object_set_new(mind, "active", active);
}

static void follow_mind(struct audit *audit, enum owner owner, const char *key)
{
    const struct playhead *playhead = audit->playhead;
    struct books *books = &audit->books[owner];
    uint32_t unit = unit_of_key(key);
    json_t *mind = row(books->minds, key);
    const json_t *fired = json_object_get(playhead_mind(playhead, unit), "fired");
    json_t *moves = decision_fired(playhead, unit, fired);
    FOR_EACH_ITEM(move, moves) {
        json_int_t number = count_of(json_array_get(fired, move_at), "transition");
        if (number) {
            field_add(transition_row(books, playhead->machines[owner], number), "count", 1);
        }
        count_flip(books, mind, move, playhead->time);
    }
    json_t *states = decision_states(playhead, unit);
    follow_states(books, mind, states, playhead->time, json_array_size(states) == 0);
    json_decref(states);
    json_decref(moves);
}

/// Nobody knows what was active in a gap, so its time falls to no state, and no wait spans it.
static void note_gap(struct audit *audit)
{
    json_array_append_new(audit->gaps,
                          json_pack("{sf sf}", "after", fsm_time_seconds(audit->before), "until",
                                    fsm_time_seconds(audit->playhead->time)));
    for (int owner = 0; owner < OWNERS; owner++) {
        json_object_clear(audit->books[owner].minds);
    }
}

static void audit_tick(struct audit *audit)
{
    const struct playhead *playhead = audit->playhead;
    json_t *minds = json_object_get(playhead->tick, "minds");
    const char *key;
    json_t *mind;
    for (int owner = 0; owner < OWNERS; owner++) {
        struct books *books = &audit->books[owner];
        if (books->machine_count != playhead->machine_counts[owner]) {
            books->machine_count = playhead->machine_counts[owner];
            enter_machine(books, playhead->machines[owner]);
        }
        json_object_foreach(books->minds, key, mind) {
            charge(books, key, "time", playhead->time - audit->before);
        }
    }
    FOR_EACH_ITEM(event, json_object_get(playhead->tick, "events")) {
        count_event(audit, event);
    }
    follow_mind(audit, OF_BOT, "0");
    json_object_foreach(minds, key, mind) {
        if (unit_of_key(key)) {
            follow_mind(audit, OF_UNITS, key);
        }
    }
    void *next;
    json_object_foreach_safe(audit->books[OF_UNITS].minds, next, key, mind) {
        if (!json_object_get(minds, key)) {
            follow_states(&audit->books[OF_UNITS], mind, NULL, playhead->time, true);
            json_object_del(audit->books[OF_UNITS].minds, key);
        }
    }
    json_decref(audit->units);
    audit->units = json_incref(json_object_get(playhead->tick, "units"));
    audit->before = playhead->time;
    audit->ticks++;
    audit->missed_ticks += (uint32_t)count_of(playhead->tick, "missed_ticks");
}

static json_t *losses_json(const json_t *counts)
{
    return json_pack("{sI sI sI}", "damage_taken", count_of(counts, "damage_taken"), "kills",
                     count_of(counts, "kills"), "deaths", count_of(counts, "deaths"));
}

static json_t *rows_counting(json_t *table, json_int_t least, json_int_t most)
{
    json_t *rows = json_array();
    const char *key;
    json_t *found;
    json_object_foreach(table, key, found) {
        if (count_of(found, "count") >= least && count_of(found, "count") <= most) {
            json_array_append(rows, found);
        }
    }
    return rows;
}

/// Gives what they come to, and frees them.
static json_t *close_books(struct books *books, fsm_time end)
{
    const char *key;
    json_t *found;
    json_object_foreach(books->minds, key, found) {
        follow_states(books, found, NULL, end, true);
    }
    json_t *states = json_array();
    json_object_foreach(books->states, key, found) {
        json_t *state = json_pack("{ss sI sf}", "name", key, "depth", count_of(found, "depth"),
                                  "seconds", fsm_time_seconds(count_of(found, "time")));
        json_object_update_new(state, losses_json(found));
        json_array_append_new(states, state);
    }
    json_t *result = json_pack("{so so so so}", "states", states, "never_taken",
                               rows_counting(books->transitions, 0, 0), "flips",
                               rows_counting(books->flips, LEAST_FLIPS, INT64_MAX), "waits",
                               rows_counting(books->waits, 1, INT64_MAX));
    json_t *tables[] = {books->states, books->transitions, books->flips, books->waits,
                        books->minds};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        json_decref(tables[i]);
    }
    return result;
}

json_t *report_recording(struct playhead *playhead)
{
    struct audit audit = {playhead, .totals = json_object(), .gaps = json_array()};
    for (int owner = 0; owner < OWNERS; owner++) {
        audit.books[owner] = (struct books){
            0, json_object(), json_object(), json_object(), json_object(), json_object()};
    }
    while (playhead_next(playhead)) {
        if (playhead->follows_gap) {
            note_gap(&audit);
        }
        audit_tick(&audit);
    }
    const char *result = field_text(playhead->tick, "result");
    unsigned machines = playhead->machine_counts[OF_BOT];
    json_t *report =
        json_pack("{ss sf sI ss sI}", "bot", field_text(playhead->header, "bot"), "seconds",
                  fsm_time_seconds(playhead->time), "ticks", (json_int_t)audit.ticks, "result",
                  *result ? result : "unfinished", "reloads", (json_int_t)(machines - !!machines));
    json_object_set_new(report, "missed_ticks", json_integer(audit.missed_ticks));
    json_object_set(report, "error", json_object_get(playhead->end, "error"));
    json_object_set_new(report, "gaps", audit.gaps);
    json_object_update_new(report, losses_json(audit.totals));
    json_object_update_new(report, close_books(&audit.books[OF_BOT], playhead->time));
    json_t *units = close_books(&audit.books[OF_UNITS], playhead->time);
    if (playhead->machines[OF_UNITS]) {
        json_object_set(report, "units", units);
    }
    json_decref(units);
    json_decref(audit.units);
    json_decref(audit.totals);
    return report;
}
