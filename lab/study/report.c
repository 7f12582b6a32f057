// `botwright report` on a recording: time, damage and kills by state, and signs of trouble.
#include "base/array.h"
#include "lab/common/json_fields.h"
#include "lab/play/tally.h"
#include "lab/study/body_measures.h"
#include "lab/study/decision.h"
#include "lab/study/player_table.h"
#include "lab/study/study.h"

#include <math.h>
#include <string.h>

#define FLIP_WITHIN FSM_SECONDS(1) // from a transition to the one back
#define LEAST_FLIPS 3
#define LEAST_WAIT FSM_SECONDS(1)

/// What is counted for one machine and all its executors. Each table is a JSON object of rows.
/// Times in them are microseconds until the end.
struct machine_counts {
    unsigned machine_count;
    json_t *states, *transitions, *flips, *waits;
    /// By unit: `active`, each state's wait by its name; `moves`, when each transition was taken.
    json_t *executors;
};

struct game_counts {
    struct tick_cursor *cursor;
    struct machine_counts counts[OWNERS];
    fsm_time before; ///< The time of the tick before.
    struct earlier_units units_before;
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
    return whole_of(json_object_get(object, key));
}

static json_t *transition_row(struct machine_counts *counts, const json_t *machine,
                              json_int_t number)
{
    json_t *named = decision_transition(machine, number);
    json_t *found = row_of(counts->transitions, field_text(named, "from"), field_text(named, "to"),
                           field_text(named, "when"));
    json_object_update_new(found, named);
    return found;
}

static void enter_machine(struct machine_counts *counts, const json_t *machine)
{
    const json_t *states = json_object_get(machine, "states");
    FOR_EACH_ITEM(state, states) {
        if (!strstr(field_text(state, "kind"), "history")) {
            json_t *found = row(counts->states, field_text(state, "name"));
            const json_t *parent = json_array_get(states, (size_t)count_of(state, "parent") - 1);
            const json_t *above = json_object_get(counts->states, field_text(parent, "name"));
            json_object_set(found, "kind", json_object_get(state, "kind"));
            json_object_set_new(found, "depth",
                                json_integer(parent ? count_of(above, "depth") + 1 : 0));
        }
    }
    FOR_EACH_ITEM(transition, json_object_get(machine, "transitions")) {
        transition_row(counts, machine, (json_int_t)transition_at + 1);
    }
}

// What happens between two ticks falls to the states that were active after the first.

static void add_to_states(struct machine_counts *counts, const char *unit, const char *column,
                          json_int_t amount)
{
    const char *name;
    json_t *wait;
    json_object_foreach(json_object_get(json_object_get(counts->executors, unit), "active"), name,
                        wait) {
        field_add(row(counts->states, name), column, amount);
    }
}

/// Counts an event for the bot, and for one of its units if there is such a one.
static void add_event(struct game_counts *game, uint32_t unit, const char *column,
                      json_int_t amount)
{
    char key[16];
    snprintf(key, sizeof key, "%u", unit);
    field_add(game->totals, column, amount);
    add_to_states(&game->counts[OF_BOT], "0", column, amount);
    add_to_states(&game->counts[OF_UNITS], key, column, amount);
}

/// A strategy game does not say who killed, so it goes to the first own unit that was at it.
static uint32_t find_attacker(const json_t *units, uint32_t victim)
{
    FOR_EACH_ITEM(json, units) {
        bot_unit unit = WIRE_SALVAGE(bot_unit, json);
        if (unit.side == BOT_SIDE_OWN && unit.target.index == victim) {
            return unit.id.index;
        }
    }
    return 0;
}

