// The clauses of the connectors' contract, each as a short game.
#include "base/array.h"

#include <botwright/bot.h>
#include <botwright/bot/client.h>
#include <botwright/bot/connector.h>
#include <botwright/bot/contract.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// What is amiss with a connector's records, if anything. Each gives one phrase, or NULL.

#define IS_TEXT(array) (memchr(array, 0, sizeof(array)) != NULL)

struct list {
    const void *items;
    size_t count, size;
    const char *(*flaw)(const void *item, const bot_observation *seen);
    bool has_ids; ///< Each of its records begins with one.
};

enum {
    LISTS = 10
};

static bool is_finite(bot_vec v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static bool is_facing(bot_angles angles)
{
    return isfinite(angles.yaw) && fabsf(angles.pitch) <= 90;
}

static bool is_weapon(int weapon)
{
    return weapon >= 0 && weapon < BOT_WEAPON_SLOTS;
}

static bool is_team(bot_team team)
{
    return (unsigned)team <= BOT_TEAM_BLUE;
}

static const char *player_flaw(const void *item, const bot_observation *seen)
{
    const bot_player *player = item;
    bool is_sound = is_finite(player->position) && is_finite(player->velocity) &&
                    is_facing(player->facing) && is_weapon(player->weapon) &&
                    is_team(player->team) && IS_TEXT(player->name);
    return player->id.index == seen->self.id.index ? "the bot is among the other players"
           : is_sound                              ? NULL
                                                   : "a player has a field out of range";
}

static const char *item_flaw(const void *item, const bot_observation *seen)
{
    (void)seen;
    const bot_item *thing = item;
    bool is_sound = is_finite(thing->position) && (unsigned)thing->kind <= BOT_ITEM_HOLDABLE &&
                    is_weapon(thing->weapon) && thing->respawn >= 0 && IS_TEXT(thing->name) &&
                    thing->first_from >= 0 && thing->first_until >= thing->first_from;
    return is_sound ? NULL : "an item has a field out of range";
}

static const char *projectile_flaw(const void *item, const bot_observation *seen)
{
    (void)seen;
    const bot_projectile *shot = item;
    bool is_sound =
        is_finite(shot->position) && is_finite(shot->velocity) && is_weapon(shot->weapon);
    return is_sound ? NULL : "a projectile has a field out of range";
}

static const char *flag_flaw(const void *item, const bot_observation *seen)
{
    const bot_flag *flag = item;
    bool is_sound = is_team(flag->team) && (unsigned)flag->state <= BOT_FLAG_DROPPED &&
                    is_finite(flag->base) && is_finite(flag->position);
    return !(seen->features & BOT_FEATURE_FLAGS) ? "there are flags without BOT_FEATURE_FLAGS"
           : is_sound                            ? NULL
                                                 : "a flag has a field out of range";
}

static const char *score_flaw(const void *item, const bot_observation *seen)
{
    (void)seen;
    const bot_score *score = item;
    return is_team(score->team) && IS_TEXT(score->name) ? NULL : "a score has a field out of range";
}

static const char *event_flaw(const void *item, const bot_observation *seen)
{
    (void)seen;
    const bot_event *event = item;
    bool is_sound = (unsigned)event->kind <= BOT_EVENT_BUMPED && IS_TEXT(event->name) &&
                    IS_TEXT(event->text) && is_finite(event->position) &&
                    is_finite(event->direction);
    return is_sound ? NULL : "an event has a field out of range";
}

static const char *sound_flaw(const void *item, const bot_observation *seen)
{
    const bot_sound *sound = item;
    bool is_sound = (unsigned)sound->kind <= BOT_SOUND_ARRIVAL && is_weapon(sound->weapon) &&
                    IS_TEXT(sound->name) && is_finite(sound->position);
    return !(seen->features & BOT_FEATURE_HEARING) ? "there are sounds without BOT_FEATURE_HEARING"
           : is_sound                              ? NULL
                                                   : "a sound has a field out of range";
}

static const char *unit_flaw(const void *item, const bot_observation *seen)
{
    const bot_unit *unit = item;
    bool is_sound = is_finite(unit->position) && (unsigned)unit->side <= BOT_SIDE_ENEMY &&
                    (unsigned)unit->kind <= BOT_UNIT_RESOURCE && unit->health >= 0 &&
                    unit->health <= unit->max_health && IS_TEXT(unit->type) &&
                    (!unit->withholds_sight || unit->side == BOT_SIDE_ALLY);
    return unit > seen->units && unit->id.index <= unit[-1].id.index ? "the units' ids do not rise"
           : is_sound                                                ? NULL
                      : "a unit has a field out of range";
}

static const char *stock_flaw(const void *item, const bot_observation *seen)
{
    (void)seen;
    const bot_stock *stock = item;
    return isfinite(stock->amount) && IS_TEXT(stock->name) ? NULL
                                                           : "a stock has a field out of range";
}

static const char *mover_flaw(const void *item, const bot_observation *seen)
{
    const bot_mover_state *state = item;
    bool is_sound = state->mover >= 1 && state->mover <= seen->level->mover_count &&
                    is_finite(state->offset) && is_finite(state->velocity);
    return is_sound ? NULL : "a mover has a field out of range";
}

static void lists_of(const bot_observation *seen, struct list lists[LISTS])
{
    const struct list all[LISTS] = {
        {seen->players, seen->player_count, sizeof(bot_player), player_flaw, true},
        {seen->items, seen->item_count, sizeof(bot_item), item_flaw, true},
        {seen->projectiles, seen->projectile_count, sizeof(bot_projectile), projectile_flaw, true},
        {seen->flags, seen->flag_count, sizeof(bot_flag), flag_flaw},
        {seen->scores, seen->score_count, sizeof(bot_score), score_flaw, true},
        {seen->events, seen->event_count, sizeof(bot_event), event_flaw},
        {seen->units, seen->unit_count, sizeof(bot_unit), unit_flaw},
        {seen->stocks, seen->stock_count, sizeof(bot_stock), stock_flaw},
        {seen->movers, seen->mover_count, sizeof(bot_mover_state), mover_flaw},
        {seen->sounds, seen->sound_count, sizeof(bot_sound), sound_flaw},
    };
    memcpy(lists, all, sizeof all);
}

static const void *item_at(const struct list *list, size_t i)
{
    return (const char *)list->items + i * list->size;
}

static bool has_own_id(const struct list *list, size_t at)
{
    const bot_id *id = item_at(list, at);
    for (size_t i = 0; i < at; i++) {
        if (bot_id_equal(*id, *(const bot_id *)item_at(list, i))) {
            return false;
        }
    }
    return id->index;
}

static const char *list_flaw(const struct list *list, const bot_observation *seen)
{
    const char *flaw = list->count && !list->items ? "a list has a count but is NULL" : NULL;
    for (size_t i = 0; i < list->count && !flaw; i++) {
        flaw = list->has_ids && !has_own_id(list, i) ? "an id is zero, or twice in one list"
                                                     : list->flaw(item_at(list, i), seen);
    }
    return flaw;
}

static const char *self_flaw(const bot_self *self)
{
    bool is_sound = is_finite(self->position) && is_finite(self->eye) &&
                    is_finite(self->velocity) && is_facing(self->facing) &&
                    is_weapon(self->weapon) && is_team(self->team) && IS_TEXT(self->holdable);
    for (size_t i = 0; i < BOT_POWERUP_SLOTS; i++) {
        is_sound &= self->powerups[i] >= 0;
    }
    if (!is_sound) {
        return "`self` has a field out of range";
    }
    if (self->alive && (!self->id.index || self->health <= 0)) {
        return "the bot is alive without an id or without health";
    }
    return self->alive && bot_distance(self->eye, self->position) > 100
               ? "the bot's eye is far from its position"
               : NULL;
}

/// `last` is the observation before it, or NULL. Only its own fields are read, not its lists.
static const char *observation_flaw(const bot_observation *seen, const bot_observation *last)
{
    if (!seen->level) {
        return "there is no level";
    }
    if (!(seen->features & (BOT_FEATURE_BODY | BOT_FEATURE_UNITS))) {
        return "the features have neither BOT_FEATURE_BODY nor BOT_FEATURE_UNITS";
    }
    if (seen->time < (last ? last->time : 0)) {
        return "time runs backwards";
    }
    if (last && seen->missed_ticks && seen->time == last->time) {
        return "ticks were missed though no time has passed";
    }
    if (last && last->round == seen->round && last->level != seen->level) {
        return "the level has moved within a round";
    }
    struct list lists[LISTS];
    lists_of(seen, lists);
    const char *flaw = seen->features & BOT_FEATURE_BODY ? self_flaw(&seen->self) : NULL;
    for (size_t i = 0; i < LISTS && !flaw; i++) {
        flaw = list_flaw(&lists[i], seen);
    }
    return flaw;
}

/// Changes when any of the observation's lists does.
static uint64_t observation_digest(const bot_observation *seen)
{
    struct list lists[LISTS];
    lists_of(seen, lists);
    uint64_t digest = 0;
    for (const struct list *list = lists; list < lists + LISTS; list++) {
        for (size_t i = 0; i < list->count * list->size; i++) {
            digest = digest * 1000003 + ((const unsigned char *)list->items)[i];
        }
    }
    return digest;
}

static const char *graph_flaw(const bot_level *level)
{
    if (level->node_count < 2 || !level->nodes || !level->locate || !(level->run_speed > 0)) {
        return "BOT_FEATURE_ROUTES needs nodes after the dummy, a locate() and a run_speed";
    }
    for (const bot_node *node = level->nodes + 1; node < level->nodes + level->node_count; node++) {
        if ((size_t)node->first_link + node->link_count > level->link_count) {
            return "a node's links lie outside the level's";
        }
        if (!is_finite(node->centre) || !is_finite(node->min) || !is_finite(node->max)) {
            return "a node is nowhere";
        }
        for (uint32_t i = 0; i < node->link_count; i++) {
            const bot_link *link = &level->links[node->first_link + i];
            bool is_sound = link->to >= 1 && link->to < level->node_count && link->seconds >= 0 &&
                            is_finite(link->start) && is_finite(link->end) &&
                            (unsigned)link->kind <= BOT_LINK_LIFT &&
                            link->mover <= level->mover_count;
            if (!is_sound) {
                return "a link has a field out of range";
            }
        }
    }
    return NULL;
}

/// The library asks about whatever point a bot comes up with.
static const char *geometry_flaw(const bot_level *level, const bot_self *self)
{
    static const bot_vec odd[] = {{0, 0, 0}, {1e9F, -1e9F, 1e9F}, {0, 0, -65536}};
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        if (level->locate && level->node_count &&
            level->locate(level->user, odd[i]) >= level->node_count) {
            return "locate() gives a node that the level lacks";
        }
        float share = level->trace ? level->trace(level->user, self->eye, odd[i]) : 1;
        if (!(share >= 0 && share <= 1)) {
            return "trace() gives a share outside 0 to 1";
        }
    }
    bool is_walled_in =
        self->alive && level->trace && level->trace(level->user, self->eye, self->position) < 1;
    return is_walled_in ? "trace() finds a wall within the bot's body" : NULL;
}

