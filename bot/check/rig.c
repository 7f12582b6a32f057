// The test kit's made-up world for a bot.
#include <botwright/bot/rig.h>

#include "base/c_locale.h"
#include "bot/check/rig_floor.h"
#include "bot/player_size.h"
#include "bot/team/messages.h"
#include "fsm/check/rig_common.h"

#include <stdlib.h>
#include <string.h>

#define HEARING_RANGE 1330.0F
#define BETWEEN_BUMPS FSM_MS(500)

struct rig {
    bot_rig public;
    bot_def bot;
    bot_unit_def lone_units;
    bot_id lone_unit; ///< The one that runs the lone state.
    char unit_states[FSM_MESSAGE_SIZE];
    bot_client *client;
    struct probe probe;
    fsm_time time, next_bump_at;

    bot_level level;
    struct floor floor;
    bot_player players[BOT_RIG_CAPACITY];
    int player_scores[BOT_RIG_CAPACITY];
    bot_item items[BOT_RIG_CAPACITY];
    bot_projectile projectiles[BOT_RIG_CAPACITY];
    bot_unit units[BOT_RIG_CAPACITY];
    bot_flag flags[2];
    bot_sound sounds[BOT_RIG_CAPACITY];
    bot_event events[BOT_RIG_CAPACITY];
    size_t player_count, projectile_count, unit_count, flag_count, sound_count, event_count;
    uint32_t last_id;
    bool removed[4 * BOT_RIG_CAPACITY + 2]; ///< By id.

    // What the last observation points to.
    bot_player present_players[BOT_RIG_CAPACITY];
    bot_item present_items[BOT_RIG_CAPACITY];
    bot_projectile present_projectiles[BOT_RIG_CAPACITY];
    bot_unit present_units[BOT_RIG_CAPACITY];
    bot_score scores[BOT_RIG_CAPACITY + 1];
};

static struct rig *inside(const bot_rig *rig)
{
    return (struct rig *)rig;
}