static void count_event(struct game_counts *game, bot_event event)
{
    uint32_t other = event.other.index;
    bool is_of_unit = event.kind == BOT_EVENT_UNIT_DAMAGED || event.kind == BOT_EVENT_UNIT_DIED;
    bot_side side = is_of_unit ? witnessed_side(game->cursor->tick, &game->units_before, other)
                               : BOT_SIDE_NEUTRAL;
    bool is_own = side == BOT_SIDE_OWN;
    if (event.kind == BOT_EVENT_DAMAGED || (event.kind == BOT_EVENT_UNIT_DAMAGED && is_own)) {
        add_event(game, is_own ? other : 0, "damage_taken", event.amount);
    } else if (event.kind == BOT_EVENT_DIED || (event.kind == BOT_EVENT_UNIT_DIED && is_own)) {
        add_event(game, is_own ? other : 0, "deaths", 1);
    } else if (event.kind == BOT_EVENT_KILLED) {
        add_event(game, 0, "kills", 1);
    } else if (event.kind == BOT_EVENT_UNIT_DIED && side == BOT_SIDE_ENEMY) {
        add_event(game, find_attacker(game->units_before.units, other), "kills", 1);
    }
}

static void count_flip(struct machine_counts *counts, json_t *executor, const json_t *move,
                       fsm_time now)
{
    const char *from = field_text(move, "from");
    const char *to = field_text(move, "to");
    const json_t *there = json_object_get(row_of(row(executor, "moves"), to, from, ""), "at");
    int order = strcmp(from, to);
    if (order && there && now - whole_of(there) <= FLIP_WITHIN) {
        const char *first = order < 0 ? from : to;
        const char *second = order < 0 ? to : from;
        json_t *pair = row_of(counts->flips, first, second, "");
        json_object_update_missing_new(pair, json_pack("{s[ss] sf}", "states", first, second,
                                                       "first_at", fsm_time_seconds(now)));
        field_add(pair, "count", 1);
    }
    json_object_set_new(row_of(row(executor, "moves"), from, to, ""), "at", json_integer(now));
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

static void count_wait(struct machine_counts *counts, const char *state, const json_t *wait,
                       fsm_time now)
{
    const char *phase = field_text(wait, "phase");
    fsm_time since = count_of(wait, "since");
    if (now - since < LEAST_WAIT || field_is(row(counts->states, state), "kind", "final")) {
        return;
    }
    json_t *found = row_of(counts->waits, state, phase, "");
    field_add(found, "count", 1);
    if (fsm_time_seconds(now - since) > field_number(found, "longest")) {
        json_object_update_new(found, json_pack("{ss ss sf sf}", "state", state, "phase", phase,
                                                "longest", fsm_time_seconds(now - since),
                                                "longest_at", fsm_time_seconds(since)));
    }
}

/// `states` are those now active; none once the executor has stopped.
static void follow_states(struct machine_counts *counts, json_t *executor, const json_t *states,
                          fsm_time now, bool is_cut)
{
    json_t *before = json_object_get(executor, "active");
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
            count_wait(counts, name, wait, now);
        }
    }
    json_object_set_new(executor, "active", active);
}

static void follow_executor(struct game_counts *game, enum owner owner, const char *key)
{
    const struct tick_cursor *cursor = game->cursor;
    struct machine_counts *counts = &game->counts[owner];
    uint32_t unit = unit_of_key(key);
    json_t *executor = row(counts->executors, key);
    const json_t *fired = json_object_get(tick_cursor_executor(cursor, unit), "fired");
    json_t *moves = decision_fired(cursor, unit, fired);
    FOR_EACH_ITEM(move, moves) {
        json_int_t number = count_of(json_array_get(fired, move_at), "transition");
        if (number) {
            field_add(transition_row(counts, cursor->machines[owner], number), "count", 1);
        }
        count_flip(counts, executor, move, cursor->time);
    }
    json_t *states = decision_states(cursor, unit);
    follow_states(counts, executor, states, cursor->time, json_array_size(states) == 0);
    json_decref(states);
    json_decref(moves);
}

/// Nobody knows what was active in a gap, so its time falls to no state, and no wait spans it.
static void note_gap(struct game_counts *game)
{
    json_array_append_new(game->gaps, json_pack("{sf sf}", "after", fsm_time_seconds(game->before),
                                                "until", fsm_time_seconds(game->cursor->time)));
    for (int owner = 0; owner < OWNERS; owner++) {
        json_object_clear(game->counts[owner].executors);
    }
}

