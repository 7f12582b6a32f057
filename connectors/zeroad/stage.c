#include "connectors/zeroad/stage.h"

#include "connectors/zeroad/home.h"

#define STOCK_MAP "_default"
#define STOCK_MAP_SIZE 1024

static const char spawn[] = "([type,owner,x,z])=>{"
                            "const id=Engine.AddEntity(type);"
                            "Engine.QueryInterface(id,IID_Position).JumpTo(x,z);"
                            "Engine.QueryInterface(id,IID_Ownership).SetOwner(owner);"
                            "return id}";

static json_t *describe_player(const struct za_plan *plan, int player)
{
    if (player == plan->rival && plan->opponent == ZA_OPPONENT_PETRA) {
        return json_pack("{ss si ss si ss}", "Civ", "athen", "Team", -1, "AI", "petra", "AIDiff",
                         plan->difficulty, "AIBehavior", "aggressive");
    }
    return json_pack("{ss si}", "Civ", "athen", "Team", -1);
}

/// A victory condition does nothing unless its scripts are listed too.
static json_t *describe_match(const struct za_plan *plan, const char *map)
{
    bool is_fight = plan->scenario->is_fight;
    int seed = za_plan_game_seed(plan);
    // clang-format off
    return json_pack("{ss ss+ s{si si s[oo] s[s] s[sss]}}",
        "mapType", "scenario",
        "map", "maps/scenarios/", map,
        "settings",
            "Seed", seed,
            "AISeed", seed,
            "PlayerData", describe_player(plan, 1), describe_player(plan, 2),
            "VictoryConditions", is_fight ? "conquest_units" : "conquest",
            "TriggerScripts", "scripts/TriggerHelper.js", "scripts/ConquestCommon.js",
                is_fight ? "scripts/ConquestUnits.js" : "scripts/Conquest.js");
    // clang-format on
}

static bot_status reset(const struct za_remote *remote, const struct za_plan *plan, const char *map,
                        bot_error *error)
{
    json_t *match = describe_match(plan, map);
    bot_status status = za_remote_reset(remote, match, error);
    json_decref(match);
    return status;
}

bot_status za_stage_at_home(const struct za_remote *remote, const struct za_plan *plan,
                            bot_error *error)
{
    return reset(remote, plan, ZA_FIELD_MAP, error);
}

bot_status za_stage_as_guest(const struct za_remote *remote, const struct za_plan *plan,
                             bot_error *error)
{
    json_t *places = za_scenario_lay_out(plan->scenario, plan->player, plan->seed, STOCK_MAP_SIZE);
    json_t *ids = NULL;
    bot_status status = reset(remote, plan, STOCK_MAP, error);
    status = status ? status : za_remote_map(remote, spawn, places, &ids, error);
    json_decref(ids);
    json_decref(places);
    return status;
}
