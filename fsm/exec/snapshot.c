// Saving an executor as bytes, and restoring it. docs/images.md lays the format out.
//
// A snapshot speaks of states and transitions by id, never of slots or offsets, so that it outlasts
// changes to how an executor is laid out.
#include "fsm/exec/dice.h"
#include "fsm/exec/request_queue.h"

#include <botwright/fsm/snapshot.h>

#include <string.h>

#define SNAPSHOT_MAGIC "FSMS"
#define NOT_KEPT 0x80000000U            // added to a move's transition
#define CURRENT_EVENT (QUEUE_COUNT + 1) // as a queue's number, which counts from 1

// Saving. Each list ends with a zero where its next entry would begin.

/// The `n`th GUARD_HELD of a transition, from 0, or NULL.
static const struct guard *nth_timer(const struct transition *transition, uint32_t n)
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

/// A digest of all that gives a snapshot's numbers their meaning.
static uint32_t shape_of(const fsm_machine *machine)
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
    return machine->has_dice ? digest(crc, "dice", 0, 0, 0) : crc;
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
        for (const struct inbox_item *item = inbox->queues[queue].first; item; item = item->next) {
            put_event(out, queue + 1, &item->event, item->due);
        }
    }
    put_number(out, 0);
}

static void put_request_queue(struct writer *out, const fsm_exec *exec)
{
    const struct request_queue *queue = exec_request_queue(exec);
    const uint32_t head[] = {queue->subset, queue->errand,     queue->errand_type,
                             queue->mover,  queue->mover_type, queue->urgent};
    put(out, head, sizeof head);
    for (uint32_t i = queue->next; i < queue->end; i++) {
        put_number(out, queue->route[i]);
    }
    put_number(out, 0);
    for (const struct queued_request *queued = exec_requests(exec);
         queued < exec_requests(exec) + queue->count; queued++) {
        put(out, (uint32_t[]){queued->request, queued->type, queued->idle, queued->flags},
            4 * sizeof(uint32_t));
    }
    put_number(out, 0);
}

static void put_dice(struct writer *out, const fsm_exec *exec)
{
    const struct dice *dice = exec_dice(exec);
    put(out, dice, sizeof *dice);
    for (uint32_t i = 1; i < exec->machine->states->slot_end; i++) {
        put(out, &dice->of_slots[i], slot_is_active(&exec->slots[i]) ? sizeof(uint64_t) : 0);
    }
}

size_t fsm_exec_save(const fsm_exec *exec, void *snapshot, size_t size)
{
    if (exec_is_busy(exec) || exec->machine->language.open) {
        return 0;
    }
    struct writer out = {snapshot, size, sizeof(struct block_header)};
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
    if (exec->machine->layout.request_queue) {
        put_request_queue(&out, exec);
    }
    if (exec->machine->has_dice) {
        put_dice(&out, exec);
    }
    if (out.used <= size) {
        block_header_seal(snapshot, out.used, SNAPSHOT_MAGIC, FSM_SNAPSHOT_VERSION);
    }
    return out.used;
}

// From a snapshot to an executor, by way of a spare one. Each part answers whether what it read
// could have been saved.

static const struct block_header_kind snapshot_kind = {
    .magic = SNAPSHOT_MAGIC,
    .version = FSM_SNAPSHOT_VERSION,
    .least_size = sizeof(struct block_header) + sizeof(uint32_t),
    .noun = "snapshot",
    .remedy = "restore another one",
};

struct reader {
    const char *at, *end;
    bool overrun; ///< Reading past the end gives zeros.
    fsm_exec *exec;
    fsm_status failure;          ///< Of queueing an event.
    const struct state *resized; ///< A state whose data has changed size since.
};

static void get(struct reader *in, void *bytes, size_t size)
{
    in->overrun |= size > (size_t)(in->end - in->at);
    if (size && in->overrun) {
        memset(bytes, 0, size);
    } else if (size) {
        memcpy(bytes, in->at, size);
        in->at += size;
    }
}

static uint32_t get_number(struct reader *in)
{
    uint32_t number;
    get(in, &number, sizeof number);
    return number;
}

/// NULL if the id is no state's that can be active.
static const struct state *state_with(const struct reader *in, uint32_t id)
{
    const fsm_machine *machine = in->exec->machine;
    bool exists =
        id <= fsm_machine_state_count(machine) && !kind_is_history(machine->states[id].kind);
    return exists ? &machine->states[id] : NULL;
}

