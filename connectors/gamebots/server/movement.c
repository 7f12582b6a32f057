// The commands that move, turn and arm a body. They stand until they are replaced.
#include "connectors/gamebots/server/server.h"

#include <stdlib.h>

#define TICK_SECONDS (1.0F / ARENA_TICKS_PER_SECOND)
#define STRIDE (ARENA_RUN_SPEED * TICK_SECONDS)
#define ARRIVED 1.0F

enum {
    MOST_STEPS_AROUND = 6, ///< Through the sides of cells.
};

static bot_id player_at(const struct gb_client *client, const struct gb_message *message,
                        const char *key)
{
    const bot_player *player = gb_find_player(client, gb_text(message, key));
    return player ? player->id : (bot_id){0};
}

/// Turns the body to the thing that `target_key` names, or else to a point. False if neither is.
static bool take_focus(struct gb_client *client, const struct gb_message *message,
                       const char *target_key, const char *point_key)
{
    const bot_vec *place = gb_find_place(client, gb_text(message, target_key));
    if (place) {
        client->body.focus = *place;
    } else if (!gb_point(message, point_key, &client->body.focus)) {
        return false;
    }
    client->body.faces = GB_FACE_POINT;
    client->body.watched = player_at(client, message, target_key);
    return true;
}

static void face(struct gb_body *body, bot_angles angles)
{
    body->faces = GB_FACE_ANGLES;
    body->angles = angles;
    body->watched = (bot_id){0};
}

static void stop(struct gb_client *client, const struct gb_message *message)
{
    (void)message;
    client->body.path_length = 0;
    client->body.runs_ahead = false;
}

static void move(struct gb_client *client, const struct gb_message *message)
{
    struct gb_body *body = &client->body;
    if (!gb_point(message, "FirstLocation", &body->path[0])) {
        return;
    }
    body->runs_ahead = false;
    body->path_length = 1 + gb_point(message, "SecondLocation", &body->path[1]);
    if (!take_focus(client, message, "FocusTarget", "FocusLocation")) {
        body->faces = GB_FACE_WAY;
        body->watched = (bot_id){0};
    }
}

static void run_ahead(struct gb_client *client, const struct gb_message *message)
{
    (void)message;
    face(&client->body, gb_body_command(client).facing);
    client->body.path_length = 0;
    client->body.runs_ahead = true;
}

static void turn_to(struct gb_client *client, const struct gb_message *message)
{
    bot_angles angles;
    if (!gb_has(message, "Target") && gb_angles(message, "Rotation", &angles)) {
        face(&client->body, angles);
    } else {
        take_focus(client, message, "Target", "Location");
    }
}

static void rotate(struct gb_client *client, const struct gb_message *message)
{
    bot_angles angles = gb_body_command(client).facing;
    float degrees = (float)(gb_int(message, "Amount", 0) % GB_FULL_TURN) * 360 / GB_FULL_TURN;
    if (gb_same(gb_text(message, "Axis"), "Vertical")) {
        angles.pitch = fmaxf(-90, fminf(bot_angle_wrap(angles.pitch + degrees), 90));
    } else {
        angles.yaw = bot_angle_wrap(angles.yaw - degrees);
    }
    face(&client->body, angles);
}

static void set_walk(struct gb_client *client, const struct gb_message *message)
{
    client->body.walks = gb_bool(message, "Walk", client->body.walks);
}

static void set_crouch(struct gb_client *client, const struct gb_message *message)
{
    client->body.crouches = gb_bool(message, "Crouch", client->body.crouches);
}

static void shoot(struct gb_client *client, const struct gb_message *message)
{
    struct gb_body *body = &client->body;
    body->fires = true;
    body->fires_alt = gb_bool(message, "Alt", false);
    body->target = player_at(client, message, "Target");
    body->has_aim = gb_point(message, "Location", &body->aim);
}

static void hold_fire(struct gb_client *client, const struct gb_message *message)
{
    (void)message;
    client->body.fires = false;
}

static void change_weapon(struct gb_client *client, const struct gb_message *message)
{
    const bot_self *self = &client->seen.self;
    const char *id = gb_text(message, "Id");
    bool wants_best = gb_same(id, "best");
    int chosen = ARENA_NO_WEAPON;
    for (int weapon = ARENA_RIFLE; weapon < ARENA_WEAPON_COUNT; weapon++) {
        bool suits = wants_best ? self->ammo[weapon] > 0
                                : gb_same(id, gb_name_weapon(client->shared, weapon).text);
        chosen = suits && self->has_weapon[weapon] ? weapon : chosen;
    }
    if (!chosen) {
        return;
    }
    client->body.weapon = chosen;
    client->body.fires = false;
    if (!wants_best) {
        const char *held = gb_weapon_classes[self->weapon].name;
        gb_line(&client->out,
                "WUP {Id %s} {InventoryType XWeapons.%s} {PrimaryAmmo %d} {SecondaryAmmo %d}",
                gb_name_weapon(client->shared, self->weapon).text, held, self->ammo[self->weapon],
                self->ammo[self->weapon]);
    }
}

