// The commands that move, turn and arm a body. They stand until they are replaced.
#include "connectors/gamebots/guest.h"

#define TICK_SECONDS (1.0F / ARENA_TICKS_PER_SECOND)
#define STRIDE (ARENA_RUN_SPEED * TICK_SECONDS)
#define WALKING_PACE 0.4F
#define ARRIVED 1.0F

static bot_id player_at(const struct gb_guest *guest, const struct gb_message *message,
                        const char *key)
{
    const bot_player *player = gb_find_player(guest, gb_text(message, key));
    return player ? player->id : (bot_id){0};
}

/// Turns the body to the thing that `target_key` names, or else to a point. False if neither is.
static bool take_focus(struct gb_guest *guest, const struct gb_message *message,
                       const char *target_key, const char *point_key)
{
    const bot_vec *place = gb_find_place(guest, gb_text(message, target_key));
    if (place) {
        guest->body.focus = *place;
    } else if (!gb_point(message, point_key, &guest->body.focus)) {
        return false;
    }
    guest->body.faces = GB_FACE_POINT;
    guest->body.watched = player_at(guest, message, target_key);
    return true;
}

static void face(struct gb_body *body, bot_angles angles)
{
    body->faces = GB_FACE_ANGLES;
    body->angles = angles;
    body->watched = (bot_id){0};
}

static void stop(struct gb_guest *guest, const struct gb_message *message)
{
    (void)message;
    guest->body.path_length = 0;
    guest->body.runs_ahead = false;
}

static void move(struct gb_guest *guest, const struct gb_message *message)
{
    struct gb_body *body = &guest->body;
    if (!gb_point(message, "FirstLocation", &body->path[0])) {
        return;
    }
    body->runs_ahead = false;
    body->path_length = 1 + gb_point(message, "SecondLocation", &body->path[1]);
    if (!take_focus(guest, message, "FocusTarget", "FocusLocation")) {
        body->faces = GB_FACE_WAY;
        body->watched = (bot_id){0};
    }
}

static void run_ahead(struct gb_guest *guest, const struct gb_message *message)
{
    (void)message;
    face(&guest->body, gb_body_command(&guest->body, &guest->seen).facing);
    guest->body.path_length = 0;
    guest->body.runs_ahead = true;
}

static void turn_to(struct gb_guest *guest, const struct gb_message *message)
{
    bot_angles angles;
    if (!gb_has(message, "Target") && gb_angles(message, "Rotation", &angles)) {
        face(&guest->body, angles);
    } else {
        take_focus(guest, message, "Target", "Location");
    }
}

static void rotate(struct gb_guest *guest, const struct gb_message *message)
{
    bot_angles angles = gb_body_command(&guest->body, &guest->seen).facing;
    float degrees = (float)(gb_int(message, "Amount", 0) % GB_FULL_TURN) * 360 / GB_FULL_TURN;
    if (gb_same(gb_text(message, "Axis"), "Vertical")) {
        angles.pitch = fmaxf(-90, fminf(bot_angle_wrap(angles.pitch + degrees), 90));
    } else {
        angles.yaw = bot_angle_wrap(angles.yaw - degrees);
    }
    face(&guest->body, angles);
}

static void set_walk(struct gb_guest *guest, const struct gb_message *message)
{
    guest->body.walks = gb_bool(message, "Walk", guest->body.walks);
}

static void set_crouch(struct gb_guest *guest, const struct gb_message *message)
{
    guest->body.crouches = gb_bool(message, "Crouch", guest->body.crouches);
}

static void shoot(struct gb_guest *guest, const struct gb_message *message)
{
    struct gb_body *body = &guest->body;
    body->fires = true;
    body->fires_alt = gb_bool(message, "Alt", false);
    body->target = player_at(guest, message, "Target");
    body->has_aim = gb_point(message, "Location", &body->aim);
}

static void hold_fire(struct gb_guest *guest, const struct gb_message *message)
{
    (void)message;
    guest->body.fires = false;
}

static void change_weapon(struct gb_guest *guest, const struct gb_message *message)
{
    const bot_self *self = &guest->seen.self;
    const char *id = gb_text(message, "Id");
    bool wants_best = gb_same(id, "best");
    int chosen = ARENA_NO_WEAPON;
    for (int weapon = ARENA_RIFLE; weapon < ARENA_WEAPON_COUNT; weapon++) {
        bool suits =
            wants_best ? self->ammo[weapon] > 0
                       : gb_same(id, gb_name(guest->house, gb_weapon_classes[weapon].name, 0).text);
        chosen = suits && self->has_weapon[weapon] ? weapon : chosen;
    }
    if (!chosen) {
        return;
    }
    guest->body.weapon = chosen;
    guest->body.fires = false;
    if (!wants_best) {
        const char *held = gb_weapon_classes[self->weapon].name;
        gb_line(&guest->out,
                "WUP {Id %s} {InventoryType XWeapons.%s} {PrimaryAmmo %d} {SecondaryAmmo %d}",
                gb_name(guest->house, held, 0).text, held, self->ammo[self->weapon],
                self->ammo[self->weapon]);
    }
}

const struct gb_order gb_body_orders[] = {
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

/// Runs through the first point without slowing, and stops on the last.
static bot_vec follow_path(struct gb_body *body, bot_vec position, float pace)
{
    while (body->path_length > 0) {
        bot_vec gap = bot_vec_flat(bot_vec_sub(body->path[0], position));
        float distance = bot_vec_length(gap);
        if (distance >= (body->path_length > 1 ? pace * STRIDE : ARRIVED)) {
            return bot_vec_scale(gap, fminf(pace / distance, 1 / STRIDE));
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
static bot_angles choose_facing(struct gb_body *body, const bot_observation *seen, bot_vec move)
{
    bot_vec from = bot_vec_add(seen->self.position, bot_vec_scale(move, STRIDE));
    bot_vec aim = body->aim;
    bot_vec way = body->faces == GB_FACE_WAY ? move : (bot_vec){0};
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

bot_command gb_body_command(struct gb_body *body, const bot_observation *seen)
{
    float pace = body->walks || body->crouches ? WALKING_PACE : 1;
    bot_command command = {
        .move = follow_path(body, seen->self.position, pace),
        .fire = body->fires,
        .weapon = body->weapon,
    };
    command.facing = choose_facing(body, seen, command.move);
    if (body->runs_ahead) {
        command.move =
            bot_vec_scale(bot_angles_direction((bot_angles){command.facing.yaw, 0}), pace);
    }
    return command;
}
