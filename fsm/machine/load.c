// From an image to a machine that has the C which it names.
#include "fsm/base/name_pool.h"
#include "fsm/machine/checks.h"
#include "fsm/machine/request_routing.h"

#include <botwright/fsm/image.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct block_header_kind image_kind = {
    .magic = IMAGE_MAGIC,
    .version = FSM_IMAGE_VERSION,
    .least_size = sizeof(struct image_header),
    .noun = "machine image",
    .remedy = "build it again from its source with `botwright build`",
};

struct loader {
    fsm_load_options options;
    struct heap heap;
    const char *path; ///< NULL for memory.
    fsm_error failure;
};

const void *fsm_machine_image(const fsm_machine *machine, size_t *size)
{
    *size = machine->image.header->block_header.size;
    return machine->image.header;
}

bool fsm_is_image(const void *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, IMAGE_MAGIC, 4) == 0;
}

static void note_finding(const struct finding *finding, void *user)
{
    struct loader *loader = user;
    fsm_fault fault = {
        finding->status, finding->status >= FSM_WARNING_UNREACHABLE, {loader->path}, finding->text};
    if (!fault.is_warning && loader->failure.status == FSM_OK) {
        fsm_fail(&loader->failure, fault.status, "%s", fault.text);
    }
    if (loader->options.fault) {
        loader->options.fault(&fault, loader->options.user);
    }
}

/// Returns the machine as far as it got, which is whole unless the loader has failed.
static fsm_machine *open_image(struct loader *loader, struct image_header *image, size_t size)
{
    if (block_header_check(image, size, &image_kind, &loader->failure) != FSM_OK) {
        return NULL;
    }
    const char *flaw = image_flaw(image);
    if (flaw) {
        fsm_fail(&loader->failure, FSM_ERROR_DAMAGED, "the machine image is damaged in its %s; %s",
                 flaw, image_kind.remedy);
        return NULL;
    }
    fsm_machine *machine = machine_create(&loader->heap, image);
    if (!machine) {
        return NULL;
    }
    struct checker checker = {.machine = machine, .found = note_finding, .user = loader};
    check_for_errors(&checker);
    routing_read(machine, &checker);
    machine_bind(machine, loader->options.bindings, &checker);
    if (loader->failure.status == FSM_OK && machine_plan(machine) && loader->options.fault) {
        check_for_warnings(&checker, &loader->heap);
    }
    loader->heap.exhausted |= machine->heap.exhausted;
    return machine;
}

/// Hands over the machine with `block`, the loader's own copy of its image if it has one; or tells
/// what went wrong and frees both.
static fsm_status conclude(struct loader *loader, fsm_machine *made, void *block,
                           fsm_machine **machine, fsm_error *error)
{
    if (loader->heap.exhausted) {
        fsm_fail(&loader->failure, FSM_ERROR_MEMORY, "out of memory while loading the machine");
    }
    if (made && loader->failure.status == FSM_OK) {
        made->own_image = block;
        *machine = made;
        return FSM_OK;
    }
    *machine = NULL;
    fsm_machine_release(made);
    heap_free(&loader->heap, block);
    return fsm_fail(error, loader->failure.status, "%s%s%s", loader->path ? loader->path : "",
                    loader->path ? ": " : "", loader->failure.message);
}

static struct loader loader_for(const fsm_load_options *options, const char *path)
{
    fsm_load_options given = options ? *options : (fsm_load_options){0};
    return (struct loader){.options = given, .heap.allocator = given.allocator, .path = path};
}

static bool is_small_enough(struct loader *loader, size_t size)
{
    if (size > FSM_MAX_IMAGE) {
        fsm_fail(&loader->failure, FSM_ERROR_LIMIT, "a machine image can have at most 256 MiB");
    }
    return size <= FSM_MAX_IMAGE;
}

fsm_status fsm_machine_load(const void *image, size_t size, const fsm_load_options *options,
                            fsm_machine **machine, fsm_error *error)
{
    struct loader loader = loader_for(options, NULL);
    void *copy = NULL;
    if (!loader.options.copy && (uintptr_t)image % 8 != 0) {
        fsm_fail(&loader.failure, FSM_ERROR_ARGUMENT,
                 "an image used in place must be aligned to 8 bytes; or ask for a copy");
    } else if (is_small_enough(&loader, size) && loader.options.copy &&
               (copy = heap_take(&loader.heap, size, 1)) && size) {
        memcpy(copy, image, size);
    }
    bool can_open = loader.failure.status == FSM_OK && !loader.heap.exhausted;
    fsm_machine *made = can_open ? open_image(&loader, copy ? copy : (void *)image, size) : NULL;
    return conclude(&loader, made, copy, machine, error);
}

/// Reads as much as the file says that it holds, and a byte more if there is one.
static void *read_image(struct loader *loader, FILE *file, size_t *size)
{
    struct image_header header = {0};
    *size = fread(&header, 1, sizeof header, file);
    bool goes_on = *size == sizeof header && fsm_is_image(&header, *size) &&
                   header.block_header.size <= FSM_MAX_IMAGE;
    size_t room =
        goes_on && header.block_header.size >= *size ? header.block_header.size + 1 : *size;
    char *block = heap_take(&loader->heap, room, 1);
    if (block) {
        memcpy(block, &header, *size);
        *size += fread(block + *size, 1, room - *size, file);
    }
    return block;
}

fsm_status fsm_machine_load_file(const char *path, const fsm_load_options *options,
                                 fsm_machine **machine, fsm_error *error)
{
    struct loader loader = loader_for(options, path);
    fsm_machine *made = NULL;
    size_t size = 0;
    FILE *file = fopen(path, "rb");
    void *block = file ? read_image(&loader, file, &size) : NULL;
    if (!file || ferror(file)) {
        loader.heap.exhausted |= errno == ENOMEM;
        fsm_fail(&loader.failure, FSM_ERROR_FILE, "cannot read it: %s", strerror(errno));
    } else if (block) {
        made = open_image(&loader, block, size);
    }
    if (file) {
        fclose(file);
    }
    return conclude(&loader, made, block, machine, error);
}

// Giving a machine the C that it names.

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
    bound->has_values = false;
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
    state->lacks_behaviour |= names_one && !state->is_bound;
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
    if (!binder.bindings.ignores_values) {
        machine_apply_values(machine, checker);
    }
    for (uint32_t i = 0; i < machine->image.header->guard_count; i++) {
        if (machine->guards[i].op == GUARD_TEST && !machine->guards[i].test) {
            bind_test(&binder, i);
        }
    }
}
