// A person and a bot must be measured alike. So nothing here reads orders, commands or states, and
// nothing depends on how far apart the ticks are.
#include "lab/study/body_measures.h"

#include "base/array.h"
#include "lab/study/decision.h"

#include <botwright/bot/view.h>

#include <math.h>

#define LONGEST_TICK FSM_SECONDS(0.5) // what the body did in a longer one is not known
#define TURN_SPAN FSM_SECONDS(0.1)    // longer than a tick at any usual rate
#define LONGEST_FLIGHT FSM_SECONDS(5) // of a projectile
#define TELEPORT_SLACK 64             // units, beyond what the body's speed explains
#define STILL_BELOW 10                // units a second
#define LEAST_JUMP 100                // units a second, upward
#define MOST_JUMP 350                 // a jump pad throws faster
#define THROWING_DAMAGE 20 // in OpenArena, so much can throw a body as fast as LEAST_JUMP

/// The events between two ticks.
struct happenings {
    long hits, kills, deaths;
    double damage;
    bool has_spawned;
};

// Samples

static void add_sample(struct samples *samples, double value, double weight)
{
    if (!isfinite(value)) {
        return;
    }
    if (ARRAY_RESERVE(samples->items, samples->capacity, samples->count + 1)) {
        samples->items[samples->count++] = (struct sample){value, weight};
    } else {
        samples->is_incomplete = true;
    }
}

static int compare_samples(const void *one, const void *other)
{
    const struct sample *a = one, *b = other;
    return (a->value > b->value) - (a->value < b->value);
}

static double total_weight(const struct samples *samples)
{
    double total = 0;
    for (size_t i = 0; i < samples->count; i++) {
        total += samples->items[i].weight;
    }
    return total;
}

static double mean_of(const struct samples *samples)
{
    double sum = 0;
    for (size_t i = 0; i < samples->count; i++) {
        sum += samples->items[i].value * samples->items[i].weight;
    }
    return samples->count && !samples->is_incomplete ? sum / total_weight(samples) : NAN;
}

/// The least value that has `share` of the weight at or below it. Sorts the samples.
static double quantile_of(struct samples *samples, double share)
{
    if (!samples->count || samples->is_incomplete) {
        return NAN;
    }
    qsort(samples->items, samples->count, sizeof *samples->items, compare_samples);
    double left = share * total_weight(samples);
    size_t at = 0;
    for (; at + 1 < samples->count && left > samples->items[at].weight; at++) {
        left -= samples->items[at].weight;
    }
    return samples->items[at].value;
}

// Reading a tick

/// In degrees. Unlike an arc cosine, this is accurate for small angles too.
static double angle_between(bot_vec one, bot_vec other)
{
    double across = bot_vec_length(bot_vec_sub(one, other));
    return 2 * atan2(across, bot_vec_length(bot_vec_add(one, other))) * 180 / M_PI;
}

/// To the enemy in sight that is nearest to the middle of the view; NAN if there is none.
static double find_range(const bot_self *self, const json_t *known_players)
{
    double range = NAN, least_angle = INFINITY;
    FOR_EACH_ITEM(json, known_players) {
        bot_player player = WIRE_SALVAGE(bot_player, json);
        bot_vec line = bot_vec_sub(player.position, self->position);
        double angle = angle_between(bot_angles_direction(self->facing), bot_vec_unit(line));
        if (player.visible && angle < least_angle &&
            bot_view_is_enemy(&(bot_view){.self = *self}, &player)) {
            least_angle = angle;
            range = bot_vec_length(line);
        }
    }
    return range;
}

static struct moment read_moment(const struct tick_cursor *cursor)
{
    struct moment now = {.time = cursor->time, .round = field_number(cursor->tick, "round")};
    now.self = WIRE_SALVAGE(bot_self, json_object_get(cursor->tick, "self"));
    now.self.alive &= !field_flag(cursor->tick, "over");
    now.range = find_range(&now.self, json_object_get(cursor->tick, "known_players"));
    return now;
}

