// History: what a state remembers of its descendants when it is left.
#include "fsm/exec/step.h"

void history_save(fsm_exec *exec, const struct state *state)
{
    for (uint32_t i = 0; i < state->history_size; i++) {
        exec_history(exec, state)[i] = exec->slots[state->slot + 1 + i].state;
    }
}

bool history_recall(struct step *step, const struct state *history)
{
    const uint32_t *remembered = exec_history(step->exec, history->parent);
    uint32_t count = history->kind == FSM_STATE_DEEP_HISTORY ? history->parent->history_size : 1;
    for (uint32_t i = 0; remembered[0] && i < count; i++) {
        if (remembered[i]) {
            mark_pending(step, &states_of(step)[remembered[i]]);
        }
    }
    return remembered[0];
}

bool history_add(fsm_exec *exec, const struct state *owner, const struct state *state)
{
    uint32_t *ids = exec_history(exec, owner);
    uint32_t first = owner->slot + 1;
    bool fits = state_contains(owner, state) && !kind_is_history(state->kind) &&
                state->slot - first < owner->history_size && !ids[state->slot - first] &&
                (state->parent == owner || ids[state->parent->slot - first] == state->parent->id);
    if (fits) {
        ids[state->slot - first] = state->id;
    }
    return fits;
}