const struct gb_command_handler gb_movement_commands[] = {
    {"MOVE", move},
    {"CMOVE", run_ahead},
    {"STOP", stop},
    {"TURNTO", turn_to},
    {"ROTATE", rotate},
    {"SETWALK", set_walk},
    {"SETCROUCH", set_crouch},
    {"SHOOT", shoot},
    {"STOPSHOOT", hold_fire},
    {"CHANGEWEAPON", change_weapon},
    {0},
};

/// Pogamut makes for the next navigation point while it is still 125 units from the last, which on
/// the arena is before the corner. So the way to a near point that a wall bars leads around the
/// wall. Returns whether it does, with the place to make for first in `goal`.
static bool go_around(const struct grid *grid, struct vec2 from, struct vec2 *goal)
{
    struct cell here = cell_at(from), there = cell_at(*goal);
    if (vec2_distance(*goal, cell_centre(there)) > ARRIVED || !grid_is_floor(grid, there) ||
        abs(here.x - there.x) + abs(here.y - there.y) > MOST_STEPS_AROUND ||
        grid_lets_body_pass(grid, from, *goal)) {
        return false;
    }
    uint16_t *distances = malloc(2 * sizeof *distances * (size_t)grid_area(grid));
    if (!distances) {
        return false;
    }
    grid_flood(grid, there, distances, distances + grid_area(grid));
    bool is_near = distances[grid_index(grid, here)] <= MOST_STEPS_AROUND;
    if (is_near) {
        struct vec2 next = cell_centre(grid_downhill(grid, distances, here));
        *goal = grid_lets_body_pass(grid, from, next) ? next : cell_centre(here);
    }
    free(distances);
    return is_near;
}

/// Runs through the first point without slowing, and stops on the last.
static bot_vec follow_path(struct gb_body *body, const struct grid *grid, bot_vec position,
                           float stride)
{
    while (body->path_length > 0) {
        struct vec2 goal = arena_flatten(body->path[0]);
        bool is_detour = go_around(grid, arena_flatten(position), &goal);
        bot_vec gap = bot_vec_flat(bot_vec_sub(arena_lift(goal), position));
        float distance = bot_vec_length(gap);
        if (is_detour || distance >= (body->path_length > 1 ? stride : ARRIVED)) {
            return bot_vec_scale(gap, 1 / fmaxf(distance, stride));
        }
        body->path[0] = body->path[1];
        body->path_length--;
    }
    return (bot_vec){0};
}

/// Where a player in sight will be when this tick's shots are fired.
static bool foresee(const bot_observation *seen, bot_id id, bot_vec *point)
{
    for (size_t i = 0; i < seen->player_count; i++) {
        const bot_player *player = &seen->players[i];
        if (bot_id_equal(player->id, id)) {
            *point = bot_vec_add(player->position, bot_vec_scale(player->velocity, TICK_SECONDS));
            return true;
        }
    }
    return false;
}

/// Shots in the arena go where the body faces, so an aim comes before any focus.
static bot_angles choose_facing(struct gb_body *body, const bot_observation *seen, bot_vec stride)
{
    bot_vec from = bot_vec_add(seen->self.position, stride);
    bot_vec aim = body->aim;
    bot_vec way = body->faces == GB_FACE_WAY ? stride : (bot_vec){0};
    foresee(seen, body->watched, &body->focus);
    if (body->fires && (foresee(seen, body->target, &aim) || body->has_aim)) {
        way = bot_vec_sub(aim, from);
    } else if (body->faces == GB_FACE_POINT) {
        way = bot_vec_sub(body->focus, from);
    } else if (body->faces == GB_FACE_ANGLES) {
        return body->angles;
    }
    return bot_vec_length(bot_vec_flat(way)) > 0.01F ? bot_angles_along(way) : seen->self.facing;
}

bot_command gb_body_command(struct gb_client *client)
{
    struct gb_body *body = &client->body;
    const struct grid *grid = &client->shared->arena->level.map->grid;
    float stride = STRIDE * arena_pace(body->walks, body->crouches);
    bot_command command = {
        .move = follow_path(body, grid, client->seen.self.position, stride),
        .fire = body->fires,
        .weapon = body->weapon,
        .walk = body->walks,
        .crouch = body->crouches,
    };
    command.facing = choose_facing(body, &client->seen, bot_vec_scale(command.move, stride));
    if (body->runs_ahead) {
        command.move = bot_angles_direction((bot_angles){command.facing.yaw, 0});
    }
    return command;
}
