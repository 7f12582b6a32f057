// botwright why.
#include "lab/study/decision.h"
#include "tests/lab/study/recorded.h"

#include <stdlib.h>

FSM_TEST(it_tells_what_fired_and_later_what_is_still_waiting)
{
    const char *game = RECORD("follower", "--seconds=60");
    struct process why = COMMAND("why", game, "--at", time_of(game, "collect", "follow"));
    ck_assert_int_eq(why.status, 0);
    ck_assert_str_eq(why.err, "");
    ASSERT_CONTAINS(why.out, "States      follow (running)");
    ASSERT_CONTAINS(why.out, "Fired       collect -> follow: seeing a player");
    ASSERT_CONTAINS(why.out, ") [by follow]");

    char earlier[32];
    snprintf(earlier, sizeof earlier, "%g",
             strtod(time_of(game, "follow", "collect"), NULL) - 0.19);
    why = COMMAND("why", game, "--at", earlier);
    ASSERT_CONTAINS(why.out, "Fired       nothing");
    ASSERT_CONTAINS(why.out, "follow -> collect: not seeing a player for 1 s [held 0.8 of 1 s]");
    ASSERT_CONTAINS(why.out,
                    "Last fired  collect -> follow: seeing a player [Wanderer is in sight] (at ");
}

FSM_TEST(it_gives_the_values_behind_a_verdict)
{
    const char *game = RECORD("guard", "--seconds=1", "--opponents=none");
    ASSERT_CONTAINS(COMMAND("why", game, "--at=0.5").out, "[false (health 100, needs < 40");
    ASSERT_CONTAINS(COMMAND("why", game, "--at=0.5").out, "health 100, armour 0, rifle, ammo ");
    ASSERT_CONTAINS(COMMAND("why", game, "--at=0.5").out, "Started     at 0");
    const json_t *answer = printed_json(COMMAND("why", game, "--at=0.52", "--json"));
    const json_t *first = json_array_get(json_object_get(answer, "candidates"), 0);
    ck_assert(field_number(answer, "t") == 0.5);
    ck_assert(field_number(json_object_get(answer, "values"), "health") == 100);
    ck_assert_str_eq(field_text(first, "verdict"), "false");
}

FSM_TEST(a_seek_lands_where_playing_every_tick_does)
{
    const char *game = record_reloaded_guard();
    struct tick_cursor played;
    ck_assert(!tick_cursor_open(&played, game, NULL));
    for (int tick = 0; tick_cursor_next(&played); tick++) {
        if (tick % 20 == 0 || (tick > 96 && tick < 104)) {
            struct tick_cursor sought;
            ck_assert(!tick_cursor_open(&sought, game, NULL));
            tick_cursor_seek(&sought, played.time + 1, NULL, NULL);
            ck_assert(json_equal(sought.tick, played.tick));
            ck_assert(json_equal(sought.machines[OF_BOT], played.machines[OF_BOT]));
            tick_cursor_close(&sought);
        }
    }
    ck_assert_int_eq(played.machine_counts[OF_BOT], 2);
    tick_cursor_close(&played);
}

FSM_TEST(it_explains_a_unit_and_its_requests)
{
    const char *game = record_squad();
    ASSERT_CONTAINS(COMMAND("why", game, "--at=0.65").out, ": kiting");
    const json_t *all = printed_json(COMMAND("why", game, "--at=0.65", "--json"));
    char unit[16];
    snprintf(unit, sizeof unit, "%g",
             field_number(json_array_get(json_object_get(all, "units"), 0), "unit"));
    struct process why = COMMAND("why", game, "--at=0.65", "--unit", unit);
    ASSERT_CONTAINS(why.out, "States      kiting (running)");
    ASSERT_CONTAINS(why.out, "Requests    ");
    ASSERT_CONTAINS(why.out, "ready -> kiting");
    why = COMMAND("why", game, "--at=1", "--unit", unit);
    ck_assert_int_eq(why.status, 1);
    ASSERT_CONTAINS(why.err, "has no executor at 1 s");
}

FSM_TEST(a_time_outside_the_recording_gives_the_nearest_tick)
{
    const char *game = RECORD("follower", "--seconds=2");
    ck_assert_int_eq(COMMAND("why", game, "--at=0").status, 0);
    struct process why = COMMAND("why", game, "--at=50");
    ck_assert_int_eq(why.status, 1);
    ASSERT_CONTAINS(why.out, "At 2 s");
    ASSERT_CONTAINS(why.err, "has no tick at 50 s; it ends at 2 s");
    ck_assert_int_eq(COMMAND("why", game).status, 2);
    ck_assert_int_eq(COMMAND("why", game, "--at=nan").status, 2);
}

