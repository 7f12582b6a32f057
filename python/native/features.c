// The default observation: what the bot knows, as it lies from where it stands and faces.
// docs/python.md says what each feature means.
#include "learner.h"

#define FAR 2000.0F       // a distance that counts as 1
#define WALL_REACH 500.0F // likewise, for a wall
#define FINE_ANGLE 20.0F  // degrees off the aim point that count as 1
#define FULL_HEALTH 200.0F
#define FULL_AMMO 50.0F
#define STALE_SECONDS 5.0F
#define WALL_RAYS 8

/// All zeros if there is none.
struct place {
    float known, ahead, left, up, distance;
};

struct motion {
    float ahead, left, up;
};

struct features {
    float health, armour, ammo, melee, projectile, on_ground, pitch;
    struct motion velocity;
    float was_hit, hit_ahead, hit_left;
    struct place enemy;
    float enemy_visible, enemy_age, enemy_faces_us, enemy_firing, aim_left, aim_up;
    struct motion enemy_velocity;
    struct place heard, incoming, items[4];
    float walls[WALL_RAYS];
};

#define PLACE(name) name "_known", name "_ahead", name "_left", name "_up", name "_distance"
#define MOTION(name) name "_ahead", name "_left", name "_up"

// clang-format off
static const char *const names[] = {
    "health", "armour", "ammo", "weapon_melee", "weapon_projectile", "on_ground", "pitch",
    MOTION("velocity"),
    "hit", "hit_ahead", "hit_left",
    PLACE("enemy"),
    "enemy_visible", "enemy_age", "enemy_faces_us", "enemy_firing", "aim_left", "aim_up",
    MOTION("enemy_velocity"),
    PLACE("heard"), PLACE("incoming"),
    PLACE("health_item"), PLACE("armour_item"), PLACE("weapon_item"), PLACE("ammo_item"),
    "wall_0", "wall_45", "wall_90", "wall_135", "wall_180", "wall_225", "wall_270", "wall_315",
};
// clang-format on

#define FEATURE_COUNT (sizeof names / sizeof *names)
_Static_assert(FEATURE_COUNT * sizeof(float) == sizeof(struct features), "each has a name");

const char *feature_name(size_t index)
{
    return index < FEATURE_COUNT ? names[index] : NULL;
}

struct frame {
    bot_vec origin, ahead, left;
    float top_speed;
};

static struct motion turned(const struct frame *frame, bot_vec way, float scale)
{
    return (struct motion){bot_vec_dot(way, frame->ahead) * scale,
                           bot_vec_dot(way, frame->left) * scale, way.z * scale};
}

static struct place place_of(const struct frame *frame, bot_vec point)
{
    bot_vec line = bot_vec_sub(point, frame->origin);
    struct motion way = turned(frame, bot_vec_unit(line), 1);
    return (struct place){1, way.ahead, way.left, way.up, bot_vec_length(line) / FAR};
}

static void read_body(const bot_agent *me, const struct frame *frame, struct features *out)
{
    const bot_self *self = &me->view->self;
    bot_weapon_kind kind = me->view->level->weapons[self->weapon].kind;
    out->health = (float)self->health / FULL_HEALTH;
    out->armour = (float)self->armour / FULL_HEALTH;
    out->ammo = (float)bot_shots_left(me, self->weapon) / FULL_AMMO;
    out->melee = (float)(kind == BOT_WEAPON_MELEE);
    out->projectile = (float)(kind == BOT_WEAPON_PROJECTILE);
    out->on_ground = self->on_ground;
    out->pitch = self->facing.pitch / 90;
    out->velocity = turned(frame, self->velocity, 1 / frame->top_speed);
    const bot_event *hit = bot_view_event(me->view, BOT_EVENT_DAMAGED);
    if (hit) {
        struct motion from = turned(frame, hit->direction, 1);
        out->was_hit = 1;
        out->hit_ahead = from.ahead;
        out->hit_left = from.left;
    }
}

