// From a snapshot to an executor, by way of a spare one. Each part answers whether what it read
// could have been saved.
#include "fsm/exec/snapshot.h"

#include <string.h>

static const struct envelope_kind snapshot_kind = {
    .magic = SNAPSHOT_MAGIC,
    .version = FSM_SNAPSHOT_VERSION,
    .least_size = sizeof(struct envelope) + sizeof(uint32_t),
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
    exec->stage = (uint8_t)stage;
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
    return (exec->stage == EXEC_RUNNING) == (exec->slots[0].phase != 0);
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
    in->exec->deferred = get_number(in);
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
    struct desk *desk = exec_desk(in->exec);
    uint32_t length = 0;
    for (uint32_t id; (id = get_number(in)); length++) {
        const struct state *state = state_with(in, id);
        if (!state || !routing_has_stop(routing, state)) {
            return false;
        }
        if (length < routing->longest_route) {
            desk->route[length] = (uint16_t)id;
        }
    }
    desk->end = length <= routing->longest_route ? (uint16_t)length : 0;
    return true;
}

static bool is_request(const struct reader *in, uint32_t request, uint32_t type)
{
    return request <= in->exec->machine->routing->request_count && type <= FSM_STATE;
}

static bool get_claims(struct reader *in)
{
    for (uint32_t request; (request = get_number(in));) {
        uint32_t type = get_number(in);
        uint32_t idle = get_number(in);
        uint32_t flags = get_number(in);
        if (!is_request(in, request, type) || idle > FSM_MAX_DURATION ||
            flags >= 2 * CLAIM_ARRIVED || claim_find(in->exec, request)) {
            return false;
        }
        struct claim claim = {(uint16_t)request, (uint16_t)idle, (uint8_t)type, (uint8_t)flags};
        if (!claim_add(in->exec, claim)) {
            in->failure = FSM_ERROR_LIMIT;
            return false;
        }
    }
    return true;
}

static bool get_desk(struct reader *in)
{
    struct {
        uint32_t subset, errand, errand_type, mover, mover_type, urgent;
    } head;
    get(in, &head, sizeof head);
    *exec_desk(in->exec) = (struct desk){
        .errand = (uint16_t)head.errand,
        .mover = (uint16_t)head.mover,
        .errand_type = (uint8_t)head.errand_type,
        .mover_type = (uint8_t)head.mover_type,
        .subset = (uint8_t)head.subset,
        .urgent = head.urgent,
    };
    return head.subset <= fsm_machine_subset_count(in->exec->machine) &&
           is_request(in, head.errand, head.errand_type) &&
           is_request(in, head.mover, head.mover_type) && get_route(in) && get_claims(in);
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
        (!machine->layout.desk || get_desk(in)) && !in->overrun && in->at == in->end) {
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
    bool is_lodged = exec->is_lodged;
    if (exec_inbox(exec)) {
        inbox_close(exec_inbox(exec));
    }
    exec_take_over(spare, exec);
    memcpy(exec, spare, size);
    exec->is_lodged = is_lodged;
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
    fsm_status status = envelope_check(snapshot, size, &snapshot_kind, error);
    fsm_exec_options options = exec_options(exec);
    status = status ? status : fsm_exec_create(exec->machine, &options, &spare, error);
    if (!spare) {
        return status;
    }
    const char *bytes = snapshot;
    status = read_snapshot(
        &(struct reader){bytes + sizeof(struct envelope), bytes + size, .exec = spare}, error);
    if (status == FSM_OK) {
        fsm_exec_stop(exec);
        become(exec, spare, fsm_exec_size(exec->machine, &options));
    }
    exec_free(spare);
    return status;
}
