// Tokens, macros, game modes and arithmetic.
#include "tests/fsm/gem/reading.h"

#define TAGS(text) tags_of(read_text(text), "a")

FSM_TEST(spacing_case_and_comments_do_not_matter)
{
    ck_assert_str_eq(
        TAGS("\xEF\xBB\xBF;SDL\r\nactor{fsm\"t\"{START a}{sTaTe\"a\"{Tag=\"x;y\";\x8F\xFF \"(\r\n"
             "}{tag z})}}; no line end"),
        "x;y z");
}

FSM_TEST(every_kind_of_line_end_counts_once)
{
    expect(read_text("\r\n\n\r{a $}"), FSM_ERROR_SOURCE, "test.def:4: error: stray character '$'");
}

FSM_TEST(escapes_are_decoded_and_other_backslashes_kept)
{
    ck_assert_str_eq(TAGS(STATE_A("{tag \"a\\\"b\\\\c\\d\"}")), "a\"b\\c\\d");
}

FSM_TEST(a_disabled_block_is_skipped_with_its_instructions)
{
    ck_assert_str_eq(TAGS(STATE_A("{##tag \"x\" {y} (\"unknown\") $} {tag \"z\"}")), "z");
}

FSM_TEST(malformed_text_is_refused_at_its_line)
{
    expect(read_text(STATE_A("{tag stop-move}")), FSM_ERROR_SOURCE,
           ":2: error: stray character '-'");
    expect(read_text(STATE_A("{tag \"x}")), FSM_ERROR_SOURCE, ":2: error: the string");
    expect(read_text(STATE_A("") "\n}"), FSM_ERROR_SOURCE, ":4: error: unmatched }");
    expect(read_text("\n(define \"m\" {a}"), FSM_ERROR_SOURCE, ":2: error: this ( is never closed");
    expect(read_text("(inclde \"x\")"), FSM_ERROR_SOURCE, "expected include, define");
    expect(read_bytes("\xFF\xFE{\0", 4, NULL), FSM_ERROR_SOURCE, "UTF-16");
    expect(read_bytes("{\0F\0", 4, NULL), FSM_ERROR_SOURCE, "UTF-16");
}

FSM_TEST(a_missing_brace_is_blamed_on_the_block_that_lacks_it)
{
    expect(read_text(MACHINE("{State \"a\" {to \"b\"}}\n{State \"b\" {to \"a\"}\n{State \"c\"}")),
           FSM_ERROR_SOURCE, ":3: error: the block {State is never closed");
}

FSM_TEST(arguments_reach_inside_strings_and_lose_their_quotes_only_there)
{
    ck_assert_str_eq(TAGS("(define \"m\" {tag \"%0_%1\"} {tag %1} {tag \"%2%3\"})" STATE_A(
                         "(\"m\" args left \"two words\" 3)")),
                     "left_two words two words 3%3");
}

FSM_TEST(the_longest_name_or_index_that_is_supplied_is_filled)
{
    ck_assert_str_eq(
        TAGS("(define \"m\" {tag \"%s %size %sizes %S\"})" STATE_A("(\"m\" s(1) size(2))")),
        "1 2 2s %S");
    ck_assert_str_eq(TAGS("(define \"m\" {tag \"%10\"})" STATE_A(
                         "(\"m\" args a b) (\"m\" args a b c d e f g h i j k)")),
                     "b0 k");
}

FSM_TEST(a_macro_may_stand_for_one_value_and_call_another)
{
    const struct reading *reading =
        read_text("(define \"n\" %0) (define \"p\" {priority (\"n\" args %0)})" MACHINE(
            "{State \"a\"} {Request \"r\" (\"p\" args -0x10)}"));
    ck_assert_int_eq(fsm_machine_request(machine_of(reading), (fsm_request_id){1}).priority, -16);
}

FSM_TEST(a_later_macro_replaces_an_earlier_one_of_exactly_its_name)
{
    ck_assert_str_eq(
        TAGS("(define \"m\" {tag x}) (Define \"m\" {tag y}) (define \"M\" {tag z})" STATE_A(
            "(\"m\")")),
        "y");
    expect(read_text("(define \"chain\") (\"chian\")"), FSM_ERROR_UNKNOWN,
           "did you mean \"chain\"?");
    expect(read_text("(\"m\") (define \"m\")"), FSM_ERROR_UNKNOWN, "defined before");
}

FSM_TEST(a_fault_in_a_macro_has_its_line_and_its_calls)
{
    expect(read_text("(define \"inner\" {tag %v}\n{tga \"x\"})\n"
                     "(define \"outer\" (\"inner\" v(p ; and\nq)))\n" STATE_A("(\"outer\")")),
           FSM_ERROR_UNKNOWN,
           "test.def:2: error: unknown key \"tga\" in a state; did you mean \"tag\"? (in macro "
           "\"inner\" "
           "called at test.def:3, in macro \"outer\" called at test.def:6)\n");
    expect(read_text("(define \"m\" {tag %1})" STATE_A("(\"m\" args x)")), FSM_ERROR_TYPE,
           "%1, which no argument fills");
}

