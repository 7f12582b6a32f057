// The engine, short of memory.
#include "tests/fsm/memory/famine.h"
#include "tests/support/plain_machine.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <string.h>

#define LONG_TEXT "a text that is too long for the room that every queued event has for one"

static bool is_never(const fsm_tick *tick, const void *user)
{
    (void)tick, (void)user;
    return false;
}

static const fsm_behaviour with_data = {"data", sizeof(int)};
static const fsm_condition never = {"never", is_never};

static void describe_states(fsm_builder *builder)
{
    const fsm_state_def states[] = {
        {"work", .initial = "load", .place = FSM_HERE},
        {"load", "work", .behaviour = &with_data, .data = &(int){7}},
        {"loaded", "work", FSM_STATE_FINAL},
        {"pause", .kind = FSM_STATE_PARALLEL},
        {"eat", "pause"},
        {"talk", "pause"},
        {"unreachable"},
    };
    const fsm_transition_def transitions[] = {
        {"load", "loaded", .event = "full"},
        {"work", "eat", .event = "done.state.work", .also_to = FSM_NAMES("talk")},
        {"pause",
         "work",
         {.any = FSM_GUARDS({"fuel", FSM_LESS, 1}, {.test = &never}), .held_for = 1}},
    };
    fsm_builder_add_param(builder, &(fsm_param_def){"fuel", FSM_PARAM_FLOAT, 5});
    for (size_t i = 0; i < sizeof states / sizeof *states; i++) {
        fsm_builder_add_state(builder, &states[i]);
    }
    for (size_t i = 0; i < sizeof transitions / sizeof *transitions; i++) {
        fsm_builder_add_transition(builder, &transitions[i]);
    }
    fsm_builder_set_initial(builder, "work");
}

/// Enough of them for every table to grow.
static void describe_requests(fsm_builder *builder)
{
    for (int i = 0; i < 40; i++) {
        char name[16];
        char next[16];
        snprintf(name, sizeof name, "s%d", i);
        snprintf(next, sizeof next, "s%d", (i + 1) % 40);
        fsm_builder_add_state(builder, &(fsm_state_def){name, .tags = FSM_NAMES(name)});
        fsm_builder_add_transition(builder, &(fsm_transition_def){name, next, .on_request = true});
    }
    fsm_builder_add_request(builder, &(fsm_request_def){"s2", .switch_table = "turn"});
    fsm_builder_add_switch(builder, &(fsm_switch_def){"turn", "s0", "s1"});
    fsm_builder_add_subset(
        builder, &(fsm_subset_def){"lame", NULL, &(fsm_subset_rule){false, FSM_NAMES("s9")}, 1});
    fsm_builder_set_initial(builder, "s0");
}

static void describe_plain(fsm_builder *builder)
{
    fsm_builder_add_param(builder, &(fsm_param_def){"heat", FSM_PARAM_FLOAT, 5});
    fsm_builder_add_state(builder, &(fsm_state_def){"cold"});
    fsm_builder_add_state(builder, &(fsm_state_def){"hot"});
    fsm_builder_add_transition(builder,
                               &(fsm_transition_def){"cold", "hot", {"heat", FSM_GREATER, 1}});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"hot", "cold", .event = "rain"});
    fsm_builder_set_initial(builder, "cold");
}

static void describe_faults(fsm_builder *builder)
{
    describe_states(builder);
    fsm_builder_add_state(builder, &(fsm_state_def){"eat"});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"eat", "tallk"});
}

typedef void description(fsm_builder *builder);

static description *const sound_ones[] = {describe_states, describe_requests, describe_plain};

static fsm_machine *machine_of(description *describe)
{
    fsm_machine *machine;
    fsm_builder *builder = fsm_builder_create(NULL);
    describe(builder);
    ck_assert_int_eq(fsm_builder_finish(builder, &machine, NULL), FSM_OK);
    fsm_builder_destroy(builder);
    return machine;
}