static void make_world(struct rig *rig)
{
    rig->level = (bot_level){
        .name = "rig",
        .run_speed = 320,
        .weapons[1] = {BOT_WEAPON_HITSCAN, "gun", .damage = 10, .refire = FSM_MS(100),
                       .range = 8192},
        .items = rig->items,
        .hearing_range = HEARING_RANGE,
    };
    floor_open(&rig->floor, &rig->level);
    rig->public.features = ~(unsigned)BOT_FEATURE_UNITS;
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

static void make_battlefield(struct rig *rig)
{
    rig->level = (bot_level){
        .name = "rig", .mode = BOT_MODE_STRATEGY, .min = {-500, -500, 0}, .max = {500, 500, 0}};
    rig->public.features = BOT_FEATURE_UNITS | BOT_FEATURE_TEAMS | BOT_FEATURE_CHAT;
    rig->public.self = (bot_self){.id = {++rig->last_id}};
}

/// Leaves of the bot only its parameters and its contexts.
static void strip_bot(struct rig *rig)
{
    bot_def *bot = &rig->bot;
    rig->lone_units.context_size = bot->units ? bot->units->context_size : 0;
    rig->lone_units.commands = bot->units ? bot->units->commands : NULL;
    *bot = (bot_def){bot->name, bot->context_size, bot->params, .units = &rig->lone_units};
}

bot_rig *bot_rig_create_with(const bot_rig_options *options)
{
    ck_assert_msg(options->state || !options->of_unit, "of_unit needs a state to run");
    struct rig *rig = calloc(1, sizeof *rig);
    ck_assert_ptr_nonnull(rig);
    rig->bot = options->bot ? *options->bot : (bot_def){.name = "rig"};
    if (options->of_unit) {
        strip_bot(rig);
    }
    (rig->bot.units ? make_battlefield : make_world)(rig);
    rig->public.level = &rig->level;
    rig->floor.has_links = options->has_links;

    bot_client_options client = options->client;
    fsm_machine *lone = NULL;
    if (options->state) {
        lone = fsm_probe_lone_state(&rig->probe, options->state, options->data);
        *(options->of_unit ? &client.unit_machine : &client.machine) = lone;
    }
    bot_error error;
    bot_status status = bot_client_create(&rig->bot, &client, &rig->client, &error);
    fsm_machine_release(lone);
    ck_assert_msg(status == BOT_OK, "%s", error.message);
    if (!options->of_unit) {
        fsm_probe_attach(&rig->probe, bot_client_agent(rig->client)->exec);
    }
    rig->public.me = bot_client_agent(rig->client);
    return &rig->public;
}

bot_rig *bot_rig_create_unit(const bot_def *bot, const fsm_behaviour *state)
{
    return bot_rig_create_with(&(bot_rig_options){.bot = bot, .state = state, .of_unit = true});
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
        floor_close(&inside(rig)->floor);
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

int bot_rig_add_weapon(bot_rig *rig, const bot_weapon *weapon, int ammo)
{
    bot_weapon *weapons = inside(rig)->level.weapons;
    int number = 1;
    while (number < BOT_WEAPON_SLOTS - 1 && weapons[number].kind) {
        number++;
    }
    ck_assert_msg(!weapons[number].kind, "a game has at most %d weapons", BOT_WEAPON_SLOTS - 1);
    weapons[number] = *weapon;
    rig->self.has_weapon[number] = true;
    rig->self.ammo[number] = ammo;
    return number;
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

bot_unit *bot_rig_add_unit(bot_rig *rig, bot_side side, bot_vec position)
{
    struct rig *world = inside(rig);
    bot_unit *unit = &world->units[next_index(&world->unit_count, "units")];
    *unit = (bot_unit){
        .id = {++world->last_id},
        .type = "archer",
        .kind = BOT_UNIT_MOBILE,
        .side = side,
        .position = position,
        .health = 100,
        .max_health = 100,
        .speed = 10,
        .sight = 80,
        .range = 60,
        .ranged = true,
    };
    return unit;
}

void bot_rig_remove(bot_rig *rig, bot_id id)
{
    ck_assert_msg(id.index > 1 && id.index <= inside(rig)->last_id, "the rig has no such thing");
    inside(rig)->removed[id.index] = true;
}

void bot_rig_set_score(bot_rig *rig, const bot_player *player, int score)
{
    struct rig *world = inside(rig);
    for (size_t i = 0; i < world->player_count; i++) {
        if (bot_id_equal(world->players[i].id, player->id)) {
            world->player_scores[i] = score;
            return;
        }
    }
    ck_abort_msg("the rig has no such player");
}

static void add_obstacle(bot_rig *rig, enum obstacle_kind kind, bot_vec a, bot_vec b)
{
    struct floor *floor = &inside(rig)->floor;
    floor->obstacles[next_index(&floor->obstacle_count, "walls, pits and pools of lava")] =
        (struct obstacle){kind,
                          {fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z)},
                          {fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z)}};
}

void bot_rig_add_wall(bot_rig *rig, bot_vec min, bot_vec max)
{
    add_obstacle(rig, OBSTACLE_WALL, min, max);
}

void bot_rig_add_lava(bot_rig *rig, bot_vec min, bot_vec max)
{
    add_obstacle(rig, OBSTACLE_LAVA, min, max);
}

void bot_rig_add_pit(bot_rig *rig, bot_vec min, bot_vec max)
{
    add_obstacle(rig, OBSTACLE_PIT, min, max);
}

void bot_rig_add_sound(bot_rig *rig, const bot_sound *sound)
{
    struct rig *world = inside(rig);
    world->sounds[next_index(&world->sound_count, "sounds in a step")] = *sound;
}

void bot_rig_add_event(bot_rig *rig, const bot_event *event)
{
    struct rig *world = inside(rig);
    world->events[next_index(&world->event_count, "events in a step")] = *event;
}

void bot_rig_add_message(bot_rig *rig, const bot_player *sender, const bot_message *message)
{
    bot_event event = message_event(sender ? sender->id : (bot_id){0}, message);
    bot_rig_add_event(rig, &event);
}

const bot_event *bot_rig_sent(const bot_rig *rig, const char *topic)
{
    return bot_view_message(&(bot_view){.events = rig->messages, .event_count = rig->message_count},
                            topic);
}

/// Points the probe at the first unit to get an executor, for as long as it has one.
static void follow_lone_unit(struct rig *rig)
{
    size_t count;
    bot_unit_agent *const *units = bot_units(rig->public.me, &count);
    if (!rig->lone_unit.index && count) {
        rig->lone_unit = units[0]->unit->id;
        fsm_probe_attach(&rig->probe, units[0]->exec);
    } else if (!bot_find_unit(rig->public.me, rig->lone_unit)) {
        rig->probe.exec = NULL;
    }
}

static fsm_exec *probed(const bot_rig *rig)
{
    ck_assert_msg(inside(rig)->probe.exec, "no unit runs the state; add an own one, and step");
    return inside(rig)->probe.exec;
}

static void observe(struct rig *rig)
{
    bot_self *self = &rig->public.self;
    self->eye = raised(self->position, BODY_HEAD);
    if (rig->floor.level) {
        floor_update(&rig->floor);
    }
    rig->scores[0] = (bot_score){self->id, "rig", self->team, self->score};
    bot_observation seen = {
        .time = rig->time,
        .level = &rig->level,
        .features = rig->public.features,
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
        .units = rig->present_units,
        .sounds = rig->sounds,
        .sound_count = rig->sound_count,
    };
    memcpy(seen.team_scores, rig->public.team_scores, sizeof seen.team_scores);
    for (const bot_player *player = rig->players; player < rig->players + rig->player_count;
         player++) {
        if (!rig->removed[player->id.index]) {
            bot_score *score = &rig->scores[seen.score_count++];
            *score = (bot_score){.id = player->id,
                                 .team = player->team,
                                 .score = rig->player_scores[player - rig->players]};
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
    for (size_t i = 0; i < rig->unit_count; i++) {
        if (!rig->removed[rig->units[i].id.index]) {
            rig->present_units[seen.unit_count++] = rig->units[i];
        }
    }
    bot_error error;
    if (bot_client_observe(rig->client, &seen, &error) != BOT_OK) {
        ck_abort_msg("%s", error.message);
    }
    if (rig->bot.units == &rig->lone_units) {
        follow_lone_unit(rig);
    }
}

static void bump(struct rig *rig, const struct obstacle *wall)
{
    bot_vec at = rig->public.self.position;
    bot_vec nearest = {fmaxf(wall->min.x, fminf(wall->max.x, at.x)),
                       fmaxf(wall->min.y, fminf(wall->max.y, at.y)), at.z};
    if (rig->time >= rig->next_bump_at) {
        rig->next_bump_at = rig->time + BETWEEN_BUMPS;
        bot_rig_add_event(
            &rig->public,
            &(bot_event){BOT_EVENT_BUMPED, .direction = bot_vec_unit(bot_vec_sub(nearest, at))});
    }
}

static void move_body(struct rig *rig, const bot_command *command)
{
    bot_self *self = &rig->public.self;
    float pace = command->crouch ? 0.25F : command->walk ? 0.5F : 1;
    bot_vec velocity = bot_vec_scale(bot_vec_flat(command->move), pace * rig->level.run_speed);
    bot_vec next = advanced(self->position, velocity, (float)fsm_time_seconds(BOT_RIG_TICK));
    const struct obstacle *wall = floor_wall_between(&rig->floor, self->position, next);
    wall = wall ? wall : floor_wall_between(&rig->floor, next, next); // It would just touch.
    if (wall && !rig->public.pinned && bot_vec_length(velocity) > 0) {
        bump(rig, wall);
    }
    bool moves = !rig->public.pinned && !wall;
    self->position = moves ? next : self->position;
    self->velocity = moves ? velocity : (bot_vec){0};
}

static void obey(struct rig *rig, const bot_command *command)
{
    bot_self *self = &rig->public.self;
    move_body(rig, command);
    self->crouching = command->crouch;
    self->facing = command->facing;
    self->weapon = command->weapon ? command->weapon : self->weapon;
    if (command->use) {
        memset(self->holdable, 0, sizeof self->holdable);
    }
    for (fsm_time *left = self->powerups; left < self->powerups + BOT_POWERUP_SLOTS; left++) {
        *left = *left > BOT_RIG_TICK ? *left - BOT_RIG_TICK : 0;
    }
}

static void march(const struct rig *rig, bot_unit *unit)
{
    const bot_unit_agent *me = bot_find_unit(rig->public.me, unit->id);
    bot_unit_command order = me ? bot_unit_order(me) : (bot_unit_command){0};
    if (order.task == BOT_TASK_WALK || order.task == BOT_TASK_ADVANCE) {
        bot_vec way = bot_vec_flat(bot_vec_sub(order.point, unit->position));
        float stride =
            fminf(unit->speed * (float)fsm_time_seconds(BOT_RIG_TICK), bot_vec_length(way));
        unit->position = bot_vec_add(unit->position, bot_vec_scale(bot_vec_unit(way), stride));
    }
}

void bot_rig_step(bot_rig *rig)
{
    struct rig *world = inside(rig);
    world->time += BOT_RIG_TICK;
    observe(world);
    const bot_command *command = bot_client_decide(world->client);
    rig->orders = bot_orders_in_force(rig->me);
    rig->command = *command;
    world->event_count = world->sound_count = 0;
    rig->commands = command->units;
    rig->command_count = command->unit_count;
    rig->messages = command->messages;
    rig->message_count = command->message_count;
    obey(world, command);
    for (size_t i = 0; i < world->unit_count; i++) {
        march(world, &world->units[i]);
    }
}

void bot_rig_run(bot_rig *rig, fsm_time duration)
{
    for (fsm_time passed = 0; passed < duration; passed += BOT_RIG_TICK) {
        bot_rig_step(rig);
    }
}

static bool ask(const struct rig *rig, void *context, fsm_exec *exec,
                const fsm_condition *condition)
{
    fsm_state_id state = fsm_exec_next_active(exec, (fsm_state_id){0});
    fsm_tick tick = {context,   exec,         state,
                     rig->time, BOT_RIG_TICK, fsm_exec_time_in_state(exec, state)};
    return condition->test(&tick, condition->user);
}

bool bot_rig_holds(bot_rig *rig, const fsm_condition *condition)
{
    observe(inside(rig));
    return ask(inside(rig), rig->me, rig->me->exec, condition);
}

bot_unit_agent *bot_rig_unit(bot_rig *rig, const bot_unit *unit)
{
    observe(inside(rig));
    bot_unit_agent *me = bot_find_unit(rig->me, unit->id);
    ck_assert_msg(me, "the bot does not command unit %u", unit->id.index);
    return me;
}

bool bot_rig_unit_holds(bot_rig *rig, const bot_unit *unit, const fsm_condition *condition)
{
    bot_unit_agent *me = bot_rig_unit(rig, unit);
    return ask(inside(rig), me, me->exec, condition);
}

const char *bot_rig_unit_states(bot_rig *rig, const bot_unit *unit)
{
    struct rig *world = inside(rig);
    fsm_exec_describe(bot_rig_unit(rig, unit)->exec, world->unit_states, sizeof world->unit_states);
    return world->unit_states;
}

void bot_rig_interrupt(bot_rig *rig)
{
    fsm_probe_interrupt(&inside(rig)->probe);
}

fsm_phase bot_rig_phase(const bot_rig *rig)
{
    return fsm_exec_phase(probed(rig), LONE_STATE);
}

fsm_outcome bot_rig_outcome(const bot_rig *rig)
{
    return fsm_exec_outcome(probed(rig), LONE_STATE);
}

void *bot_rig_data(bot_rig *rig)
{
    return fsm_exec_data(probed(rig), LONE_STATE);
}

const char *bot_rig_hooks(bot_rig *rig)
{
    return fsm_probe_take_hooks(&inside(rig)->probe);
}

const char *bot_rig_states(bot_rig *rig)
{
    probed(rig);
    return fsm_probe_states(&inside(rig)->probe);
}

void bot_rig_assert_point(const char *order, bool given, bot_vec actual, bot_vec expected,
                          const char *file, int line)
{
    locale_t callers = c_locale_enter();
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
    c_locale_leave(callers);
}