/// Of an observation that has no flaw.
static const char *level_flaw(const bot_observation *seen)
{
    const bot_level *level = seen->level;
    if (!IS_TEXT(level->name) || !*level->name) {
        return "the level has no name";
    }
    if (!(level->hearing_range >= 0)) {
        return "the level's hearing_range is negative, or no number";
    }
    bool has_routes = seen->features & BOT_FEATURE_ROUTES;
    struct list items = {level->items, level->item_count, sizeof(bot_item), item_flaw, true};
    const char *flaw = list_flaw(&items, seen);
    flaw = flaw || !has_routes ? flaw : graph_flaw(level);
    flaw = flaw ? flaw : geometry_flaw(level, &seen->self);
    if (!flaw && has_routes && !level->locate(level->user, seen->self.position)) {
        return "locate() does not find where the bot stands";
    }
    return flaw;
}

#define SENSED_TICKS 20
#define MOST_STILL_TICKS 1000 // in a row, with no time passing
#define SPAWN_TIME FSM_SECONDS(10)
#define RESPONSE_TIME FSM_SECONDS(2)
#define ROUTE_SECONDS 3.0F // the length of the route that is tried, if the level has one so long

/// A game under way. After its first failure all that follows does nothing.
struct trial {
    const bot_contract *contract;
    bot_connector seat;
    bot_observation seen;
    int ticks, still_ticks;
    bot_error error;
};

