// A machine whose states do what the test tells them, under conditions that the test switches.
//
// Check runs each test in a process of its own, so there is one stage and it needs no setting up.
#ifndef TESTS_FSM_STAGE_H
#define TESTS_FSM_STAGE_H

#include <botwright/fsm/rig.h>

/// How a state behaves from now on.
struct script {
    bool unready, uninterrupted, unclean; ///< That wait says "not yet".
    fsm_outcome answer;
};

struct script *script(const char *state);

/// Has init, run, interrupt and cleanup.
extern const fsm_behaviour actor;
/// Has the three waits as well.
extern const fsm_behaviour slow_actor;

/// The conditions `is_a`, `is_b` and `is_c` answer with these.
extern bool a, b, c;
extern const fsm_condition is_a, is_b, is_c;

fsm_builder *builder(void);

/// The first state declared at a level becomes its initial one, unless the parent names another.
#define STATE(...) stage_state(&(fsm_state_def){__VA_ARGS__})
#define ACTOR(state_name, ...) STATE(.name = state_name, .behaviour = &actor, __VA_ARGS__)
#define SLOW(state_name, ...) STATE(.name = state_name, .behaviour = &slow_actor, __VA_ARGS__)
#define GO(...) fsm_builder_add_transition(builder(), &(fsm_transition_def){__VA_ARGS__})
void stage_state(const fsm_state_def *def);
#define PARAM(...) fsm_builder_add_param(builder(), &(fsm_param_def){__VA_ARGS__})

/// Finishes the machine if that is still to do.
fsm_rig *rig(void);
fsm_exec *exec(void);
fsm_state_id id_of(const char *state);

/// Finishes what has been declared since, for the caller to release.
fsm_machine *finish_machine(void);

/// Reloads the executor with what has been declared since, and returns the hooks that were called.
const char *reload_staged(void);

void set(const char *param, float value);
void trigger(const char *param);

/// Steps for a second, or as long as given, and returns the hooks that were called.
const char *step(void);
const char *step_for(double seconds);

/// Starts to keep records of some kinds, and gives those since it was last asked, joined by "; ".
void listen_for(unsigned kinds);
const char *heard(void);

/// Finishes the machine and gives its faults, one a line: "12: error: text".
const char *faults(void);

#define EXPECT_FAULTS(text) ck_assert_str_eq(faults(), text)
#define EXPECT_STEP(hooks) ck_assert_str_eq(step(), hooks)
#define EXPECT_STATES(states) ck_assert_str_eq(fsm_rig_states(rig()), states)

#endif
