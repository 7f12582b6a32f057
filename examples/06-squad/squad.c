// The units' machine, and who asks it for what.
#include "squad.h"

#define ARRIVED 10.0F // this near to the objective

/// A request, and the state that meets it. Every route leads through "ready", so two edges will do.
static void add_job(fsm_builder *builder, const char *request, int priority, const char *state,
                    const fsm_behaviour *behaviour)
{
    fsm_builder_add_request(builder, &(fsm_request_def){request, priority, .duration = 1});
    fsm_builder_add_state(
        builder, &(fsm_state_def){state, .behaviour = behaviour, .tags = FSM_NAMES(request)});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"ready", state, .on_request = true});
    fsm_builder_add_transition(builder, &(fsm_transition_def){state, "ready", .on_request = true});
}

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){.name = "ready"});
    fsm_builder_set_initial(builder, "ready");
    add_job(builder, "attack", 1, "attacking", &attack);
    add_job(builder, "kite", 2, "kiting", &flee);
    add_job(builder, "retreat", 3, "retreating", &flee);
}

/// A job lasts for as long as it is asked for. When a stronger one lapses, the next takes over.
static void ask(bot_unit_agent *unit, const char *job)
{
    fsm_request_id request = fsm_machine_find_request(fsm_exec_machine(unit->exec), job);
    fsm_exec_request(unit->exec, request, FSM_JOB, NULL);
}

static void look_after_itself(bot_unit_agent *me)
{
    if (should_retreat(me)) {
        ask(me, "retreat");
    }
    if (should_kite(me)) {
        ask(me, "kite");
    }
}

/// Where an enemy was last seen. Before that the middle, and after that anywhere.
static void choose_objective(bot_agent *me)
{
    struct squad *plan = me->context;
    const bot_level *level = me->view->level;
    const bot_unit *enemy = bot_view_nearest_unit(me->view, BOT_SIDE_ENEMY, plan->objective);
    const bot_unit *scout = bot_view_nearest_unit(me->view, BOT_SIDE_OWN, plan->objective);
    if (enemy) {
        plan->objective = enemy->position;
    } else if (!plan->has_objective) {
        plan->objective = bot_vec_scale(bot_vec_add(level->min, level->max), 0.5F);
    } else if (scout && bot_distance(scout->position, plan->objective) < ARRIVED) {
        plan->objective.x = bot_random(me, level->min.x, level->max.x);
        plan->objective.y = bot_random(me, level->min.y, level->max.y);
    }
    plan->has_objective = true;
}

static void command(bot_agent *me)
{
    choose_objective(me);
    size_t count;
    bot_unit_agent *const *units = bot_units(me, &count);
    for (size_t i = 0; i < count; i++) {
        ask(units[i], "attack");
    }
}

static const bot_param params[] = {
    {BOT_FIELD(struct squad, retreat_below), 0.5F, .max = 1,
     .help = "the share of its health below which a unit retreats"},
    {BOT_FIELD(struct squad, kite_within), 14, .max = 100,
     .help = "how near a melee attacker may come; 0 turns kiting off"},
    {BOT_FIELD(struct squad, stride), 20, 1, 100, .help = "how far ahead a fleeing unit aims"},
    {0},
};

const bot_def squad = {
    .name = "squad",
    .context_size = sizeof(struct squad),
    .params = params,
    .sense = command,
    .units = &(const bot_unit_def){.build = build, .sense = look_after_itself},
};

BOT_EXPORT(squad);
