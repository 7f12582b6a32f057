#include "tests/fuzz/play.h"

#include <botwright/bot.h>

/// An item, a node or a mover, each in its turn.
static bot_vec landmark(const bot_level *level, size_t n)
{
    if (n % 3 == 0 && level->item_count) {
        return level->items[n / 3 % level->item_count].position;
    }
    if (n % 3 == 1 && level->mover_count) {
        return level->movers[n / 3 % level->mover_count].max;
    }
    return level->node_count ? level->nodes[n % level->node_count].centre : (bot_vec){0};
}

static void look_around(bot_agent *me)
{
    size_t *ticks = me->context;
    bot_vec place = landmark(me->view->level, ++*ticks);
    bot_vec way = bot_vec_sub(place, me->view->self.position);
    bot_travel_seconds(me, place);
    bot_cast_ray(me, way, 1000);
    bot_cast_ray(me, (bot_vec){bot_random(me, -1, 1), bot_random(me, -1, 1), -0.05F}, 1000);
    bot_can_walk(me, way, 100);
    bot_nearest_item(me, BOT_ANY_ITEM);
    bot_toughness(me);
    bot_rank_in_team(me, NULL);
    bot_enemy_flag(me);
    if (*ticks == 2) {
        bot_find_cover(me, place, 1, &place);
        bot_say(me, "%s", me->view->level->name);
    }
}

static bool find_landmark(const bot_agent *me, bot_vec *point)
{
    *point = landmark(me->view->level, *(const size_t *)me->context / 2);
    return true;
}

/// It takes each state for a moment, whatever it sees.
static void build_fighter(fsm_builder *builder, const void *context)
{
    (void)context;
    static const bot_destination destination = {.find = find_landmark};
    const fsm_state_def states[] = {
        {"collect", .behaviour = &bot_collect_state},
        {"go", .behaviour = &bot_go_to_state, .data = &destination},
        {"attack", .behaviour = &bot_attack_state},
        {"retreat", .behaviour = &bot_retreat_state},
        {"follow", .behaviour = &bot_follow_state},
    };
    const size_t count = sizeof states / sizeof *states;
    for (size_t i = 0; i < count; i++) {
        fsm_builder_add_state(builder, &states[i]);
        fsm_builder_add_transition(
            builder, &(fsm_transition_def){states[i].name, states[(i + 1) % count].name,
                                           .when = {.in_state_for = FSM_MS(100)}});
    }
    fsm_builder_set_initial(builder, "collect");
}

const bot_def fuzz_fighter = {"fighter", sizeof(size_t), .build = build_fighter,
                              .sense = look_around};

static fsm_outcome give_any_order(const fsm_tick *tick, void *data)
{
    (void)data;
    static void (*const at_unit[])(bot_unit_agent *, bot_id) = {bot_unit_attack, bot_unit_gather,
                                                                bot_unit_repair, bot_unit_garrison};
    bot_unit_agent *me = tick->context;
    const bot_view *view = me->commander->view;
    size_t turn = ++*(size_t *)me->commander->context;
    const bot_unit *other = &view->units[turn % view->unit_count];
    bot_view_nearest_unit(view, BOT_SIDE_ENEMY, me->unit->position);
    bot_view_can_see(view, other->position);
    if (turn % 7 < 4) {
        at_unit[turn % 7](me, other->id);
    } else if (turn % 7 == 4) {
        bot_unit_advance(me, other->position);
    } else if (turn % 7 == 5) {
        bot_unit_construct(me, other->type, other->position);
    } else {
        bot_unit_train(me, other->type, 1);
    }
    return FSM_CONTINUE;
}

static void build_unit(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour obey = {"obey", .run = give_any_order};
    fsm_builder_add_state(builder, &(fsm_state_def){"obey", .behaviour = &obey});
    fsm_builder_set_initial(builder, "obey");
}

static bool commands_all(const bot_unit *unit)
{
    (void)unit;
    return true;
}

const bot_def fuzz_commander = {"commander", sizeof(size_t),
                                .units =
                                    &(const bot_unit_def){build_unit, .commands = commands_all}};
