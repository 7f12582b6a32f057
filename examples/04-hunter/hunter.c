// The hunter arms itself, fights whom it meets, and falls back on health when it is losing.
#include "hunter.h"

static void build(fsm_builder *builder, const void *context)
{
    const struct hunter *tuning = context;
    const fsm_state_def states[] = {
        // Whatever its legs are doing in here, its gun answers anyone who shows.
        {"roam", .initial = "collect", .behaviour = &bot_shoot_state},
        {"collect", "roam", .behaviour = &bot_collect_state},
        {"patrol", "roam", .behaviour = &patrol},
        {"attack", .behaviour = &bot_attack_state},
        {"retreat", .behaviour = &bot_retreat_state},
    };
    for (size_t i = 0; i < sizeof states / sizeof *states; i++) {
        fsm_builder_add_state(builder, &states[i]);
    }
    fsm_builder_set_initial(builder, "roam");

    const fsm_condition hurt = bot_health_below(&tuning->retreat_below);
    const fsm_transition_def transitions[] = {
        {"collect", "patrol", .kind = FSM_NORMAL, .when = {.outcome = FSM_FAILED}},
        {"collect", "collect", .kind = FSM_NORMAL},
        {"patrol", "collect", .kind = FSM_NORMAL},

        {"roam", "attack",
         .when = {.all = FSM_GUARDS({.test = &bot_sees_enemy}, {.test = &fit_to_fight}),
                  .unless = &hurt}},
        {"attack", "retreat", .when = {.test = &hurt}},
        {"attack", "roam", .when = {.unless = &fit_to_fight}},
        {"attack", "roam",
         .when = {.unless = &bot_sees_enemy, .held_for = FSM_SECONDS(tuning->chase)}},
        {"attack", "roam", .kind = FSM_NORMAL},
        {"retreat", "roam", .kind = FSM_NORMAL},
    };
    for (size_t i = 0; i < sizeof transitions / sizeof *transitions; i++) {
        fsm_builder_add_transition(builder, &transitions[i]);
    }
}

static const bot_param params[] = {
    {BOT_FIELD(struct hunter, retreat_below), 40, .max = 200,
     .help = "the health at which to fall back"},
    {BOT_FIELD(struct hunter, firepower), 50, .max = 1000,
     .help = "the damage a second that it wants before it stops for a fight"},
    {BOT_FIELD(struct hunter, chase), 2, .max = 10, .help = "seconds to go after a lost enemy"},
    {0},
};

const bot_def hunter = {
    .name = "hunter",
    .context_size = sizeof(struct hunter),
    .params = params,
    .needs = BOT_FEATURE_ROUTES | BOT_FEATURE_WEAPONS,
    .build = build,
};

BOT_EXPORT(hunter);
