// The duelist keeps the armour and the big health to itself, and fights when it should win.
#include "duelist.h"

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    const fsm_state_def states[] = {
        // Whatever its legs are doing, its eyes and its gun are at work.
        {"alert", .initial = "gather", .behaviour = &keep_watch},
        {"gather", "alert", .behaviour = &gather},
        {"ambush", "alert", .behaviour = &ambush},
        {"fight", "alert", .behaviour = &fight},
    };
    for (size_t i = 0; i < sizeof states / sizeof *states; i++) {
        fsm_builder_add_state(builder, &states[i]);
    }
    fsm_builder_set_initial(builder, "alert");

    const fsm_transition_def transitions[] = {
        {"gather", "fight",
         .when = {.all = FSM_GUARDS({.test = &bot_sees_enemy}, {.test = &is_favourite})}},
        {"gather", "ambush",
         .when = {.all = FSM_GUARDS({.test = &is_favourite}, {.test = &hears_enemy_coming}),
                  .in_state_for = FSM_SECONDS(1)}},
        {"gather", "gather", .kind = FSM_NORMAL},

        {"ambush", "fight", .when = {.test = &bot_sees_enemy}},
        {"ambush", "gather", .kind = FSM_NORMAL},

        {"fight", "gather", .when = {.test = &is_outmatched}},
        {"fight", "gather", .when = {.unless = &bot_sees_enemy, .held_for = FSM_SECONDS(2)}},
        {"fight", "gather", .kind = FSM_NORMAL},
    };
    for (size_t i = 0; i < sizeof transitions / sizeof *transitions; i++) {
        fsm_builder_add_transition(builder, &transitions[i]);
    }
}

#define PARAM(name) BOT_FIELD(struct duelist, name)

static const bot_param params[] = {
    {PARAM(courage), 4, .max = 8, .help = "the odds from which it takes a fight"},
    {PARAM(patience), 0.8F, .max = 4, .help = "seconds that it lies in wait"},
    {PARAM(range), 400, .max = 600, .help = "the distance at which it likes to fight"},
    {PARAM(aim_short), 50, .max = 150, .help = "how far before the feet it aims a bursting shot"},
    {PARAM(timing), 1, .max = 1, .help = "0: it keeps no track of when items come back"},
    {PARAM(early), 3, .max = 8, .help = "seconds that it will wait for a big item"},
    {PARAM(greed), 1, 0.5F, 4, "what big items count for, beside small ones"},
    {PARAM(arms), 0.15F, 0.05F, 1, "what weapons and ammo count for"},
    {PARAM(detour), 0.7F, 0.1F, 3, "seconds added to each trip, so that far items have a chance"},
    {PARAM(caution), 6, .max = 20,
     .help = "seconds that it will spend to go round a stronger enemy"},
    {0},
};

const bot_def duelist = {
    .name = "duelist",
    .context_size = sizeof(struct duelist),
    .params = params,
    .needs = BOT_FEATURE_ROUTES | BOT_FEATURE_ITEMS | BOT_FEATURE_WEAPONS,
    .build = build,
    .sense = reckon,
};

BOT_EXPORT(duelist);
