#include "lab/play/account.h"

#include <stdlib.h>
#include <string.h>

// So that no report of an untrusted bot's games can overflow, or fill the disk.
#define MOST_STATES 4096
#define MOST_COUNT 1000000000L
#define MOST_TIME FSM_SECONDS(1e9)
#define MOST_MEASURE 1e100

// clang-format off
#define WIRE_STRUCT struct state_outcome
static const struct wire_layout wire_state = WIRE_LAYOUT(
    {WIRE_MEMBER(WIRE_TEXT, name)},
    {WIRE_MEMBER(WIRE_BOOL, is_of_units)},
    {WIRE_MEMBER(WIRE_INT, depth)},
    {WIRE_MEMBER(WIRE_RAW, entries)},
    {WIRE_MEMBER(WIRE_TIME, time)},
    {WIRE_MEMBER(WIRE_RAW, kills)},
    {WIRE_MEMBER(WIRE_RAW, deaths)},
    {WIRE_MEMBER(WIRE_RAW, damage_taken)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_total
static const struct wire_layout wire_measure = WIRE_LAYOUT(
    {WIRE_MEMBER(WIRE_TEXT, name)},
    {WIRE_MEMBER(WIRE_RAW, value)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct account
const struct wire_layout wire_account = WIRE_LAYOUT(
    {WIRE_LIST_OF(state, states, state_count)},
    {WIRE_LIST_OF(measure, measures, measure_count)});
// clang-format on

static size_t count_states(const struct usage *usage)
{
    return usage->states ? fsm_machine_state_count(usage->machine) : 0;
}

static void list_states(const struct usage *usage, bool is_of_units, struct state_outcome *states)
{
    for (fsm_state_id id = {1}; id.index <= count_states(usage); id.index++) {
        const struct state_tally *counted = &usage->states[id.index];
        fsm_state_info info = fsm_machine_state(usage->machine, id);
        states[id.index - 1] = (struct state_outcome){
            .is_of_units = is_of_units,
            .depth = info.parent.index ? states[info.parent.index - 1].depth + 1 : 0,
            .entries = counted->entries,
            .time = counted->time,
            .kills = counted->kills,
            .deaths = counted->deaths,
            .damage_taken = counted->damage_taken,
        };
        bot_text_copy(states[id.index - 1].name, sizeof states->name, info.name);
    }
}

bool account_add_tally(struct account *sum, const struct tally *tally)
{
    size_t own = count_states(&tally->own), count = own + count_states(&tally->units);
    struct account more = {calloc(count + 1, sizeof *more.states), count};
    if (!more.states) {
        return false;
    }
    list_states(&tally->own, false, more.states);
    list_states(&tally->units, true, more.states + own);
    more.measures = (bot_total *)bot_measures(tally->agent, &more.measure_count);
    bool is_added = account_add(sum, &more);
    free(more.states);
    return is_added;
}

static void add_state(struct state_outcome *sum, const struct state_outcome *more)
{
    bot_text_copy(sum->name, sizeof sum->name, more->name);
    sum->is_of_units = more->is_of_units;
    sum->depth = more->depth;
    sum->entries += more->entries;
    sum->time += more->time;
    sum->kills += more->kills;
    sum->deaths += more->deaths;
    sum->damage_taken += more->damage_taken;
}

static void add_measure(struct account *sum, const bot_total *more)
{
    bot_total *total = sum->measures, *spare = sum->measures + sum->measure_count;
    *spare = (bot_total){0};
    bot_text_copy(spare->name, sizeof spare->name, more->name);
    while (strcmp(total->name, spare->name) != 0) {
        total++;
    }
    total->value += more->value;
    sum->measure_count += total == spare;
}

bool account_add(struct account *sum, const struct account *more)
{
    size_t count = more->state_count > sum->state_count ? more->state_count : sum->state_count;
    struct state_outcome *states = realloc(sum->states, (count + 1) * sizeof *states);
    sum->states = states ? states : sum->states;
    bot_total *measures =
        realloc(sum->measures, (sum->measure_count + more->measure_count + 1) * sizeof *measures);
    sum->measures = measures ? measures : sum->measures;
    if (!states || !measures) {
        return false;
    }
    memset(states + sum->state_count, 0, (count - sum->state_count) * sizeof *states);
    sum->state_count = count;
    for (size_t i = 0; i < more->state_count; i++) {
        add_state(&states[i], &more->states[i]);
    }
    for (size_t i = 0; i < more->measure_count; i++) {
        add_measure(sum, &more->measures[i]);
    }
    return true;
}

static bool is_within(int64_t number, int64_t most)
{
    return number >= -most && number <= most;
}

bool account_is_plausible(const struct account *account)
{
    bool is_so = account->state_count <= MOST_STATES && account->measure_count <= BOT_MAX_MEASURES;
    for (size_t i = 0; is_so && i < account->state_count; i++) {
        const struct state_outcome *state = &account->states[i];
        is_so = (unsigned)state->depth <= FSM_MAX_DEPTH && is_within(state->time, MOST_TIME) &&
                is_within(state->entries, MOST_COUNT) && is_within(state->kills, MOST_COUNT) &&
                is_within(state->deaths, MOST_COUNT) && is_within(state->damage_taken, MOST_COUNT);
    }
    for (size_t i = 0; is_so && i < account->measure_count; i++) {
        is_so = fabs(account->measures[i].value) <= MOST_MEASURE;
    }
    return is_so;
}

void account_free(struct account *account)
{
    free(account->states);
    free(account->measures);
    *account = (struct account){0};
}
