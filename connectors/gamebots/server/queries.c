// A client's questions about the level: rays, reach and routes.
#include "base/array.h"
#include "connectors/gamebots/server/server.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_RAY (250 * GB_SCALE)

enum {
    MAX_ROUTE = 16,
};

struct hit {
    bool is_hit;
    bot_vec point, normal;
    struct gb_name what;
};

static float off_grid_line(float coordinate)
{
    return fabsf(remainderf(coordinate, ARENA_CELL_SIZE));
}

static bot_vec surface_normal(bot_vec point, bot_vec way)
{
    if (way.z < 0 && point.z < 0.01F - GB_WAIST) {
        return (bot_vec){0, 0, 1};
    }
    return off_grid_line(point.x) < off_grid_line(point.y) ? (bot_vec){copysignf(1, -way.x), 0, 0}
                                                           : (bot_vec){0, copysignf(1, -way.y), 0};
}

/// Stops the ray at a body that it meets before `hit`.
static void meet_player(const struct gb_client *client, const bot_player *player, bot_vec from,
                        struct hit *hit)
{
    bot_vec way = bot_vec_unit(bot_vec_sub(hit->point, from));
    bot_vec to_body = bot_vec_sub(player->position, from);
    float along = bot_vec_dot(to_body, way);
    float inside =
        ARENA_BODY_RADIUS * ARENA_BODY_RADIUS - (bot_vec_dot(to_body, to_body) - along * along);
    float distance = along - sqrtf(fmaxf(inside, 0));
    if (inside >= 0 && distance >= 0 && distance < bot_distance(from, hit->point)) {
        bot_vec point = bot_vec_add(from, bot_vec_scale(way, distance));
        *hit = (struct hit){true, point, bot_vec_unit(bot_vec_sub(point, player->position)),
                            gb_name_player(client->shared, player->id)};
    }
}

static struct hit cast(const struct gb_client *client, bot_vec from, bot_vec to, bool hits_players)
{
    const bot_level *level = &client->shared->arena->level.level;
    bot_vec way = bot_vec_sub(to, from);
    bot_vec raised = {0, 0, GB_WAIST}; // These were read as bodies' positions, which lie lower.
    float share = level->trace(level->user, bot_vec_add(from, raised), bot_vec_add(to, raised));
    struct hit hit = {share < 1, bot_vec_add(from, bot_vec_scale(way, share)), .what = {"None"}};
    if (hit.is_hit) {
        hit.normal = surface_normal(hit.point, way);
        hit.what = gb_name(client->shared, "LevelInfo", 0);
    }
    for (size_t i = 0; hits_players && i < client->seen.player_count; i++) {
        meet_player(client, &client->seen.players[i], from, &hit);
    }
    return hit;
}

/// Pogamut spells `id_key` differently in different messages.
static void end_with_hit(struct gb_writer *out, const struct hit *hit, const char *id_key)
{
    gb_line(out, " {Result %b} {HitLocation %p} {HitNormal %u} {%s %s}", hit->is_hit, hit->point,
            hit->normal, id_key, hit->what.text);
}

static void trace(struct gb_client *client, const struct gb_message *message)
{
    bot_vec from = client->seen.self.position;
    bot_vec to;
    gb_point(message, "From", &from);
    if (!gb_point(message, "To", &to)) {
        return;
    }
    bool is_fast = gb_is(message, "FTRACE");
    struct hit hit = cast(client, from, to, !is_fast && gb_bool(message, "TraceActors", false));
    gb_write(&client->out, "%s {Id %s} {From %p} {To %p}", is_fast ? "FTR" : "TRC",
             gb_text(message, "Id"), from, to);
    if (is_fast) {
        gb_line(&client->out, " {Result %b}", hit.is_hit);
    } else {
        end_with_hit(&client->out, &hit, "HitID");
    }
}

static bool find_goal(const struct gb_client *client, const struct gb_message *message,
                      bot_vec *goal)
{
    const bot_vec *place = gb_find_place(client, gb_text(message, "Target"));
    if (place) {
        *goal = *place;
    }
    return place || gb_point(message, "Location", goal);
}