FSM_TEST(it_says_that_the_bot_is_dead_or_the_game_over)
{
    const char *game = record_lines(
        "{'type':'tick','t':1,'key':true,'self':{},'states':[]}\n"
        "{'type':'tick','t':2,'self':{'alive':true},'states':[[1,'running']]}\n"
        "{'type':'tick','t':3,'self':{},'events':[{'kind':'died','name':'Ada'}],'states':[]}\n"
        "{'type':'tick','t':4}\n"
        "{'type':'tick','t':5,'self':{'alive':true},'states':[[1,'running']]}\n"
        "{'type':'tick','t':6,'over':true,'result':'won'}\n");
    ASSERT_CONTAINS(COMMAND("why", game, "--at=1").out, "The bot is dead;");
    ASSERT_CONTAINS(COMMAND("why", game, "--at=4").out, "dead since 3 s, killed by Ada");
    ck_assert(!strstr(COMMAND("why", game, "--at=5").out, "The "));
    ASSERT_CONTAINS(COMMAND("why", game, "--at=6").out, "The game is over (won)");
}

FSM_TEST(bools_are_words_and_spent_triggers_are_left_out)
{
    const char *game = RECORD("guard", "--seconds=1", "--opponents=none");
    const char *answer = COMMAND("why", game, "--at=0.5").out;
    ASSERT_CONTAINS(answer, "seesEnemy = false");
    ck_assert(!strstr(answer, "wasHit ="));
}

FSM_TEST(it_tells_what_the_bot_saw_heard_and_timed_and_who_gave_each_order)
{
    const char *game = record_lines(
        "{'type':'tick','t':1,'key':true,'states':[[1,'running']],"
        "'self':{'alive':true,'health':9,'facing':[90,0],'crouching':true,"
        "'powerups':[0,0,12.5,0,0,0,0,0],'holdable':'medkit'},"
        "'scores':[{'id':[2,0],'name':'Sarge'}],'heard':[{'kind':'jump','made_at':1}],"
        "'known_items':[{'name':'mega','position':[1,2,3]},{'name':'quad'}],"
        "'item_timers':[{'is_timed':true,'back_at':20},{'item':1,'back_from':7,'back_at':30}]}\n"
        "{'type':'tick','t':4,'heard':[{'kind':'step','source':[2,0],'made_at':4},"
        "{'kind':'pickup','name':'quad','is_everywhere':true,'made_at':4}]}\n"
        "{'type':'tick','t':4.6,'heard':[{'kind':'step','source':[2,0],'position':[-338,0,0],"
        "'uncertainty':142,'made_at':4.6}]}\n"
        "{'type':'tick','t':5,'heard_players':[{'name':'Sarge','sound':'step','heard_at':4.6},"
        "{'name':'Ada','sound':'shot','position':[500,-500,0],'heard_at':0.5}],"
        "'known_players':[{'name':'Bob','position':[0,99,0],'visible':true,'crouching':true,"
        "'has_powerup':[true,false,false,false,false,false,false,false]}],"
        "'events':[{'kind':'other_died','name':'Cy','text':'Bob'},{'kind':'bumped'}],"
        "'orders':{'firing':true,'secondary':true,'gait':'walk','using_holdable':true,"
        "'dodge':[0,1,0]},'owners':{'face':2,'fire':1,'gait':1}}\n");
    ASSERT_CONTAINS(COMMAND("why", game, "--at=5").out,
                    "health 9, armour 0, crouching, speed powerup for 12.5 s, carrying medkit\n"
                    "  Sees        Bob, about 100 away ahead, crouching, damage powerup\n"
                    "  Heard       Sarge, steps, about 340 away to the left, 0.4 s ago\n"
                    "              a pickup (quad), 1.0 s ago\n"
                    "              Ada, a shot, about 710 away behind to the right, 4.5 s ago\n"
                    "  Items gone  mega at (1, 2, 3), back in 15.0 s, exact\n"
                    "              quad at (0, 0, 0), back in 2.0 to 25.0 s, a guess\n"
                    "  Events      other_died: Cy, killed by Bob\n"
                    "              bumped: a wall\n"
                    "  States      a (running), entered 4.00 s ago\n"
                    "  Fired       nothing\n"
                    "  Orders      face ahead [by b]\n"
                    "              fire in the other mode [by a]\n"
                    "              walk [by a]\n"
                    "              dodge along (0, 1, 0)\n"
                    "              use the holdable item\n");
    const json_t *answer = printed_json(COMMAND("why", game, "--at=5", "--json"));
    const json_t *steps = json_array_get(json_object_get(answer, "heard"), 0);
    ck_assert(field_number(steps, "bearing") == 90 && field_number(steps, "uncertainty") == 142);
    ck_assert_str_eq(field_text(json_object_get(answer, "owners"), "face"), "b");
}
