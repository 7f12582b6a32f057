// Finding the machine, and the keys inside it.
#include "tests/fsm/gem/reading.h"

#include <stdlib.h>

static fsm_request_info request_of(const struct reading *reading, const char *name)
{
    const fsm_machine *machine = machine_of(reading);
    return fsm_machine_request(machine, fsm_machine_find_request(machine, name));
}

FSM_TEST(the_machine_is_found_at_any_depth_among_look_alikes)
{
    ck_assert_str_eq(
        edges_of(read_text(
            "{actor {brain {state \"x\"}} {inventory {fsm \"belt\"}} {w " STATE_A("") "}}")),
        "a>dead");
}

FSM_TEST(no_machine_or_several_is_an_error)
{
    expect(read_text(""), FSM_ERROR_SOURCE, "test.def:1: error: the file has no machine");
    expect(read_text("{item {fsm \"belt\"}}"), FSM_ERROR_SOURCE, "has no machine");
    expect(read_text(STATE_A("") "\n" STATE_A("")), FSM_ERROR_DUPLICATE,
           ":4: error: a second machine");
}

FSM_TEST(a_whole_body_is_read_and_a_part_explained)
{
    ck_assert_str_eq(edges_of(read_text("{State \"a\" {to \"b\"}} {State \"b\"} {Start \"a\"}")),
                     "a>b");
    expect(read_text("{State \"a\" {to \"b\"}}"), FSM_ERROR_SOURCE, "only a part of a machine");
}

FSM_TEST(each_ordered_pair_is_one_edge)
{
    ck_assert_str_eq(
        edges_of(read_text(MACHINE(
            "{State \"a\" {transit \"b\"} {to \"b\"} {from \"b\"}} {State \"b\" {from \"a\"}}"))),
        "a>>b b>a");
}

#define FORK(edges)                               \
    MACHINE("{Request \"r\"} {State \"a\" " edges \
            "} {State \"b\" {tag \"r\"}} {State \"c\" {tag \"r\"}}")

FSM_TEST(the_edge_declared_last_is_tried_first)
{
    ck_assert_str_eq(route_of(read_text(FORK("{to \"b\"} {to \"c\"}")), "a", "r"), "c");
    ck_assert_str_eq(route_of(read_text(FORK("{to \"b\"} {to \"c\"} {to \"b\"}")), "a", "r"), "b");
}

FSM_TEST(from_tagged_sees_only_the_tags_given_so_far_and_needs_them_all)
{
    ck_assert_str_eq(
        edges_of(read_text(MACHINE("{State \"a\" {tag \"x\"} {tag \"y\"} {tag \"x\"}}"
                                   "{State \"b\" {fromTagged \"X\"} {tag \"x\"}}"
                                   "{State \"c\" {fromTagged \"x\" \"y\"} {fromTagged \"z\"}}"
                                   "{State \"d\" {tag \"x\"} {tag \"y\"} {tag \"z\"}}"))),
        "a>b a>c");
}

FSM_TEST(names_ignore_case_and_keep_the_spelling_of_their_declaration)
{
    const struct reading *reading =
        read_text(MACHINE("{State \"A\" {to \"RUN\"} {tag \"Calm\"}} {State \"Run\" {tag \"GO\"} "
                          "{condition \"go\"} {tag \"calm\"}}"
                          "{Request \"Go\" {exit \"rUN\"}}"));
    ck_assert_str_eq(route_of(reading, "A", "Go"), "Run");
    ASSERT_CONTAINS(tags_of(reading, "Run"), "Calm");
    ck_assert_str_eq(request_of(reading, "Go").exit, "Run");
}

FSM_TEST(a_condition_admits_only_its_requests)
{
    const struct reading *reading = read_text(MACHINE(
        "{Request \"p\"} {Request \"q\"} {State \"a\" {to \"b\"}}"
        "{State \"b\" {condition \"p\"} {condition \"undeclared\"} {tag \"p\"} {tag \"q\"}}"));
    ck_assert_str_eq(route_of(reading, "a", "p"), "b");
    ck_assert_str_eq(route_of(reading, "a", "q"), "none");
}

