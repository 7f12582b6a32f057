#include "connectors/zeroad/plan.h"

#include <string.h>

#define MAP_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
#define PETRA_AT "petra:"
#define MEDIUM 3

static bool read_opponent(const char *text, struct za_plan *plan)
{
    if (strcmp(text, "idle") == 0 || strcmp(text, "none") == 0) {
        plan->opponent = ZA_OPPONENT_IDLE;
        return true;
    }
    if (strcmp(text, "attack-move") == 0) {
        plan->opponent = ZA_OPPONENT_ATTACK_MOVE;
        return true;
    }
    plan->opponent = ZA_OPPONENT_PETRA;
    if (strncmp(text, PETRA_AT, strlen(PETRA_AT)) != 0) {
        return strcmp(text, "petra") == 0;
    }
    const char *digit = text + strlen(PETRA_AT);
    plan->difficulty = *digit - '0';
    return *digit >= '0' && *digit <= '5' && !digit[1];
}

bot_status za_plan_set_opponent(struct za_plan *plan, const char *opponent, bot_error *error)
{
    if (!read_opponent(opponent, plan)) {
        return bot_fail(
            error, BOT_ERROR_ARGUMENT,
            "0 A.D. has no opponent \"%s\"; use attack-move, idle, petra, or petra:0 to petra:5",
            opponent);
    }
    return BOT_OK;
}

bot_status za_plan_make(const char *name, const bot_join_options *options, struct za_plan *plan,
                        bot_error *error)
{
    const bot_game_options *game = &options->game;
    const struct za_scenario *scenario = za_scenario_find(name);
    bool is_blue = options->team == BOT_TEAM_BLUE;
    *plan = (struct za_plan){
        .scenario = scenario,
        .player = is_blue ? 2 : 1,
        .rival = is_blue ? 1 : 2,
        .opponent = scenario && scenario->is_fight ? ZA_OPPONENT_ATTACK_MOVE : ZA_OPPONENT_IDLE,
        .difficulty = MEDIUM,
        .seed = game->seed,
    };
    if (strlen(name) >= sizeof plan->name || name[strspn(name, MAP_CHARACTERS)]) {
        return bot_fail(
            error, BOT_ERROR_ARGUMENT,
            "\"%s\" is no name for a scenario of 0 A.D.; the built-in ones are " ZA_SCENARIO_NAMES,
            name);
    }
    bot_text_copy(plan->name, sizeof plan->name, name);
    if (game->mode != BOT_MODE_DEATHMATCH && game->mode != BOT_MODE_STRATEGY) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "0 A.D. has no modes; choose a scenario");
    }
    if (game->score_limit) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "0 A.D. has no score limit");
    }
    return game->opponents ? za_plan_set_opponent(plan, game->opponents, error) : BOT_OK;
}
