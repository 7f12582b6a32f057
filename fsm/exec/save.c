// An executor as bytes. Each list ends with a zero where its next entry would begin.
#include "fsm/exec/snapshot.h"

#include <string.h>

const struct guard *nth_timer(const struct transition *transition, uint32_t n)
{
    const struct guard *guard = transition->guard;
    for (uint32_t i = 0; guard && i < guard->span; i++) {
        if (guard[i].op == GUARD_HELD && n-- == 0) {
            return &guard[i];
        }
    }
    return NULL;
}

static uint32_t digest(uint32_t crc, const char *name, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t numbers[] = {a, b, c};
    return crc32_add(crc32_add(crc, name, strlen(name) + 1), numbers, sizeof numbers);
}

uint32_t shape_of(const fsm_machine *machine)
{
    uint32_t crc = 0;
    for (const struct state *state = machine->states + 1; state < machine->states->end; state++) {
        crc = digest(crc, state_name(machine, state), state->parent->id, state->kind, 0);
    }
    for (uint32_t id = 1; id <= fsm_machine_transition_count(machine); id++) {
        const struct transition *transition = machine->declared[id];
        uint32_t timers = 0;
        for (uint32_t i = 0; transition->guard && i < transition->guard->span; i++) {
            timers += transition->guard[i].op == GUARD_HELD;
        }
        crc = digest(crc, "", transition->source->id,
                     transition->to.state ? transition->to.state->id : 0, timers);
    }
    for (uint32_t i = 0; i < fsm_machine_param_count(machine); i++) {
        crc = digest(crc, param_name(machine, i), machine->image.params[i].type, 0, 0);
    }
    for (uint32_t i = 1; machine->routing && i <= machine->routing->request_count; i++) {
        fsm_request_id id = {machine->routing->requests[i].id};
        crc = digest(crc, fsm_machine_request(machine, id).name, 0, 0, 0);
    }
    for (fsm_subset_id id = {1}; id.index <= fsm_machine_subset_count(machine); id.index++) {
        crc = digest(crc, fsm_machine_subset(machine, id).name, 0, 0, 0);
    }
    return crc;
}

struct writer {
    char *bytes;
    size_t size, used; ///< `used` also counts what did not fit.
};

static void put(struct writer *out, const void *bytes, size_t size)
{
    if (size && out->used + size <= out->size) {
        memcpy(out->bytes + out->used, bytes, size);
    }
    out->used += size;
}

static void put_number(struct writer *out, uint32_t number)
{
    put(out, &number, sizeof number);
}

static void put_states(struct writer *out, const fsm_exec *exec)
{
    const struct state *states = exec->machine->states;
    for (const struct slot *slot = exec->slots; slot < exec->slots + states->slot_end; slot++) {
        const struct state *state = &states[slot->state];
        size_t data_size = slot_is_active(slot) ? state->behaviour.data_size : 0;
        if (slot->phase) {
            put(out, (uint8_t[]){slot->phase, slot->outcome, slot->answered, 0}, 4);
            put_number(out, state->id);
            put(out, &slot->entered_at, sizeof slot->entered_at);
            put_number(out, (uint32_t)data_size);
            put(out, exec_data(exec, state), data_size);
        }
    }
    put_number(out, 0);
}

static void put_timers(struct writer *out, const fsm_exec *exec)
{
    for (uint32_t id = 1; id <= fsm_machine_transition_count(exec->machine); id++) {
        const struct transition *transition = exec->machine->declared[id];
        const struct guard *held;
        for (uint32_t n = 0;
             exec_is_in(exec, transition->source) && (held = nth_timer(transition, n)); n++) {
            put_number(out, id);
            put_number(out, n);
            put(out, &exec_timers(exec)[held->timer], sizeof(fsm_time));
        }
    }
    put_number(out, 0);
}