static struct happenings read_events(const json_t *tick)
{
    struct happenings events = {0};
    FOR_EACH_ITEM(json, json_object_get(tick, "events")) {
        bot_event event = WIRE_SALVAGE(bot_event, json);
        events.hits += event.kind == BOT_EVENT_HIT;
        events.kills += event.kind == BOT_EVENT_KILLED;
        events.deaths += event.kind == BOT_EVENT_DIED;
        events.damage += event.kind == BOT_EVENT_DAMAGED ? event.amount : 0;
        events.has_spawned |= event.kind == BOT_EVENT_SPAWNED;
    }
    return events;
}

static const json_t *weapon_of(const struct tick_cursor *cursor, int number)
{
    return json_array_get(cursor->weapons, (size_t)number);
}

static bool is_of_body(const json_t *tick)
{
    json_int_t features = whole_of(json_object_get(tick, "features"));
    return features & BOT_FEATURE_BODY ||
           (!(features & BOT_FEATURE_UNITS) && field_flag(json_object_get(tick, "self"), "alive"));
}

// Moving

/// What a tick shows is taken to last until the next.
static void count_time(struct body_measures *measures, double seconds)
{
    const bot_self *self = &measures->before.self;
    double speed = hypotf(self->velocity.x, self->velocity.y);
    measures->seconds_alive += seconds;
    if (speed >= STILL_BELOW) {
        measures->seconds_moving += seconds;
        measures->distance += speed * seconds;
    } else if (self->on_ground) {
        measures->seconds_still += seconds;
    }
}

static bool has_teleported(const bot_self *before, const bot_self *now, double seconds)
{
    double speed = fmaxf(bot_vec_length(before->velocity), bot_vec_length(now->velocity));
    return bot_distance(before->position, now->position) > speed * seconds + TELEPORT_SLACK;
}

/// Goes by the push upward, since a player who hops may touch the ground only between two ticks.
static bool has_jumped(const bot_self *before, const bot_self *now, double damage)
{
    float rise = now->velocity.z;
    return !now->on_ground && !now->in_water && damage < THROWING_DAMAGE && rise <= MOST_JUMP &&
           rise - fmaxf(before->velocity.z, 0) >= LEAST_JUMP;
}

/// `share` is 0 for the first and 1 for the second.
static bot_angles facing_between(bot_angles from, bot_angles to, float share)
{
    return (bot_angles){from.yaw + share * bot_angle_wrap(to.yaw - from.yaw),
                        from.pitch + share * (to.pitch - from.pitch)};
}

/// The facing is read by a clock of its own. Read at each tick, a hand's tremor would add more at a
/// higher rate.
static void count_turns(struct body_measures *measures, const struct moment *now)
{
    const struct moment *before = &measures->before;
    while (now->time - measures->glance_time >= TURN_SPAN) {
        measures->glance_time += TURN_SPAN;
        float share =
            (float)(measures->glance_time - before->time) / (float)(now->time - before->time);
        bot_angles facing = facing_between(before->self.facing, now->self.facing, share);
        double angle =
            angle_between(bot_angles_direction(measures->glance), bot_angles_direction(facing));
        add_sample(&measures->turns, angle / fsm_time_seconds(TURN_SPAN), 1);
        measures->glance = facing;
    }
}

// Shooting

/// Returns how many of the shots were of a kind that strikes at once.
static long count_shots(struct body_measures *measures, const struct tick_cursor *cursor,
                        const struct moment *now)
{
    const struct moment *before = &measures->before;
    long instant = 0;
    for (int number = 1; number < BOT_WEAPON_SLOTS; number++) {
        int had = before->self.ammo[number], left = now->self.ammo[number];
        measures->has_ammo |= had > 0;
        // Ammo that goes from a weapon which is not in hand was lost, not fired.
        if (left < 0 || left >= had ||
            (number != before->self.weapon && number != now->self.weapon)) {
            continue;
        }
        long shots = had - left;
        const json_t *weapon = weapon_of(cursor, number);
        double refire = field_number(weapon, "refire");
        measures->shots += shots;
        if (field_is(weapon, "kind", "hitscan")) {
            instant += shots;
        } else {
            measures->flying += shots;
            measures->launched_at = now->time;
        }
        // The enemy whom a shot has killed is in sight only in the tick before.
        add_sample(&measures->ranges, isnan(before->range) ? now->range : before->range,
                   (double)shots * (refire > 0 ? refire : 1));
    }
    return instant;
}

