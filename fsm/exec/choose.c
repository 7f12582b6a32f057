// Choosing the transitions of a step.
//
// The choice is made anew in every step, also while an earlier one is still waiting for states to
// clean up. So no transition fires on a stale guard, and one that no longer holds just lapses.
// The exception is a choice made by an event, a trigger or a request, which could never be made
// again: that is kept.
#include "fsm/exec/shortlist.h"

/// A transition, and the state whose phase, time and outcome count for it.
struct candidate {
    const struct transition *transition;
    const struct state *subject;
};

/// NULL for a leaf, and for a state that has ended by its own `run`: nothing in that goes on.
static const struct state *first_child_at_work(const struct step *step, const struct state *state)
{
    for (uint32_t i = state->slot + 1; i < state->slot_end && !slot_of(step, state)->answered;
         i++) {
        if (slot_is_active(&step->exec->slots[i])) {
            return state_in(step, i);
        }
    }
    return NULL;
}

const struct state *first_leaf(const struct step *step, const struct state *state)
{
    for (const struct state *child; (child = first_child_at_work(step, state));) {
        state = child;
    }
    return state;
}

static bool is_target_active(const struct step *step, const struct transition *transition)
{
    FOR_EACH_TARGET(target, &transition->to) {
        if (!exec_find(step->exec, state_entered_for(target->state))) {
            return false;
        }
    }
    return transition->to.state;
}

static bool is_called_for(const struct step *step, const struct transition *transition,
                          unsigned causes)
{
    return transition->cause & causes &&
           (!transition->event || descriptors_match(transition->event, step->tick.event->name));
}

/// FSM_VERDICT_CHOSEN if the candidate could fire, were it alone.
static fsm_verdict judge(struct step *step, struct candidate candidate)
{
    const struct transition *transition = candidate.transition;
    const struct slot *subject = slot_of(step, candidate.subject);
    bool is_normal = transition->flags & TRANSITION_NORMAL;
    bool from_any = transition_is_from_any(transition);
    if (from_any && !(transition->flags & TRANSITION_REENTER) &&
        is_target_active(step, transition)) {
        return FSM_VERDICT_TARGET_ACTIVE;
    }
    if (is_normal && !subject->outcome) {
        return FSM_VERDICT_UNFINISHED;
    }
    if (subject->outcome && subject->phase != FSM_PHASE_RESTING && (is_normal || !from_any)) {
        return FSM_VERDICT_CLEANING;
    }
    return !transition->guard || guard_holds(tick_for(step, candidate.subject), transition->guard)
               ? FSM_VERDICT_CHOSEN
               : FSM_VERDICT_FALSE;
}

/// NULL without a target. From any state, a transition leaves no more than it must.
static const struct state *domain_of(const struct step *step, const struct transition *transition)
{
    if (transition->domain || !transition->to.state) {
        return transition->domain;
    }
    const struct state *domain = transition->to.state->parent;
    while (domain->kind == FSM_STATE_PARALLEL || !exec_is_in(step->exec, domain) ||
           !state_contains_all(domain, &transition->to)) {
        domain = domain->parent;
    }
    return domain;
}

/// Of two transitions from different regions, neither source may lie within the other. Then a tie
/// goes to the one chosen first, which is the first in document order.
static bool displaces(const struct transition *newcomer, const struct transition *chosen)
{
    return newcomer->priority != chosen->priority
               ? newcomer->priority < chosen->priority
               : state_contains(chosen->source, newcomer->source);
}

/// Makes the candidate a move, unless a stronger or a kept one leaves any of the same states.
static bool propose(struct step *step, struct candidate candidate)
{
    fsm_exec *exec = step->exec;
    const struct transition *transition = candidate.transition;
    const struct state *domain = domain_of(step, transition);
    struct move *end = moves_of(step) + exec->move_count;
    for (const struct move *move = moves_of(step); move < end; move++) {
        if (move->transition == transition ||
            (move_overlaps(move, domain) &&
             (move->kept || !displaces(transition, move->transition)))) {
            return false;
        }
    }
    exec->move_count = 0;
    for (const struct move *move = moves_of(step); move < end; move++) {
        if (!move_overlaps(move, domain)) {
            moves_of(step)[exec->move_count++] = *move;
        }
    }
    moves_of(step)[exec->move_count++] = (struct move){transition, domain, candidate.subject};
    return true;
}

/// Whether a transition from any state stays within a region other than that of `leaf`.
static bool is_for_another_region(const struct step *step, const struct transition *transition,
                                  const struct state *leaf)
{
    return !transition->domain && transition->to.state &&
           !state_contains(domain_of(step, transition), leaf);
}

/// Proposes the strongest transition that could fire from `leaf` or a state around it. One that
/// would only move another region is proposed too, and does not use this region's choice up.
static bool choose_for(struct step *step, const struct state *leaf, unsigned causes)
{
    struct candidate best = {0};
    bool chosen = false;
    for (const struct state *source = leaf; source; source = source->parent) {
        for (uint32_t i = 0; i < source->transition_count; i++) {
            struct candidate candidate = {&source->transitions[i], source->parent ? source : leaf};
            if (best.transition && candidate.transition->priority >= best.transition->priority) {
                break;
            }
            if (!is_called_for(step, candidate.transition, causes) ||
                judge(step, candidate) != FSM_VERDICT_CHOSEN) {
                continue;
            }
            if (!is_for_another_region(step, candidate.transition, leaf)) {
                best = candidate;
                break;
            }
            chosen |= propose(step, candidate);
        }
    }
    return (best.transition && propose(step, best)) || chosen;
}

