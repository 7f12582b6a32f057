#include "connectors/zeroad/stage.h"

#include "connectors/zeroad/home.h"

struct ground {
    const char *map;
    int size;
};

static const struct ground our_field = {"maps/scenarios/" ZA_FIELD_MAP, ZA_FIELD_SIZE};
static const struct ground stock_field = {"maps/scenarios/_default", 1024};

/// With the middle of the map, twice, to be filled in.
#define SPAWN                                                   \
    "([type,owner,x,z])=>{"                                     \
    "const id=Engine.AddEntity(type);"                          \
    "Engine.QueryInterface(id,IID_Position).JumpTo(x+%d,z+%d);" \
    "Engine.QueryInterface(id,IID_Ownership).SetOwner(owner);"  \
    "return id}"

static json_t *describe_player(const struct za_plan *plan, int player)
{
    if (player == plan->rival && plan->opponent == ZA_OPPONENT_PETRA) {
        return json_pack("{ss si ss si ss}", "Civ", "athen", "Team", -1, "AI", "petra", "AIDiff",
                         plan->difficulty, "AIBehavior", "aggressive");
    }
    return json_pack("{ss si}", "Civ", "athen", "Team", -1);
}

/// A victory condition does nothing unless its scripts are listed too.
static json_t *describe_match(const struct za_plan *plan, const struct ground *ground)
{
    bool is_fight = plan->scenario->is_fight;
    int seed = za_plan_game_seed(plan);
    // clang-format off
    return json_pack("{ss ss s{si si s[oo] s[s] s[sss]}}",
        "mapType", "scenario",
        "map", ground->map,
        "settings",
            "Seed", seed,
            "AISeed", seed,
            "PlayerData", describe_player(plan, 1), describe_player(plan, 2),
            "VictoryConditions", is_fight ? "conquest_units" : "conquest",
            "TriggerScripts", "scripts/TriggerHelper.js", "scripts/ConquestCommon.js",
                is_fight ? "scripts/ConquestUnits.js" : "scripts/Conquest.js");
    // clang-format on
}

bot_status za_stage(const struct za_remote *remote, const struct za_plan *plan, bool is_private,
                    bot_error *error)
{
    const struct ground *ground = is_private ? &our_field : &stock_field;
    char spawn[sizeof SPAWN + 16];
    snprintf(spawn, sizeof spawn, SPAWN, ground->size / 2, ground->size / 2);

    json_t *match = describe_match(plan, ground);
    json_t *places = za_scenario_lay_out(plan->scenario, plan->player, plan->seed);
    json_t *ids = NULL;
    bot_status status = match && places ? za_remote_reset(remote, match, error)
                                        : bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
    status = status ? status : za_remote_map(remote, spawn, places, &ids, error);
    json_decref(ids);
    json_decref(places);
    json_decref(match);
    return status;
}
