// What earlier releases stored must go on opening.
#include "tests/support/scratch.h"

#include <botwright/fsm/formats.h>
#include <botwright/fsm/rig.h>

#include <string.h>

static fsm_outcome count_steps(const fsm_tick *tick, void *data)
{
    (void)tick;
    ++*(int32_t *)data;
    return FSM_CONTINUE;
}

static bool is_stormy(const fsm_tick *tick, const void *user)
{
    (void)tick, (void)user;
    return false;
}

FSM_TEST(the_image_and_the_snapshot_of_version_1_open_whole)
{
    fsm_bindings bindings = {
        (const fsm_behaviour *[]){&(fsm_behaviour){"count", sizeof(int32_t), .run = count_steps},
                                  NULL},
        (const fsm_condition *[]){&(fsm_condition){"storm", is_stormy}, NULL},
    };
    fsm_machine *machine;
    ck_assert_int_eq(fsm_machine_load_file("tests/samples/version-1.fsmbin",
                                           &(fsm_load_options){&bindings}, &machine, NULL),
                     FSM_OK);
    fsm_rig *rig = fsm_rig_adopt(machine, NULL);
    fsm_exec *exec = fsm_rig_exec(rig);
    fsm_machine_release(machine);

    // Saved two steps into the pause, which came while hauling, a second after the light went out.
    size_t size;
    const char *snapshot = scratch_read("tests/samples/version-1.snapshot", &size);
    ck_assert_int_eq(fsm_exec_restore(exec, snapshot, size, NULL), FSM_OK);
    ck_assert_str_eq(fsm_rig_states(rig), "pause eat talk");
    ck_assert_int_eq(fsm_exec_now(exec), FSM_SECONDS(4));
    ck_assert_float_eq(fsm_exec_float(exec, fsm_machine_find_float(machine, "fuel")), 0.25);
    ck_assert_int_eq(*(int32_t *)fsm_exec_data(exec, fsm_machine_find_state(machine, "talk")), 2);
    fsm_rig_step(rig, FSM_SECONDS(2) - 1);
    ck_assert_str_eq(fsm_rig_states(rig), "pause eat talk");
    fsm_rig_step(rig, 1);
    ck_assert_str_eq(fsm_rig_states(rig), "work haul");
    fsm_rig_destroy(rig);
}

static bool has_knelt(const fsm_tick *tick, void *data)
{
    (void)data;
    return tick->in_state >= FSM_SECONDS(1);
}

static fsm_rig *open_sample(const char *image, const fsm_bindings *bindings, const char *saved)
{
    fsm_machine *machine;
    size_t size;
    ck_assert_int_eq(fsm_machine_load_file(image, &(fsm_load_options){bindings}, &machine, NULL),
                     FSM_OK);
    fsm_rig *rig = fsm_rig_adopt(machine, NULL);
    fsm_machine_release(machine);
    const char *snapshot = saved ? scratch_read(saved, &size) : NULL;
    ck_assert(!saved || fsm_exec_restore(fsm_rig_exec(rig), snapshot, size, NULL) == FSM_OK);
    return rig;
}

FSM_TEST(so_do_those_with_requests)
{
    // Saved while kneeling on the way down, with a job waiting, just after the subset was changed.
    const fsm_state_binding states[] = {
        {"kneel", .behaviour = &(fsm_behaviour){.is_ready = has_knelt}}, {0}};
    fsm_rig *rig =
        open_sample("tests/samples/version-1-requests.fsmbin", &(fsm_bindings){.states = states},
                    "tests/samples/version-1-requests.snapshot");
    fsm_exec *exec = fsm_rig_exec(rig);
    const fsm_machine *machine = fsm_exec_machine(exec);
    ck_assert_str_eq(fsm_machine_subset(machine, fsm_exec_subset(exec)).name, "laden");
    ck_assert(!fsm_machine_enables(machine, fsm_exec_subset(exec),
                                   fsm_machine_find_state(machine, "lie")));
    fsm_rig_step(rig, FSM_SECONDS(1));
    ck_assert_str_eq(fsm_rig_states(rig), "lie");
    fsm_exec_cancel_request(exec, fsm_machine_find_request(machine, "down"));
    fsm_exec_request(exec, fsm_machine_find_request(machine, "move"), FSM_JOB, NULL);
    fsm_rig_step(rig, 0);
    fsm_rig_step(rig, FSM_SECONDS(1));
    ck_assert_str_eq(fsm_rig_states(rig), "walk");
    fsm_rig_step(rig, 0);
    ck_assert_str_eq(fsm_rig_states(rig), "stand");
    fsm_rig_destroy(rig);
}

FSM_TEST(so_does_a_snapshot_with_events)
{
    // Saved with "a" waiting, and "b" due in two seconds.
    fsm_rig *rig = open_sample("tests/samples/version-1-events.fsmbin", NULL,
                               "tests/samples/version-1-events.snapshot");
    fsm_rig_step(rig, FSM_SECONDS(2) - 1);
    ck_assert_str_eq(fsm_rig_states(rig), "two");
    fsm_rig_step(rig, 1);
    ck_assert_str_eq(fsm_rig_states(rig), "three");
    fsm_rig_destroy(rig);
}

struct walk {
    float speed;
    struct {
        float x;
    } route[2];
    char cry[8];
    int laps;
    bool isQuiet;
};

