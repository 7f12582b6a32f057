// Finding faults in a machine.
#ifndef FSM_MACHINE_CHECKS_H
#define FSM_MACHINE_CHECKS_H

#include "fsm/machine/machine.h"

struct finding {
    fsm_status status;
    enum subject {
        SUBJECT_STATE,
        SUBJECT_TRANSITION,
        SUBJECT_GUARD,
        SUBJECT_PARAM,
        SUBJECT_CONSTANT,
        SUBJECT_REQUEST,
        SUBJECT_SUBSET,
        SUBJECT_SWITCH,
    } subject;
    uint32_t index; ///< An id, or a guard's place in the image.
    const char *text;
};

struct checker {
    const fsm_machine *machine;
    void (*found)(const struct finding *finding, void *user);
    void *user;
};

/// Report that a state or a transition, which the message will start by naming, `format`.
void fault_state(const struct checker *checker, const struct state *state, fsm_status status,
                 const char *format, ...) FSM_PRINTF(4, 5);
void fault_transition(const struct checker *checker, const struct transition *transition,
                      fsm_status status, const char *format, ...) FSM_PRINTF(4, 5);

/// Reports a fault whose message says by itself what it is about.
void fault_at(const struct checker *checker, enum subject subject, uint32_t index,
              fsm_status status, const char *format, ...) FSM_PRINTF(5, 6);

/// Binds what is still unbound, by name. `bindings` may be NULL.
void machine_bind(fsm_machine *machine, const fsm_bindings *bindings,
                  const struct checker *checker);

/// Writes the image's values into the starting data of the states that are bound.
void machine_apply_values(fsm_machine *machine, const struct checker *checker);

/// The constant, from 1, that an extra gives to a field; or 0.
uint32_t constant_of_extra(const fsm_machine *machine, const struct image_extra *extra);

/// Errors: whatever would keep the machine from being planned or run.
void check_for_errors(const struct checker *checker);

/// Warnings, on a planned machine: whatever can run but is unlikely to be meant.
void check_for_warnings(const struct checker *checker, struct heap *heap);

#endif
