#include "lab/play/lineup.h"

#include "base/array.h"
#include "lab/common/json_fields.h"

#include <string.h>

static const char *const mode_names[] = {"dm", "tdm", "ctf"};

json_t *lineup_bot(const char *source, const char *machine, const bot_client_options *client,
                   const bot_join_options *join)
{
    json_t *settings = json_object(), *off = json_array();
    for (size_t i = 0; i < client->setting_count; i++) {
        json_object_set_new(settings, client->settings[i].name,
                            json_real(client->settings[i].value));
    }
    for (const char *const *pattern = client->switched_off; pattern && *pattern; pattern++) {
        json_array_append_new(off, json_string(*pattern));
    }
    char name[BOT_TEXT_SIZE];
    bot_text_copy(name, sizeof name, join->name);
    return json_pack("{ss ss ss ss so so}", "bot", source, "machine", machine ? machine : "",
                     "name", name, "team", bot_team_name(join->team), "settings", settings, "off",
                     off);
}

json_t *lineup_opponent(const char *opponent, bot_team team)
{
    return json_pack("{ss ss}", "opponent", opponent, "team", bot_team_name(team));
}

char *lineup_write(const bot_game_options *game, json_t *seats, size_t recorded)
{
    json_t *lineup = json_pack("{ss sI ss? si sO sI}", "mode", mode_names[game->mode], "seed",
                               (json_int_t)game->seed, "opponents", game->opponents, "score_limit",
                               game->score_limit, "seats", seats, "recorded", (json_int_t)recorded);
    char *text = json_dumps(lineup, JSON_COMPACT);
    json_decref(lineup);
    return text;
}

bot_game_options lineup_game(const json_t *lineup)
{
    bot_game_options game = {
        .seed = (uint64_t)whole_of(json_object_get(lineup, "seed")),
        .opponents = json_string_value(json_object_get(lineup, "opponents")),
        .score_limit = (int)whole_of(json_object_get(lineup, "score_limit")),
    };
    for (bot_mode mode = 0; mode < COUNT_OF(mode_names); mode++) {
        game.mode = field_is(lineup, "mode", mode_names[mode]) ? mode : game.mode;
    }
    return game;
}

bot_join_options lineup_join(const json_t *seat)
{
    bot_join_options join = {.name = field_text(seat, "name")};
    for (bot_team team = BOT_TEAM_RED; team <= BOT_TEAM_BLUE; team++) {
        join.team = field_is(seat, "team", bot_team_name(team)) ? team : join.team;
    }
    return join;
}
