// What the test kits share: a machine around a lone state, and a record of an executor's hooks.
#ifndef FSM_CHECK_RIG_COMMON_H
#define FSM_CHECK_RIG_COMMON_H

#include <botwright/fsm.h>

/// The id of the lone state in its machine.
#define LONE_STATE ((fsm_state_id){1})

struct probe {
    fsm_exec *exec;
    fsm_observer observer;
    bool is_lone;
    bool interrupting; ///< Makes the lone state's one transition hold.
    char *hooks;       ///< Since they were last taken.
    size_t hooks_length;
    char *taken_hooks;
    char *states;
};

/// Finishes and destroys the builder. The caller releases the machine.
fsm_machine *fsm_probe_finish(fsm_builder *builder);

fsm_machine *fsm_probe_lone_state(struct probe *probe, const fsm_behaviour *behaviour,
                                  const void *data);

void fsm_probe_interrupt(struct probe *probe);

void fsm_probe_attach(struct probe *probe, fsm_exec *exec);

/// After the executor is destroyed.
void fsm_probe_free(struct probe *probe);

const char *fsm_probe_take_hooks(struct probe *probe);
const char *fsm_probe_states(struct probe *probe);

#endif
