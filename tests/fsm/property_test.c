// What must hold for any machine, whatever its hooks and conditions answer.
#include "tests/fsm/random_machine.h"

#include <botwright/fsm/check.h>

#include <string.h>

#define MACHINES 3000
#define STEPS 80

// Not ck_assert, which writes to a file each time it passes.
#define REQUIRE(audit, fact)                                                                 \
    do {                                                                                     \
        if (!(fact)) {                                                                       \
            ck_abort_msg("machine %d, step %d: %s", (audit)->machine, (audit)->step, #fact); \
        }                                                                                    \
    } while (0)

struct audit {
    int machine, step;
    bool hasty;
    long inits, transitions, restarts, carried;
    struct state_audit {
        bool entered;
        bool live;  ///< Between init and cleanup.
        bool fresh; ///< No init since it was entered.
        int last;   ///< The last hook since init.
        int runs;   ///< In this step.
    } states[RANDOM_MAX_STATES + 1];
};

static bool may_follow(fsm_hook hook, int last, bool hasty)
{
    switch (hook) {
    case FSM_HOOK_INIT:
        return true;
    case FSM_HOOK_IS_READY:
        return last == FSM_HOOK_INIT || last == FSM_HOOK_IS_READY;
    case FSM_HOOK_RUN:
        return last == FSM_HOOK_IS_READY || last == FSM_HOOK_RUN;
    case FSM_HOOK_INTERRUPT:
        return last <= FSM_HOOK_RUN;
    case FSM_HOOK_IS_INTERRUPTED:
        return !hasty && (last == FSM_HOOK_INTERRUPT || last == FSM_HOOK_IS_INTERRUPTED);
    case FSM_HOOK_CLEANUP:
        return hasty || last != FSM_HOOK_INTERRUPT;
    case FSM_HOOK_IS_CLEANED:
        return !hasty && last >= FSM_HOOK_CLEANUP;
    default:
        return false;
    }
}

static void audit_hook(struct audit *audit, const fsm_trace *trace, fsm_state_info info)
{
    uint32_t id = trace->state.index;
    fsm_hook hook = trace->hook;
    REQUIRE(audit, audit->states[id].entered);
    REQUIRE(audit,
            audit->states[id].live == (hook != FSM_HOOK_INIT && hook != FSM_HOOK_IS_CLEANED));
    REQUIRE(audit, may_follow(hook, audit->states[id].last, audit->hasty));
    REQUIRE(audit, !audit->states[id].runs);
    if (hook == FSM_HOOK_INIT || hook == FSM_HOOK_RUN) {
        REQUIRE(audit, !info.parent.index ||
                           fsm_exec_phase(trace->exec, info.parent) == FSM_PHASE_RUNNING);
    }
    for (uint32_t i = 1; hook >= FSM_HOOK_INTERRUPT && i <= info.descendant_count; i++) {
        REQUIRE(audit, !audit->states[id + i].live);
    }
    audit->inits += hook == FSM_HOOK_INIT;
    audit->restarts += hook == FSM_HOOK_INIT && !audit->states[id].fresh;
    audit->states[id].fresh = false;
    audit->states[id].live = hook < FSM_HOOK_CLEANUP;
    audit->states[id].last = (int)hook;
    audit->states[id].runs += hook == FSM_HOOK_RUN;
}

/// The new machine must have every state that was not left.
static void audit_reload(struct audit *audit, const fsm_trace *trace)
{
    struct state_audit before[RANDOM_MAX_STATES + 1];
    memcpy(before, audit->states, sizeof before);
    memset(audit->states, 0, sizeof audit->states);
    for (fsm_state_id id = {1}; id.index <= RANDOM_MAX_STATES; id.index++) {
        if (before[id.index].entered) {
            fsm_state_id now = fsm_machine_find_state(fsm_exec_machine(trace->exec),
                                                      fsm_machine_state_name(trace->previous, id));
            REQUIRE(audit, now.index);
            audit->states[now.index] = before[id.index];
            audit->carried++;
        }
    }
    audit->hasty = false;
}

static void audit_record(const fsm_trace *trace, void *user)
{
    struct audit *audit = user;
    uint32_t id = trace->state.index;
    fsm_state_info info = fsm_machine_state(fsm_exec_machine(trace->exec), trace->state);
    if (trace->kind == FSM_TRACE_HOOK) {
        audit_hook(audit, trace, info);
    } else if (trace->kind == FSM_TRACE_ENTER || trace->kind == FSM_TRACE_EXIT) {
        bool enters = trace->kind == FSM_TRACE_ENTER;
        REQUIRE(audit, audit->states[id].entered != enters && !audit->states[id].live);
        REQUIRE(audit, !info.parent.index || audit->states[info.parent.index].entered);
        audit->states[id].entered = audit->states[id].fresh = enters;
    } else if (trace->kind == FSM_TRACE_RELOAD) {
        audit_reload(audit, trace);
    } else if (trace->kind == FSM_TRACE_CANDIDATE) {
        REQUIRE(audit, (trace->verdict == FSM_VERDICT_OUTRANKED) == (trace->rival.index != 0));
    }
    audit->transitions += trace->kind == FSM_TRACE_TRANSITION;
}

/// A plain state holds one child and a parallel one all, be they active or still pending.
static void audit_configuration(struct audit *audit, const fsm_exec *exec)
{
    const fsm_machine *machine = fsm_exec_machine(exec);
    uint32_t count = fsm_machine_state_count(machine);
    int children[RANDOM_MAX_STATES + 1] = {0};
    int held[RANDOM_MAX_STATES + 1] = {0};
    for (fsm_state_id id = {1}; id.index <= count; id.index++) {
        fsm_state_info info = fsm_machine_state(machine, id);
        REQUIRE(audit, fsm_exec_is_active(exec, id) == audit->states[id.index].entered);
        children[info.parent.index] += info.kind < FSM_STATE_HISTORY;
        held[info.parent.index] += fsm_exec_phase(exec, id) != FSM_PHASE_INACTIVE;
    }
    for (fsm_state_id id = {0}; id.index <= count; id.index++) {
        bool in_use = id.index ? fsm_exec_phase(exec, id) : !fsm_exec_final_state(exec).index;
        bool parallel = fsm_machine_state(machine, id).kind == FSM_STATE_PARALLEL;
        int expected = parallel ? children[id.index] : children[id.index] > 0;
        REQUIRE(audit, held[id.index] == (in_use ? expected : 0));
    }
}

static void reload(struct audit *audit, fsm_exec **exec, uint64_t seed)
{
    fsm_machine *machine = random_machine(seed);
    audit->hasty = true; // until the new executor takes over
    REQUIRE(audit, fsm_exec_reload(exec, machine, NULL) == FSM_OK);
    fsm_machine_release(machine);
}

static void play(struct audit *audit, bool reloading)
{
    fsm_machine *machine = random_machine((uint64_t)audit->machine);
    uint64_t seed = (uint64_t)audit->machine << 32;
    struct rng rng;
    fsm_exec *exec;
    fsm_exec_create(machine, &(fsm_exec_options){.context = &rng, .microstep_limit = 12}, &exec,
                    NULL);
    fsm_machine_release(machine);
    fsm_observer observer = {audit_record, audit};
    fsm_exec_add_observer(exec, &observer);
    for (audit->step = 0; audit->step < STEPS; audit->step++) {
        random_inputs(exec, &rng, &seed);
        if (reloading && roll(&seed, 8) == 0) {
            reload(audit, &exec, roll(&seed, UINT32_MAX));
        }
        if ((audit->hasty = roll(&seed, 30) == 0)) {
            fsm_exec_reset(exec);
            audit->hasty = false;
        }
        fsm_exec_step(exec, roll(&seed, 4));
        audit_configuration(audit, exec);
        for (int i = 0; i <= RANDOM_MAX_STATES; i++) {
            audit->states[i].runs = 0;
        }
    }
    audit->hasty = true;
    fsm_exec_destroy(exec);
    for (int i = 0; i <= RANDOM_MAX_STATES; i++) {
        REQUIRE(audit, !audit->states[i].live && !audit->states[i].entered);
    }
}

FSM_TEST(init_and_cleanup_pair_and_the_configuration_stays_legal)
{
    struct audit audit = {0};
    for (; audit.machine < MACHINES; audit.machine++) {
        memset(audit.states, 0, sizeof audit.states);
        play(&audit, false);
    }
    // The machines did enough for that to mean something.
    ck_assert_int_gt(audit.inits, 20L * MACHINES);
    ck_assert_int_gt(audit.transitions, 10L * MACHINES);
    ck_assert_int_gt(audit.restarts, MACHINES);
}

FSM_TEST(they_do_so_through_reloads_of_any_machine_into_any_other)
{
    struct audit audit = {0};
    for (; audit.machine < MACHINES / 3; audit.machine++) {
        memset(audit.states, 0, sizeof audit.states);
        play(&audit, true);
    }
    ck_assert_int_gt(audit.carried, MACHINES / 6);
}
