#include "tests/fsm/scxml/reading.h"

#include "tests/support/scratch.h"

#include <botwright/fsm/formats.h>

#include <stdio.h>

#define APPEND(array, ...) \
    snprintf((array) + strlen(array), sizeof(array) - strlen(array), __VA_ARGS__)

static void note_fault(const fsm_fault *fault, void *user)
{
    struct reading *reading = user;
    APPEND(reading->faults, "%u: %s: %s\n", fault->place.line,
           fault->is_warning ? "warning" : "error", fault->text);
}

static void outline(struct reading *reading, const fsm_machine *machine, fsm_state_id parent)
{
    fsm_state_info info = fsm_machine_state(machine, parent);
    for (fsm_state_id id = {parent.index + 1}; id.index <= parent.index + info.descendant_count;) {
        fsm_state_info child = fsm_machine_state(machine, id);
        APPEND(reading->outline, "%s%s%s", id.index > parent.index + 1 ? " " : "", child.name,
               id.index == info.initial.index ? "*" : "");
        if (child.descendant_count) {
            APPEND(reading->outline, "(");
            outline(reading, machine, id);
            APPEND(reading->outline, ")");
        }
        id.index += 1 + child.descendant_count;
    }
}

struct reading read_bytes(const void *bytes, size_t size)
{
    struct reading reading = {0};
    fsm_load_options options = {&(fsm_bindings){.partial = true}, .fault = note_fault,
                                .user = &reading};
    fsm_machine *machine;
    reading.status =
        fsm_machine_read(scratch_write_bytes("chart.scxml", bytes, size), &options, &machine, NULL);
    if (machine) {
        outline(&reading, machine, (fsm_state_id){0});
    }
    fsm_machine_release(machine);
    return reading;
}

struct reading read_text(const char *text)
{
    return read_bytes(text, strlen(text));
}

fsm_machine *machine_of(const char *text)
{
    fsm_machine *machine;
    fsm_error error;
    fsm_status status =
        fsm_machine_read(scratch_write("chart.scxml", text), NULL, &machine, &error);
    ck_assert_msg(status == FSM_OK, "%s", error.message);
    return machine;
}

const char *states_after(const char *text, const char *events)
{
    static char states[256];
    fsm_machine *machine = machine_of(text);
    fsm_rig *rig = fsm_rig_adopt(machine, NULL);
    fsm_rig_step(rig, 0);
    char name[64];
    for (int length; sscanf(events, "%63s%n", name, &length) == 1; events += length) {
        ck_assert_int_eq(fsm_exec_post(fsm_rig_exec(rig), &(fsm_event){.name = name}), FSM_OK);
        fsm_rig_step(rig, 0);
    }
    snprintf(states, sizeof states, "%s", fsm_rig_states(rig));
    fsm_rig_destroy(rig);
    fsm_machine_release(machine);
    return states;
}
