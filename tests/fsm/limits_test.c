// The engine at each of its limits, and one beyond.
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm.h>
#include <botwright/fsm/rig.h>

#include <stdio.h>
#include <string.h>

/// Adds `count` of something to a machine that starts in its one state, "s".
typedef void addition(fsm_builder *builder, size_t count);

static fsm_error error;

/// NULL if it is refused.
static fsm_machine *build(addition *add, size_t count)
{
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_add_state(builder, &(fsm_state_def){"s"});
    fsm_builder_set_initial(builder, "s");
    add(builder, count);
    fsm_machine *machine = NULL;
    fsm_builder_finish(builder, &machine, &error);
    fsm_builder_destroy(builder);
    return machine;
}

static void expect_refused(addition *add, size_t count, const char *words)
{
    ck_assert_msg(!build(add, count), "%zu are accepted", count);
    ASSERT_CONTAINS(error.message, words);
}

static void expect_edge(addition *add, size_t most, const char *words)
{
    fsm_machine *machine = build(add, most);
    ck_assert_msg(machine, "%s", error.message);
    fsm_machine_release(machine);
    expect_refused(add, most + 1, words);
}

static fsm_exec *start(addition *add, size_t count)
{
    fsm_machine *machine = build(add, count);
    fsm_exec *exec;
    ck_assert_msg(machine && !fsm_exec_create(machine, NULL, &exec, &error), "%s", error.message);
    fsm_machine_release(machine);
    return exec;
}

/// It lasts until the next call.
static const char *name_of(size_t number)
{
    static char name[24];
    snprintf(name, sizeof name, "%zx", number);
    return name;
}

// Machines

/// In all. They lie within one, so that only that one is unreachable.
static void add_states(fsm_builder *builder, size_t count)
{
    fsm_builder_add_state(builder, &(fsm_state_def){"top", .initial = "2"});
    for (size_t i = 2; i < count; i++) {
        fsm_builder_add_state(builder, &(fsm_state_def){name_of(i), "top"});
    }
}

FSM_TEST(a_state_past_a_million_is_refused)
{
    expect_refused(add_states, 1000000 + 1, "1000000 states");
}

static void add_transitions(fsm_builder *builder, size_t count)
{
    const fsm_transition_def loop = {"s", "s"};
    for (size_t i = 0; i < count; i++) {
        fsm_builder_add_transition(builder, &loop);
    }
}

FSM_TEST(a_transition_past_four_million_is_refused)
{
    expect_refused(add_transitions, 4000000 + 1, "4000000 transitions");
}

static void add_params(fsm_builder *builder, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fsm_builder_add_param(builder, &(fsm_param_def){name_of(i)});
    }
}

FSM_TEST(a_machine_has_65535_parameters_at_most)
{
    expect_edge(add_params, 65535, "65535 parameters");
}

static void add_targets(fsm_builder *builder, size_t count)
{
    const char *targets[300] = {0};
    fsm_builder_add_state(builder, &(fsm_state_def){"top", .kind = FSM_STATE_PARALLEL});
    for (size_t i = 0; i < count; i++) {
        targets[i] = text_format("%zu", i);
        fsm_builder_add_state(builder, &(fsm_state_def){targets[i], "top"});
    }
    fsm_builder_add_transition(builder,
                               &(fsm_transition_def){"s", *targets, .also_to = targets + 1});
}

FSM_TEST(a_transition_has_256_targets_at_most)
{
    expect_edge(add_targets, 256, "more than 256 states at once");
}

static void add_guard(fsm_builder *builder, fsm_guard guard)
{
    fsm_builder_add_param(builder, &(fsm_param_def){"p", FSM_PARAM_BOOL});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"s", "s", guard});
}

static void add_deep_guard(fsm_builder *builder, size_t depth)
{
    static fsm_guard levels[128][2];
    for (size_t i = 0; i < depth; i++) {
        levels[i][0] = i + 1 < depth ? (fsm_guard){.any = {levels[i + 1], 2}} : (fsm_guard){"p"};
        levels[i][1] = (fsm_guard){"p"};
    }
    add_guard(builder, levels[0][0]);
}

FSM_TEST(guards_nest_100_deep_at_most)
{
    expect_edge(add_deep_guard, 100, "nested more than 100 deep");
}

/// The list is a part too.
static void add_wide_guard(fsm_builder *builder, size_t parts)
{
    static fsm_guard items[100000];
    for (size_t i = 0; i < parts - 1; i++) {
        items[i].param = "p";
    }
    add_guard(builder, (fsm_guard){.any = {items, parts - 1}});
}

FSM_TEST(a_guard_has_100000_parts_at_most)
{
    expect_edge(add_wide_guard, 100000, "more than 100000 parts");
}

static void add_wait(fsm_builder *builder, size_t microseconds)
{
    add_guard(builder, (fsm_guard){.in_state_for = (fsm_time)microseconds});
}

static void add_listener(fsm_builder *builder, size_t unused)
{
    (void)unused;
    fsm_builder_add_transition(builder, &(fsm_transition_def){"s", .event = "e"});
}

