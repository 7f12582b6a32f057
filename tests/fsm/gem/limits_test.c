// A Gem file at each of its limits, and one beyond.
#include "tests/fsm/gem/reading.h"
#include "tests/support/text.h"

/// Eight blocks and values.
#define LEAST "{FSM \"f\" {Start dead} {State dead {tag t}}}"

/// A text that has `amount` of something.
typedef const char *text_maker(size_t amount);

static void expect_edge(text_maker *make, size_t most, const char *words)
{
    machine_of(read_text(make(most)));
    expect(read_text(make(most + 1)), FSM_ERROR_LIMIT, words);
}

static const char *with_blocks(size_t depth)
{
    return text_format(LEAST "%s%s", text_repeat("{b", depth), text_repeat("}", depth));
}

static const char *with_macros(size_t depth)
{
    const char *text = "(define \"1\")";
    for (size_t i = 2; i <= depth; i++) {
        text = text_format("%s (define \"%zu\" (\"%zu\"))", text, i, i - 1);
    }
    return text_format(LEAST "%s (\"%zu\")", text, depth);
}

static const char *with_arguments(size_t count)
{
    return text_format(LEAST "(define \"m\") (\"m\" args%s)", text_repeat(" a", count));
}

FSM_TEST(nesting_and_arguments_hold_at_their_edges)
{
    expect_edge(with_blocks, 200, "nested more than 200 deep");
    expect_edge(with_macros, 64, "nested more than 64 deep");
    expect_edge(with_arguments, 100, "more than 100 arguments");
}

static const char *with_calls(size_t count)
{
    return text_format(LEAST "(define \"m\") %s", text_repeat("(\"m\")", count));
}

FSM_TEST(half_a_million_macros_are_called_at_most)
{
    expect_edge(with_calls, 500000, "more than 500000 macro calls");
}

static const char *with_includes(size_t count)
{
    return text_format(LEAST "%s", text_repeat("(include \"a.inc\")", count));
}

FSM_TEST(twenty_thousand_files_are_included_at_most)
{
    put("a.inc", "");
    machine_of(read_file(put("a.def", with_includes(20000)), NULL));
    expect(read_file(put("a.def", with_includes(20001)), NULL), FSM_ERROR_LIMIT,
           "more than 20000 includes");
}

static const char *with_values(size_t count)
{
    return text_format(LEAST "{b%s}", text_repeat(" 1", count - 9));
}

FSM_TEST(there_are_two_million_blocks_and_values_at_most)
{
    expect_edge(with_values, 2000000, "more than 2000000 blocks and values");
}

static const char *with_size(size_t size)
{
    return text_pad(LEAST ";", ' ', size);
}

FSM_TEST(the_text_comes_to_64_mib_at_most)
{
    expect_edge(with_size, 64 * MIB, "more than 64 MiB");
}

/// Each `fromTagged` declares a thousand.
static const char *with_edges(size_t count)
{
    return text_format(
        "{FSM \"f\" {Start s1} %s {State dead %s %s}}", text_repeat("{State s# {tag t}}", 1000),
        text_repeat("{fromTagged t}", count / 1000), text_repeat("{from s1}", count % 1000));
}

FSM_TEST(a_million_edges_are_declared_at_most)
{
    expect_edge(with_edges, 1000000, "more than 1000000 edges");
}

FSM_TEST(there_are_64_roots_at_most)
{
    const char *roots[66] = {0};
    for (size_t i = 0; i < 65; i++) {
        roots[i] = text_format("root%zu", i);
        put(text_format("root%zu/a.def", i), LEAST);
    }
    machine_of(read_file("a.def", roots + 1));
    expect(read_file("a.def", roots), FSM_ERROR_LIMIT, "more than 64 roots");
}

static void keep_last(const fsm_fault *fault, void *user)
{
    *(const char **)user = text_format("%s", fault->text);
}

/// Of a state that has `count` such keys, each on a line of its own.
static const char *last_fault(const char *key, size_t count)
{
    const char *last = "";
    const char *text =
        text_format("{FSM \"f\" {Start dead} {State dead\n%s}}", text_repeat(key, count));
    fsm_machine *machine;
    fsm_machine_read(put("a.def", text), &(fsm_load_options){.fault = keep_last, .user = &last},
                     &machine, NULL);
    fsm_machine_release(machine);
    return last;
}

FSM_TEST(a_hundred_errors_and_a_thousand_warnings_are_listed)
{
    ASSERT_CONTAINS(last_fault("{key#}\n", 100), "\"key100\"");
    ASSERT_CONTAINS(last_fault("{key#}\n", 101), "more errors");
    ASSERT_CONTAINS(last_fault("{to s#}\n", 1000), "\"s1000\"");
    ASSERT_CONTAINS(last_fault("{to s#}\n", 1001), "more warnings");
}