static void count_tick(struct game_counts *game)
{
    const struct tick_cursor *cursor = game->cursor;
    json_t *executors = json_object_get(cursor->tick, "minds");
    const char *key;
    json_t *executor;
    for (int owner = 0; owner < OWNERS; owner++) {
        struct machine_counts *counts = &game->counts[owner];
        if (counts->machine_count != cursor->machine_counts[owner]) {
            counts->machine_count = cursor->machine_counts[owner];
            enter_machine(counts, cursor->machines[owner]);
        }
        json_object_foreach(counts->executors, key, executor) {
            add_to_states(counts, key, "time", cursor->time - game->before);
        }
    }
    FOR_EACH_ITEM(event, json_object_get(cursor->tick, "events")) {
        count_event(game, WIRE_SALVAGE(bot_event, event));
    }
    follow_executor(game, OF_BOT, "0");
    json_object_foreach(executors, key, executor) {
        if (unit_of_key(key)) {
            follow_executor(game, OF_UNITS, key);
        }
    }
    void *next;
    json_object_foreach_safe(game->counts[OF_UNITS].executors, next, key, executor) {
        if (!json_object_get(executors, key)) {
            follow_states(&game->counts[OF_UNITS], executor, NULL, cursor->time, true);
            json_object_del(game->counts[OF_UNITS].executors, key);
        }
    }
    earlier_units_keep(&game->units_before, cursor->tick);
    game->before = cursor->time;
    game->ticks++;
    game->missed_ticks += (uint32_t)count_of(cursor->tick, "missed_ticks");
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

/// Turns a machine's counts into its part of the report, and frees them.
static json_t *sum_up(struct machine_counts *counts, fsm_time end)
{
    const char *key;
    json_t *found;
    json_object_foreach(counts->executors, key, found) {
        follow_states(counts, found, NULL, end, true);
    }
    json_t *states = json_array();
    json_object_foreach(counts->states, key, found) {
        json_t *state = json_pack("{ss sI sf}", "name", key, "depth", count_of(found, "depth"),
                                  "seconds", fsm_time_seconds(count_of(found, "time")));
        json_object_update_new(state, losses_json(found));
        json_array_append_new(states, state);
    }
    json_t *result = json_pack("{so so so so}", "states", states, "never_taken",
                               rows_counting(counts->transitions, 0, 0), "flips",
                               rows_counting(counts->flips, LEAST_FLIPS, INT64_MAX), "waits",
                               rows_counting(counts->waits, 1, INT64_MAX));
    json_t *tables[] = {counts->states, counts->transitions, counts->flips, counts->waits,
                        counts->executors};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        json_decref(tables[i]);
    }
    return result;
}

json_t *report_recording(struct tick_cursor *cursor)
{
    struct game_counts game = {cursor, .totals = json_object(), .gaps = json_array()};
    for (int owner = 0; owner < OWNERS; owner++) {
        game.counts[owner] = (struct machine_counts){
            0, json_object(), json_object(), json_object(), json_object(), json_object()};
    }
    struct body_measures measures = {0};
    cursor->wants_weapons = true;
    while (tick_cursor_next(cursor)) {
        if (cursor->follows_gap) {
            note_gap(&game);
        }
        count_tick(&game);
        body_measures_add(&measures, cursor);
    }
    const char *result = field_text(cursor->tick, "result");
    unsigned machines = cursor->machine_counts[OF_BOT];
    json_t *report =
        json_pack("{ss sf sI ss sI}", "bot", field_text(cursor->header, "bot"), "seconds",
                  fsm_time_seconds(cursor->time), "ticks", (json_int_t)game.ticks, "result",
                  *result ? result : "unfinished", "reloads", (json_int_t)(machines - !!machines));
    json_object_set_new(report, "missed_ticks", json_integer(game.missed_ticks));
    json_object_set(report, "error", json_object_get(cursor->end, "error"));
    json_object_set_new(report, "gaps", game.gaps);
    json_object_update_new(report, losses_json(game.totals));
    json_object_update_new(report, sum_up(&game.counts[OF_BOT], cursor->time));
    json_t *units = sum_up(&game.counts[OF_UNITS], cursor->time);
    if (cursor->machines[OF_UNITS]) {
        json_object_set(report, "units", units);
    }
    json_decref(units);
    json_t *body = body_measures_finish(&measures, cursor);
    if (body) {
        json_object_set_new(report, "body", body);
    }
    earlier_units_keep(&game.units_before, NULL);
    json_decref(game.totals);
    return report;
}