static void put_history(struct writer *out, const fsm_exec *exec)
{
    const struct state *top = exec->machine->states;
    for (const struct state *state = top + 1; state < top->end; state++) {
        for (uint32_t i = 0; i < state->history_size; i++) {
            if (exec_history(exec, state)[i]) {
                put_number(out, state->id);
                put_number(out, exec_history(exec, state)[i]);
            }
        }
    }
    put_number(out, 0);
}

static void put_moves(struct writer *out, const fsm_exec *exec)
{
    for (const struct move *move = exec_moves(exec); move < exec_moves(exec) + exec->move_count;
         move++) {
        // Whether an eventless one is waiting decides what the next step tries first.
        if (move->kept || exec_inbox(exec)) {
            put_number(out, move->transition->id | (move->kept ? 0 : NOT_KEPT));
            put_number(out, move->domain->id);
            put_number(out, move->subject->id);
        }
    }
    put_number(out, 0);
}

/// Its size with the terminator, or 0 for NULL, and then its bytes.
static void put_text(struct writer *out, const char *text)
{
    size_t size = text ? strlen(text) + 1 : 0;
    put_number(out, (uint32_t)size);
    put(out, text, size);
}

static void put_event(struct writer *out, uint32_t queue, const fsm_event *event, fsm_time due)
{
    put_number(out, queue);
    put_number(out, event->kind);
    put(out, &event->delay, sizeof(fsm_time));
    put(out, &event->ago, sizeof(fsm_time));
    put(out, &due, sizeof(fsm_time));
    put_text(out, event->name);
    put_text(out, event->data);
    put_text(out, event->id);
    put_text(out, event->note);
}

static void put_events(struct writer *out, const fsm_exec *exec)
{
    const struct inbox *inbox = exec_inbox(exec);
    put_number(out, exec->deferred);
    if (inbox->event) {
        put_event(out, CURRENT_EVENT, inbox->event, 0);
    }
    for (uint32_t queue = 0; queue < QUEUE_COUNT; queue++) {
        for (const struct letter *letter = inbox->queues[queue].first; letter;
             letter = letter->next) {
            put_event(out, queue + 1, &letter->event, letter->due);
        }
    }
    put_number(out, 0);
}

static void put_desk(struct writer *out, const fsm_exec *exec)
{
    const struct desk *desk = exec_desk(exec);
    const uint32_t head[] = {desk->subset, desk->errand,     desk->errand_type,
                             desk->mover,  desk->mover_type, desk->urgent};
    put(out, head, sizeof head);
    for (uint32_t i = desk->next; i < desk->end; i++) {
        put_number(out, desk->route[i]);
    }
    put_number(out, 0);
    for (const struct claim *claim = exec_claims(exec); claim < exec_claims(exec) + desk->count;
         claim++) {
        put(out, (uint32_t[]){claim->request, claim->type, claim->idle, claim->flags},
            4 * sizeof(uint32_t));
    }
    put_number(out, 0);
}

size_t fsm_exec_save(const fsm_exec *exec, void *snapshot, size_t size)
{
    if (exec_is_busy(exec) || exec->machine->language.open) {
        return 0;
    }
    struct writer out = {snapshot, size, sizeof(struct envelope)};
    put_number(&out, shape_of(exec->machine));
    put_number(&out, exec->stage);
    put_number(&out, fsm_exec_final_state(exec).index);
    put(&out, &exec->now, sizeof exec->now);
    put(&out, exec_params(exec), fsm_machine_param_count(exec->machine) * sizeof(float));
    put_states(&out, exec);
    put_timers(&out, exec);
    put_history(&out, exec);
    put_moves(&out, exec);
    if (exec_inbox(exec)) {
        put_events(&out, exec);
    }
    if (exec->machine->layout.desk) {
        put_desk(&out, exec);
    }
    if (out.used <= size) {
        envelope_seal(snapshot, out.used, SNAPSHOT_MAGIC, FSM_SNAPSHOT_VERSION);
    }
    return out.used;
}