static bool is_fine(const struct trial *trial)
{
    return trial->error.status == BOT_OK;
}

static void object(struct trial *trial, const char *flaw)
{
    if (flaw && is_fine(trial)) {
        bot_fail(&trial->error, BOT_ERROR_PROTOCOL, "%s, tick %d: %s",
                 trial->seat.game ? trial->seat.game : "the connector", trial->ticks, flaw);
    }
}

static void demand(struct trial *trial, bool holds, const char *otherwise)
{
    object(trial, holds ? NULL : otherwise);
}

static void note(struct trial *trial, bot_status status, const bot_error *error)
{
    if (status != BOT_OK) {
        bot_fail(&trial->error, status, "%s",
                 *error->message ? error->message : "a call failed without a message");
    }
}

static void join(struct trial *trial)
{
    bot_error error = {0};
    bot_connector seat = {0};
    trial->ticks = 0;
    if (is_fine(trial)) {
        note(trial, trial->contract->join(trial->contract->user, &seat, &error), &error);
    }
    trial->seat = is_fine(trial) ? seat : (bot_connector){0};
    demand(trial, seat.game && seat.sense && seat.act && seat.close, "a field of it is NULL");
}

static void leave(struct trial *trial)
{
    if (trial->seat.close) {
        trial->seat.close(trial->seat.user);
    }
    trial->seat = (bot_connector){0};
}

