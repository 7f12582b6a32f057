// The connector, on the stored sample and on recordings that the test makes up.
#include "bot/wire/wire.h"
#include "tests/support/process.h"
#include "tests/support/replay.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/connectors.h>
#include <botwright/fsm/check.h>

#include <stdio.h>
#include <string.h>

#define LEVEL                                                                 \
    "{'type':'level','locate':true,'trace':true,'links':[{'to':2},{'to':1}]," \
    "'nodes':[{},{'max':[9,9,9],'link_count':1},"                             \
    "{'min':[20,0,0],'max':[29,9,9],'first_link':1,'link_count':1}]}\n"
#define TICK(keys) "{'type':'tick','t':1," keys "}\n"

static bot_connector replay;
static bot_observation seen;
static bot_error error;

/// `lines` follow the header, and have ' for ".
static void join(const char *lines)
{
    char *text = (char *)text_format(
        "{'type':'header','format':'botwright-recording','version':1}\n%s", lines);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    ck_assert(!bot_connect(replay_url(scratch_write("made.rec", text)), NULL, &replay, NULL));
}

static bot_status sense(void)
{
    return replay.sense(replay.user, &seen, &error);
}

FSM_TEST(the_sample_of_version_1_still_replays)
{
    ck_assert(!bot_connect("replay:tests/samples/version-1.rec", NULL, &replay, NULL));
    int ticks = 0;
    for (; !seen.over; ticks++) {
        ck_assert_msg(!sense(), "%s", error.message);
    }
    ck_assert_int_eq(ticks, 401);
    ck_assert_str_eq(seen.level->name, "yard");
    ck_assert(seen.time == FSM_SECONDS(20) && seen.level->item_count == 14);
    ck_assert_str_eq(seen.scores[0].name, "Fighter");
    ck_assert_float_eq(seen.self.position.x, 163.75967F);
    replay.close(replay.user);
}

FSM_TEST(questions_keep_their_keys_of_version_1)
{
    ck_assert_uint_eq(wire_question_key(&(bot_vec){1824.0F, 1184.0F, 24.0F}, sizeof(bot_vec)),
                      9835574);
}

FSM_TEST(recorded_questions_are_answered_in_any_order_and_others_by_the_fallback)
{
    const bot_vec first[] = {{1, 2, 3}, {4, 5, 6}}, second[] = {{4, 5, 6}, {1, 2, 3}};
    char lines[1024];
    snprintf(lines, sizeof lines,
             LEVEL TICK("'answers':{'locate':[%u,2],'trace':[%u,1,%u,0.25]}") TICK("'round':0"),
             wire_question_key(first, sizeof *first), wire_question_key(first, sizeof first),
             wire_question_key(second, sizeof second));
    join(lines);
    ck_assert(!sense());
    const bot_level *level = seen.level;
    for (int again = 0; again < 2; again++) {
        ck_assert_float_eq(level->trace(level->user, second[0], second[1]), 0.25F);
        ck_assert_float_eq(level->trace(level->user, first[0], first[0]), 0);
        ck_assert_float_eq(level->trace(level->user, first[0], first[1]), 1);
        ck_assert_uint_eq(level->locate(level->user, first[1]), 1);
        ck_assert_uint_eq(level->locate(level->user, first[0]), 2);
        ck_assert_uint_eq(level->locate(level->user, (bot_vec){16, 50, 0}), 2);
    }
    ck_assert(!sense());
    ck_assert_uint_eq(level->locate(level->user, first[0]), 1);
    replay.close(replay.user);
}

FSM_TEST(standing_keys_stand_and_events_pass)
{
    join(LEVEL TICK("'self':{'health':7},'events':[{'kind':'died'}],'unheard_of':1")
             TICK("'result':'lost'") "{'type':'end'}\n");
    ck_assert(!sense() && seen.event_count == 1 && seen.events[0].kind == BOT_EVENT_DIED);
    ck_assert(!sense() && !seen.event_count && seen.self.health == 7 && !seen.over);
    ck_assert(!sense() && seen.over && seen.result == BOT_RESULT_LOST);
    replay.close(replay.user);
}