/// What a machine does depends on its plan, which its image does not show.
static fsm_status try_out(fsm_machine *machine, struct story *story)
{
    fsm_exec *exec;
    story_add_image(story, machine);
    fsm_status status = fsm_exec_create(machine, NULL, &exec, NULL);
    fsm_machine_release(machine);
    if (status == FSM_OK) {
        fsm_exec_request(exec, (fsm_request_id){1}, FSM_JOB, NULL);
        fsm_exec_post(exec, &(fsm_event){"full"});
        status = fsm_exec_step(exec, 1);
        story_add_states(story, exec);
        fsm_exec_destroy(exec);
    }
    return status;
}

static fsm_status build(const void *describe, struct story *story)
{
    fsm_machine *machine;
    fsm_builder *builder = fsm_builder_create(NULL);
    (*(description *const *)describe)(builder);
    fsm_status status = fsm_builder_finish(builder, &machine, NULL);
    size_t count;
    const fsm_fault *faults = fsm_builder_faults(builder, &count);
    for (size_t i = 0; i < count; i++) {
        story_add_fault(&faults[i], story);
    }
    fsm_builder_destroy(builder);
    return status ? status : try_out(machine, story);
}

FSM_TEST(building)
{
    ASSERT_CONTAINS(starve(build, &sound_ones[0], FSM_OK), "pause eat talk;");
    ASSERT_CONTAINS(starve(build, &sound_ones[1], FSM_OK), "s2;");
    ASSERT_CONTAINS(starve(build, &sound_ones[2], FSM_OK), "hot;");
}

FSM_TEST(telling_of_faults)
{
    ASSERT_CONTAINS(starve(build, &(description *){describe_faults}, FSM_ERROR_DUPLICATE),
                    "did you mean \"talk\"?");
}

static const fsm_bindings bindings = {
    (const fsm_behaviour *const[]){&with_data, NULL},
    (const fsm_condition *const[]){&never, NULL},
};

static fsm_status load(const void *original, struct story *story)
{
    fsm_machine *machine;
    size_t size;
    const void *image = fsm_machine_image(original, &size);
    fsm_load_options options = {&bindings, .fault = story_add_fault, .user = story, .copy = true};
    fsm_status status = fsm_machine_load(image, size, &options, &machine, NULL);
    return status ? status : try_out(machine, story);
}

static fsm_status load_file(const void *path, struct story *story)
{
    fsm_machine *machine;
    fsm_status status = fsm_machine_load_file(path, &(fsm_load_options){&bindings}, &machine, NULL);
    return status ? status : try_out(machine, story);
}

static fsm_status prune(const void *whole, struct story *story)
{
    fsm_machine *machine;
    fsm_status status = fsm_machine_without(whole, &(fsm_transition_id){2}, 1, &machine, NULL);
    return status ? status : try_out(machine, story);
}

FSM_TEST(loading_and_pruning)
{
    for (size_t i = 0; i < sizeof sound_ones / sizeof *sound_ones; i++) {
        fsm_machine *machine = machine_of(sound_ones[i]);
        size_t size;
        const void *image = fsm_machine_image(machine, &size);
        starve(load, machine, FSM_OK);
        starve(load_file, scratch_write_bytes("image", image, size), FSM_OK);
        starve(prune, machine, FSM_OK);
        fsm_machine_release(machine);
    }
}

/// Leaves more events waiting than an executor has room for from the start. The first is "full".
static fsm_status create_with_backlog(const void *machine, fsm_exec **exec)
{
    fsm_status status = fsm_exec_create((fsm_machine *)machine, NULL, exec, NULL);
    status = status ? status : fsm_exec_start(*exec);
    status = status ? status : fsm_exec_post(*exec, &(fsm_event){"full", LONG_TEXT});
    for (int i = 0; i < 10 && !status; i++) {
        status = fsm_exec_post(*exec, &(fsm_event){"later", .delay = FSM_SECONDS(1)});
    }
    return status;
}