static const char *after_event(fsm_rig *rig, const char *name)
{
    fsm_exec_post(fsm_rig_exec(rig), &(fsm_event){name});
    fsm_rig_step(rig, 0);
    return fsm_rig_states(rig);
}

FSM_TEST(so_does_an_image_with_values_and_chances_and_its_sources_still_build_into_it)
{
    static const fsm_field fields[] = {
        FSM_FIELD(struct walk, speed, FSM_FIELD_FLOAT),
        FSM_FIELD(struct walk, route[0].x, FSM_FIELD_FLOAT),
        FSM_FIELD(struct walk, route[1].x, FSM_FIELD_FLOAT),
        FSM_FIELD(struct walk, cry, FSM_FIELD_TEXT),
        FSM_FIELD(struct walk, laps, FSM_FIELD_INT),
        FSM_FIELD(struct walk, isQuiet, FSM_FIELD_BOOL),
        {0},
    };
    fsm_bindings bindings = {(const fsm_behaviour *[]){
        &(fsm_behaviour){"walk", sizeof(struct walk), .fields = fields}, NULL}};
    fsm_rig *rig = open_sample("tests/samples/version-2-patrol.fsmbin", &bindings, NULL);
    ck_assert_str_eq(after_event(rig, "noise.own"), "Patrol");
    const struct walk *walk = fsm_exec_data(fsm_rig_exec(rig), (fsm_state_id){1});
    ck_assert(walk->speed == 0.5F && walk->route[1].x == -2 && walk->laps == 3 && walk->isQuiet);
    ck_assert_str_eq(walk->cry, "hi");
    int brawls = 0;
    for (int i = 0; i < 200; i++) {
        brawls += strcmp(after_event(rig, "noise"), "Brawl Brawl.Aim") == 0;
        after_event(rig, "spawned");
    }
    ck_assert(brawls > 70 && brawls < 130);
    ck_assert_str_eq(after_event(rig, "sighting"), "Snipe Snipe.Aim");
    after_event(rig, "spawned");
    fsm_rig_step(rig, FSM_SECONDS(10) - 1);
    ck_assert_str_eq(fsm_rig_states(rig), "Patrol");
    fsm_rig_step(rig, FSM_SECONDS(10) + 1);
    ck_assert_str_eq(fsm_rig_states(rig), "Rest");

    fsm_machine *built;
    size_t size, stored_size;
    ck_assert_int_eq(fsm_machine_read("tests/samples/version-2-patrol.fsm",
                                      &(fsm_load_options){&bindings}, &built, NULL),
                     FSM_OK);
    const void *image = fsm_machine_image(built, &size);
    const void *stored = fsm_machine_image(fsm_exec_machine(fsm_rig_exec(rig)), &stored_size);
    ck_assert(size == stored_size && memcmp(image, stored, size) == 0);
    fsm_machine_release(built);
    fsm_rig_destroy(rig);
}

struct stroll {
    double pace;
    fsm_time lasts;
    float speed;
    int laps;
    int32_t steps;
    bool is_quiet;
    char route[11];
};

static fsm_outcome walk_for_a_while(const fsm_tick *tick, void *data)
{
    return tick->in_state < ((struct stroll *)data)->lasts ? FSM_CONTINUE : FSM_DONE;
}

FSM_TEST(so_does_one_with_dice_that_was_saved_in_webassembly)
{
    const fsm_field fields[] = {
        FSM_FIELD(struct stroll, pace, FSM_FIELD_DOUBLE),
        FSM_FIELD(struct stroll, lasts, FSM_FIELD_TIME),
        FSM_FIELD(struct stroll, speed, FSM_FIELD_FLOAT),
        FSM_FIELD(struct stroll, laps, FSM_FIELD_INT),
        FSM_FIELD(struct stroll, is_quiet, FSM_FIELD_BOOL),
        FSM_FIELD(struct stroll, route, FSM_FIELD_TEXT),
        {0},
    };
    fsm_behaviour walk = {"walk", sizeof(struct stroll), .run = walk_for_a_while, .fields = fields};
    fsm_bindings bindings = {
        (const fsm_behaviour *[]){&walk, &(fsm_behaviour){"shift"}, NULL},
        (const fsm_condition *[]){&(fsm_condition){"night", is_stormy}, NULL},
    };

    // The sentry of tests/platforms, saved while it idled for a time that it had drawn.
    fsm_rig *rig = open_sample("tests/samples/version-2-dice.fsmbin", &bindings,
                               "tests/samples/version-1-dice.snapshot");
    fsm_exec *exec = fsm_rig_exec(rig);
    fsm_rig_step(rig, 419594 - 1);
    ck_assert_str_eq(fsm_rig_states(rig), "awake mind duty idle body lie");
    fsm_rig_step(rig, 1);
    ck_assert_str_eq(fsm_rig_states(rig), "awake mind duty round patrol body lie");
    struct stroll *data =
        fsm_exec_data(exec, fsm_machine_find_state(fsm_exec_machine(exec), "patrol"));
    ck_assert_str_eq(data->route, "the wall");
    ck_assert_double_eq(data->pace, 0.1 + 0.2);

    // Its next idle time comes from the generator as that was saved.
    fsm_rig_step(rig, data->lasts);
    fsm_rig_step(rig, 0);
    ck_assert_str_eq(fsm_rig_states(rig), "awake mind duty idle body lie");
    ck_assert_int_eq(fsm_exec_time_to_timer(exec), 885527);
    fsm_rig_destroy(rig);
}
