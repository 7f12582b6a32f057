// Running a machine without its C: a switch for each condition that it names, and for each
// behaviour a job that goes on until it is told to finish.
#ifndef LAB_MACHINE_STAND_INS_FOR_C_H
#define LAB_MACHINE_STAND_INS_FOR_C_H

#include <botwright/fsm.h>

struct stand_ins {
    size_t condition_count, behaviour_count;
    fsm_condition *conditions; ///< Sorted by name, which lives in the first machine.
    bool *answers;             ///< By condition.
    fsm_behaviour *behaviours;
};

/// The data of a stand-in behaviour: what its `run` is to answer.
typedef fsm_outcome stand_in_data;

/// Makes a machine like `unbound` with stand-ins bound, besides `others`. Both they and `unbound`
/// must outlast it.
fsm_status stand_ins_bind(struct stand_ins *stand_ins, const fsm_machine *unbound,
                          fsm_bindings others, fsm_machine **bound, fsm_error *error);

/// The switch of a condition, or NULL.
bool *stand_ins_find(const struct stand_ins *stand_ins, const char *name);

void stand_ins_free(struct stand_ins *stand_ins);

#endif
