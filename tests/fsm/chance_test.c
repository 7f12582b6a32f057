// Chances and random durations.
#include "tests/fsm/stage.h"

#include <botwright/fsm/crowd.h>

#include <math.h>

#define TRIES 4000

static fsm_exec *seeded(fsm_machine *machine, uint64_t seed)
{
    fsm_exec *made;
    ck_assert_int_eq(fsm_exec_create(machine, &(fsm_exec_options){.seed = seed}, &made, NULL),
                     FSM_OK);
    fsm_exec_start(made);
    return made;
}

static uint32_t state_of(const fsm_exec *of)
{
    return fsm_exec_next_active(of, (fsm_state_id){0}).index;
}

/// Within four standard deviations.
static void expect_share(int count, double probability)
{
    ck_assert_double_eq_tol(count, TRIES * probability,
                            4 * sqrt(TRIES * probability * (1 - probability)));
}

FSM_TEST(each_chance_is_drawn_alone_and_once_a_stay_however_many_steps_that_has)
{
    STATE("idle");
    STATE("left");
    STATE("right");
    GO("idle", "left", {.chance = 0.3F});
    GO("idle", "right", {.chance = 0.5F});
    fsm_machine *machine = fsm_exec_machine(exec());
    int ends[4] = {0};
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        fsm_exec *one = seeded(machine, seed);
        for (int i = 0; i < 10; i++) {
            fsm_exec_step(one, 1);
        }
        ends[state_of(one)]++;
        fsm_exec_destroy(one);
    }
    expect_share(ends[2], 0.3);
    expect_share(ends[3], 0.7 * 0.5);
}

static void count(const fsm_tick *tick, void *counter)
{
    (void)tick;
    ++*(int *)counter;
}

FSM_TEST(with_an_event_or_a_trigger_it_is_drawn_each_time_though_no_time_passes)
{
    int dodges = 0, flinches = 0;
    PARAM("hit", FSM_PARAM_TRIGGER);
    STATE("stand");
    STATE("flinch");
    GO("stand", NULL, {.chance = 0.25F}, .event = "shot", .action = count, &dodges);
    GO("stand", "flinch", {"hit", .chance = 0.1F}, .action = count, &flinches);
    GO("flinch", "stand", .always = true);
    const fsm_machine *machine = fsm_exec_machine(exec());
    for (int i = 0; i < TRIES; i++) {
        fsm_exec_send(exec(), fsm_machine_find_event(machine, "shot"));
    }
    for (int i = 0; i < TRIES; i++) {
        trigger("hit");
        fsm_exec_step(exec(), 0);
    }
    expect_share(dodges, 0.25);
    expect_share(flinches, 0.1);
}

FSM_TEST(from_any_state_it_is_drawn_for_each_state_that_is_entered)
{
    int escapes = 0, rounds = 0;
    STATE("loop");
    STATE("out");
    GO(FSM_ANY_STATE, "out", {.chance = 0.2F}, .priority = -1, .action = count, &escapes);
    GO("loop", "loop", .action = count, &rounds);
    GO("out", "loop");
    while (escapes + rounds < TRIES) {
        fsm_exec_step(exec(), 0);
    }
    expect_share(escapes, 0.2);
}

static fsm_machine *napper(void)
{
    STATE("nap");
    GO("nap", "nap", {.in_state_for = FSM_SECONDS(2), .in_state_up_to = FSM_SECONDS(6)});
    return finish_machine();
}

FSM_TEST(a_duration_is_spread_evenly_and_is_the_time_to_the_timer)
{
    fsm_machine *machine = napper();
    fsm_exec *one = seeded(machine, 7);
    int seconds[6] = {0};
    for (int i = 0; i < TRIES; i++) {
        fsm_time drawn = fsm_exec_time_to_timer(one);
        fsm_exec_step(one, drawn - 1);
        bool stayed = fsm_exec_time_in_state(one, (fsm_state_id){1}) == drawn - 1;
        fsm_exec_step(one, 1);
        if (drawn < FSM_SECONDS(2) || drawn >= FSM_SECONDS(6) || !stayed ||
            fsm_exec_time_in_state(one, (fsm_state_id){1})) {
            ck_abort_msg("it did not nap for just the %ld us that it drew", (long)drawn);
        }
        seconds[drawn / FSM_SECONDS(1)]++;
    }
    for (int i = 2; i < 6; i++) {
        expect_share(seconds[i], 0.25);
    }
    fsm_exec_destroy(one);
    fsm_machine_release(machine);
}

