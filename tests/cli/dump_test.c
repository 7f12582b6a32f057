// dump, for a machine with requests.
#include "tests/support/process.h"

#include <botwright/fsm/check.h>

#include <string.h>

#define SAMPLE "tests/samples/version-1.def"

FSM_TEST(the_text_lists_requests_subsets_and_switch_tables)
{
    const char *text = process_run(ARGS(BOTWRIGHT, "dump", SAMPLE), NULL).out;
    ASSERT_CONTAINS(text, "7 transitions, 2 requests, 2 subsets, 4 tags\n");
    ASSERT_CONTAINS(text, "Requests\n"
                          "  move: priority 3, duration 2, exit stand, switch table legs\n"
                          "  down: priority 5, interrupts\n"
                          "Subsets\n"
                          "  default: 5 states, initial\n"
                          "  laden: 4 states, from default\n"
                          "Switch tables\n"
                          "  legs: stand <-> walk\n");
    ASSERT_CONTAINS(text, "  walk, tagged up move, parts walk linked\n");
    ASSERT_CONTAINS(text, "  drop, only for down, parts linked linked\n    -> lie: transit\n");
}

FSM_TEST(so_does_the_json)
{
    const char *json = process_run(ARGS(BOTWRIGHT, "dump", "--json", SAMPLE), NULL).out;
    const char *parts = ".requests[0], .subsets[1], .switches, .tags";
    ck_assert_str_eq(process_run(ARGS("jq", "-c", parts), json).out,
                     "{\"name\":\"move\",\"priority\":3,\"interrupt\":false,\"duration\":2,"
                     "\"exit\":\"stand\",\"switch_table\":\"legs\",\"switch_back\":false}\n"
                     "{\"name\":\"laden\",\"parent\":\"default\",\"initial\":false,"
                     "\"states\":[\"stand\",\"walk\",\"kneel\",\"drop\"]}\n"
                     "[{\"table\":\"legs\",\"left\":\"stand\",\"right\":\"walk\"}]\n"
                     "[\"up\",\"move\",\"down\",\"low\"]\n");
}

FSM_TEST(the_graph_shows_tags)
{
    const char *graph = process_run(ARGS(BOTWRIGHT, "dump", "--dot", SAMPLE), NULL).out;
    ASSERT_CONTAINS(graph, "label=\"walk\\n#up #move\"");
}
