// botwright report, for a recording.
#include "tests/lab/study/recorded.h"

static const json_t *state_in(const json_t *part, const char *name)
{
    FOR_EACH_ITEM(state, json_object_get(part, "states")) {
        if (field_is(state, "name", name)) {
            return state;
        }
    }
    ck_abort_msg("no state %s", name);
}

FSM_TEST(its_figures_are_those_of_the_game_itself)
{
    const char *game = scratch_path("game.rec");
    const json_t *summary =
        printed_json(COMMAND("run", "guard", "--seconds=90", "--opponents=fight,wander,idle",
                             "--json", "--record", game));
    const json_t *report = printed_json(COMMAND("report", game, "--json"));
    const char *const counts[] = {"kills", "deaths", "damage_taken"};
    for (size_t i = 0; i < 3; i++) {
        double by_state = 0;
        const char *const outermost[] = {"Patrol", "LookAround", "Fight", "Flee"};
        for (size_t j = 0; j < 4; j++) {
            by_state += field_number(state_in(report, outermost[j]), counts[i]);
        }
        ck_assert(field_number(summary, counts[i]) > 0);
        ck_assert(field_number(report, counts[i]) == field_number(summary, counts[i]));
        ck_assert(by_state > 0 && by_state <= field_number(report, counts[i]));
    }
    FOR_EACH_ITEM(state, json_object_get(summary, "states")) {
        ck_assert_double_eq_tol(
            field_number(state_in(report, field_text(state, "name")), "seconds"),
            field_number(state, "seconds"), 1e-6);
    }
}

#define TO_B "'states':[[2,'running']],'fired':[{'transition':1,'from':1,'to':2}]}\n"
#define TO_A "'states':[[1,'readying']],'fired':[{'transition':2,'from':2,'to':1}]}\n"

FSM_TEST(it_finds_unused_transitions_flips_and_endless_waits)
{
    const char *game = record_lines(
        "{'type':'tick','t':0,'key':true,'states':[[1,'readying']]}\n"
        "{'type':'tick','t':4,'states':[[1,'running']]}\n"
        "{'type':'tick','t':5," TO_B "{'type':'tick','t':5.1," TO_A "{'type':'tick','t':5.2," TO_B
        "{'type':'tick','t':5.3,'events':[{'kind':'damaged','amount':7}]," TO_A
        "{'type':'tick','t':8," TO_B "{'type':'tick','t':9,'states':[[2,'cleaning']]}\n"
        "{'type':'tick','t':12}\n");
    ck_assert_str_eq(COMMAND("report", game).out,
                     "made up played 12.0 s: unfinished\n"
                     "  kills 0, deaths 0, damage taken 7, reloads 0\n\n"
                     "  state                      seconds  damage  kills deaths\n"
                     "  a                              7.8       0      0      0\n"
                     "  b                              4.2       7      0      0\n"
                     "  c                              0.0       0      0      0\n\n"
                     "Transitions never taken:\n  * -> c: hurt\n\n"
                     "Flips back and forth:\n  a <-> b: 3 times, first at 5.1 s\n\n"
                     "Waits that never ended:\n"
                     "  a (readying): 1, the longest for 2.7 s from 5.3 s\n"
                     "  b (cleaning): 1, the longest for 3 s from 9 s\n");
}

FSM_TEST(it_counts_across_a_reload)
{
    const json_t *report = printed_json(COMMAND("report", record_reloaded_guard(), "--json"));
    ck_assert(field_number(report, "reloads") == 1);
    ck_assert_double_eq_tol(field_number(state_in(report, "Stroll"), "seconds"), 5, 0.06);
    ck_assert(field_number(state_in(report, "Patrol"), "seconds") > 0);
}

FSM_TEST(it_counts_for_units)
{
    const char *game = record_squad();
    const json_t *units = json_object_get(printed_json(COMMAND("report", game, "--json")), "units");
    const json_t *kiting = state_in(units, "kiting");
    ck_assert(field_number(kiting, "deaths") == 1 && field_number(kiting, "damage_taken") == 100);
    ck_assert(field_number(kiting, "seconds") == 0.2);
    ASSERT_CONTAINS(COMMAND("report", game).out, "  ready -> retreating: on request\n");
}
