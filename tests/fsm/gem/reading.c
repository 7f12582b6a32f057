#include "tests/fsm/gem/reading.h"

#include <stdlib.h>
#include <sys/stat.h>

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

static struct reading last;
static char words[4096];

static void note(const fsm_fault *fault, void *user)
{
    const char *folder = user;
    APPEND(last.faults, "%s:%u: %s: %s\n", fault->place.file, fault->place.line,
           fault->is_warning ? "warning" : "error", fault->text);
    for (char *at; folder && (at = strstr(last.faults, folder));) {
        memmove(at, at + strlen(folder), strlen(at + strlen(folder)) + 1);
    }
}

static void forget(void)
{
    fsm_machine_release(last.machine);
    last = (struct reading){0};
}

const struct reading *read_bytes(const char *text, size_t size, const fsm_load_options *options)
{
    forget();
    // A copy without a terminator, so that ASan sees any read past the end.
    char *copy = malloc(size ? size : 1);
    ck_assert_ptr_nonnull(copy);
    memcpy(copy, text, size);
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_read_gem(builder, "test.def", copy, size, options);
    free(copy);
    last.status = fsm_builder_finish(builder, &last.machine, NULL);
    size_t count;
    const fsm_fault *faults = fsm_builder_faults(builder, &count);
    for (size_t i = 0; i < count; i++) {
        note(&faults[i], NULL);
    }
    fsm_builder_destroy(builder);
    return &last;
}

const struct reading *read_text(const char *text)
{
    return read_bytes(text, strlen(text), NULL);
}

const struct reading *read_file(const char *path, const char *const *roots)
{
    forget();
    const char *folders[128] = {0};
    for (size_t i = 0; roots && roots[i]; i++) {
        folders[i] = scratch_path(roots[i]);
    }
    fsm_load_options options = {.fault = note, .user = (void *)scratch_path(""), .roots = folders};
    last.status = fsm_machine_read(path, &options, &last.machine, NULL);
    return &last;
}

const char *put(const char *name, const char *text)
{
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        char folder[256];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - name), name);
        mkdir(scratch_path(folder), 0700);
    }
    return scratch_write(name, text);
}

const fsm_machine *machine_of(const struct reading *reading)
{
    ck_assert_msg(reading->status == FSM_OK, "%.1500s", reading->faults);
    return reading->machine;
}

static fsm_state_id find_state(const fsm_machine *machine, const char *name)
{
    fsm_state_id state = fsm_machine_find_state(machine, name);
    ck_assert_msg(state.index, "there is no state \"%s\"", name);
    return state;
}

const char *tags_of(const struct reading *reading, const char *state)
{
    const fsm_machine *machine = machine_of(reading);
    *words = '\0';
    for (fsm_tag_id tag = {1}; tag.index <= fsm_machine_tag_count(machine); tag.index++) {
        if (fsm_machine_has_tag(machine, find_state(machine, state), tag)) {
            APPEND(words, "%s%s", *words ? " " : "", fsm_machine_tag_name(machine, tag));
        }
    }
    return words;
}

const char *route_of(const struct reading *reading, const char *from, const char *request)
{
    const fsm_machine *machine = machine_of(reading);
    fsm_state_id route[16];
    int32_t length = fsm_machine_route(machine, find_state(machine, from),
                                       fsm_machine_find_request(machine, request),
                                       fsm_machine_find_subset(machine, "default"), route, 16);
    *words = '\0';
    for (int32_t i = 0; i < length; i++) {
        APPEND(words, "%s%s", i ? " " : "", fsm_machine_state_name(machine, route[i]));
    }
    return length == FSM_NO_ROUTE ? "none" : words;
}

const char *edges_of(const struct reading *reading)
{
    const fsm_machine *machine = machine_of(reading);
    uint32_t count = fsm_machine_state_count(machine);
    *words = '\0';
    for (uint32_t pair = 0; pair < count * count; pair++) {
        for (uint32_t i = 1; i <= fsm_machine_transition_count(machine); i++) {
            fsm_transition_info edge = fsm_machine_transition(machine, (fsm_transition_id){i});
            if ((edge.from.index - 1) * count + edge.to.index - 1 == pair) {
                APPEND(words, "%s%s%s%s", *words ? " " : "",
                       fsm_machine_state_name(machine, edge.from), edge.transit ? ">>" : ">",
                       fsm_machine_state_name(machine, edge.to));
            }
        }
    }
    return words;
}

void expect(const struct reading *reading, fsm_status status, const char *part)
{
    ASSERT_CONTAINS(reading->faults, part);
    ck_assert_msg(reading->status == status, "status %d with %.1500s", reading->status,
                  reading->faults);
}