static const struct transition *transition_with(const struct reader *in, uint32_t id)
{
    const fsm_machine *machine = in->exec->machine;
    uint32_t count = fsm_machine_transition_count(machine);
    const struct state *jumped_to =
        id > count && fsm_machine_request_count(machine) ? state_with(in, id - count) : NULL;
    bool exists = id <= count || (jumped_to && routing_has_stop(machine->routing, jumped_to));
    return exists ? machine->declared[id] : NULL;
}

static bool get_head(struct reader *in)
{
    fsm_exec *exec = in->exec;
    uint32_t stage = get_number(in);
    const struct state *final = state_with(in, get_number(in));
    get(in, &exec->now, sizeof exec->now);
    if (stage > EXEC_STOPPED || !final || exec->now < 0) {
        return false;
    }
    exec->stage = stage & 3;
    exec->slots[1].state = final->id;
    return stage == EXEC_FINISHED ? final->kind == FSM_STATE_FINAL && final->depth == 1
                                  : !final->id;
}

static bool get_params(struct reader *in)
{
    const fsm_machine *machine = in->exec->machine;
    float *values = exec_params(in->exec);
    get(in, values, fsm_machine_param_count(machine) * sizeof *values);
    for (uint32_t i = 0; i < fsm_machine_param_count(machine); i++) {
        uint32_t type = machine->image.params[i].type;
        bool is_posted = type == FSM_PARAM_TRIGGER && trigger_is_posted(values[i]);
        if (type != FSM_PARAM_FLOAT && values[i] != 0 && values[i] != 1 && !is_posted) {
            return false;
        }
        in->exec->triggered |= type == FSM_PARAM_TRIGGER && values[i] != 0;
    }
    return true;
}

static bool is_possible(const fsm_exec *exec, const struct state *state, struct slot slot)
{
    const struct slot *parent = state->parent ? exec_find(exec, state->parent) : NULL;
    bool is_placed = state->parent
                         ? parent && (slot_is_active(parent) || !slot_is_active(&slot))
                         : slot.phase == FSM_PHASE_RUNNING || slot.phase == FSM_PHASE_FINISHING;
    bool may_have_outcome = slot.phase == FSM_PHASE_FINISHING || slot.phase == FSM_PHASE_CLEANING ||
                            slot.phase == FSM_PHASE_RESTING;
    return is_placed && !exec->slots[state->slot].phase && slot.phase &&
           slot.phase <= FSM_PHASE_RESTING &&
           slot.outcome <= (may_have_outcome ? FSM_FAILED : FSM_CONTINUE) &&
           (slot_is_active(&slot) ? slot.entered_at >= 0 && slot.entered_at <= exec->now
                                  : slot.fallen_back <= fsm_machine_state_count(exec->machine));
}

static bool has_its_children(const fsm_exec *exec, const struct state *state)
{
    bool all = true;
    FOR_EACH_CHILD(child, state) {
        all = all && (kind_is_history(child->kind) || exec_find(exec, child));
    }
    return state->kind == FSM_STATE_PARALLEL
               ? all
               : state_is_leaf(state) || exec->slots[state->slot + 1].phase;
}

static bool get_states(struct reader *in)
{
    fsm_exec *exec = in->exec;
    for (uint32_t flags; (flags = get_number(in));) {
        const struct state *state = state_with(in, get_number(in));
        struct slot slot = {
            .phase = flags & 0xff, .outcome = flags >> 8 & 0xff, .answered = flags >> 16};
        get(in, &slot.entered_at, sizeof slot.entered_at);
        if (!state || !is_possible(exec, state, slot)) {
            return false;
        }
        size_t data_size = slot_is_active(&slot) ? state->behaviour.data_size : 0;
        if (get_number(in) != data_size) {
            in->resized = state;
            return false;
        }
        get(in, exec_data(exec, state), data_size);
        slot.state = state->id;
        exec->slots[state->slot] = slot;
    }
    const struct state *states = exec->machine->states;
    for (uint32_t i = 0; i < states->slot_end; i++) {
        if (exec->slots[i].phase && !has_its_children(exec, &states[exec->slots[i].state])) {
            return false;
        }
    }
    // Only a final state ends the top level.
    const struct slot *top = exec->slots;
    bool is_ending = top->phase == FSM_PHASE_FINISHING;
    return (exec->stage == EXEC_RUNNING) == (top->phase != 0) && !top->answered &&
           (!is_ending || (top->outcome && states[top[1].state].kind == FSM_STATE_FINAL));
}

