// A .fsm file at each of its limits, and just beyond.
#include "tests/fsm/lua/reading.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <stdio.h>
#include <string.h>

#define MACHINE WITH_STATES("{ name = 'A' }")

/// `code` has a place for an amount, and comes before the machine.
static void expect_edge(const char *code, size_t within, size_t beyond, const char *words)
{
    const char *format = text_format("%s " MACHINE, code);
    fsm_machine_release(read_machine(text_format(format, within)));
    ck_assert_int_eq(EXPECT_ERRORS(text_format(format, beyond), words), FSM_ERROR_LIMIT);
}

/// All but the end of the file is a hole in its first line, which costs no disk.
static fsm_status read_file_of(size_t size, fsm_error *error)
{
    const char *path = scratch_write("large.fsm", "#!");
    FILE *file = fopen(path, "r+");
    fseek(file, (long)(size - strlen("\n" MACHINE)), SEEK_SET);
    fputs("\n" MACHINE, file);
    fclose(file);
    fsm_machine *machine;
    fsm_status status = fsm_machine_read(path, NULL, &machine, error);
    fsm_machine_release(machine);
    return status;
}

FSM_TEST(a_source_has_64_mib_at_most)
{
    fsm_error error;
    ck_assert_int_eq(read_file_of(64 * MIB, &error), FSM_OK);
    ck_assert_int_eq(read_file_of(64 * MIB + 1, &error), FSM_ERROR_LIMIT);
    ASSERT_CONTAINS(error.message, "more than 64 MiB");
}

FSM_TEST(a_file_is_stopped_after_60_million_instructions)
{
    EXPECT_ERRORS("for i = 1, 60000000 do end " MACHINE, "1: 60 million");
}

/// The reader takes some for itself.
FSM_TEST(a_file_takes_256_mib_of_memory_at_most)
{
    expect_edge("local t, s = {}, ('x'):rep(1 << 15) for i = 1, %zu >> 15 do t[i] = s .. i end",
                230 * MIB, 256 * MIB, "1: 256 MiB");
}

FSM_TEST(a_string_has_64_kib_and_a_few_bytes_at_most)
{
    expect_edge("local s = ('x'):rep(%zu)", 64 * KIB, 64 * KIB + 64, "1: 64 KiB");
}

static struct reading read_nested_tables(size_t depth)
{
    const char *text =
        text_format("local t = %s%s " MACHINE, text_repeat("{", depth), text_repeat("}", depth));
    return read_bytes(text, strlen(text));
}

/// Just where it ends depends on the build of Lua.
FSM_TEST(tables_can_be_written_95_deep)
{
    struct reading reading = read_nested_tables(95);
    ck_assert_str_eq(reading.errors, "");
    fsm_machine_release(reading.machine);
    reading = read_nested_tables(100);
    ASSERT_CONTAINS(reading.errors, "nest less");
}

static const char *last_of_errors(size_t count)
{
    const char *text = text_format("local _ %s" MACHINE, text_repeat("_ = unknown#\n", count));
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_read_lua(builder, "f", text, strlen(text));
    fsm_machine *machine;
    fsm_builder_finish(builder, &machine, NULL);
    size_t listed;
    const fsm_fault *faults = fsm_builder_faults(builder, &listed);
    const char *last = text_format("%s", faults[listed - 1].text);
    fsm_builder_destroy(builder);
    return last;
}

FSM_TEST(reading_stops_after_1000_errors)
{
    ASSERT_CONTAINS(last_of_errors(1000), "unknown1000");
    ck_assert_str_eq(last_of_errors(1001), "reading stops here, after 1000 errors");
}

/// Far fewer than their limit are run.
FSM_TEST(slow_instructions_are_stopped_by_the_clock)
{
    EXPECT_ERRORS("local a, b = ('x'):rep(60000), ('x'):rep(60000) while a <= b do end",
                  "1: processor time");
}