FSM_TEST(movers_outlast_a_change_to_the_level)
{
    join("{'type':'level','nodes':[{}],'links':[{'mover':1}],"
         "'movers':[{'kind':'lift','travel':[0,0,90],'opener':'shot'}]}\n" TICK(
             "'movers':[{'mover':1,'offset':[0,0,30]}]") TICK("'level':{'gravity':9}"));
    ck_assert(!sense() && !sense() && seen.level->gravity == 9);
    ck_assert(seen.level->mover_count == 1 && seen.level->links[0].mover == 1);
    const bot_mover *lift = seen.level->movers;
    ck_assert(lift->kind == BOT_MOVER_LIFT && lift->opener == BOT_OPENER_SHOT);
    ck_assert(lift->travel.z == 90 && seen.mover_count == 1 && seen.movers[0].offset.z == 30);
    replay.close(replay.user);
}

FSM_TEST(a_bad_line_is_named_with_its_fault)
{
    static const char *const cases[][2] = {
        {TICK("'round':1"), "made.rec:2: a tick comes before any level"},
        {LEVEL TICK("'self':{"), "made.rec:3: not JSON at column"},
        {LEVEL TICK("'self':{'weapon':16}"), ":3: self: weapon: expected a whole number from 0 to"},
        {LEVEL TICK("'self':{'eye':[1,2]}"), ":3: self: eye: expected a list of 3"},
        {LEVEL TICK("'self':{'eye':[1,2,1e39]}"), ":3: self: eye: expected a number that fits"},
        {LEVEL TICK("'flags':[{},{'team':'green'}]"), ":3: flags: entry 1: team: expected a word"},
        {LEVEL TICK("'items':[{'respawn':1e300}]"), "respawn: expected a time"},
        {LEVEL TICK("'players':[4]"), ":3: players: entry 0: expected an object"},
        {LEVEL TICK("'answers':{'trace':[1]}"), ":3: answers: trace: expected a list of keys"},
        {LEVEL TICK("'answers':{'locate':[1,3]}"), ":3: answers: locate: the level has no node 3"},
        {LEVEL TICK("'level':{'items':[{}],'max':0}"), ":3: level: max: expected a list of 3"},
        {"{'type':'level','nodes':[{}],'links':[{'to':1}]}\n", ":2: link 0 leads to node 1"},
        {"{'type':'level','nodes':[{'first_link':4294967295,'link_count':1}]}\n",
         ":2: node 0 has links beyond"},
        {LEVEL TICK("'round':1"), ":4: the recording is cut short after 1.00 s"},
        {"{'type':'level','nodes':[{}],'links':[{'mover':1}]}\n", ":2: link 0 has mover 1"},
        {LEVEL TICK("'movers':[{'mover':1}]"), ":3: movers: entry 0: the level has no mover 1"},
        {LEVEL TICK("'movers':[{}]"), ":3: movers: entry 0: the level has no mover 0"},
        {"{'type':'end'}\n", "has no ticks"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        join(cases[i][0]);
        while (sense() == BOT_OK) {
            ck_assert(!seen.over);
        }
        ck_assert_int_eq(error.status, BOT_ERROR_FORMAT);
        ASSERT_CONTAINS(error.message, cases[i][1]);
        replay.close(replay.user);
    }
}

FSM_TEST(a_list_past_a_million_is_refused)
{
    join(text_format(LEVEL TICK("'players':[0%s]"), text_repeat(",0", 1000000)));
    ck_assert_int_eq(sense(), BOT_ERROR_FORMAT);
    ASSERT_CONTAINS(error.message, "a list of at most 1000000");
    replay.close(replay.user);
}
