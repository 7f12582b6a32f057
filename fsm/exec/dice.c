#include "fsm/exec/dice.h"

float drawn_fraction(const fsm_exec *exec, const struct guard *guard, const struct state *subject)
{
    const struct dice *dice = exec_dice(exec);
    struct rng own = {(uint64_t)(guard - exec->machine->guards)};
    own.state =
        rng_u64(&own) ^ (guard->is_occasional ? dice->of_occasion : dice->of_slots[subject->slot]);
    return rng_fraction(&own);
}

fsm_time drawn_time(const fsm_exec *exec, const struct guard *range, const struct state *subject)
{
    double width = (double)(range[2].value - range[1].value);
    return range[1].value + (fsm_time)(width * drawn_fraction(exec, range, subject));
}

void fsm_exec_reseed(fsm_exec *exec, uint64_t seed)
{
    if (exec->machine->layout.dice) {
        exec_dice(exec)->rng.state = seed;
        roll_for_occasion(exec);
    }
}

void plan_dice(fsm_machine *machine)
{
    struct guard *guard = machine->guards;
    for (uint32_t id = 1; id <= fsm_machine_transition_count(machine); id++) {
        const struct guard *end = guard + machine->image.transitions[id - 1].guard_span;
        bool is_occasional = machine->declared[id]->event;
        for (const struct guard *node = guard; node < end; node++) {
            is_occasional |= guard_is_trigger(machine, node);
        }
        for (; guard < end; guard++) {
            guard->is_occasional = is_occasional && guard->op == GUARD_CHANCE;
            machine->has_dice |= guard_op_is_random(guard->op);
        }
    }
}
