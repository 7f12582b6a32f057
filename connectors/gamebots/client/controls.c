// A tick's command as the server's orders, which name places and last until they are taken back.
#include "connectors/gamebots/client/world.h"

#define STRIDE (100 * GB_SCALE)    // well beyond a tick's run, yet a stalled bot soon stops
#define HORIZON (20000 * GB_SCALE) // so far that a tick's run hardly shifts the angle to it
#define LEAST_MOVE 0.05F
#define LEAST_RUN 0.5F
#define WEAPON_CHANGE FSM_SECONDS(1) // after which the server is asked again

static void choose_weapon(struct gb_controls *controls, const struct gb_world *world, int weapon,
                          struct gb_writer *out)
{
    bool is_under_way =
        weapon == controls->weapon && world->clock - controls->weapon_asked_at < WEAPON_CHANGE;
    if (weapon > 0 && weapon < BOT_WEAPON_SLOTS && world->self.has_weapon[weapon] &&
        weapon != world->self.weapon && !is_under_way) {
        gb_line(out, "CHANGEWEAPON {Id %s}", world->carried[weapon]);
        controls->weapon = weapon;
        controls->weapon_asked_at = world->clock;
    }
}

/// Whether the trigger has been held for long enough, of a weapon that fires on its release.
static bool is_charged(const struct gb_controls *controls, const struct gb_world *world)
{
    int weapon = world->self.weapon;
    const struct gb_weapon_ids *ids = &world->catalog.weapon_ids[weapon];
    fsm_time charge = controls->secondary     ? ids->secondary_charge
                      : ids->fires_on_release ? world->level.weapons[weapon].refire
                                              : 0;
    return controls->firing && charge && world->clock - controls->firing_since >= charge;
}

/// Shoots at a place and never at a target, which the server would aim at for us.
static void work_trigger(struct gb_controls *controls, const struct gb_world *world,
                         const bot_command *command, bot_vec focus, struct gb_writer *out)
{
    bool fire = command->fire && !is_charged(controls, world);
    bool secondary = command->secondary && world->catalog.has_secondary_fire;
    if (controls->firing && (!fire || secondary != controls->secondary)) {
        gb_line(out, "STOPSHOOT");
        controls->firing = false;
    }
    if (fire) {
        gb_line(out, secondary ? "SHOOT {Location %p} {Alt True}" : "SHOOT {Location %p}", focus);
    }
    controls->secondary = secondary;
    controls->firing_since = controls->firing ? controls->firing_since : world->clock;
    controls->firing = fire;
}

static void set_stance(bool *stance, bool wanted, const char *form, struct gb_writer *out)
{
    if (*stance != wanted) {
        gb_line(out, form, wanted);
        *stance = wanted;
    }
}

/// Every MOVE has a second point, or the bot would brake for the first; and a focus, or it would
/// face the way it goes.
static void move(struct gb_controls *controls, const bot_self *self, const bot_command *command,
                 bot_vec focus, struct gb_writer *out)
{
    bot_vec way = command->move;
    float effort = bot_vec_length(way);
    bool moving = isfinite(effort) && effort >= LEAST_MOVE;
    if (moving) {
        bot_vec stride = bot_vec_scale(way, STRIDE / effort);
        bot_vec first = bot_vec_add(self->position, stride);
        set_stance(&controls->walking, command->walk || effort < LEAST_RUN, "SETWALK {Walk %b}",
                   out);
        gb_line(out, "MOVE {FirstLocation %p} {SecondLocation %p} {FocusLocation %p}", first,
                bot_vec_add(first, stride), focus);
    } else {
        if (controls->moving) {
            gb_line(out, "STOP");
        }
        gb_line(out, "TURNTO {Location %p}", focus);
    }
    controls->moving = moving;
}

static void jump(const struct gb_world *world, bot_vec way, struct gb_writer *out)
{
    float take_off = gb_graph_take_off(&world->graph, world->self.position, bot_vec_unit(way));
    if (take_off > GB_JUMP_SPEED) {
        gb_line(out, "JUMP {DoubleJump True} {Force %l}", take_off);
    } else {
        gb_line(out, "JUMP");
    }
}

/// The server takes the direction as seen from where the bot faces.
static void dodge(const bot_self *self, bot_vec way, struct gb_writer *out)
{
    float length = bot_vec_length(bot_vec_flat(way));
    if (isfinite(length) && length > 0) {
        float yaw = bot_angles_along(bot_vec_flat(way)).yaw - self->facing.yaw;
        gb_line(out, "DODGE {Direction %u}", bot_angles_direction((bot_angles){yaw, 0}));
    }
}

void gb_controls_apply(struct gb_controls *controls, const struct gb_world *world,
                       const bot_command *command, struct gb_writer *out)
{
    const bot_self *self = &world->self;
    if (command->say && *command->say) {
        char text[BOT_TEXT_SIZE];
        bot_text_copy(text, sizeof text, command->say);
        gb_line(out, "MESSAGE {Text %s} {Global True}", text);
    }
    if (!self->alive) {
        gb_line(out, "PING");
        return;
    }
    bool has_facing = isfinite(command->facing.yaw) && isfinite(command->facing.pitch);
    bot_vec ahead = bot_angles_direction(has_facing ? command->facing : self->facing);
    bot_vec focus = bot_vec_add(self->eye, bot_vec_scale(ahead, HORIZON));
    focus.z -= GB_WAIST; // It is written like a body's position, which is raised by this.
    choose_weapon(controls, world, command->weapon, out);
    work_trigger(controls, world, command, focus, out);
    set_stance(&controls->crouching, command->crouch, "SETCROUCH {Crouch %b}", out);
    move(controls, self, command, focus, out);
    if (command->jump && (self->on_ground || self->in_water)) {
        jump(world, command->move, out);
    }
    if (world->has_dodging && self->on_ground) {
        dodge(self, command->dodge, out);
    }
}