static void check_reach(struct gb_client *client, const struct gb_message *message)
{
    const struct grid *grid = &client->shared->arena->level.map->grid;
    bot_vec from = client->seen.self.position;
    bot_vec to;
    if (!find_goal(client, message, &to)) {
        return;
    }
    gb_line(&client->out, "RCH {Id %s} {Reachable %b} {From %p}", gb_text(message, "Id"),
            grid_lets_body_pass(grid, arena_flatten(from), arena_flatten(to)), from);
}

static void tell_route(struct gb_client *client, struct cell from, struct cell goal)
{
    const struct grid *grid = &client->shared->arena->level.map->grid;
    uint16_t *distances = malloc(2 * sizeof *distances * (size_t)grid_area(grid));
    if (distances && grid_is_floor(grid, from) && grid_is_floor(grid, goal)) {
        grid_flood(grid, goal, distances, distances + grid_area(grid));
        for (int i = 0; i < MAX_ROUTE && (i == 0 || !cell_equal(from, goal)); i++) {
            from = grid_downhill(grid, distances, from);
            bot_vec place = arena_lift(cell_centre(from));
            gb_line(&client->out, "IPTH {RouteId %s} {Location %p}",
                    gb_name_waypoint(client->shared, place).text, place);
        }
    }
    free(distances);
}

static void get_path(struct gb_client *client, const struct gb_message *message)
{
    bot_vec goal;
    gb_line(&client->out, "SPTH {MessageId %s}", gb_text(message, "Id"));
    if (find_goal(client, message, &goal)) {
        tell_route(client, cell_at(arena_flatten(client->seen.self.position)),
                   cell_at(arena_flatten(goal)));
    }
    gb_line(&client->out, "EPTH");
}

static void remove_ray(struct gb_client *client, const struct gb_message *message)
{
    char id[BOT_NAME_SIZE];
    bot_text_copy(id, sizeof id, gb_text(message, "Id"));
    for (int i = client->ray_count - 1; i >= 0; i--) {
        if (gb_same(id, "All") || strcmp(client->rays[i].id, id) == 0) {
            client->rays[i] = client->rays[--client->ray_count];
        }
    }
}

static void add_ray(struct gb_client *client, const struct gb_message *message)
{
    static const struct gb_ray defaults[] = {
        {"StraightAhead", {1, 0, 0}, USUAL_RAY},
        {"45toLeft", {1, 1, 0}, 200 * GB_SCALE},
        {"45toRight", {1, -1, 0}, 200 * GB_SCALE},
    };
    struct gb_ray ray = {
        .direction = {1, 0, 0},
        .length = gb_length(message, "Length") > 0 ? gb_length(message, "Length") : USUAL_RAY,
        .is_fast = gb_bool(message, "FastTrace", false),
        .hits_players = gb_bool(message, "TraceActors", false),
        .follows_floor = gb_bool(message, "FloorCorrection", false),
    };
    bot_text_copy(ray.id, sizeof ray.id, gb_text(message, "Id"));
    gb_vector(message, "Direction", &ray.direction);
    remove_ray(client, message);
    if (gb_same(ray.id, "Default")) {
        memcpy(client->rays, defaults, sizeof defaults);
        client->ray_count = COUNT_OF(defaults);
    } else if (*ray.id && client->ray_count < GB_MAX_RAYS) {
        client->rays[client->ray_count++] = ray;
    }
}

void gb_report_rays(struct gb_client *client)
{
    const bot_self *self = &client->seen.self;
    bot_vec from = self->position;
    for (const struct gb_ray *ray = client->rays; ray < client->rays + client->ray_count; ray++) {
        bot_angles angles = bot_angles_along(ray->direction);
        angles.yaw += self->facing.yaw;
        bot_vec to = bot_vec_add(from, bot_vec_scale(bot_angles_direction(angles), ray->length));
        struct hit hit = cast(client, from, to, ray->hits_players && !ray->is_fast);
        gb_write(
            &client->out,
            "ATR {Id %s} {From %p} {To %p} {FastTrace %b} {FloorCorrection %b} {TraceActors %b}",
            ray->id, from, to, ray->is_fast, ray->follows_floor, ray->hits_players);
        end_with_hit(&client->out, &hit, "HitId");
    }
}

const struct gb_command_handler gb_query_commands[] = {
    {"TRACE", trace},
    {"FTRACE", trace},
    {"CHECKREACH", check_reach},
    {"GETPATH", get_path},
    {"ADDRAY", add_ray},
    {"REMOVERAY", remove_ray},
    {0},
};
