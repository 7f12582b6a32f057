// Carrying an executor over to an edited machine, by the names of its parts.
#include <botwright/fsm/snapshot.h>

#include "fsm/exec/dice.h"
#include "fsm/exec/request_queue.h"

#include <string.h>

struct reload {
    fsm_exec *old, *new;
    /// By the old executor's slot.
    struct fate {
        const struct state *namesake; ///< In the new machine, if it can be active.
        bool carried;
    } * fates;
};

static const struct state *find_namesake(const struct reload *reload, const struct state *state)
{
    const fsm_machine *machine = reload->new->machine;
    uint32_t id = fsm_machine_find_state(machine, state_name(reload->old->machine, state)).index;
    return id || !state->parent ? &machine->states[id] : NULL;
}

static const struct state *old_state(const struct reload *reload, uint32_t slot)
{
    return &reload->old->machine->states[reload->old->slots[slot].state];
}

static bool same_behaviour(const fsm_behaviour *a, const fsm_behaviour *b)
{
    return a->data_size == b->data_size && a->init == b->init && a->is_ready == b->is_ready &&
           a->run == b->run && a->interrupt == b->interrupt &&
           a->is_interrupted == b->is_interrupted && a->cleanup == b->cleanup &&
           a->is_cleaned == b->is_cleaned;
}

/// For states with the same behaviour. Data that only C gives may hold pointers, and is not
/// compared.
static bool same_values(const struct state *a, const struct state *b)
{
    return a->has_values == b->has_values &&
           (!a->has_values ||
            memcmp(a->starting_data, b->starting_data, a->behaviour.data_size) == 0);
}

static void decide_fates(struct reload *reload)
{
    for (uint32_t i = 0; i < reload->old->machine->states->slot_end; i++) {
        const struct state *state = old_state(reload, i);
        const struct state *namesake =
            reload->old->slots[i].phase ? find_namesake(reload, state) : NULL;
        if (!namesake || kind_is_history(namesake->kind)) {
            continue;
        }
        const struct fate *parent = state->parent ? &reload->fates[state->parent->slot] : NULL;
        reload->fates[i] = (struct fate){
            .namesake = namesake,
            .carried = (!parent || (parent->carried && parent->namesake == namesake->parent)) &&
                       state->kind == namesake->kind &&
                       same_behaviour(&state->behaviour, &namesake->behaviour) &&
                       same_values(state, namesake),
        };
    }
}

static void stop_the_rest(const struct reload *reload)
{
    struct step step;
    step_begin(&step, reload->old);
    step.is_stopping = true;
    for (uint32_t i = states_of(&step)->slot_end; i-- > 1;) {
        const struct state *state = old_state(reload, i);
        if (reload->old->slots[i].phase && !reload->fates[i].carried &&
            reload->fates[state->parent->slot].carried) {
            wind_down(&step, i, state->slot_end);
            exit_states(&step, i, state->slot_end);
        }
    }
}

static void carry_params(const struct reload *reload)
{
    const fsm_machine *from = reload->old->machine;
    for (uint32_t i = 0; i < fsm_machine_param_count(from); i++) {
        uint32_t index = machine_find_param(reload->new->machine, param_name(from, i),
                                            (fsm_param_type)from->image.params[i].type);
        if (index) {
            exec_params(reload->new)[index - 1] = exec_params(reload->old)[i];
        }
    }
    reload->new->triggered = reload->old->triggered;
}

static void carry_history(const struct reload *reload)
{
    const struct state *states = reload->old->machine->states;
    for (const struct state *owner = states + 1; owner < states->end; owner++) {
        const uint32_t *ids = exec_history(reload->old, owner);
        const struct state *heir =
            owner->history_size && ids[0] ? find_namesake(reload, owner) : NULL;
        for (uint32_t i = 0; heir && i < owner->history_size; i++) {
            const struct state *remembered = ids[i] ? find_namesake(reload, &states[ids[i]]) : NULL;
            if (remembered) {
                history_add(reload->new, heir, remembered);
            }
        }
    }
}