FSM_TEST(a_request_has_its_keys)
{
    fsm_request_info request = request_of(
        read_text(MACHINE(
            "{Request \"r\" {priority 030} {interrupt} {duration 2} {exit \"S\"} {switch \"T\" 0}}"
            "{Request \"s\"} {State \"a\"} {switch \"t\"}")),
        "r");
    ck_assert_int_eq(request.priority, 30);
    ck_assert_uint_eq(request.duration, 2);
    ck_assert(request.interrupt && request.switch_back);
    ck_assert_str_eq(request.exit, "s");
    ck_assert_str_eq(request.switch_table, "t");
}

FSM_TEST(what_is_undeclared_is_dropped_with_a_warning)
{
    const struct reading *reading = read_text(
        MACHINE("{State \"a\" {to \"wlak\"}} {State \"walk\" {from \"a\"} {transit \"x\"}}\n"
                "{Request \"r\" {exit \"y\"} {switch \"z\" 0}} {switch \"t\" {link \"a\" \"w\"}}"));
    expect(reading, FSM_OK,
           ":2: warning: unknown state \"wlak\", so the edge is dropped; did you mean \"walk\"?");
    expect(reading, FSM_OK, ":3: warning: unknown request or state \"y\"");
    expect(reading, FSM_OK, ":3: warning: unknown switch table \"z\"");
    expect(reading, FSM_OK, ":3: warning: unknown state \"w\", so the link");
    expect(reading, FSM_OK, ":2: warning: state \"walk\" has no way out");
    ck_assert_str_eq(edges_of(reading), "a>walk");
    ck_assert_ptr_null(request_of(reading, "r").exit);
    ck_assert_str_eq(read_text(STATE_A(""))->faults, "");
}

FSM_TEST(the_first_request_and_its_last_exit_count)
{
    const struct reading *reading =
        read_text(MACHINE("{State \"a\"} {Request \"r\" {priority 1} {exit \"a\"} {exit "
                          "\"r\"}}\n{Request \"R\" {priority 2}}"));
    expect(reading, FSM_OK, ":2: warning: {exit} is given more than once");
    expect(reading, FSM_OK, ":3: warning: request \"R\" is declared twice");
    ck_assert_int_eq(request_of(reading, "r").priority, 1);
    ck_assert_str_eq(request_of(reading, "r").exit, "r");
}

FSM_TEST(a_state_declared_twice_is_merged)
{
    const struct reading *reading = read_text(MACHINE(
        "{State \"a\" {tag \"x\"} {transit \"b\"}} {State \"b\" {tag \"x\"}} {State \"c\"}\n"
        "{State \"A\" {tag \"x\"} {tag \"y\"} {transit \"c\"}}"));
    expect(reading, FSM_OK, ":3: warning: state \"A\" is declared twice");
    ck_assert_str_eq(edges_of(reading), "a>b a>>c");
    ck_assert_str_eq(tags_of(reading, "a"), "x y");
}

FSM_TEST(subsets_inherit_and_default_is_initial)
{
    const fsm_machine *machine = machine_of(
        read_text(MACHINE("{State \"a\" {tag \"x\"} {tag \"y\"}} {State \"b\" {tag \"x\"}}"
                          "{subset \"Default\" {disable \"X\"}} {subset \"armed\" from \"default\" "
                          "{enable \"x\" \"y\"}}")));
    fsm_subset_id armed = fsm_machine_find_subset(machine, "armed");
    ck_assert(fsm_machine_subset(machine, fsm_machine_subset(machine, armed).parent).initial);
    ck_assert(!fsm_machine_subset(machine, armed).initial);
    ck_assert(fsm_machine_enables(machine, armed, fsm_machine_find_state(machine, "a")));
    ck_assert(!fsm_machine_enables(machine, armed, fsm_machine_find_state(machine, "b")));
}