/// A script may raise an error, so it is not asked again. If it held, its transition is a move, or
/// will be one in a moment.
static fsm_verdict judge_harmlessly(struct step *step, struct candidate candidate)
{
    const struct transition *transition = candidate.transition;
    if (transition->event) {
        return FSM_VERDICT_NO_EVENT;
    }
    for (uint32_t i = 0;
         transition->cause == CAUSE_ALWAYS && transition->guard && i < transition->guard->span;
         i++) {
        if (transition->guard[i].op == GUARD_SCRIPT) {
            return FSM_VERDICT_FALSE;
        }
    }
    return judge(step, candidate);
}

static void explain(struct step *step, struct candidate candidate, bool closed)
{
    fsm_verdict verdict = closed ? FSM_VERDICT_CLOSED : judge_harmlessly(step, candidate);
    const struct state *domain = domain_of(step, candidate.transition);
    uint32_t id = candidate.transition->id;
    uint32_t rival = 0;
    bool chosen = false;
    for (const struct move *move = moves_of(step); move < moves_of(step) + step->exec->move_count;
         move++) {
        chosen |= move->transition->id == id;
        if (!rival || move_overlaps(move, domain)) {
            rival = move->transition->id;
        }
    }
    verdict = chosen ? FSM_VERDICT_CHOSEN : verdict || !rival ? verdict : FSM_VERDICT_OUTRANKED;
    TRACE(step->exec, FSM_TRACE_CANDIDATE, .state = {candidate.subject->id}, .transition = {id},
          .elapsed = step->tick.elapsed, .verdict = verdict,
          .rival = {verdict == FSM_VERDICT_OUTRANKED ? rival : 0});
}

/// Tells the observers how every transition, edges aside, of every active state fared.
static void explain_choice(struct step *step)
{
    uint32_t closed_until = 0;
    for (uint32_t i = 0; i < states_of(step)->slot_end; i++) {
        const struct slot *slot = &step->exec->slots[i];
        const struct state *source = state_in(step, i);
        for (uint32_t t = 0; slot_is_active(slot) && t < source->transition_count; t++) {
            struct candidate candidate = {&source->transitions[t],
                                          i ? source : first_leaf(step, source)};
            if (candidate.transition->cause != CAUSE_REQUEST) {
                explain(step, candidate, i < closed_until);
            }
        }
        if (slot->answered && i >= closed_until) {
            closed_until = source->slot_end;
        }
    }
}

static void drop_stale_moves(struct step *step)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < step->exec->move_count; i++) {
        if (moves_of(step)[i].kept) {
            moves_of(step)[count++] = moves_of(step)[i];
        }
    }
    exec_keep_moves(step->exec, count);
}

void force_transition(struct step *step, const struct transition *transition)
{
    const struct state *source = transition->source, *domain = domain_of(step, transition);
    uint32_t count = 0;
    for (uint32_t i = 0; i < step->exec->move_count; i++) {
        if (!move_overlaps(&moves_of(step)[i], domain)) {
            moves_of(step)[count++] = moves_of(step)[i];
        }
    }
    moves_of(step)[count] = (struct move){
        transition, domain, source->parent ? source : first_leaf(step, source), true, true};
    exec_keep_moves(step->exec, count + 1);
}

/// As choose_for(), by the leaf's shortlist.
static bool choose_from_shortlist(struct step *step, const struct state *leaf, unsigned causes)
{
    const fsm_machine *machine = step->exec->machine;
    uint32_t purpose = causes == CAUSE_POLL ? SHORTLIST_POLL
                       : causes == CAUSE_ALWAYS
                           ? SHORTLIST_ALWAYS
                           : SHORTLIST_EVENTS + event_key_of(machine, step->tick.event->name);
    const struct option *options = *shortlist_place(machine->routines[leaf->id], purpose);
    const struct option *option =
        options ? first_open(step->exec, &step->tick, options, true) : NULL;
    return option &&
           propose(step, (struct candidate){option->transition, &machine->states[option->subject]});
}

bool choose_transitions(struct step *step, unsigned causes)
{
    bool has_shortlists = step->exec->machine->routines && !(step->exec->chores & CHORE_SETTLE) &&
                          !IS_TRACED(step->exec, FSM_TRACE_CANDIDATE);
    bool chosen = false;
    for (uint32_t i = 1; i < states_of(step)->slot_end; i++) {
        const struct state *state = state_in(step, i);
        if (slot_is_active(&step->exec->slots[i]) && !first_child_at_work(step, state)) {
            chosen |= has_shortlists ? choose_from_shortlist(step, state, causes)
                                     : choose_for(step, state, causes);
            i = state->slot_end - 1;
        }
    }
    return chosen;
}

void poll_transitions(struct step *step)
{
    fsm_exec *exec = step->exec;
    // An eventless transition that was waiting must be chosen again now, or its states restart.
    unsigned causes =
        exec->machine->causes & (exec->move_count ? CAUSE_POLL | CAUSE_ALWAYS : CAUSE_POLL);
    drop_stale_moves(step);
    if (causes && !exec->slots[0].outcome) {
        choose_transitions(step, causes);
    }
    if (IS_TRACED(exec, FSM_TRACE_CANDIDATE) && !exec->slots[0].outcome) {
        explain_choice(step);
    }
}
