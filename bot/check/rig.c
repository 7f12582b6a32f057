#include <botwright/bot/rig.h>

#include "fsm/check/probe.h"

#include <stdlib.h>

#define EYE_HEIGHT 26.0F

struct wall {
    bot_vec min, max;
};

struct rig {
    bot_rig public;
    bot_def nameless;
    bot_client *client;
    struct probe probe;
    fsm_time time;

    bot_level level;
    bot_node nodes[2];
    bot_player players[BOT_RIG_CAPACITY];
    bot_item items[BOT_RIG_CAPACITY];
    bot_projectile projectiles[BOT_RIG_CAPACITY];
    bot_flag flags[2];
    struct wall walls[BOT_RIG_CAPACITY];
    bot_event events[BOT_RIG_CAPACITY];
    size_t player_count, projectile_count, flag_count, wall_count, event_count;
    uint32_t last_id;
    bool removed[3 * BOT_RIG_CAPACITY + 2]; ///< By id.

    // What the last observation points to.
    bot_player present_players[BOT_RIG_CAPACITY];
    bot_item present_items[BOT_RIG_CAPACITY];
    bot_projectile present_projectiles[BOT_RIG_CAPACITY];
    bot_score scores[BOT_RIG_CAPACITY + 1];
};

static struct rig *inside(const bot_rig *rig)
{
    return (struct rig *)rig;
}

/// Narrows the stretch of a line that lies within a wall, by one axis.
static void clip(float from, float to, float min, float max, float *enter, float *leave)
{
    if (from == to) {
        *leave = from < min || from > max ? -1 : *leave;
        return;
    }
    float at_min = (min - from) / (to - from);
    float at_max = (max - from) / (to - from);
    *enter = fmaxf(*enter, fminf(at_min, at_max));
    *leave = fminf(*leave, fmaxf(at_min, at_max));
}

static float trace(const void *user, bot_vec from, bot_vec to)
{
    const struct rig *rig = user;
    float reach = 1;
    for (const struct wall *wall = rig->walls; wall < rig->walls + rig->wall_count; wall++) {
        float enter = 0;
        float leave = 1;
        clip(from.x, to.x, wall->min.x, wall->max.x, &enter, &leave);
        clip(from.y, to.y, wall->min.y, wall->max.y, &enter, &leave);
        clip(from.z, to.z, wall->min.z, wall->max.z, &enter, &leave);
        reach = enter <= leave ? fminf(reach, enter) : reach;
    }
    return reach;
}

static uint32_t locate(const void *user, bot_vec point)
{
    return trace(user, point, point) == 1;
}

static void make_world(struct rig *rig)
{
    rig->nodes[1] = (bot_node){.min = {-1e6F, -1e6F, 0}, .max = {1e6F, 1e6F, 0}, .has_floor = true};
    rig->level = (bot_level){
        .name = "rig",
        .run_speed = 320,
        .weapons[1] = {BOT_WEAPON_HITSCAN, "gun", .damage = 10, .refire = FSM_MS(100),
                       .range = 8192},
        .items = rig->items,
        .nodes = rig->nodes,
        .node_count = 2,
        .locate = locate,
        .trace = trace,
        .user = rig,
    };
    rig->public.self = (bot_self){
        .id = {++rig->last_id},
        .alive = true,
        .on_ground = true,
        .health = 100,
        .weapon = 1,
        .has_weapon[1] = true,
        .ammo[1] = 100,
    };
}

bot_rig *bot_rig_create_with(const bot_rig_options *options)
{
    struct rig *rig = calloc(1, sizeof *rig);
    ck_assert_ptr_nonnull(rig);
    make_world(rig);
    rig->nameless.name = "rig";

    bot_client_options client = options->client;
    fsm_machine *lone = NULL;
    if (options->state) {
        client.machine = lone = fsm_probe_lone_state(&rig->probe, options->state, options->data);
    }
    bot_error error;
    const bot_def *bot = options->bot ? options->bot : &rig->nameless;
    bot_status status = bot_client_create(bot, &client, &rig->client, &error);
    fsm_machine_release(lone);
    ck_assert_msg(status == BOT_OK, "%s", error.message);
    fsm_probe_attach(&rig->probe, bot_client_exec(rig->client));
    rig->public.me = bot_client_agent(rig->client);
    return &rig->public;
}