FSM_TEST(a_table_pairs_states_by_link_and_by_part)
{
    const fsm_machine *machine = machine_of(read_text(MACHINE(
        "{switch \"t\" {split 0 \"STAND\" \"walk\"} {link \"A\" \"b\"}} {Split 2} {State \"a\"}"
        "{State \"b\" {split \"stand\" \"load\"}} {State \"c\" {split \"walk\" \"aim\"}}"
        "{State \"d\" {split \"walk\" \"Load\"}}")));
    ck_assert_str_eq(fsm_machine_state_name(machine, fsm_machine_switch_pair(machine, 0).right),
                     "d");
    ck_assert_str_eq(fsm_machine_state_name(machine, fsm_machine_switch_pair(machine, 1).left),
                     "a");
    ck_assert_ptr_null(fsm_machine_switch_pair(machine, 2).table);
}

FSM_TEST(wrong_keys_and_values_are_errors)
{
    static const struct {
        const char *body;
        fsm_status status;
        const char *message;
    } cases[] = {
        {"{tag \"x\"}", FSM_ERROR_UNKNOWN, "unknown key \"tag\" in a machine"},
        {"word", FSM_ERROR_SOURCE, "expected {key ...} in a machine, not word"},
        {"{State}", FSM_ERROR_TYPE, "{State} takes a name"},
        {"{State \"\"}", FSM_ERROR_TYPE, "1 to 255 bytes"},
        {"{State \"b\" {to}}", FSM_ERROR_TYPE, "{to} takes a name"},
        {"{State \"b\" {transit \"a\" \"b\"}}", FSM_ERROR_TYPE, "not \"b\""},
        {"{State \"b\" {split \"p\"}}", FSM_ERROR_STRUCTURE, "{Split 1} before it"},
        {"{Split 2} {State \"b\" {split \"p\"}}", FSM_ERROR_STRUCTURE, "2 parts, but has 1"},
        {"{Split 17}", FSM_ERROR_TYPE, "from 1 to 16"},
        {"{Split 2} {switch \"t\" {split 2 p q}}", FSM_ERROR_TYPE, "from 0 to 1"},
        {"{Request \"r\" {priority 5.0}}", FSM_ERROR_TYPE, "not the decimal 5.0"},
        {"{Request \"r\" {priority 99999999999999999999}}", FSM_ERROR_TYPE, "to 2147483647"},
        {"{Request \"r\" {duration -1}}", FSM_ERROR_TYPE, "from 0 to 65534"},
        {"{subset \"s\" from \"t\"} {subset \"t\"}", FSM_ERROR_UNKNOWN, "declared earlier"},
        {"{Start \"b\"}", FSM_ERROR_UNKNOWN, "unknown start state \"b\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[256];
        snprintf(text, sizeof text, MACHINE("{State \"a\"} %s"), cases[i].body);
        const struct reading *reading = read_text(text);
        expect(reading, cases[i].status, cases[i].message);
        ASSERT_CONTAINS(reading->faults, "test.def:2: error: ");
    }
    expect(read_text("{FSM \"t\" {State \"a\"}}"), FSM_ERROR_INITIAL, "has no {Start");
}

/// \"keys\" is given the number of the next state.
static const struct reading *read_ring(int count, const char *keys)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fprintf(file, "{FSM \"ring\" {Start \"s0\"} {Request \"x\"}\n");
    for (int i = 0; i < count; i++) {
        fprintf(file, "{State \"s%d\" ", i);
        fprintf(file, keys, (i + 1) % count);
        fprintf(file, "}\n");
    }
    fprintf(file, "}");
    fclose(file);
    const struct reading *reading = read_bytes(text, size, NULL);
    free(text);
    return reading;
}

FSM_TEST(a_large_machine_is_read_and_a_flood_of_edges_or_faults_is_cut_off)
{
    ck_assert_uint_eq(
        fsm_machine_transition_count(machine_of(read_ring(10000, "{to \"s%d\"} {tag x}"))), 10000);
    expect(read_ring(10000, "{fromTagged x} {tag x}"), FSM_ERROR_LIMIT, "more than 1000000 edges");
    expect(read_ring(10000, "{ot \"s%d\"}"), FSM_ERROR_UNKNOWN, "unknown key \"ot\"");
}
