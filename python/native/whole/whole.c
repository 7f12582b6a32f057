// The bot for a learner that has no other: one state, which is the learner's.
#include <botwright/bot.h>

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){.name = "learner"});
    fsm_builder_set_initial(builder, "learner");
}

static const bot_def whole = {.name = "learner", .build = build};

BOT_EXPORT(whole);