/// A hit counts only if there is a shot to credit it to, and no shot is credited twice.
static void count_hits(struct body_measures *measures, const struct tick_cursor *cursor, long hits,
                       long instant_shots)
{
    const bot_self *self = &measures->before.self;
    if (instant_shots) {
        measures->hits += hits < instant_shots ? hits : instant_shots;
    } else if (hits && measures->flying &&
               !(self->alive && field_is(weapon_of(cursor, self->weapon), "kind", "melee"))) {
        measures->hits++;
        measures->flying--;
    }
}

void body_measures_add(struct body_measures *measures, const struct tick_cursor *cursor)
{
    measures->has_body |= is_of_body(cursor->tick);
    if (!measures->has_body) {
        return;
    }
    const struct moment *before = &measures->before, now = read_moment(cursor);
    struct happenings events = read_events(cursor->tick);
    double seconds = fsm_time_seconds(now.time) - fsm_time_seconds(before->time);
    bool is_known = !cursor->follows_gap && now.round == before->round &&
                    now.time >= before->time && now.time - before->time <= LONGEST_TICK;
    bool was_alive = is_known && before->self.alive;
    bool is_same_life = was_alive && !events.has_spawned;

    if (was_alive) {
        count_time(measures, seconds);
    }
    if (is_same_life && now.self.alive && !has_teleported(&before->self, &now.self, seconds)) {
        count_turns(measures, &now);
        measures->jumps += has_jumped(&before->self, &now.self, events.damage);
    } else {
        measures->glance_time = now.time;
        measures->glance = now.self.facing;
    }
    if (!is_known || now.time - measures->launched_at > LONGEST_FLIGHT) {
        measures->flying = 0;
    }
    count_hits(measures, cursor, events.hits,
               is_same_life ? count_shots(measures, cursor, &now) : 0);
    measures->kills += events.kills;
    measures->deaths += events.deaths;
    measures->before = now;
}

// The result

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static void set_amount(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key,
                        isfinite(value) ? json_real(round(value * 1e4) / 1e4) : json_null());
}

static void set_count(json_t *object, const char *key, bool is_known, long count)
{
    json_object_set_new(object, key, is_known ? json_integer(count) : json_null());
}

static json_t *measures_json(struct body_measures *measures, bool tells_hits)
{
    json_t *json = json_object();
    double alive = measures->seconds_alive;
    set_amount(json, "seconds_alive", alive);
    set_amount(json, "turn_mean", mean_of(&measures->turns));
    set_amount(json, "turn_p95", quantile_of(&measures->turns, 0.95));
    set_amount(json, "still_share", ratio(measures->seconds_still, alive));
    set_amount(json, "running_speed", ratio(measures->distance, measures->seconds_moving));
    set_amount(json, "jumps_per_minute", ratio(60 * (double)measures->jumps, alive));
    set_count(json, "shots", measures->has_ammo, measures->shots);
    set_count(json, "hits", measures->has_ammo && tells_hits, measures->hits);
    set_amount(json, "accuracy",
               tells_hits ? ratio((double)measures->hits, (double)measures->shots) : NAN);
    set_amount(json, "range_p25", quantile_of(&measures->ranges, 0.25));
    set_amount(json, "range_median", quantile_of(&measures->ranges, 0.5));
    set_amount(json, "range_p75", quantile_of(&measures->ranges, 0.75));
    set_count(json, "kills", true, measures->kills);
    set_count(json, "deaths", true, measures->deaths);
    return json;
}

json_t *body_measures_finish(struct body_measures *measures, const struct tick_cursor *cursor)
{
    bool tells_hits = field_number(cursor->header, "version") > 1; // 1 has no such event
    json_t *json = measures->has_body ? measures_json(measures, tells_hits) : NULL;
    free(measures->turns.items);
    free(measures->ranges.items);
    return json;
}