bot_rig *bot_rig_create(const bot_def *bot, const fsm_behaviour *state)
{
    return bot_rig_create_with(&(bot_rig_options){.bot = bot, .state = state});
}

void bot_rig_destroy(bot_rig *rig)
{
    if (rig) {
        bot_client_destroy(inside(rig)->client);
        fsm_probe_free(&inside(rig)->probe);
        free(rig);
    }
}

static size_t next_index(size_t *count, const char *things)
{
    ck_assert_msg(*count < BOT_RIG_CAPACITY, "a rig holds at most %d %s", BOT_RIG_CAPACITY, things);
    return (*count)++;
}

bot_player *bot_rig_add_player(bot_rig *rig, const char *name, bot_vec position)
{
    struct rig *world = inside(rig);
    bot_player *player = &world->players[next_index(&world->player_count, "players")];
    *player = (bot_player){.id = {++world->last_id}, .position = position, .weapon = 1};
    bot_text_copy(player->name, sizeof player->name, name);
    return player;
}

bot_item *bot_rig_add_item(bot_rig *rig, bot_item_kind kind, bot_vec position)
{
    struct rig *world = inside(rig);
    bot_item *item = &world->items[next_index(&world->level.item_count, "items")];
    *item = (bot_item){
        .id = {++world->last_id},
        .name = "item",
        .kind = kind,
        .position = position,
        .amount = 25,
        .limit = kind == BOT_ITEM_HEALTH ? 100 : 0,
        .weapon = kind == BOT_ITEM_WEAPON || kind == BOT_ITEM_AMMO,
        .respawn = FSM_SECONDS(30),
        .available = true,
    };
    return item;
}

bot_projectile *bot_rig_add_projectile(bot_rig *rig, bot_vec position, bot_vec velocity)
{
    struct rig *world = inside(rig);
    bot_projectile *projectile =
        &world->projectiles[next_index(&world->projectile_count, "projectiles")];
    *projectile = (bot_projectile){
        .id = {++world->last_id}, .weapon = 1, .position = position, .velocity = velocity};
    return projectile;
}

bot_flag *bot_rig_add_flag(bot_rig *rig, bot_team team, bot_vec base)
{
    struct rig *world = inside(rig);
    ck_assert_msg(world->flag_count < 2, "a rig holds at most two flags");
    world->level.mode = BOT_MODE_CAPTURE_THE_FLAG;
    bot_flag *flag = &world->flags[world->flag_count++];
    *flag = (bot_flag){.team = team, .base = base, .located = true, .position = base};
    return flag;
}

void bot_rig_remove(bot_rig *rig, bot_id id)
{
    ck_assert_msg(id.index > 1 && id.index <= inside(rig)->last_id, "the rig has no such thing");
    inside(rig)->removed[id.index] = true;
}

void bot_rig_add_wall(bot_rig *rig, bot_vec min, bot_vec max)
{
    struct rig *world = inside(rig);
    world->walls[next_index(&world->wall_count, "walls")] = (struct wall){min, max};
}

void bot_rig_add_event(bot_rig *rig, const bot_event *event)
{
    struct rig *world = inside(rig);
    world->events[next_index(&world->event_count, "events in a step")] = *event;
}

