// A sub-machine's transitions from any state.
#include "fsm/formats/lua/any_state.h"

#include <string.h>

#define MAX_TARGETS 256 // as in the builder

/// A state, followed by its descendants.
struct outline {
    const char *name;
    fsm_state_kind kind;
    size_t size; ///< With those.
};

static struct outline *outline_at(const struct reader *reader, size_t number)
{
    return (struct outline *)reader->outlines.items + number;
}

size_t outline_open(struct reader *reader, const fsm_state_def *state)
{
    const char *name = lua_pushstring(reader->lua, state->name);
    reader_keep(reader);
    struct outline *outline = sandbox_grow(reader->lua, &reader->outlines, 1, sizeof *outline);
    *outline = (struct outline){name, state->kind, 1};
    return reader->outlines.count - 1;
}

void outline_close(struct reader *reader, size_t number)
{
    outline_at(reader, number)->size = reader->outlines.count - number;
}

#define FOR_EACH_CHILD(child, parent)                                                       \
    for (const struct outline *(child) = (parent) + 1; (child) < (parent) + (parent)->size; \
         (child) += (child)->size)

static bool is_history(const struct outline *state)
{
    return state->kind == FSM_STATE_HISTORY || state->kind == FSM_STATE_DEEP_HISTORY;
}

/// The descendant with a name, or its parent if it is a history state. NULL if there is none.
static const struct outline *find_entered(const struct outline *parent, const char *name)
{
    const struct outline *found = NULL;
    FOR_EACH_CHILD(child, parent) {
        found = found                            ? found
                : strcmp(child->name, name) != 0 ? find_entered(child, name)
                : is_history(child)              ? parent
                                                 : child;
    }
    return found;
}

struct spreading {
    struct reader *reader;
    fsm_transition_def transition;
    uint32_t line;
    const struct outline *targets[MAX_TARGETS];
    size_t target_count;
    size_t copies;
};

/// False if one is unknown, or they are too many.
static bool find_targets(struct spreading *spreading, const struct outline *user)
{
    const char *const *more = spreading->transition.also_to;
    for (const char *name = spreading->transition.to; name; name = more ? *more++ : NULL) {
        sandbox_spend_at(spreading->reader->lua, spreading->line, 2 * user->size);
        const struct outline *target = find_entered(user, name);
        if (!target || spreading->target_count == MAX_TARGETS) {
            return false;
        }
        spreading->targets[spreading->target_count++] = target;
    }
    return true;
}

static void add_copy(struct spreading *spreading, const struct outline *from, bool is_local)
{
    struct reader *reader = spreading->reader;
    sandbox_spend_at(reader->lua, spreading->line,
                     STEPS_PER_RECORD * (reader->guard_count + spreading->target_count));
    fsm_transition_def copy = spreading->transition;
    copy.from = from->name;
    copy.local = is_local;
    copy.reenter = false;
    fsm_builder_add_transition(reader->builder, &copy);
    spreading->copies++;
}

/// Copies it to the children that rule a target out, and goes on in those that contain one.
static void spread(struct spreading *spreading, const struct outline *parent)
{
    FOR_EACH_CHILD(child, parent) {
        bool is_target = false, has_target = false;
        for (size_t i = 0; i < spreading->target_count; i++) {
            const struct outline *target = spreading->targets[i];
            is_target |= target == child;
            has_target |= target > child && target < child + child->size;
        }
        bool is_source =
            is_target ? spreading->transition.reenter : parent->kind != FSM_STATE_PARALLEL;
        if (has_target) {
            spread(spreading, child);
        } else if (is_source && child->kind != FSM_STATE_FINAL && !is_history(child)) {
            // To enter a history state anew is not to leave its parent.
            bool is_resumed = is_target && child->kind == FSM_STATE_PLAIN &&
                              spreading->target_count == 1 &&
                              strcmp(child->name, spreading->transition.to) != 0;
            add_copy(spreading, child, is_resumed);
        }
    }
}

static bool has_timer(const fsm_guard *guard)
{
    const fsm_guard_list lists[] = {guard->all, guard->any, guard->none};
    bool found = guard->held_for || guard->held_for_name;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            found = found || has_timer(&lists[list].items[i]);
        }
    }
    return found;
}

/// A timer must run on from state to state, so its transition is the using state's own. That cannot
/// be skipped while its target is active, unless the sub-machine has finished by then.
static void add_timed(struct spreading *spreading, const struct outline *user)
{
    static const fsm_guard outcomes[] = {{.outcome = FSM_DONE}, {.outcome = FSM_FAILED}};
    bool finishes = false;
    FOR_EACH_CHILD(child, user) {
        if (child->kind == FSM_STATE_FINAL) {
            spreading->transition.when.none = (fsm_guard_list){outcomes, COUNT_OF(outcomes)};
            finishes |= child == spreading->targets[0];
        }
    }
    if (!finishes && !spreading->transition.reenter) {
        sandbox_fault(
            spreading->reader->lua, spreading->line, FSM_ERROR_STRUCTURE,
            "in a sub-machine's anyState, forAtLeast needs a final state as its target, or "
            "reenter = true; or else give the transition to a state around the others");
    }
    add_copy(spreading, user, true);
}

void add_from_any_state(struct reader *reader, fsm_transition_def transition, uint32_t line)
{
    const struct outline *user = outline_at(reader, reader->source->outline);
    struct spreading spreading = {reader, transition, line};
    if (!transition.to || !find_targets(&spreading, user)) {
        add_copy(&spreading, user, false); // The builder tells of an unknown target.
    } else if (has_timer(&transition.when)) {
        add_timed(&spreading, user);
    } else {
        spread(&spreading, user);
    }
    if (!spreading.copies) {
        sandbox_fault(reader->lua, line, FSM_WARNING_UNUSED,
                      "this transition from any state never fires, since \"%s\" is always active",
                      transition.to);
    }
}
