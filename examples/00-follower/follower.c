// The machine: which states there are, and what leads from one to another.
#include "follower.h"

#include <stdio.h>

static bool is_player_in_sight(const fsm_tick *tick, const void *user)
{
    (void)user;
    const bot_agent *me = tick->context;
    return bot_view_nearest_player(me->view) != NULL;
}

/// For `botwright why`.
static void tell_of_players(const fsm_tick *tick, const void *user, char *text, size_t size)
{
    (void)user;
    const bot_agent *me = tick->context;
    const bot_player *nearest = bot_view_nearest_player(me->view);
    if (nearest) {
        snprintf(text, size, "%s is in sight", nearest->name);
    } else {
        snprintf(text, size, "%zu remembered", me->view->player_count);
    }
}

const fsm_condition sees_player = {"seeing a player", is_player_in_sight,
                                   .explain = tell_of_players};

static void build(fsm_builder *builder, const void *context)
{
    const struct follower *tuning = context;

    fsm_builder_add_state(builder, &(fsm_state_def){.name = "collect", .behaviour = &collect});
    fsm_builder_add_state(builder, &(fsm_state_def){.name = "follow", .behaviour = &follow});
    fsm_builder_set_initial(builder, "collect");

    const fsm_transition_def transitions[] = {
        {"collect", "follow", .when = {.test = &sees_player}},
        {"follow", "collect",
         .when = {.unless = &sees_player, .held_for = FSM_SECONDS(tuning->patience)}},
        // A normal transition waits for its state to finish: one item done, on to the next.
        {"collect", "collect", .kind = FSM_NORMAL},
    };
    for (size_t i = 0; i < sizeof transitions / sizeof *transitions; i++) {
        fsm_builder_add_transition(builder, &transitions[i]);
    }
}

static const bot_param params[] = {
    {BOT_FIELD(struct follower, distance), 150, .max = 2000, .help = "how far to stay behind"},
    {BOT_FIELD(struct follower, patience), 1, .max = 60,
     .help = "seconds to look for a lost player"},
    {0},
};

const bot_def follower = {
    .name = "follower",
    .context_size = sizeof(struct follower),
    .params = params,
    .needs = BOT_FEATURE_ROUTES | BOT_FEATURE_ITEMS,
    .build = build,
};

BOT_EXPORT(follower);
