// The contract finds what is wrong with a connector: here the arena's, spoilt in one way at a time.
#include "tests/support/process.h"

#include <botwright/bot/contract.h>
#include <botwright/connectors.h>

#include <string.h>

enum vice {
    REWINDS,
    FREEZES,
    KEEPS_ITS_MISSED_TICKS,
    HIDES_SPAWNING,
    LISTS_ITSELF,
    LOSES_ITS_PLACE,
    HEARS_UNANNOUNCED,
    HEARS_NONSENSE,
    OUTLASTS_ITS_POWERUP,
    REUSES_LISTS,
    HAS_A_WILD_LINK,
    TIRES,
    TURNS_THE_WRONG_WAY,
    WALKS_BY_ITS_FACING,
    CHOKES_ON_CHAT,
    FAILS_SILENTLY,
    ADMITS_ONCE,
};

struct spoilt {
    enum vice vice;
    bot_connector arena;
    int joins, strides;
    bot_player player;
    bot_score score;
    bot_level level;
    bot_link links[8192];
};

static void spoil_level(struct spoilt *spoilt, bot_observation *seen)
{
    spoilt->level = *seen->level;
    ck_assert_uint_le(seen->level->link_count, 8192);
    memcpy(spoilt->links, seen->level->links, seen->level->link_count * sizeof(bot_link));
    spoilt->links[100].to = (uint32_t)seen->level->node_count;
    spoilt->level.links = spoilt->links;
    seen->level = &spoilt->level;
}

static bot_status sense(void *user, bot_observation *seen, bot_error *error)
{
    struct spoilt *spoilt = user;
    enum vice vice = spoilt->vice;
    bot_status status = spoilt->arena.sense(spoilt->arena.user, seen, error);
    seen->time = vice == FREEZES ? 0 : vice == REWINDS ? seen->time % FSM_MS(500) : seen->time;
    if (vice == KEEPS_ITS_MISSED_TICKS) {
        seen->time -= seen->time % FSM_MS(100);
        seen->missed_ticks = 1;
    }
    seen->event_count = vice == HIDES_SPAWNING ? 0 : seen->event_count;
    seen->self.position.y = vice == LOSES_ITS_PLACE ? NAN : seen->self.position.y;
    spoilt->score = seen->scores[0];
    seen->scores = &spoilt->score;
    spoilt->player.id = seen->self.id;
    seen->players = &spoilt->player;
    seen->player_count = vice == LISTS_ITSELF;
    if (vice == HEARS_UNANNOUNCED || vice == HEARS_NONSENSE) {
        static const bot_sound nowhere = {BOT_SOUND_STEP, .position = {NAN}};
        seen->sounds = &nowhere;
        seen->sound_count = 1;
        seen->features ^= vice == HEARS_UNANNOUNCED ? BOT_FEATURE_HEARING : 0U;
    }
    seen->self.powerups[BOT_POWERUP_SPEED] = vice == OUTLASTS_ITS_POWERUP ? -seen->time : 0;
    if (vice == HAS_A_WILD_LINK) {
        spoil_level(spoilt, seen);
    }
    return vice == FAILS_SILENTLY ? BOT_ERROR_CLOSED : status;
}

static bot_status act(void *user, const bot_command *given, bot_error *error)
{
    struct spoilt *spoilt = user;
    bot_command command = *given;
    spoilt->score.score += spoilt->vice == REUSES_LISTS;
    command.facing.yaw *= spoilt->vice == TURNS_THE_WRONG_WAY ? -1 : 1;
    if (spoilt->vice == WALKS_BY_ITS_FACING) {
        command.move = bot_vec_scale(bot_angles_direction(given->facing), given->move.x);
    }
    if (spoilt->vice == TIRES && bot_vec_length(command.move) > 0 && ++spoilt->strides > 40) {
        command.move = (bot_vec){0};
    }
    if (spoilt->vice == CHOKES_ON_CHAT && command.say && strchr(command.say, '\n')) {
        return bot_fail(error, BOT_ERROR_CLOSED, "kicked");
    }
    return spoilt->arena.act(spoilt->arena.user, &command, error);
}

static void leave(void *user)
{
    const struct spoilt *spoilt = user;
    spoilt->arena.close(spoilt->arena.user);
}

static bot_status join(void *user, bot_connector *connector, bot_error *error)
{
    struct spoilt *spoilt = user;
    if (spoilt->vice == ADMITS_ONCE && spoilt->joins++) {
        return bot_fail(error, BOT_ERROR_REFUSED, "the seat is still taken");
    }
    *connector = (bot_connector){"spoilt", sense, act, leave, spoilt};
    return bot_connect("arena:", &(bot_join_options){.game.opponents = "none"}, &spoilt->arena,
                       error);
}

FSM_TEST(each_vice_breaks_its_clause)
{
    static const struct {
        enum vice vice;
        bot_clause clause;
        const char *words;
    } cases[] = {
        {REWINDS, BOT_CLAUSE_SENSING, "spoilt, tick 10: time runs backwards"},
        {FREEZES, BOT_CLAUSE_SENSING, "time stands still"},
        {FREEZES, BOT_CLAUSE_TURNING, "time stands still"},
        {KEEPS_ITS_MISSED_TICKS, BOT_CLAUSE_SENSING, "missed though no time has passed"},
        {HIDES_SPAWNING, BOT_CLAUSE_SENSING, "no BOT_EVENT_SPAWNED"},
        {LISTS_ITSELF, BOT_CLAUSE_SENSING, "among the other players"},
        {LOSES_ITS_PLACE, BOT_CLAUSE_WALKING, "`self` has a field out of range"},
        {HEARS_UNANNOUNCED, BOT_CLAUSE_SENSING, "without BOT_FEATURE_HEARING"},
        {HEARS_NONSENSE, BOT_CLAUSE_SENSING, "a sound has a field out of range"},
        {OUTLASTS_ITS_POWERUP, BOT_CLAUSE_SENSING, "`self` has a field out of range"},
        {REUSES_LISTS, BOT_CLAUSE_SENSING, "act() has changed the observation"},
        {HAS_A_WILD_LINK, BOT_CLAUSE_LEVEL, "a link has a field out of range"},
        {TIRES, BOT_CLAUSE_WALKING, "does not get to a node"},
        {TURNS_THE_WRONG_WAY, BOT_CLAUSE_TURNING, "the yaw is not"},
        {WALKS_BY_ITS_FACING, BOT_CLAUSE_WALKING, "in the world's axes"},
        {CHOKES_ON_CHAT, BOT_CLAUSE_NONSENSE, "kicked"},
        {FAILS_SILENTLY, BOT_CLAUSE_LEVEL, "without a message"},
        {ADMITS_ONCE, BOT_CLAUSE_LEAVING, "still taken"},
    };
    static struct spoilt spoilt;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bot_error error = {0};
        spoilt.vice = cases[i].vice;
        bot_contract_check(&(bot_contract){join, &spoilt}, cases[i].clause, &error);
        ASSERT_CONTAINS(error.message, cases[i].words);
    }
    ck_assert_int_eq(bot_contract_check(&(bot_contract){join, &spoilt}, (bot_clause)99, NULL),
                     BOT_ERROR_ARGUMENT);
}