/// Whether two guards of different machines read alike.
static bool same_words(const struct reload *reload, const struct guard *old,
                       const struct guard *new)
{
    char words[2][1024];
    struct text before = text_begin(words[0], sizeof words[0]);
    struct text after = text_begin(words[1], sizeof words[1]);
    describe_guard(&before, reload->old->machine, old);
    describe_guard(&after, reload->new->machine, new);
    return before.length == after.length && strcmp(words[0], words[1]) == 0;
}

/// A timer counts on if the state had one for the same condition, whatever time it was to reach.
static void carry_timers(const struct reload *reload, const struct state *state,
                         const struct state *heir)
{
    for (uint32_t n = 0; n < heir->timer_count; n++) {
        fsm_time *since = &exec_timers(reload->new)[heir->timers[n]->timer];
        *since = NOT_HOLDING;
        for (uint32_t o = 0; o < state->timer_count && *since == NOT_HOLDING; o++) {
            if (same_words(reload, state->timers[o] + 1, heir->timers[n] + 1)) {
                *since = exec_timers(reload->old)[state->timers[o]->timer];
            }
        }
    }
}

static void carry_states(const struct reload *reload)
{
    struct dice *dice = exec_dice(reload->new), *old_dice = exec_dice(reload->old);
    if (dice && old_dice) {
        *dice = *old_dice;
    }
    for (uint32_t i = 0; i < reload->old->machine->states->slot_end; i++) {
        const struct state *state = old_state(reload, i);
        const struct state *heir = reload->fates[i].namesake;
        if (reload->fates[i].carried) {
            reload->new->slots[heir->slot] = reload->old->slots[i];
            reload->new->slots[heir->slot].state = heir->id;
            if (reload->old->slots[i].phase == FSM_PHASE_PENDING) {
                reload->new->slots[heir->slot].fallen_back = 0; // an id in the old machine
            }
            carry_timers(reload, state, heir);
            if (dice && old_dice) {
                dice->of_slots[heir->slot] = old_dice->of_slots[i];
            } else {
                roll_for_state(reload->new, heir);
            }
            if (state->behaviour.data_size) {
                memcpy(exec_data(reload->new, heir), exec_data(reload->old, state),
                       state->behaviour.data_size);
            }
        }
    }
}

static void carry_move(const struct reload *reload, struct step *step, const struct move *move)
{
    const struct state *source = find_namesake(reload, move->transition->source);
    const struct state *target = find_namesake(reload, move->transition->to.state);
    const struct state *domain = find_namesake(reload, move->domain);
    const struct state *subject = find_namesake(reload, move->subject);
    for (uint32_t i = 0; source && domain && subject && exec_is_in(reload->new, source) &&
                         i < source->transition_count;
         i++) {
        if (source->transitions[i].to.state == target &&
            move_add(reload->new, moves_of(step),
                     (struct move){&source->transitions[i], domain, subject, move->kept})) {
            return;
        }
    }
}

/// Marks a state as pending, with its ancestors, unless others have their slots.
static void seek(struct step *step, const struct state *state)
{
    const struct state *outer = state;
    while (!slot_of(step, outer)->phase) {
        outer = outer->parent;
    }
    for (; exec_find(step->exec, outer) && state != outer; state = state->parent) {
        mark_pending(step, state);
    }
}

static void fill_gaps(const struct reload *reload, struct step *step)
{
    for (uint32_t i = 0; i < reload->old->machine->states->slot_end; i++) {
        if (reload->fates[i].namesake && !reload->fates[i].carried) {
            seek(step, reload->fates[i].namesake);
        }
    }
    plan_defaults(step, states_of(step));
    // A state that had finished by its children has not, if it now has others.
    for (uint32_t i = 1; i < states_of(step)->slot_end; i++) {
        const struct state *parent = state_in(step, i)->parent;
        if (step->exec->slots[i].phase == FSM_PHASE_PENDING && slot_of(step, parent)->outcome &&
            !slot_of(step, parent)->answered) {
            revive(step, parent);
        }
    }
}