// A recording's report in words.

static void print_heading(const json_t *list, const char *whose, const char *what, FILE *out)
{
    fprintf(out, "\n%s%s:%s\n", what, whose, json_array_size(list) ? "" : " none");
}

static void print_machine(const json_t *part, const char *title, const char *whose, FILE *out)
{
    fprintf(out, "\n  %-24s %9s %7s %6s %6s\n", title, "seconds", "damage", "kills", "deaths");
    FOR_EACH_ITEM(state, json_object_get(part, "states")) {
        int indent = 2 * (int)fmin(field_number(state, "depth"), 12);
        show_line(out, "  %*s%-*s %9.1f %7.0f %6.0f %6.0f", indent, "", 24 - indent,
                  field_text(state, "name"), field_number(state, "seconds"),
                  field_number(state, "damage_taken"), field_number(state, "kills"),
                  field_number(state, "deaths"));
    }
    const json_t *unused = json_object_get(part, "never_taken");
    print_heading(unused, whose, "Transitions never taken", out);
    FOR_EACH_ITEM(transition, unused) {
        show_line(out, "  %s -> %s: %s", field_text(transition, "from"),
                  field_text(transition, "to"), field_text(transition, "when"));
    }
    const json_t *flips = json_object_get(part, "flips");
    print_heading(flips, whose, "Flips back and forth", out);
    FOR_EACH_ITEM(flip, flips) {
        const json_t *pair = json_object_get(flip, "states");
        show_line(out, "  %s <-> %s: %.0f times, first at %.10g s",
                  text_of(json_array_get(pair, 0)), text_of(json_array_get(pair, 1)),
                  field_number(flip, "count"), field_number(flip, "first_at"));
    }
    const json_t *waits = json_object_get(part, "waits");
    print_heading(waits, whose, "Waits that never ended", out);
    FOR_EACH_ITEM(wait, waits) {
        show_line(out, "  %s (%s): %.0f, the longest for %.10g s from %.10g s",
                  field_text(wait, "state"), field_text(wait, "phase"), field_number(wait, "count"),
                  field_number(wait, "longest"), field_number(wait, "longest_at"));
    }
}

static void print_body(const json_t *report, FILE *out)
{
    json_t *player = json_deep_copy(json_object_get(report, "body"));
    if (player) {
        json_object_set(player, "player", json_object_get(report, "bot"));
        json_t *players = json_pack("[o]", player);
        player_table_print(players, out);
        json_decref(players);
    }
}

void report_print(const json_t *report, FILE *out)
{
    show_line(out, "%s played %.1f s: %s", field_text(report, "bot"),
              field_number(report, "seconds"), field_text(report, "result"));
    if (*field_text(report, "error")) {
        show_line(out, "  ended by a failure: %s", field_text(report, "error"));
    }
    size_t state_count = json_array_size(json_object_get(report, "states"));
    struct phrase reloads = {""};
    if (state_count) {
        phrase_add(&reloads, ", reloads %.0f", field_number(report, "reloads"));
    }
    show_line(out, "  kills %.0f, deaths %.0f, damage taken %.0f%s", field_number(report, "kills"),
              field_number(report, "deaths"), field_number(report, "damage_taken"), reloads.text);
    double missed = field_number(report, "missed_ticks");
    if (missed > 0) {
        show_line(out, "  %s", describe_missed_ticks(missed, field_number(report, "ticks")).text);
    }
    FOR_EACH_ITEM(gap, json_object_get(report, "gaps")) {
        show_line(out, "  not counted: the ticks lost between %.10g and %.10g s",
                  field_number(gap, "after"), field_number(gap, "until"));
    }
    const json_t *units = json_object_get(report, "units");
    if (state_count > (units ? 1 : 0)) {
        print_machine(report, "state", "", out);
    }
    if (units) {
        print_machine(units, "unit state", ", of units", out);
    }
    print_body(report, out);
}