static void sense(struct trial *trial)
{
    bot_error error = {0};
    bot_observation last = trial->seen;
    demand(trial, !trial->ticks || !last.over, "the game ended before the clause was shown");
    if (is_fine(trial)) {
        trial->seen = (bot_observation){0};
        note(trial, trial->seat.sense(trial->seat.user, &trial->seen, &error), &error);
    }
    if (is_fine(trial)) {
        object(trial, observation_flaw(&trial->seen, trial->ticks ? &last : NULL));
        trial->still_ticks = trial->seen.time == last.time ? trial->still_ticks + 1 : 0;
        demand(trial, trial->still_ticks < MOST_STILL_TICKS, "time stands still");
        trial->ticks++;
    }
}

static void act(struct trial *trial, bot_command command)
{
    if (is_fine(trial) && !trial->seen.over) {
        bot_error error = {0};
        uint64_t digest = observation_digest(&trial->seen);
        note(trial, trial->seat.act(trial->seat.user, &command, &error), &error);
        demand(trial, !is_fine(trial) || observation_digest(&trial->seen) == digest,
               "act() has changed the observation, which must last until the next sense()");
    }
}

static void tick(struct trial *trial, bot_command command)
{
    act(trial, command);
    sense(trial);
}

/// Repeats a command until `duration` has passed.
static void keep_up(struct trial *trial, bot_command command, fsm_time duration)
{
    for (fsm_time end = trial->seen.time + duration; is_fine(trial) && trial->seen.time < end;) {
        tick(trial, command);
    }
}

static bool has_body(const struct trial *trial)
{
    return trial->seen.features & BOT_FEATURE_BODY;
}

static const bot_unit *own_unit(const struct trial *trial)
{
    for (size_t i = 0; is_fine(trial) && i < trial->seen.unit_count; i++) {
        const bot_unit *unit = &trial->seen.units[i];
        if (unit->side == BOT_SIDE_OWN && unit->kind == BOT_UNIT_MOBILE && !unit->holder.index) {
            return unit;
        }
    }
    return NULL;
}

static bool tells_of_spawning(const struct trial *trial)
{
    for (size_t i = 0; is_fine(trial) && i < trial->seen.event_count; i++) {
        if (trial->seen.events[i].kind == BOT_EVENT_SPAWNED) {
            return true;
        }
    }
    return false;
}

static bool is_in_play(const struct trial *trial)
{
    const bot_self *self = &trial->seen.self;
    return has_body(trial) ? self->alive && (self->on_ground || self->in_water)
                           : own_unit(trial) != NULL;
}

/// Joins, and waits until the bot stands in the game or has a unit.
static void enter(struct trial *trial)
{
    join(trial);
    sense(trial);
    bool has_spawned = tells_of_spawning(trial);
    for (fsm_time end = trial->seen.time + SPAWN_TIME; is_fine(trial) && !is_in_play(trial);) {
        demand(trial, trial->seen.time < end,
               "after 10 s the bot is not alive and on the ground, and has no mobile unit");
        tick(trial, (bot_command){0});
        has_spawned |= tells_of_spawning(trial);
    }
    demand(trial, has_spawned || !has_body(trial), "the bot is alive with no BOT_EVENT_SPAWNED");
}