/// A finished machine stays so if it still has that final state, and otherwise starts anew.
static void carry_stage(const struct reload *reload)
{
    fsm_exec *old = reload->old;
    reload->new->now = old->now;
    reload->new->stage = old->stage;
    if (old->stage == EXEC_FINISHED) {
        const struct state *final = find_namesake(reload, old_state(reload, 1));
        bool stands = final && final->kind == FSM_STATE_FINAL && final->depth == 1;
        reload->new->slots[1].state = stands ? final->id : 0;
        reload->new->stage = stands ? EXEC_FINISHED : EXEC_NEW;
    }
}

static void carry_events(const struct reload *reload)
{
    if (exec_inbox(reload->old) && exec_inbox(reload->new)) {
        inbox_close(exec_inbox(reload->new));
        inbox_move(exec_inbox(reload->new), exec_inbox(reload->old));
    }
}

/// The routes may be others now, so each request finds its own anew.
static void carry_requests(const struct reload *reload)
{
    const fsm_machine *from = reload->old->machine;
    const fsm_machine *to = reload->new->machine;
    if (!from->layout.request_queue || !to->layout.request_queue) {
        return;
    }
    fsm_subset_id subset = fsm_exec_subset(reload->old);
    fsm_subset_id namesake = fsm_machine_find_subset(to, fsm_machine_subset(from, subset).name);
    if (namesake.index || (!subset.index && fsm_machine_subset_count(from))) {
        fsm_exec_set_subset(reload->new, namesake);
    }
    for (uint32_t i = 0; i < exec_request_queue(reload->old)->count; i++) {
        struct queued_request queued = exec_requests(reload->old)[i];
        const struct request *request = request_at(reload->old, queued.request);
        const char *name = fsm_machine_request(from, (fsm_request_id){request->id}).name;
        uint32_t heir = fsm_machine_find_request(to, name).index;
        queued.request = request->goal ? request_at(reload->new, heir)->exit : (uint16_t)heir;
        if (queued.request && !request_queue_find(reload->new, queued.request)) {
            request_queue_add(reload->new, queued);
        }
    }
}

static void carry_over(struct reload *reload)
{
    // What scripts have made of their variables cannot be carried over, so they start anew.
    if ((reload->old->machine->language_name || reload->new->machine->language.open ||
         reload->new->machine->language_name) &&
        reload->old->stage != EXEC_STOPPED) {
        fsm_exec_reset(reload->old);
    }
    script_close(reload->old);
    decide_fates(reload);
    stop_the_rest(reload);
    carry_stage(reload);
    carry_params(reload);
    carry_history(reload);
    carry_states(reload);
    exec_take_over(reload->new, reload->old);
    carry_events(reload);
    carry_requests(reload);

    struct step step;
    step_begin(&step, reload->new);
    for (uint32_t i = 0; i < reload->old->move_count; i++) {
        carry_move(reload, &step, &exec_moves(reload->old)[i]);
    }
    TRACE(reload->new, FSM_TRACE_RELOAD, .previous = reload->old->machine);
    if (reload->new->stage == EXEC_RUNNING) {
        fill_gaps(reload, &step);
        if (step.exec->machine->move_capacity) {
            wind_up(&step);
        } else {
            make_moves(&step); // there is nothing left to wait for, and nowhere to wait
        }
    }
    step_end(&step);
}

fsm_status fsm_exec_reload(fsm_exec **exec, fsm_machine *machine, fsm_error *error)
{
    struct reload reload = {.old = *exec};
    if (exec_is_busy(reload.old)) {
        return fsm_fail(error, FSM_ERROR_BUSY,
                        "an executor cannot be reloaded from its own callback");
    }
    struct heap heap = machine->heap;
    fsm_exec_options options = exec_options(reload.old);
    reload.fates = heap_take(&heap, reload.old->machine->states->slot_end, sizeof *reload.fates);
    fsm_status status = reload.fates
                            ? fsm_exec_create(machine, &options, &reload.new, error)
                            : fsm_fail(error, FSM_ERROR_MEMORY, "out of memory while reloading");
    if (reload.fates && reload.new) {
        carry_over(&reload);
        exec_free(reload.old);
        *exec = reload.new;
    }
    heap_free(&heap, reload.fates);
    return status;
}