static bool get_timers(struct reader *in)
{
    for (uint32_t id; (id = get_number(in));) {
        const struct transition *transition = transition_with(in, id);
        const struct guard *held = transition ? nth_timer(transition, get_number(in)) : NULL;
        if (!held || !exec_is_in(in->exec, transition->source)) {
            return false;
        }
        fsm_time *since = &exec_timers(in->exec)[held->timer];
        get(in, since, sizeof *since);
        if (*since < NOT_HOLDING || *since > in->exec->now) {
            return false;
        }
    }
    return true;
}

static bool get_history(struct reader *in)
{
    for (uint32_t id; (id = get_number(in));) {
        const struct state *owner = state_with(in, id);
        const struct state *remembered = state_with(in, get_number(in));
        if (!owner || !remembered || !history_add(in->exec, owner, remembered)) {
            return false;
        }
    }
    return true;
}

static bool get_moves(struct reader *in)
{
    for (uint32_t id; (id = get_number(in));) {
        const struct transition *transition = transition_with(in, id & ~NOT_KEPT);
        const struct state *domain = state_with(in, get_number(in));
        const struct state *subject = state_with(in, get_number(in));
        if (!transition || !domain || !subject || !in->exec->machine->move_capacity ||
            !move_add(in->exec, exec_moves(in->exec),
                      (struct move){transition, domain, subject, !(id & NOT_KEPT)})) {
            return false;
        }
    }
    return true;
}

/// The text lies in the snapshot.
static const char *get_text(struct reader *in)
{
    uint32_t size = get_number(in);
    in->overrun |= size > (size_t)(in->end - in->at) || (size && in->at[size - 1]);
    if (in->overrun || !size) {
        return NULL;
    }
    in->at += size;
    return in->at - size;
}

static bool get_events(struct reader *in)
{
    struct inbox *inbox = exec_inbox(in->exec);
    in->exec->deferred = get_number(in) & 1;
    for (uint32_t queue; (queue = get_number(in));) {
        uint32_t kind = get_number(in);
        fsm_event event = {0};
        fsm_time due;
        get(in, &event.delay, sizeof event.delay);
        get(in, &event.ago, sizeof event.ago);
        get(in, &due, sizeof due);
        event.name = get_text(in);
        event.data = get_text(in);
        event.id = get_text(in);
        event.note = get_text(in);
        if (queue > CURRENT_EVENT || kind > FSM_EVENT_PLATFORM || due < 0 || event.ago < 0 ||
            !event.name) {
            return false;
        }
        event.kind = (fsm_event_kind)kind;
        in->failure =
            inbox_add(inbox, queue == CURRENT_EVENT ? QUEUE_INTERNAL : (enum queue_name)(queue - 1),
                      &event, due);
        if (in->failure) {
            return false;
        }
        if (queue == CURRENT_EVENT) {
            inbox_take(inbox, QUEUE_INTERNAL);
        }
    }
    return true;
}

/// A route that has grown longer than any of this machine, whose edges may have been tuned, is
/// found anew.
static bool get_route(struct reader *in)
{
    const struct routing *routing = in->exec->machine->routing;
    struct request_queue *queue = exec_request_queue(in->exec);
    uint32_t length = 0;
    for (uint32_t id; (id = get_number(in)); length++) {
        const struct state *state = state_with(in, id);
        if (!state || !routing_has_stop(routing, state)) {
            return false;
        }
        if (length < routing->longest_route) {
            queue->route[length] = (uint16_t)id;
        }
    }
    queue->end = length <= routing->longest_route ? (uint16_t)length : 0;
    return true;
}

static bool is_request(const struct reader *in, uint32_t request, uint32_t type)
{
    return request <= in->exec->machine->routing->request_count && type <= FSM_STATE;
}

static bool get_queue_items(struct reader *in)
{
    for (uint32_t request; (request = get_number(in));) {
        uint32_t type = get_number(in);
        uint32_t idle = get_number(in);
        uint32_t flags = get_number(in);
        if (!is_request(in, request, type) || idle > FSM_MAX_DURATION ||
            flags >= 2 * QUEUED_ARRIVED || request_queue_find(in->exec, request)) {
            return false;
        }
        struct queued_request queued = {(uint16_t)request, (uint16_t)idle, (uint8_t)type,
                                        (uint8_t)flags};
        if (!request_queue_add(in->exec, queued)) {
            in->failure = FSM_ERROR_LIMIT;
            return false;
        }
    }
    return true;
}

