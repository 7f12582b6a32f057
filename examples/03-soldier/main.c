// The AI, the player and physics all want something of one soldier. He is told to attack and to dig
// in at once, and a blast knocks him down while he digs. The machine chooses, and finds the way.
//
// It is linked with what `botwright gen soldier.def -o soldier.c` writes, and the engine alone.
#include <botwright/fsm.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TICK FSM_MS(100)

fsm_status soldier_load(const fsm_load_options *options, fsm_machine **machine, fsm_error *error);

/// An animation is the lifecycle's own waiting: the state is ready once it has played.
static bool has_played(const fsm_tick *tick, void *length)
{
    return tick->in_state >= *(const fsm_time *)length;
}

static const fsm_behaviour animation = {"animation", sizeof(fsm_time), .is_ready = has_played};

#define PLAYS(state, seconds)                                     \
    {                                                             \
        state, .behaviour = &animation, .data = &(const fsm_time) \
        {                                                         \
            FSM_SECONDS(seconds)                                  \
        }                                                         \
    }

static const fsm_state_binding animations[] = {
    PLAYS("kneeling_down", 0.4), PLAYS("standing_up", 0.4), PLAYS("taking_spade", 0.5),
    PLAYS("stowing_spade", 0.5), PLAYS("digging", 3),       PLAYS("aiming", 0.6),
    PLAYS("thrown", 0.7),        PLAYS("stunned", 1),       {0},
};

static void tell(const fsm_trace *trace, void *user)
{
    // A request waits in every step. Once is enough to tell, until its reason changes.
    char *last_wait = user;
    char line[128];
    fsm_trace_describe(trace, line, sizeof line);
    if (trace->kind == FSM_TRACE_WAITING) {
        if (trace->request.type != FSM_STATE || strcmp(line, last_wait) == 0) {
            return;
        }
        memcpy(last_wait, line, sizeof line);
    }
    printf("%4.1f  %s%s\n", fsm_time_seconds(trace->now),
           trace->kind == FSM_TRACE_TRANSITION ? "" : "  ", line);
}

static void play(fsm_exec *soldier)
{
    const fsm_machine *machine = fsm_exec_machine(soldier);
    fsm_request_id attack = fsm_machine_find_request(machine, "attack");
    fsm_request_id dig = fsm_machine_find_request(machine, "dig");
    fsm_request_id blast = fsm_machine_find_request(machine, "blast");

    puts("The AI says attack, and the player says dig in.");
    fsm_exec_request(soldier, attack, FSM_STATE, NULL);
    for (fsm_time now = 0; now < FSM_SECONDS(14); now += TICK) {
        if (now < FSM_SECONDS(11)) {
            fsm_exec_request(soldier, dig, FSM_JOB, NULL);
        } else if (now == FSM_SECONDS(11)) {
            puts("The trench is deep enough, so the player's order lapses.");
        }
        if (now == FSM_SECONDS(5)) {
            puts("A shell lands nearby.");
            fsm_exec_request(soldier, blast, FSM_SWITCH, NULL);
        }
        fsm_exec_step(soldier, now ? TICK : 0);
    }
}

int main(void)
{
    fsm_load_options options = {.bindings = &(fsm_bindings){.states = animations}};
    fsm_machine *machine;
    fsm_exec *soldier;
    fsm_error error;
    if (soldier_load(&options, &machine, &error) != FSM_OK ||
        fsm_exec_create(machine, NULL, &soldier, &error) != FSM_OK) {
        fprintf(stderr, "%s\n", error.message);
        fsm_machine_release(machine);
        return EXIT_FAILURE;
    }
    char last_wait[128] = "";
    fsm_observer listener = {tell, last_wait,
                             FSM_TRACE_TRANSITION | FSM_TRACE_REQUEST | FSM_TRACE_WAITING};
    fsm_exec_add_observer(soldier, &listener);
    play(soldier);
    fsm_exec_destroy(soldier);
    fsm_machine_release(machine);
    return EXIT_SUCCESS;
}
