// Setting a match up: the scenario, the sides and the opponent.
#include "connectors/zeroad/setup.h"

#include "base/array.h"
#include "base/random.h"

#include <string.h>

// The built-in scenarios

#define ARCHER "units/pers/infantry_archer_b"
#define SPEARMAN "units/athen/infantry_spearman_b"
#define RIDER "units/athen/cavalry_javelineer_b"

// In metres.
#define SPACING 5.0F
#define JITTER 2.0F

static const struct za_row archers[] = {{ARCHER, 6, 45}, {0}};
static const struct za_row riders[] = {{RIDER, 3, 35}, {0}};
static const struct za_row spearmen[] = {{SPEARMAN, 4, 35}, {0}};
static const struct za_row mixed[] = {{SPEARMAN, 3, 45}, {ARCHER, 4, 55}, {0}};
static const struct za_row village[] = {
    {"structures/athen/civil_centre", 1, 80},
    {"units/athen/support_female_citizen", 4, 56},
    {"gaia/tree/oak", 6, 60, 40},
    {"gaia/fruit/berry_01", 3, 60, -30},
    {0},
};

static const struct za_scenario scenarios[] = {
    {"archers", archers, archers, true},
    {"cavalry", riders, spearmen, true},
    {"mixed", mixed, mixed, true},
    {"village", village, village, false},
};

/// NULL if none has that name.
static const struct za_scenario *za_scenario_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        if (strcmp(name, scenarios[i].name) == 0) {
            return &scenarios[i];
        }
    }
    return NULL;
}

/// Player 1 has the west. Nature's things stand on a player's side, but are not its own.
static bool lay_row(json_t *places, const struct za_row *row, int player, double middle,
                    struct rng *rng)
{
    int owner = strncmp(row->type, "gaia/", strlen("gaia/")) == 0 ? 0 : player;
    float first = row->shift - SPACING * (float)(row->count - 1) / 2;
    for (int i = 0; i < row->count; i++) {
        double x = (player == 1 ? -row->depth : row->depth) + rng_within(rng, JITTER);
        double z = first + SPACING * (float)i + rng_within(rng, JITTER);
        if (json_array_append_new(places,
                                  json_pack("[siff]", row->type, owner, middle + x, middle + z))) {
            return false;
        }
    }
    return true;
}

json_t *za_scenario_lay_out(const struct za_scenario *scenario, int player, uint64_t seed, int size)
{
    json_t *places = json_array();
    struct rng rng = {seed};
    for (int side = 1; side <= 2; side++) {
        const struct za_row *row = side == player ? scenario->ours : scenario->theirs;
        for (; row->type; row++) {
            if (!lay_row(places, row, side, size / 2.0, &rng)) {
                json_decref(places);
                return NULL;
            }
        }
    }
    return places;
}

// Reading the URL and the options

#define MAP_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
#define PETRA_AT "petra:"
#define MEDIUM 3

static bool read_opponent(const char *text, struct za_setup *setup)
{
    if (strcmp(text, "idle") == 0 || strcmp(text, "none") == 0) {
        setup->opponent = ZA_OPPONENT_IDLE;
        return true;
    }
    if (strcmp(text, "attack-move") == 0) {
        setup->opponent = ZA_OPPONENT_ATTACK_MOVE;
        return true;
    }
    setup->opponent = ZA_OPPONENT_PETRA;
    if (strncmp(text, PETRA_AT, strlen(PETRA_AT)) != 0) {
        return strcmp(text, "petra") == 0;
    }
    const char *digit = text + strlen(PETRA_AT);
    setup->difficulty = *digit - '0';
    return *digit >= '0' && *digit <= '5' && !digit[1];
}

bot_status za_setup_set_opponent(struct za_setup *setup, const char *opponent, bot_error *error)
{
    if (!read_opponent(opponent, setup)) {
        return bot_fail(
            error, BOT_ERROR_ARGUMENT,
            "0 A.D. has no opponent \"%s\"; use attack-move, idle, petra, or petra:0 to petra:5",
            opponent);
    }
    return BOT_OK;
}

bot_status za_setup_make(const char *name, const bot_join_options *options, struct za_setup *setup,
                         bot_error *error)
{
    const bot_game_options *game = &options->game;
    const struct za_scenario *scenario = za_scenario_find(name);
    bool is_blue = options->team == BOT_TEAM_BLUE;
    *setup = (struct za_setup){
        .scenario = scenario,
        .player = is_blue ? 2 : 1,
        .rival = is_blue ? 1 : 2,
        .opponent = scenario && scenario->is_fight ? ZA_OPPONENT_ATTACK_MOVE : ZA_OPPONENT_IDLE,
        .difficulty = MEDIUM,
        .seed = game->seed,
    };
    if (strlen(name) >= sizeof setup->name || name[strspn(name, MAP_CHARACTERS)]) {
        return bot_fail(
            error, BOT_ERROR_ARGUMENT,
            "\"%s\" is no name for a scenario of 0 A.D.; the built-in ones are " ZA_SCENARIO_NAMES,
            name);
    }
    bot_text_copy(setup->name, sizeof setup->name, name);
    if (game->mode != BOT_MODE_DEATHMATCH && game->mode != BOT_MODE_STRATEGY) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "0 A.D. has no modes; choose a scenario");
    }
    if (game->score_limit) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "0 A.D. has no score limit");
    }
    return game->opponents ? za_setup_set_opponent(setup, game->opponents, error) : BOT_OK;
}