// The clauses

static void try_sensing(struct trial *trial)
{
    enter(trial);
    fsm_time began = trial->seen.time;
    for (int i = 0; i < SENSED_TICKS && !trial->seen.over; i++) {
        tick(trial, (bot_command){0});
    }
    demand(trial, trial->seen.time > began, "time stands still");
}

static void try_level(struct trial *trial)
{
    enter(trial);
    object(trial, is_fine(trial) ? level_flaw(&trial->seen) : NULL);
}

static void try_leaving(struct trial *trial)
{
    for (int calls = 0; calls <= 2; calls++) {
        join(trial);
        if (calls >= 1) {
            sense(trial);
        }
        if (calls >= 2) {
            act(trial, (bot_command){0});
        }
        leave(trial);
    }
}

static void try_turning(struct trial *trial)
{
    static const bot_angles facings[] = {{90, 0}, {-135, 30}, {10, -45}};
    enter(trial);
    for (size_t i = 0; i < COUNT_OF(facings) && has_body(trial); i++) {
        keep_up(trial, (bot_command){.facing = facings[i]}, RESPONSE_TIME);
        bot_angles facing = trial->seen.self.facing;
        demand(trial, fabsf(bot_angle_wrap(facing.yaw - facings[i].yaw)) < 2,
               "the yaw is not the one that was ordered");
        demand(trial, fabsf(facing.pitch - facings[i].pitch) < 2 || facing.pitch == 0,
               "the pitch is neither level nor the one that was ordered");
    }
}

/// Walls may be in the way, so three of the four directions may fail.
static void walk_straight(struct trial *trial)
{
    static const bot_vec ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    bool has_walked = false;
    for (size_t i = 0; i < COUNT_OF(ways) && !has_walked; i++) {
        bot_command command = {.facing = {135, 0}};
        keep_up(trial, command, RESPONSE_TIME / 2);
        bot_vec from = trial->seen.self.position;
        command.move = ways[i];
        keep_up(trial, command, FSM_MS(400));
        bot_vec gone = bot_vec_flat(bot_vec_sub(trial->seen.self.position, from));
        has_walked = bot_vec_length(gone) > 20 && bot_vec_dot(bot_vec_unit(gone), ways[i]) > 0.95F;
    }
    demand(trial, has_walked, "the body does not walk along `move`, which is in the world's axes");
}

struct errand {
    bot_vec goal;
    bot_nav nav;
};

static void run_errand(bot_agent *me)
{
    struct errand *errand = me->context;
    errand->nav = bot_go_to(me, errand->goal);
}

static void build_idler(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){.name = "idle"});
    fsm_builder_set_initial(builder, "idle");
}

/// The middle of the node whose distance by route is nearest to ROUTE_SECONDS, and the bot's own
/// only for want of another.
static bot_vec choose_goal(const bot_agent *me)
{
    const bot_level *level = me->view->level;
    const bot_node *here = level->nodes + level->locate(level->user, me->view->self.position);
    bot_vec goal = {NAN, NAN, NAN};
    float least = INFINITY;
    for (const bot_node *node = level->nodes + 1; node < level->nodes + level->node_count; node++) {
        bool is_fit =
            node->has_floor && !node->water && !node->harmful && node->max.z - node->min.z < 80;
        float miss =
            is_fit ? fabsf(bot_travel_seconds(me, node->centre) - ROUTE_SECONDS) : INFINITY;
        miss += node == here ? 1e6F : 0;
        goal = miss < least ? node->centre : goal;
        least = fminf(miss, least);
    }
    return goal;
}

static void follow_route(struct trial *trial)
{
    static const bot_def walker = {"walker", sizeof(struct errand), .build = build_idler,
                                   .sense = run_errand};
    bot_client *client = NULL;
    object(trial, is_fine(trial) ? level_flaw(&trial->seen) : NULL);
    if (!is_fine(trial) || bot_client_create(&walker, NULL, &client, &trial->error) != BOT_OK ||
        bot_client_observe(client, &trial->seen, &trial->error) != BOT_OK) {
        bot_client_destroy(client);
        return;
    }
    bot_agent *me = bot_client_agent(client);
    struct errand *errand = me->context;
    errand->goal = choose_goal(me);
    demand(trial, !isnan(errand->goal.x), "no route leads to a node that has a floor");
    float seconds = is_fine(trial) ? bot_travel_seconds(me, errand->goal) : 0;
    fsm_time end = trial->seen.time + FSM_SECONDS(3 * seconds + 10);
    while (is_fine(trial) && errand->nav != BOT_NAV_ARRIVED) {
        demand(trial, trial->seen.time < end, "the bot does not get to a node that has a route");
        tick(trial, *bot_client_decide(client));
        if (is_fine(trial)) {
            bot_client_observe(client, &trial->seen, &trial->error);
        }
    }
    bot_client_destroy(client);
}

