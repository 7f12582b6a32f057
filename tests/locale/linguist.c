// A bot that has a fraction wherever a bot can. The tests link it, and have the command compile it
// into a plug-in that sets the locale.
#include <botwright/bot.h>

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

struct context {
    float stride;
};

#ifdef AS_PLUG_IN
/// As it is loaded, so that this reaches the runner of a tournament as well as its workers.
__attribute__((constructor)) static void adopt_locale(void)
{
    if (!setlocale(LC_ALL, "")) {
        abort();
    }
}
#endif

static fsm_outcome stroll(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    const struct context *context = me->context;
    bot_vec goal = me->view->self.position;
    goal.x += context->stride;
    bot_go_to(me, goal);
    bot_face(me, (bot_vec){0.5F, 1.25F, 50});
    bot_log(me, BOT_LOG_WARNING, "striding %.2f", context->stride);
    bot_say(me, "%.1f", 1.5);
    return FSM_CONTINUE;
}

static bool is_tired(const fsm_tick *tick, const void *user)
{
    (void)tick, (void)user;
    return false;
}

static void explain_tired(const fsm_tick *tick, const void *user, char *text, size_t size)
{
    (void)tick, (void)user;
    snprintf(text, size, "fatigue is %.3f", 0.125);
}

static void build(fsm_builder *builder, const void *context)
{
    static const fsm_behaviour strolling = {.name = "stroll", .run = stroll};
    static const fsm_condition tired = {"tired", is_tired, .explain = explain_tired};
    (void)context;
    fsm_builder_add_param(builder, &(fsm_param_def){"mood", FSM_PARAM_FLOAT, 0.1F});
    fsm_builder_add_state(builder, &(fsm_state_def){"stroll", .behaviour = &strolling});
    fsm_builder_set_initial(builder, "stroll");
    const fsm_guard guards[] = {
        {.test = &tired}, {"mood", FSM_GREATER, 0.75F}, {.in_state_for = FSM_MS(250)}};
    for (size_t i = 0; i < sizeof guards / sizeof *guards; i++) {
        fsm_builder_add_transition(builder, &(fsm_transition_def){"stroll", "stroll", guards[i]});
    }
}

static const bot_param params[] = {{BOT_FIELD(struct context, stride), 70.5F, 0.5F, 99.5F}, {0}};
static const bot_def linguist = {"linguist", sizeof(struct context), params, .build = build};

BOT_EXPORT(linguist);
