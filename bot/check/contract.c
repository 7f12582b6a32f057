// The clauses of the connectors' contract, each as a short game.
#include "bot/check/soundness.h"

#include <botwright/bot.h>
#include <botwright/bot/client.h>
#include <botwright/bot/contract.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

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
    for (size_t i = 0; i < sizeof facings / sizeof *facings && has_body(trial); i++) {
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
    for (size_t i = 0; i < sizeof ways / sizeof *ways && !has_walked; i++) {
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
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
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
                                  .unit_count = sizeof orders / sizeof *orders});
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
    if ((size_t)clause >= sizeof clauses / sizeof *clauses) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "there is no clause %d", (int)clause);
    }
    struct trial trial = {contract};
    clauses[clause](&trial);
    leave(&trial);
    return is_fine(&trial) ? BOT_OK
                           : bot_fail(error, trial.error.status, "%s", trial.error.message);
}