static void walk_unit(struct trial *trial)
{
    const bot_unit *unit = own_unit(trial);
    if (!unit) {
        return; // entering has failed
    }
    bot_vec middle =
        bot_vec_scale(bot_vec_add(trial->seen.level->min, trial->seen.level->max), 0.5F);
    bot_vec way = {unit->position.x > middle.x ? -1.0F : 1.0F, 0, 0};
    float length = 2 * unit->speed;
    bot_unit_command order = {unit->id, BOT_TASK_WALK,
                              bot_vec_add(unit->position, bot_vec_scale(way, length))};
    tick(trial, (bot_command){.units = &order, .unit_count = 1});
    keep_up(trial, (bot_command){0}, 3 * RESPONSE_TIME);
    unit = own_unit(trial);
    demand(trial,
           unit && bot_id_equal(unit->id, order.unit) &&
               bot_distance(unit->position, order.point) < length / 2,
           "a unit that was told once to walk for two seconds has not got there");
}

static void try_walking(struct trial *trial)
{
    enter(trial);
    if (!has_body(trial)) {
        walk_unit(trial);
        return;
    }
    walk_straight(trial);
    if (trial->seen.features & BOT_FEATURE_ROUTES) {
        follow_route(trial);
    }
}

static void try_nonsense(struct trial *trial)
{
    static const float numbers[] = {NAN, INFINITY, -1e30F};
    static const int counts[] = {-1, INT_MAX, BOT_WEAPON_SLOTS};
    char endless[4 * BOT_TEXT_SIZE] = {0};
    memset(endless, 'x', sizeof endless - 1);
    const char *const texts[] = {"\"}{;'\\ %n%s\r\nquit\n", "\xff\xc3\x01", endless};
    enter(trial);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const bot_unit *unit = own_unit(trial);
        bot_vec point = {numbers[i], numbers[i], numbers[i]};
        bot_unit_command orders[BOT_TASK_TRAIN + 2] = {{{UINT32_MAX, 7}, BOT_TASK_STOP}};
        for (int task = 1; task <= BOT_TASK_TRAIN + 1; task++) {
            orders[task] = (bot_unit_command){unit ? unit->id : (bot_id){0},
                                              (bot_task)task,
                                              point,
                                              {UINT32_MAX, 7},
                                              .count = counts[i]};
            strncpy(orders[task].type, texts[i], sizeof orders[task].type - 1);
        }
        tick(trial, (bot_command){point,
                                  {numbers[i], numbers[i]},
                                  .weapon = counts[i],
                                  .say = texts[i],
                                  .units = orders,
                                  .unit_count = COUNT_OF(orders),
                                  .use = true,
                                  .secondary = true,
                                  .dodge = point});
    }
    keep_up(trial, (bot_command){0}, RESPONSE_TIME);
    demand(trial, !trial->seen.over, "nonsense has ended the game");
}

bot_status bot_contract_check(const bot_contract *contract, bot_clause clause, bot_error *error)
{
    static void (*const clauses[])(struct trial * trial) = {
        [BOT_CLAUSE_SENSING] = try_sensing, [BOT_CLAUSE_LEVEL] = try_level,
        [BOT_CLAUSE_LEAVING] = try_leaving, [BOT_CLAUSE_TURNING] = try_turning,
        [BOT_CLAUSE_WALKING] = try_walking, [BOT_CLAUSE_NONSENSE] = try_nonsense,
    };
    if ((size_t)clause >= COUNT_OF(clauses)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "there is no clause %d", (int)clause);
    }
    struct trial trial = {contract};
    clauses[clause](&trial);
    leave(&trial);
    return is_fine(&trial) ? BOT_OK
                           : bot_fail(error, trial.error.status, "%s", trial.error.message);
}
