// What is worked out from earlier ticks, as `why` tells it.
#include "lab/study/decision.h"
#include "tests/lab/study/recorded.h"

static const char *why_at(const char *game, const char *time)
{
    return COMMAND("why", game, "--at", time).out;
}

FSM_TEST(without_recorded_entries_a_state_is_as_old_as_the_last_transition_to_it)
{
    const char *game =
        record_lines("{'type':'tick','t':1,'key':true,'round':1,'states':[[1,'readying']]}\n"
                     "{'type':'tick','t':2,'states':[[1,'running']]}\n"
                     "{'type':'tick','t':3,'fired':[{'from':1,'to':1,'reason':'again'}]}\n"
                     "{'type':'tick','t':4,'fired':[{'from':1,'reason':'inside'}]}\n"
                     "damage\n"
                     "{'type':'tick','t':6,'key':true,'round':1,'states':[[1,'running']]}\n"
                     "{'type':'tick','t':7,'key':true,'round':2,'states':[[1,'running']]}\n");
    ASSERT_CONTAINS(why_at(game, "2"), "a (running), entered 1.00 s ago");
    ASSERT_CONTAINS(why_at(game, "3"), "a (running), entered 0.00 s ago");
    ASSERT_CONTAINS(why_at(game, "4"), "a (running), entered 1.00 s ago");
    ASSERT_CONTAINS(why_at(game, "6"), "a (running)\n");
    ASSERT_CONTAINS(why_at(game, "6"), "not known: the ticks between 4 and 6 s are lost");
    ASSERT_CONTAINS(why_at(game, "7"), "Started     at 7 s");
}

FSM_TEST(a_life_that_begins_in_the_tick_of_a_death_has_no_last_transition)
{
    const char *game = record_lines(
        "{'type':'tick','t':1,'key':true,'self':{'alive':true},'states':[[1,'running']],"
        "'entered':[1],'fired':[{'from':2,'to':1}]}\n"
        "{'type':'tick','t':2,'events':[{'kind':'died'}],'entered':[2]}\n");
    ASSERT_CONTAINS(why_at(game, "2"), "Started     at 2 s");
    ck_assert(!strstr(why_at(game, "2"), "dead"));
}

FSM_TEST(a_bot_whose_machine_runs_on_in_death_stays_dead)
{
    const char *game =
        record_lines("{'type':'tick','t':1,'key':true,'self':{'alive':true},'states':[]}\n"
                     "{'type':'tick','t':2,'self':{},'events':[{'kind':'died','name':'Ada'}]}\n"
                     "{'type':'tick','t':3,'states':[[2,'running']]}\n");
    ASSERT_CONTAINS(why_at(game, "3"), "The bot is dead since 2 s, killed by Ada.\n");
}

FSM_TEST(a_transition_that_fired_has_the_values_for_which_it_was_chosen)
{
    const char *game = RECORD("guard", "--seconds=60", "--opponents=fight,wander");
    const char *fleeing = time_of(game, "Attack", "Flee");
    const json_t *answer = printed_json(COMMAND("why", game, "--at", fleeing, "--json"));
    char words[64];
    snprintf(words, sizeof words, "health %g; it could take ",
             field_number(json_object_get(answer, "body"), "health"));
    ASSERT_CONTAINS(field_text(json_array_get(json_object_get(answer, "fired"), 0), "words"),
                    words);
    ASSERT_CONTAINS(why_at(game, time_of(game, "Patrol", "Fight")), " [seesEnemy is true]\n");
}

FSM_TEST(numbers_are_rounded_for_reading)
{
    ck_assert_str_eq(describe_point((bot_vec){1062.28F, 0.70711F, -0.00001F}).text,
                     "(1062, 0.707, 0)");
}