static bool get_request_queue(struct reader *in)
{
    struct {
        uint32_t subset, errand, errand_type, mover, mover_type, urgent;
    } head;
    get(in, &head, sizeof head);
    *exec_request_queue(in->exec) = (struct request_queue){
        .errand = (uint16_t)head.errand,
        .mover = (uint16_t)head.mover,
        .errand_type = (uint8_t)head.errand_type,
        .mover_type = (uint8_t)head.mover_type,
        .subset = (uint8_t)head.subset,
        .urgent = head.urgent,
    };
    return head.subset <= fsm_machine_subset_count(in->exec->machine) &&
           is_request(in, head.errand, head.errand_type) &&
           is_request(in, head.mover, head.mover_type) && get_route(in) && get_queue_items(in);
}

static bool get_dice(struct reader *in)
{
    const fsm_exec *exec = in->exec;
    struct dice *dice = exec_dice(exec);
    get(in, dice, sizeof *dice);
    for (uint32_t i = 1; i < exec->machine->states->slot_end; i++) {
        get(in, &dice->of_slots[i], slot_is_active(&exec->slots[i]) ? sizeof(uint64_t) : 0);
    }
    return true;
}

static fsm_status read_snapshot(struct reader *in, fsm_error *error)
{
    const fsm_machine *machine = in->exec->machine;
    if (get_number(in) != shape_of(machine)) {
        return fsm_fail(error, FSM_ERROR_MISMATCH,
                        "the snapshot is of a machine with other states, transitions or "
                        "parameters; restore it with "
                        "that machine, and then reload");
    }
    if (get_head(in) && get_params(in) && get_states(in) && get_timers(in) && get_history(in) &&
        get_moves(in) && (!exec_inbox(in->exec) || get_events(in)) &&
        (!machine->layout.request_queue || get_request_queue(in)) &&
        (!machine->has_dice || get_dice(in)) && !in->overrun && in->at == in->end) {
        return FSM_OK;
    }
    if (in->failure == FSM_ERROR_MEMORY) {
        return fsm_fail(error, in->failure, "out of memory while restoring");
    }
    if (in->failure == FSM_ERROR_LIMIT) {
        return fsm_fail(error, in->failure,
                        "the snapshot has more requests or events than this executor has room for");
    }
    return in->resized
               ? fsm_fail(error, FSM_ERROR_MISMATCH,
                          "the snapshot was saved when the data of state \"%s\" had another size",
                          state_name(machine, in->resized))
               : fsm_fail(error, FSM_ERROR_DAMAGED,
                          "the snapshot is damaged: no executor can be as it says; %s",
                          snapshot_kind.remedy);
}

static void become(fsm_exec *exec, fsm_exec *spare, size_t size)
{
    bool is_in_callers_memory = exec->is_in_callers_memory;
    if (exec_inbox(exec)) {
        inbox_close(exec_inbox(exec));
    }
    exec_take_over(spare, exec);
    memcpy(exec, spare, size);
    exec->is_in_callers_memory = is_in_callers_memory;
    if (exec_inbox(exec)) {
        inbox_move(exec_inbox(exec), exec_inbox(spare));
    }
}

fsm_status fsm_exec_restore(fsm_exec *exec, const void *snapshot, size_t size, fsm_error *error)
{
    if (exec_is_busy(exec)) {
        return fsm_fail(error, FSM_ERROR_BUSY,
                        "an executor cannot be restored from its own callback");
    }
    if (exec->machine->language.open) {
        return fsm_fail(error, FSM_ERROR_MISMATCH,
                        "a machine with scripts in \"%s\" cannot be saved or restored",
                        exec->machine->language.name);
    }
    fsm_exec *spare = NULL;
    fsm_status status = block_header_check(snapshot, size, &snapshot_kind, error);
    fsm_exec_options options = exec_options(exec);
    status = status ? status : fsm_exec_create(exec->machine, &options, &spare, error);
    if (!spare) {
        return status;
    }
    const char *bytes = snapshot;
    status = read_snapshot(
        &(struct reader){bytes + sizeof(struct block_header), bytes + size, .exec = spare}, error);
    if (status == FSM_OK) {
        fsm_exec_stop(exec);
        become(exec, spare, fsm_exec_size(exec->machine, &options));
    }
    exec_free(spare);
    return status;
}
