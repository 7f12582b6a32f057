#include "tests/fsm/lua/reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct reading read_bytes(const char *text, size_t size)
{
    // A copy without a terminator, so that ASan sees any read past the end.
    char *copy = malloc(size ? size : 1);
    ck_assert_ptr_nonnull(copy);
    memcpy(copy, text, size);
    fsm_bindings bindings = {.partial = true};
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_bind(builder, &bindings);
    fsm_builder_read_lua(builder, "test.fsm", copy, size);
    free(copy);

    struct reading reading = {0};
    reading.status = fsm_builder_finish(builder, &reading.machine, NULL);
    size_t count;
    const fsm_fault *faults = fsm_builder_faults(builder, &count);
    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(reading.errors);
        if (!faults[i].is_warning) {
            ck_assert_pstr_eq(faults[i].place.file, "test.fsm");
            snprintf(reading.errors + used, sizeof reading.errors - used, "%u: %s\n",
                     faults[i].place.line, faults[i].text);
        }
    }
    fsm_builder_destroy(builder);
    return reading;
}

fsm_machine *read_machine(const char *text)
{
    struct reading reading = read_bytes(text, strlen(text));
    ck_assert_msg(reading.status == FSM_OK, "%.800s\ngave\n%.800s", text, reading.errors);
    return reading.machine;
}

static bool is_as_expected(const char *error, const char *expected)
{
    size_t number = strcspn(expected, " ") + 1;
    const char *part = strstr(error, expected + number);
    return strncmp(error, expected, number) == 0 && part && part < strchr(error, '\n');
}

fsm_status expect_errors(const char *text, const char *const *expected)
{
    struct reading reading = read_bytes(text, strlen(text));
    const char *error = reading.errors;
    for (; *expected; expected++, error = strchr(error, '\n') + 1) {
        ck_assert_msg(is_as_expected(error, *expected), "%.800s\nshould give %s, but gave\n%.800s",
                      text, *expected, reading.errors);
    }
    ck_assert_msg(!*error, "%.800s\ngave too many errors:\n%.800s", text, reading.errors);
    return reading.status;
}

void expect_same_image(const char *text, const char *other)
{
    fsm_machine *machines[] = {read_machine(text), read_machine(other)};
    size_t sizes[2];
    const void *first = fsm_machine_image(machines[0], &sizes[0]);
    const void *second = fsm_machine_image(machines[1], &sizes[1]);
    ck_assert_uint_eq(sizes[0], sizes[1]);
    ck_assert_mem_eq(first, second, sizes[0]);
    fsm_machine_release(machines[0]);
    fsm_machine_release(machines[1]);
}

void expect_result(const char *code, const char *expected)
{
    char text[2048];
    snprintf(text, sizeof text,
             "local name = (function() %s\nend)()\n"
             "return { initialState = name, states = { { name = name } } }",
             code);
    fsm_machine *machine = read_machine(text);
    ck_assert_str_eq(fsm_machine_state_name(machine, (fsm_state_id){1}), expected);
    fsm_machine_release(machine);
}