static void read_enemy(const bot_agent *me, const struct frame *frame, const bot_player *enemy,
                       struct features *out)
{
    const bot_self *self = &me->view->self;
    bot_angles aim =
        bot_angles_along(bot_vec_sub(bot_aim_point(me, enemy, self->weapon), self->eye));
    out->enemy = place_of(frame, enemy->position);
    out->enemy_visible = enemy->visible;
    out->enemy_age = (float)fsm_time_seconds(me->view->time - enemy->seen_at) / STALE_SECONDS;
    out->enemy_faces_us = bot_vec_dot(bot_angles_direction(enemy->facing),
                                      bot_vec_unit(bot_vec_sub(self->position, enemy->position)));
    out->enemy_firing = enemy->firing;
    out->aim_left = bot_angle_wrap(aim.yaw - self->facing.yaw) / FINE_ANGLE;
    out->aim_up = (aim.pitch - self->facing.pitch) / FINE_ANGLE;
    out->enemy_velocity = turned(frame, enemy->velocity, 1 / frame->top_speed);
}

static const bot_heard_player *last_heard_enemy(const bot_view *view)
{
    const bot_heard_player *last = NULL;
    for (size_t i = 0; i < view->heard_count; i++) {
        const bot_heard_player *heard = &view->heard[i];
        bool is_enemy = !view->self.team || heard->team != view->self.team;
        last = is_enemy && (!last || heard->heard_at > last->heard_at) ? heard : last;
    }
    return last;
}

const bot_item *nearest_item(const bot_agent *me, bot_item_kind kind)
{
    const bot_view *view = me->view;
    const bot_item *nearest = NULL;
    float least = INFINITY;
    for (size_t i = 0; i < view->item_count; i++) {
        const bot_item *item = &view->items[i];
        if (item->kind == kind && bot_distance(view->self.position, item->position) < least &&
            bot_view_can_take(view, item)) {
            least = bot_distance(view->self.position, item->position);
            nearest = item;
        }
    }
    return nearest;
}

static void read_surroundings(const bot_agent *me, const struct frame *frame, struct features *out)
{
    const bot_level *level = me->view->level;
    const bot_heard_player *heard = last_heard_enemy(me->view);
    const bot_projectile *incoming = bot_incoming(me);
    out->heard = heard ? place_of(frame, heard->position) : out->heard;
    out->incoming = incoming ? place_of(frame, incoming->position) : out->incoming;
    for (bot_item_kind kind = BOT_ITEM_HEALTH; kind <= BOT_ITEM_AMMO; kind++) {
        const bot_item *item = nearest_item(me, kind);
        out->items[kind - BOT_ITEM_HEALTH] =
            item ? place_of(frame, item->position) : (struct place){0};
    }
    bot_vec way = bot_vec_scale(frame->ahead, WALL_REACH);
    for (int ray = 0; ray < WALL_RAYS; ray++) {
        out->walls[ray] =
            level->trace ? level->trace(level->user, frame->origin, bot_vec_add(frame->origin, way))
                         : 1;
        way = bot_vec_scale((bot_vec){way.x - way.y, way.x + way.y, 0}, sqrtf(0.5F));
    }
}

void features_read(const bot_agent *me, float *values)
{
    const bot_view *view = me->view;
    bot_vec ahead = bot_angles_direction((bot_angles){view->self.facing.yaw, 0});
    struct frame frame = {
        view->self.position, ahead, {-ahead.y, ahead.x, 0}, 2 * view->level->run_speed};
    union {
        struct features named;
        float values[FEATURE_COUNT];
    } all = {0};
    read_body(me, &frame, &all.named);
    const bot_player *enemy = bot_nearest_enemy(me);
    if (enemy) {
        read_enemy(me, &frame, enemy, &all.named);
    }
    read_surroundings(me, &frame, &all.named);
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        float value = all.values[i];
        values[i] = value > 1 ? 1 : value > -1 ? value : -1;
    }
}