static fsm_time nap(fsm_exec *one)
{
    fsm_time drawn = fsm_exec_time_to_timer(one);
    fsm_exec_step(one, drawn);
    return drawn;
}

FSM_TEST(draws_follow_the_seed_through_a_snapshot_and_a_reload)
{
    fsm_machine *machine = napper();
    fsm_exec *first = seeded(machine, 1), *twin = seeded(machine, 1), *other = seeded(machine, 2);
    ck_assert_int_ne(nap(other), nap(first));
    nap(twin);
    char snapshot[256];
    size_t size = fsm_exec_save(first, snapshot, sizeof snapshot);
    ck_assert_int_eq(fsm_exec_restore(other, snapshot, size, NULL), FSM_OK);
    ck_assert_int_eq(fsm_exec_reload(&twin, machine, NULL), FSM_OK);
    for (int i = 0; i < 3; i++) {
        fsm_time drawn = nap(first);
        ck_assert_int_eq(nap(twin), drawn);
        ck_assert_int_eq(nap(other), drawn);
    }
    fsm_exec_reseed(twin, 3);
    ck_assert_int_eq(nap(twin), nap(first));
    ck_assert_int_ne(nap(twin), nap(first));
    fsm_exec_destroy(first);
    fsm_exec_destroy(twin);
    fsm_exec_destroy(other);
    fsm_machine_release(machine);
}

FSM_TEST(the_agents_of_a_crowd_draw_apart)
{
    STATE("idle");
    STATE("go");
    GO("idle", "go", {.chance = 0.4F});
    fsm_machine *machine = finish_machine();
    static fsm_change changes[TRIES];
    fsm_crowd *crowd;
    size_t changed;
    fsm_crowd_create(machine, NULL, &crowd, NULL);
    fsm_crowd_add(crowd, TRIES);
    fsm_crowd_step(crowd, 1, changes, &changed);
    expect_share((int)changed, 0.4);
    fsm_crowd_destroy(crowd);
    fsm_machine_release(machine);
}

FSM_TEST(both_are_put_into_words_and_can_be_tuned)
{
    fsm_builder_add_constant(builder(), &(fsm_constant_def){"odds", 0, 0, 1});
    fsm_builder_add_constant(builder(), &(fsm_constant_def){"most", 3, 0, 9});
    STATE("idle");
    STATE("go");
    GO("idle", "go", {.chance_name = "odds"});
    GO("idle", "go", {.in_state_for = FSM_SECONDS(3), .in_state_up_to_name = "most"});
    listen_for(FSM_TRACE_CANDIDATE);
    step();
    const char *words = heard();
    ck_assert_msg(strstr(words, "lost the chance 0 (odds)") &&
                      strstr(words, "0 of 3 s in state, drawn from 3 s to 3 s (most)"),
                  "%s", words);
    fsm_machine *tuned;
    fsm_machine_with_constant(fsm_exec_machine(exec()), "odds", 1, &tuned, NULL);
    fsm_exec *one = seeded(tuned, 0);
    fsm_exec_step(one, 1);
    ck_assert_uint_eq(state_of(one), 2);
    fsm_exec_destroy(one);
    fsm_machine_release(tuned);
}

FSM_TEST(a_chance_or_a_range_that_cannot_be_is_refused)
{
    fsm_builder_add_constant(builder(), &(fsm_constant_def){"odds", 1, 0, 100});
    STATE("a");
    GO("a", "a", {.chance = 30}, .place = {"f", 1});
    GO("a", "a", {.chance = NAN}, .place = {"f", 2});
    GO("a", "a", {.in_state_for = 2000, .in_state_up_to = 1000}, .place = {"f", 3});
    GO("a", "a", {.chance_name = "odds"}, .place = {"f", 4});
    EXPECT_FAULTS(
        "1: error: the guard of \"a\" -> \"a\" has a chance that is not from 0 to 1\n"
        "2: error: the guard of \"a\" -> \"a\" has a chance that is not from 0 to 1\n"
        "3: error: the guard of \"a\" -> \"a\" has a range of times that ends before it starts\n"
        "4: error: \"odds\" is used as a chance, so it needs a range that keeps it from 0 to 1");
}
