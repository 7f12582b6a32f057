// Giving a machine the C that it names.
#include "fsm/base/names.h"
#include "fsm/machine/checks.h"

#include <string.h>

struct binder {
    fsm_machine *machine;
    fsm_bindings bindings;
    const struct checker *checker;
};

void machine_bind_state(fsm_machine *machine, uint32_t state, const fsm_behaviour *behaviour,
                        const void *starting_data)
{
    struct state *bound = &machine->states[state];
    size_t size = behaviour->data_size;
    bound->is_bound = true;
    bound->behaviour = *behaviour;
    bound->behaviour.name = NULL; // the image has a copy that lasts
    heap_free(&machine->heap, bound->starting_data);
    bound->starting_data = starting_data && size ? heap_take(&machine->heap, 1, size) : NULL;
    if (bound->starting_data) {
        memcpy(bound->starting_data, starting_data, size);
    }
}

static void refuse(const struct binder *binder, enum subject subject, uint32_t index,
                   const char *what, const struct suggestion *suggestion)
{
    if (binder->bindings.partial) {
        binder->machine->unbound =
            binder->machine->unbound ? binder->machine->unbound : suggestion->wrong;
        return;
    }
    char message[4 * FSM_MAX_NAME];
    struct text text = text_begin(message, sizeof message);
    text_add_suggestion(&text, suggestion);
    fault_at(binder->checker, subject, index, FSM_ERROR_UNBOUND, "no C is bound to the %s %s", what,
             message);
}

static const fsm_behaviour *find_behaviour(const struct binder *binder, const struct state *state)
{
    const fsm_behaviour *const *list = binder->bindings.behaviours;
    const char *name = fsm_machine_state(binder->machine, (fsm_state_id){state->id}).behaviour;
    for (size_t i = 0; list && list[i]; i++) {
        if (list[i]->name && strcmp(list[i]->name, name) == 0) {
            return list[i];
        }
    }
    struct suggestion suggestion = {.wrong = name};
    for (size_t i = 0; list && list[i]; i++) {
        suggestion_consider(&suggestion, list[i]->name ? list[i]->name : "");
    }
    refuse(binder, SUBJECT_STATE, state->id, "behaviour", &suggestion);
    return NULL;
}

/// Binds `behaviour`, or without one the behaviour that the state names, if it still lacks that.
static void bind_behaviour(const struct binder *binder, struct state *state,
                           const fsm_behaviour *behaviour, const void *data)
{
    bool names_one = binder->machine->image.states[state->id].behaviour;
    if (!behaviour && !state->is_bound && names_one) {
        behaviour = find_behaviour(binder, state);
    }
    if (behaviour && behaviour->data_size > FSM_MAX_DATA) {
        fault_state(binder->checker, state, FSM_ERROR_LIMIT,
                    "wants %zu bytes of data; the most is %ld", behaviour->data_size, FSM_MAX_DATA);
    } else if (behaviour) {
        machine_bind_state(binder->machine, state->id, behaviour, data);
    }
    state->is_bound |= !names_one || !binder->bindings.partial; // so that it is refused only once
}

static bool has_any(fsm_callbacks callbacks)
{
    return callbacks.enter || callbacks.update || callbacks.exit;
}

static void bind_listed_state(const struct binder *binder, const fsm_state_binding *binding)
{
    fsm_machine *machine = binder->machine;
    struct state *state = &machine->states[fsm_machine_find_state(machine, binding->state).index];
    if (state->parent) {
        state->callbacks = has_any(binding->callbacks) ? binding->callbacks : state->callbacks;
        bind_behaviour(binder, state, binding->behaviour, binding->data);
        return;
    }
    struct suggestion suggestion = {.wrong = binding->state};
    for (const struct state *known = state + 1; known < state->end; known++) {
        suggestion_consider(&suggestion, state_name(machine, known));
    }
    char message[4 * FSM_MAX_NAME];
    struct text text = text_begin(message, sizeof message);
    text_add_suggestion(&text, &suggestion);
    fault_state(binder->checker, state, FSM_ERROR_UNKNOWN, "has C bound to unknown state %s",
                message);
}

static void bind_test(const struct binder *binder, uint32_t index)
{
    struct guard *guard = &binder->machine->guards[index];
    const fsm_condition *const *list = binder->bindings.conditions;
    struct suggestion suggestion = {.wrong = binder->machine->image.names + guard->value};
    for (size_t i = 0; list && list[i]; i++) {
        if (list[i]->name && list[i]->test && strcmp(list[i]->name, suggestion.wrong) == 0) {
            guard->test = list[i]->test;
            guard->user = list[i]->user;
            guard->explain = list[i]->explain;
            return;
        }
    }
    for (size_t i = 0; list && list[i]; i++) {
        suggestion_consider(&suggestion, list[i]->name && list[i]->test ? list[i]->name : "");
    }
    refuse(binder, SUBJECT_GUARD, index, "condition", &suggestion);
}

static void bind_language(const struct binder *binder)
{
    fsm_machine *machine = binder->machine;
    const fsm_language *language = binder->bindings.language;
    const char *name = fsm_machine_language(machine);
    if (!language || !language->name || strcmp(language->name, name) != 0) {
        refuse(binder, SUBJECT_STATE, 0, "script language", &(struct suggestion){.wrong = name});
    } else if (language->digest && language->digest != fsm_machine_script_digest(machine)) {
        fault_state(binder->checker, machine->states, FSM_ERROR_UNBOUND,
                    "has other scripts than those that were compiled; run `botwright gen` again");
    } else if (language->data_size > FSM_MAX_DATA) {
        fault_state(binder->checker, machine->states, FSM_ERROR_LIMIT,
                    "wants %zu bytes of data; the most is %ld", language->data_size, FSM_MAX_DATA);
    } else {
        machine->language = *language;
        machine->states->behaviour.data_size = language->open ? 0 : language->data_size;
    }
}

void machine_bind(fsm_machine *machine, const fsm_bindings *bindings, const struct checker *checker)
{
    struct binder binder = {machine, bindings ? *bindings : (fsm_bindings){0}, checker};
    if (machine->language_name) {
        bind_language(&binder);
    } else if (binder.bindings.always_language && binder.bindings.language &&
               binder.bindings.language->open) {
        machine->language = *binder.bindings.language;
    }
    for (const fsm_state_binding *binding = binder.bindings.states; binding && binding->state;
         binding++) {
        bind_listed_state(&binder, binding);
    }
    for (struct state *state = machine->states + 1; state < machine->states->end; state++) {
        state->callbacks = has_any(state->callbacks) ? state->callbacks : binder.bindings.callbacks;
        bind_behaviour(&binder, state, NULL, NULL);
    }
    for (uint32_t i = 0; i < machine->image.header->guard_count; i++) {
        if (machine->guards[i].op == GUARD_TEST && !machine->guards[i].test) {
            bind_test(&binder, i);
        }
    }
}
