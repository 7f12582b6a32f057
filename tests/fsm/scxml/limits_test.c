// A chart at each of its limits, and just beyond.
#include "tests/fsm/scxml/reading.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <unistd.h>

/// A chart that has `amount` of something.
typedef const char *chart_maker(size_t amount);

static void expect_edge(chart_maker *make, size_t within, size_t beyond, const char *words)
{
    ASSERT_FAULTS(make(within), "");
    struct reading reading = read_text(make(beyond));
    ck_assert_int_ne(reading.status, FSM_OK);
    ASSERT_CONTAINS(reading.faults, words);
}

/// Elements of another namespace may hold anything.
static const char *with_foreign(const char *open, const char *close)
{
    return text_format("<scxml xmlns:x='x'><state/>%s%s</scxml>", open, close);
}

static const char *with_depth(size_t depth)
{
    return with_foreign(text_repeat("<x:e>", depth - 1), text_repeat("</x:e>", depth - 1));
}

FSM_TEST(elements_nest_200_deep_at_most)
{
    expect_edge(with_depth, 200, 201, "nested more than 200 deep");
}

static const char *with_attributes(size_t count)
{
    return with_foreign(text_format("<x:e%s>", text_repeat(" a#=''", count)), "</x:e>");
}

FSM_TEST(an_element_has_256_attributes_at_most)
{
    expect_edge(with_attributes, 256, 257, "more than 256 attributes");
}

static const char *with_namespaces(size_t count)
{
    const char *open = "";
    for (size_t left = count - 1, level = 0; level < 5; level++) {
        size_t here = left < 250 ? left : 250;
        open = text_format("%s<x:e%s>", open,
                           text_repeat(text_format(" xmlns:n%zu-#='u'", level), here));
        left -= here;
    }
    return with_foreign(open, text_repeat("</x:e>", 5));
}

FSM_TEST(a_thousand_namespaces_are_in_force_at_most)
{
    expect_edge(with_namespaces, 1000, 1001, "more than 1000 namespaces");
}

/// A declaration counts as a use, here and below.
static const char *with_entity_text(size_t size)
{
    return text_format("<!DOCTYPE scxml [<!ENTITY a '%s'><!ENTITY rest '%s'>]>%s",
                       text_pad("", ' ', KIB), text_pad("", ' ', size % KIB),
                       with_foreign(text_repeat("&a;", size / KIB - 1), ""));
}

static const char *with_entity_uses(size_t count)
{
    return text_format("<!DOCTYPE scxml [<!ENTITY a ' '>]>%s",
                       with_foreign("", text_repeat("&a;", count - 1)));
}

FSM_TEST(entities_expand_to_a_mebibyte_in_10000_uses_at_most)
{
    expect_edge(with_entity_uses, 10000, 10001, "more than 10000 times");
    ASSERT_FAULTS(with_foreign(text_format("<x:e>%s", text_repeat("&amp;", 10001)), "</x:e>"), "");
    expect_edge(with_entity_text, 1 * MIB, 1 * MIB + 1, "more than 1 MiB");
}

static const char *with_text(size_t size)
{
    return with_foreign(text_pad("<x:e>", 'x', strlen("<x:e>") + size), "</x:e>");
}

FSM_TEST(a_text_has_ten_million_bytes_at_most)
{
    expect_edge(with_text, 10000000, 10000001, "ext node"); // The words are libxml2's.
}

static const char *with_script(size_t size)
{
    scratch_write("a.js", text_pad("", ';', size));
    return "<scxml><state><onentry><script src='a.js'/></onentry></state></scxml>";
}

/// The elements around a script count too.
FSM_TEST(the_scripts_of_a_state_have_8_mib_at_most)
{
    expect_edge(with_script, 8 * MIB - 200, 8 * MIB, "more than 8 MiB");
}

FSM_TEST(files_past_64_mib_are_not_included)
{
    ck_assert_int_eq(truncate(scratch_write("a.js", ""), 64 * MIB + 1), 0);
    struct reading reading = read_text("<scxml><script src='a.js'/><state/></scxml>");
    ASSERT_CONTAINS(reading.faults, "64 MiB");
}