static void observe(struct rig *rig)
{
    bot_self *self = &rig->public.self;
    self->eye = bot_vec_add(self->position, (bot_vec){0, 0, EYE_HEIGHT});
    rig->scores[0] = (bot_score){self->id, "rig", self->team, self->score};
    bot_observation seen = {
        .time = rig->time,
        .level = &rig->level,
        .features = ~0U,
        .self = *self,
        .players = rig->present_players,
        .items = rig->present_items,
        .projectiles = rig->present_projectiles,
        .flags = rig->flags,
        .flag_count = rig->flag_count,
        .scores = rig->scores,
        .score_count = 1,
        .events = rig->events,
        .event_count = rig->event_count,
    };
    for (const bot_player *player = rig->players; player < rig->players + rig->player_count;
         player++) {
        if (!rig->removed[player->id.index]) {
            bot_score *score = &rig->scores[seen.score_count++];
            *score = (bot_score){.id = player->id, .team = player->team};
            bot_text_copy(score->name, sizeof score->name, player->name);
            rig->present_players[seen.player_count++] = *player;
        }
    }
    for (const bot_item *item = rig->items; item < rig->items + rig->level.item_count; item++) {
        if (item->available && !rig->removed[item->id.index]) {
            rig->present_items[seen.item_count++] = *item;
        }
    }
    for (size_t i = 0; i < rig->projectile_count; i++) {
        if (!rig->removed[rig->projectiles[i].id.index]) {
            rig->present_projectiles[seen.projectile_count++] = rig->projectiles[i];
        }
    }
    bot_error error;
    if (bot_client_observe(rig->client, &seen, &error) != BOT_OK) {
        ck_abort_msg("%s", error.message);
    }
}

static void obey(struct rig *rig, const bot_command *command)
{
    bot_self *self = &rig->public.self;
    bot_vec velocity = bot_vec_scale(bot_vec_flat(command->move), rig->level.run_speed);
    bot_vec stride = bot_vec_scale(velocity, (float)fsm_time_seconds(BOT_RIG_TICK));
    bot_vec next = bot_vec_add(self->position, stride);
    bool moves = !rig->public.pinned && trace(rig, self->position, next) == 1;
    self->position = moves ? next : self->position;
    self->velocity = moves ? velocity : (bot_vec){0};
    self->facing = command->facing;
    self->weapon = command->weapon ? command->weapon : self->weapon;
}

void bot_rig_step(bot_rig *rig)
{
    struct rig *world = inside(rig);
    world->time += BOT_RIG_TICK;
    observe(world);
    const bot_command *command = bot_client_decide(world->client);
    rig->orders = bot_orders_in_force(rig->me);
    world->event_count = 0;
    obey(world, command);
}

void bot_rig_run(bot_rig *rig, fsm_time duration)
{
    for (fsm_time passed = 0; passed < duration; passed += BOT_RIG_TICK) {
        bot_rig_step(rig);
    }
}

bool bot_rig_holds(bot_rig *rig, const fsm_condition *condition)
{
    struct rig *world = inside(rig);
    observe(world);
    fsm_exec *exec = rig->me->exec;
    fsm_state_id state = fsm_exec_next_active(exec, (fsm_state_id){0});
    fsm_tick tick = {rig->me,     exec,         state,
                     world->time, BOT_RIG_TICK, fsm_exec_time_in_state(exec, state)};
    return condition->test(&tick, condition->user);
}

void bot_rig_interrupt(bot_rig *rig)
{
    fsm_probe_interrupt(&inside(rig)->probe);
}

fsm_phase bot_rig_phase(const bot_rig *rig)
{
    return fsm_exec_phase(inside(rig)->probe.exec, LONE_STATE);
}

fsm_outcome bot_rig_outcome(const bot_rig *rig)
{
    return fsm_exec_outcome(inside(rig)->probe.exec, LONE_STATE);
}

void *bot_rig_data(bot_rig *rig)
{
    return fsm_exec_data(inside(rig)->probe.exec, LONE_STATE);
}

const char *bot_rig_hooks(bot_rig *rig)
{
    return fsm_probe_take_hooks(&inside(rig)->probe);
}

const char *bot_rig_states(bot_rig *rig)
{
    return fsm_probe_states(&inside(rig)->probe);
}

void bot_rig_assert_point(const char *order, bool given, bot_vec actual, bot_vec expected,
                          const char *file, int line)
{
    if (!given) {
        _ck_assert_failed(file, line, "order",
                          "expected an order to %s (%g, %g, %g), but there is none", order,
                          expected.x, expected.y, expected.z);
    }
    if (!(bot_distance(actual, expected) < 0.01F)) {
        _ck_assert_failed(file, line, "order",
                          "expected an order to %s (%g, %g, %g), not (%g, %g, %g)", order,
                          expected.x, expected.y, expected.z, actual.x, actual.y, actual.z);
    }
}