// Resetting the game to a scenario

#define STOCK_MAP "_default"
#define STOCK_MAP_SIZE 1024

static const char spawn[] = "([type,owner,x,z])=>{"
                            "const id=Engine.AddEntity(type);"
                            "Engine.QueryInterface(id,IID_Position).JumpTo(x,z);"
                            "Engine.QueryInterface(id,IID_Ownership).SetOwner(owner);"
                            "return id}";

/// A village is laid out with a type that every version of the game has, but that not all of them
/// train. This makes a player's workers the ones that its civil centre does train.
static const char renew_workers[] =
    "player=>{"
    "const own=Engine.QueryInterface(SYSTEM_ENTITY,IID_RangeManager).GetEntitiesByPlayer(player);"
    "const templates=Engine.QueryInterface(SYSTEM_ENTITY,IID_TemplateManager);"
    "const worker=own.flatMap(id=>Engine.QueryInterface(id,IID_Trainer)?.GetEntitiesList()??[])"
    ".find(type=>GetIdentityClasses(templates.GetTemplate(type).Identity).includes('Support'));"
    "for(const id of own)"
    "if(Engine.QueryInterface(id,IID_UnitAI)&&templates.GetCurrentTemplateName(id)!=worker)"
    "ChangeEntityTemplate(id,worker);"
    "return worker}";

static bot_status settle_village(const struct za_rl_client *rl, const struct za_setup *setup,
                                 bot_error *error)
{
    if (setup->scenario->is_fight) {
        return BOT_OK;
    }
    json_t *players = json_pack("[ii]", 1, 2), *workers;
    bot_status status = za_rl_map(rl, renew_workers, players, &workers, error);
    json_decref(workers);
    json_decref(players);
    return status;
}

static json_t *describe_player(const struct za_setup *setup, int player)
{
    if (player == setup->rival && setup->opponent == ZA_OPPONENT_PETRA) {
        return json_pack("{ss si ss si ss}", "Civ", "athen", "Team", -1, "AI", "petra", "AIDiff",
                         setup->difficulty, "AIBehavior", "aggressive");
    }
    return json_pack("{ss si}", "Civ", "athen", "Team", -1);
}

/// A victory condition does nothing unless its scripts are listed too.
static json_t *describe_match(const struct za_setup *setup, const char *map)
{
    bool is_fight = setup->scenario->is_fight;
    int seed = za_setup_game_seed(setup);
    // clang-format off
    return json_pack("{ss ss+ s{si si s[oo] s[s] s[sss]}}",
        "mapType", "scenario",
        "map", "maps/scenarios/", map,
        "settings",
            "Seed", seed,
            "AISeed", seed,
            "PlayerData", describe_player(setup, 1), describe_player(setup, 2),
            "VictoryConditions", is_fight ? "conquest_units" : "conquest",
            "TriggerScripts", "scripts/TriggerHelper.js", "scripts/ConquestCommon.js",
                is_fight ? "scripts/ConquestUnits.js" : "scripts/Conquest.js");
    // clang-format on
}

static bot_status reset(const struct za_rl_client *rl, const struct za_setup *setup,
                        const char *map, bot_error *error)
{
    json_t *match = describe_match(setup, map);
    bot_status status = za_rl_reset(rl, match, error);
    json_decref(match);
    return status;
}

bot_status za_reset_private_game(const struct za_rl_client *rl, const struct za_setup *setup,
                                 bot_error *error)
{
    bot_status status = reset(rl, setup, ZA_FIELD_MAP, error);
    return status ? status : settle_village(rl, setup, error);
}

bot_status za_reset_running_game(const struct za_rl_client *rl, const struct za_setup *setup,
                                 bot_error *error)
{
    json_t *places =
        za_scenario_lay_out(setup->scenario, setup->player, setup->seed, STOCK_MAP_SIZE);
    json_t *ids = NULL;
    bot_status status = reset(rl, setup, STOCK_MAP, error);
    status = status ? status : za_rl_map(rl, spawn, places, &ids, error);
    json_decref(ids);
    json_decref(places);
    return status ? status : settle_village(rl, setup, error);
}
