// Carrying out the chosen transitions: what is left, and what is entered in its place.
#include "fsm/exec.h"

bool is_leaving(const struct step *step, uint32_t slot)
{
    for (uint32_t i = 0; i < step->exec->move_count; i++) {
        const struct state *domain = &step->states[step->moves[i].domain];
        if (domain->slot < slot && slot < domain->slot_end) {
            return true;
        }
    }
    return false;
}

void drop_moves_within(struct step *step, const struct state *state)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < step->exec->move_count; i++) {
        const struct state *domain = &step->states[step->moves[i].domain];
        if (domain != state && !state_contains(state, domain)) {
            step->moves[count++] = step->moves[i];
        }
    }
    step->exec->move_count = count;
}

bool move_add(fsm_exec *exec, const struct transition *transition, const struct state *domain,
              const struct state *subject, bool kept)
{
    struct move *next = exec_moves(exec) + exec->move_count;
    bool follows =
        !exec->move_count || exec->machine->states[next[-1].domain].slot_end <= domain->slot;
    if (!follows || !exec_is_in(exec, domain) || !exec_is_in(exec, subject) ||
        domain->kind != FSM_STATE_PLAIN || !state_contains(domain, transition->target) ||
        (transition->domain && transition->domain != domain)) {
        return false;
    }
    *next = (struct move){transition->id, domain->id, subject->id, kept};
    exec->move_count++;
    return true;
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

void mark_pending(struct step *step, const struct state *state)
{
    *slot_of(step, state) = (struct slot){.state = state->id, .phase = FSM_PHASE_PENDING};
}

static void mark_target(struct step *step, const struct state *outer, const struct state *target);

static void mark_remembered(struct step *step, const struct state *history)
{
    const struct state *parent = history->parent;
    const uint32_t *remembered = exec_history(step->exec, parent);
    uint32_t count = history->kind == FSM_STATE_DEEP_HISTORY ? parent->history_size : 1;
    if (!remembered[0]) {
        const struct state *fallback = history->initial ? history->initial : parent->initial;
        if (fallback) {
            mark_target(step, parent, fallback);
        }
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (remembered[i]) {
            mark_pending(step, &step->states[remembered[i]]);
        }
    }
}

/// Marks `target`, or what it stands for, and the states between it and `outer`.
static void mark_target(struct step *step, const struct state *outer, const struct state *target)
{
    if (kind_is_history(target->kind)) {
        mark_remembered(step, target);
        target = target->parent;
    }
    for (; target != outer; target = target->parent) {
        mark_pending(step, target);
    }
}

/// Gives a pending state the children that no target has named.
static void mark_defaults(struct step *step, const struct state *state)
{
    if (state->kind == FSM_STATE_PARALLEL) {
        FOR_EACH_CHILD(region, state) {
            if (!kind_is_history(region->kind) && !slot_of(step, region)->phase) {
                mark_pending(step, region);
            }
        }
    } else if (state->initial && !step->exec->slots[state->slot + 1].phase) {
        mark_target(step, state, state->initial);
    }
}

void plan_defaults(struct step *step, const struct state *domain)
{
    for (uint32_t i = domain->slot; i < domain->slot_end; i++) {
        if (step->exec->slots[i].phase) {
            mark_defaults(step, state_in(step, i));
        }
    }
}

void plan_entry(struct step *step, const struct state *domain, const struct state *target)
{
    mark_target(step, domain, target);
    plan_defaults(step, domain);
}

static void fire(struct step *step, const struct move *move)
{
    const struct transition *transition = step->exec->machine->declared[move->transition];
    const struct state *domain = &step->states[move->domain];
    restart_timers(step, transition);
    revive(step, domain);
    plan_entry(step, domain, transition->target);
    TRACE(step->exec, FSM_TRACE_TRANSITION, .state = {move->subject},
          .transition = {transition->id});
}

void make_moves(struct step *step)
{
    fsm_exec *exec = step->exec;
    for (uint32_t i = exec->move_count; i-- > 0;) {
        const struct state *domain = &step->states[step->moves[i].domain];
        if (wind_down(step, domain->slot + 1, domain->slot_end)) {
            exit_states(step, domain->slot + 1, domain->slot_end);
        }
    }
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < exec->move_count; i++) {
        const struct move *move = &step->moves[i];
        if (exec->slots[step->states[move->domain].slot + 1].phase) {
            step->moves[waiting++] = *move;
        } else {
            fire(step, move);
        }
    }
    exec->move_count = waiting;
}