static fsm_status finish_work(const void *machine, struct story *story)
{
    fsm_exec *exec;
    fsm_status status = create_with_backlog(machine, &exec);
    if (!status && !(status = fsm_exec_step(exec, 1))) {
        story_add_states(story, exec);
    }
    fsm_exec_destroy(exec);
    return status;
}

FSM_TEST(a_done_event_is_not_lost_in_silence)
{
    fsm_machine *machine = machine_of(describe_states);
    ck_assert_str_eq(starve(finish_work, machine, FSM_OK), "pause eat talk;");
    fsm_machine_release(machine);
}

static void add_verdict(const fsm_trace *trace, void *story)
{
    story_add(story, "%s;", fsm_verdict_name(trace->verdict));
}

static bool is_as_saved(const fsm_exec *exec, const char *snapshot, size_t size)
{
    char now[2048];
    return fsm_exec_save(exec, now, sizeof now) == size && memcmp(now, snapshot, size) == 0;
}

static fsm_status carry_over(const void *machine, struct story *story)
{
    fsm_exec *exec;
    fsm_status status = create_with_backlog(machine, &exec);
    if (status == FSM_OK) {
        char snapshot[2048];
        size_t size = fsm_exec_save(exec, snapshot, sizeof snapshot);
        status = fsm_exec_restore(exec, snapshot, size, NULL);
        status = status ? status : fsm_exec_reload(&exec, (fsm_machine *)machine, NULL);
        status = status ? status : fsm_exec_explain(exec, &(fsm_observer){add_verdict, story});
        status = is_as_saved(exec, snapshot, size) ? status : FSM_ERROR_DAMAGED;
    }
    fsm_exec_destroy(exec);
    return status;
}

FSM_TEST(restoring_reloading_and_explaining_leave_the_executor_as_it_was)
{
    for (size_t i = 0; i < sizeof sound_ones / sizeof *sound_ones; i++) {
        fsm_machine *machine = machine_of(sound_ones[i]);
        starve(carry_over, machine, FSM_OK);
        fsm_machine_release(machine);
    }
}

struct gathering {
    fsm_machine *machine;
    fsm_crowd_options options;
};

static fsm_status add_agents(fsm_crowd *crowd, size_t count)
{
    size_t before = fsm_crowd_size(crowd);
    fsm_status status = fsm_crowd_add(crowd, count);
    return fsm_crowd_size(crowd) == before + (status ? 0 : count) ? status : FSM_ERROR_DAMAGED;
}

static fsm_status gather(const void *subject, struct story *story)
{
    const struct gathering *gathering = subject;
    fsm_crowd *crowd;
    fsm_change changes[258];
    size_t count = 0;
    fsm_status status = fsm_crowd_create(gathering->machine, &gathering->options, &crowd, NULL);
    status = status ? status : add_agents(crowd, 2);
    famine_spare(true);
    status = status ? status : add_agents(crowd, 254); // which leaves no room
    famine_spare(false);
    status = status ? status : add_agents(crowd, 2);
    if (!status && !(status = fsm_crowd_step(crowd, FSM_SECONDS(1), changes, &count))) {
        story_add(story, "path %d;", fsm_crowd_path_taken(crowd));
        story_add_bytes(story, changes, count * sizeof *changes);
    }
    fsm_crowd_destroy(crowd);
    // The system does not say why it refuses a thread.
    return status == FSM_ERROR_LIMIT && gathering->options.threads ? FSM_ERROR_MEMORY : status;
}

FSM_TEST(gathering_a_crowd)
{
    fsm_machine *machine = plain_machine((struct plain_sketch){3, .is_for_crowds = true});
    for (fsm_crowd_path path = FSM_CROWD_AVX2; path <= FSM_CROWD_EXECUTORS; path++) {
        starve(gather, &(struct gathering){machine, {path}}, FSM_OK);
    }
    starve(gather, &(struct gathering){machine, {.threads = 3}}, FSM_OK);
    fsm_machine_release(machine);
}
