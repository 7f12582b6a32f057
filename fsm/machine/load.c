// From an image to a machine.
#include "fsm/machine/routing.h"

#include <botwright/fsm/image.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct envelope_kind image_kind = {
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
    *size = machine->image.header->envelope.size;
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
    if (envelope_check(image, size, &image_kind, &loader->failure) != FSM_OK) {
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
    check_structure(&checker);
    routing_read(machine, &checker);
    machine_bind(machine, loader->options.bindings, &checker);
    if (loader->failure.status == FSM_OK && machine_plan(machine) && loader->options.fault) {
        check_sense(&checker, &loader->heap);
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
                   header.envelope.size <= FSM_MAX_IMAGE;
    size_t room = goes_on && header.envelope.size >= *size ? header.envelope.size + 1 : *size;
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