FSM_TEST(a_wait_or_a_delay_lasts_a_billion_seconds_at_most)
{
    const fsm_time most = FSM_SECONDS(1000000000);
    expect_edge(add_wait, (size_t)most, "a time of over 1000000000 s");
    fsm_exec *exec = start(add_listener, 0);
    ck_assert_int_eq(fsm_exec_post(exec, &(fsm_event){"e", .delay = most}), FSM_OK);
    ck_assert_int_eq(fsm_exec_post(exec, &(fsm_event){"e", .delay = most + 1}), FSM_ERROR_ARGUMENT);
    fsm_exec_destroy(exec);
}

static void add_data(fsm_builder *builder, size_t size)
{
    const fsm_behaviour hoarder = {"hoarder", size};
    fsm_builder_add_state(builder, &(fsm_state_def){"t", .behaviour = &hoarder});
}

FSM_TEST(a_behaviour_has_a_mebibyte_of_data_at_most)
{
    expect_edge(add_data, 1 * MIB, "wants 1048577 bytes of data");
}

static const char *last_of_faults(uint32_t count)
{
    fsm_builder *builder = fsm_builder_create(NULL);
    for (uint32_t line = 1; line <= count; line++) {
        fsm_builder_add_fault(builder, (fsm_place){"f", line}, FSM_ERROR_SOURCE, "fault %u", line);
    }
    fsm_builder_give_up(builder);
    fsm_machine *machine;
    fsm_builder_finish(builder, &machine, NULL);
    size_t listed;
    const fsm_fault *faults = fsm_builder_faults(builder, &listed);
    const char *last = text_format("%s", faults[listed - 1].text);
    fsm_builder_destroy(builder);
    return last;
}

FSM_TEST(ten_thousand_faults_are_listed)
{
    ck_assert_str_eq(last_of_faults(10000), "fault 10000");
    ck_assert_str_eq(last_of_faults(10001), "there are more faults than the 10000 listed");
}

FSM_TEST(an_image_past_256_mib_is_refused_unread)
{
    const char *zeros = scratch_memory(256 * MIB + 1);
    fsm_machine *machine;
    ck_assert_int_ne(fsm_machine_load(zeros, 256 * MIB, NULL, &machine, NULL), FSM_ERROR_LIMIT);
    ck_assert_int_eq(fsm_machine_load(zeros, 256 * MIB + 1, NULL, &machine, &error),
                     FSM_ERROR_LIMIT);
    ASSERT_CONTAINS(error.message, "at most 256 MiB");
}

// Executors

static size_t laps_left;

static bool has_laps_left(const fsm_tick *tick, const void *user)
{
    (void)tick, (void)user;
    return laps_left > 0;
}

static void take_lap(const fsm_tick *tick, void *user)
{
    (void)tick, (void)user;
    laps_left--;
}

static void add_laps(fsm_builder *builder, size_t count)
{
    static const fsm_condition unfinished = {"unfinished", has_laps_left};
    laps_left = count;
    fsm_builder_add_transition(
        builder,
        &(fsm_transition_def){"s", "s", {.test = &unfinished}, .always = true, .action = take_lap});
}

FSM_TEST(a_step_takes_10000_microsteps_in_a_row_at_most)
{
    fsm_exec *exec = start(add_laps, 10000 - 1);
    ck_assert_int_eq(fsm_exec_start(exec), FSM_OK);
    fsm_exec_destroy(exec);
    exec = start(add_laps, 10000 + 1);
    ck_assert_int_eq(fsm_exec_start(exec), FSM_WARNING_DEFERRED);
    ck_assert_uint_eq(laps_left, 1);
    fsm_exec_destroy(exec);
}

FSM_TEST(waiting_events_hold_64_mib_of_text_at_most)
{
    fsm_exec *exec = start(add_listener, 0);
    const char *data = text_pad("", 'x', MIB - sizeof "e"); // too long by its terminator
    for (int i = 1; i < 64; i++) {
        ck_assert_int_eq(fsm_exec_post(exec, &(fsm_event){"e", data + 1}), FSM_OK);
    }
    ck_assert_int_eq(fsm_exec_post(exec, &(fsm_event){"e", data}), FSM_ERROR_LIMIT);
    ck_assert_int_eq(fsm_exec_post(exec, &(fsm_event){"e", data + 1}), FSM_OK);
    fsm_exec_destroy(exec);
}

static void explain_at_length(const fsm_tick *tick, const void *user, char *text, size_t size)
{
    (void)tick, (void)user;
    memset(text, 'x', size);
}

static void add_talker(fsm_builder *builder, size_t unused)
{
    static const fsm_condition talker = {"talker", has_laps_left, .explain = explain_at_length};
    (void)unused;
    add_guard(builder, (fsm_guard){.test = &talker});
}

static void keep_explanation(const fsm_trace *trace, void *user)
{
    fsm_trace_explain(trace, user, FSM_MESSAGE_SIZE);
}

FSM_TEST(a_condition_explains_itself_in_159_bytes)
{
    char text[FSM_MESSAGE_SIZE] = "";
    fsm_exec *exec = start(add_talker, 0);
    fsm_exec_start(exec);
    fsm_exec_explain(exec, &(fsm_observer){keep_explanation, text, FSM_TRACE_CANDIDATE});
    ck_assert_uint_eq(text_count(text, "x"), 159);
    fsm_exec_destroy(exec);
}

