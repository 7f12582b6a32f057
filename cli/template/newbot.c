// The machine: which states there are, and what leads from one to another.
#include "newbot.h"

static void build(fsm_builder *builder, const void *context)
{
    (void)context;

    // One state comes ready from the library, and one is our own.
    fsm_builder_add_state(builder,
                          &(fsm_state_def){.name = "collect", .behaviour = &bot_collect_state});
    fsm_builder_add_state(builder, &(fsm_state_def){.name = "watch", .behaviour = &watch});
    fsm_builder_set_initial(builder, "collect");

    const fsm_transition_def transitions[] = {
        {"collect", "watch", .when = {.test = &sees_player}},
        {"watch", "collect", .when = {.unless = &sees_player, .held_for = FSM_SECONDS(1)}},
        // A normal transition waits for its state to finish. If it found nothing, it rests a while.
        {"collect", "collect", .kind = FSM_NORMAL, .when = {.outcome = FSM_DONE}},
        {"collect", "collect", .kind = FSM_NORMAL, .when = {.in_state_for = FSM_SECONDS(2)}},
    };
    for (size_t i = 0; i < sizeof transitions / sizeof *transitions; i++) {
        fsm_builder_add_transition(builder, &transitions[i]);
    }
}

const bot_def this_bot = {
    .name = "newbot",
    .needs = BOT_FEATURE_ROUTES | BOT_FEATURE_ITEMS,
    .build = build,
};

BOT_EXPORT(this_bot);