FSM_TEST(game_modes_keep_or_drop_text)
{
    static const char text[] =
        STATE_A("(mod \"mp\" {tag x}) (mod not \"mp\" {tag y}) (mod \"MP\" {tag z}) (mod \"mp\")");
    ck_assert_str_eq(TAGS(text), "y");
    fsm_load_options options = {.modes = FSM_NAMES("coop", "mp")};
    ck_assert_str_eq(tags_of(read_bytes(text, strlen(text), &options), "a"), "x");
    expect(read_text("(mod not \"a\" (mod \"b\"))"), FSM_ERROR_SOURCE, "nested");
}

FSM_TEST(arithmetic_passes_outside_the_machine_and_is_no_integer_inside)
{
    ck_assert_str_eq(TAGS("{mass (* 2 (- 1.5 (/ 1e3 -4)))}" STATE_A("{tag x}")), "x");
    expect(read_text("{mass (+ 1 \"two\")}"), FSM_ERROR_SOURCE, "expected a number");
    expect(read_text(MACHINE("{State \"a\"} {Request \"r\" {priority (+ 1 2)}}")), FSM_ERROR_TYPE,
           "takes an integer, not the decimal (+ 1 2)");
}

/// Each of forty macros has \"body\", in which each %d is the number of the one before.
static const struct reading *read_tower(const char *base, const char *body, const char *call)
{
    char text[8192];
    int used = sprintf(text, "(define \"m0\" %s)", base);
    for (int i = 1; i < 40; i++) {
        used += sprintf(text + used, "(define \"m%d\" ", i);
        used += sprintf(text + used, body, i - 1, i - 1);
        used += sprintf(text + used, ")\n");
    }
    sprintf(text + used, "%s", call);
    return read_text(text);
}

FSM_TEST(runaway_macros_are_refused)
{
    expect(read_text("(define \"m\" (\"m\")) (\"m\")"), FSM_ERROR_LIMIT,
           "does a macro call itself?");
    expect(read_tower("", "(\"m%d\") (\"m%d\")", "(\"m39\")"), FSM_ERROR_LIMIT, "macro calls");
    expect(read_tower("a a a a a a a a a a", "(\"m%d\") (\"m%d\")", "(\"m39\")"), FSM_ERROR_LIMIT,
           "blocks and values");
    expect(read_tower("", "(\"m%d\" args %%0%%0)", "(\"m39\" args x)"), FSM_ERROR_LIMIT, "64 MiB");
}

FSM_TEST(deep_nesting_is_refused)
{
    char text[3001] = "";
    memset(text, '{', 3000);
    expect(read_text(text), FSM_ERROR_LIMIT, "nested more than 200");
    for (int i = 0; i < 3000; i++) {
        text[i] = "(+ "[i % 3];
    }
    expect(read_text(text), FSM_ERROR_LIMIT, "nested more than 64");
}

FSM_TEST(damaged_text_gives_a_machine_or_a_placed_error)
{
    static const char good[] =
        "(define \"m\" {State \"%0_%n\" {fromTagged \"x\"} {to \"a\"} {split p \"q\\\"\"}}) {x (+ "
        "1 2.5)}" MACHINE("{Split 2} {State \"a\" {tag \"x\"} {condition x}} (mod not \"mp\" "
                          "(\"m\" n(1) args \"b\"))\n"
                          "{Request \"x\" {priority 0x1} {exit \"a\"} {switch \"s\" 0}} {## off}\n"
                          "{subset \"default\" {enable \"x\"}} {subset \"d\" from \"default\"}\n"
                          "{switch \"s\" {link \"a\" \"b_1\"} {split 0 linked p}}");
    static const char bytes[] = "{}()\"%;\\\n 0a-#";
    ck_assert_str_eq(edges_of(read_text(good)), "a>b_1 b_1>a");
    uint32_t random = 1;
    for (int round = 0; round < 3000; round++) {
        char text[sizeof good];
        memcpy(text, good, sizeof good);
        for (int i = 0; i <= round % 3; i++) {
            random = random * 1664525 + 1013904223;
            text[(random >> 8) % sizeof good] = bytes[(random >> 24) % sizeof bytes];
        }
        const struct reading *reading =
            read_bytes(text, round % 8 ? sizeof good - 1 : random % sizeof good, NULL);
        if (!reading->machine) {
            ASSERT_CONTAINS(reading->faults, ": error: ");
            ck_assert_msg(!strstr(reading->faults, ":0: "), "%s", reading->faults);
        }
    }
}