// Requests

static void add_requests(fsm_builder *builder, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fsm_builder_add_request(builder, &(fsm_request_def){name_of(i)});
    }
}

static void add_subsets(fsm_builder *builder, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fsm_builder_add_subset(builder, &(fsm_subset_def){name_of(i)});
    }
}

static void add_parts(fsm_builder *builder, size_t count)
{
    const char *parts[32] = {0};
    for (size_t i = 0; i < count; i++) {
        parts[i] = "idle";
    }
    fsm_builder_add_state(builder, &(fsm_state_def){"t", .parts = parts});
}

static void add_job(fsm_builder *builder, size_t steps)
{
    fsm_builder_add_request(builder, &(fsm_request_def){"job", .duration = (uint32_t)steps});
}

static void add_routed_states(fsm_builder *builder, size_t count)
{
    add_requests(builder, 1);
    add_states(builder, count);
}

FSM_TEST(requests_subsets_parts_and_durations_hold_at_their_edges)
{
    expect_edge(add_requests, 4096, "4096 requests");
    expect_edge(add_subsets, 255, "255 subsets");
    expect_edge(add_parts, 16, "more than 16 parts");
    expect_edge(add_job, 65534, "the most is 65534");
    expect_edge(add_routed_states, 65534, "at most 65534 states");
}

/// Each costs 500 requests times 200 choices of subset.
static void add_costly_states(fsm_builder *builder, size_t count)
{
    add_requests(builder, 500);
    add_subsets(builder, 199);
    add_states(builder, count - 1); // the top level counts as one
}

FSM_TEST(routes_are_worked_out_up_to_fifty_million)
{
    expect_edge(add_costly_states, 50000000 / (500 * 200), "too large to work out its routes");
}

FSM_TEST(sixteen_requests_can_stand_by_default)
{
    fsm_exec *exec = start(add_requests, 17);
    for (uint32_t id = 1; id <= 17; id++) {
        ck_assert_int_eq(fsm_exec_request(exec, (fsm_request_id){id}, FSM_STATE, NULL),
                         id <= 16 ? FSM_OK : FSM_ERROR_LIMIT);
    }
    fsm_exec_destroy(exec);
}

// Crowds

FSM_TEST(a_crowd_takes_256_threads_and_refuses_an_agent_past_a_billion)
{
    fsm_machine *machine = build(add_transitions, 1);
    fsm_crowd *crowd;
    ck_assert_int_eq(
        fsm_crowd_create(machine, &(fsm_crowd_options){.threads = 257}, &crowd, &error),
        FSM_ERROR_ARGUMENT);
    ASSERT_CONTAINS(error.message, "more than 256 threads");
    ck_assert_int_eq(fsm_crowd_create(machine, &(fsm_crowd_options){.threads = 256}, &crowd, NULL),
                     FSM_OK);
    ck_assert_int_eq(fsm_crowd_add(crowd, 1), FSM_OK);
    ck_assert_int_eq(fsm_crowd_add(crowd, 1000000000), FSM_ERROR_LIMIT);
    ck_assert_uint_eq(fsm_crowd_size(crowd), 1);
    fsm_crowd_destroy(crowd);
    fsm_machine_release(machine);
}

FSM_TEST(a_crowd_counts_400_days_in_a_state)
{
    const fsm_time day = FSM_SECONDS(86400);
    fsm_machine *machine = build(add_transitions, 0);
    fsm_crowd *crowd;
    fsm_change change;
    size_t count;
    ck_assert(!fsm_crowd_create(machine, NULL, &crowd, NULL) && !fsm_crowd_add(crowd, 1));
    fsm_crowd_step(crowd, 400 * day, &change, &count);
    ck_assert_int_eq(fsm_crowd_time_in_state(crowd, 0), 400 * day);
    fsm_crowd_step(crowd, 20 * day, &change, &count);
    ck_assert_int_eq(fsm_crowd_time_in_state(crowd, 0) / day, 407);
    fsm_crowd_destroy(crowd);
    fsm_machine_release(machine);
}

FSM_TEST(a_done_event_that_finds_the_queue_full_fails_its_step)
{
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_add_state(builder, &(fsm_state_def){"job", .initial = "end"});
    fsm_builder_add_state(builder, &(fsm_state_def){"end", "job", FSM_STATE_FINAL});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"job", .event = "done"});
    fsm_builder_set_initial(builder, "job");
    fsm_rig *rig = fsm_rig_machine(builder, NULL);
    fsm_exec *exec = fsm_rig_exec(rig);
    while (fsm_exec_post(exec, &(fsm_event){"later", .delay = FSM_SECONDS(1)}) == FSM_OK) {
    }
    ck_assert_int_eq(fsm_exec_step(exec, 0), FSM_ERROR_LIMIT);
    ck_assert_int_eq(fsm_exec_step(exec, 0), FSM_OK);
    fsm_rig_destroy(rig);
}
