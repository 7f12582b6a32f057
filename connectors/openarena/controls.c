// From a bot's command to what a player would do: keys, mouse and console commands.
#include "connectors/openarena/controls.h"

#include "connectors/openarena/common/little_endian.h"
#include "connectors/openarena/world.h"

#include <stdio.h>

// The keys and the mouse

#define WALKING_KEY 64         // with a key pressed any harder, the game ignores the walk button
#define FULL_PUSH_SPEED 304.0F // running speed, less what a tick in the air adds
#define STEEPEST_PITCH 87

/// The angle to send so that the view, with the server's offset added, is at `degrees`.
static uint16_t mouse_angle(float degrees, int32_t offset)
{
    return (uint16_t)(lroundf(bot_angle_wrap(degrees) * 65536 / 360) - offset);
}

static bot_angles feasible(bot_angles facing, bot_angles present)
{
    if (!oa_float_is_sane(facing.yaw) || !oa_float_is_sane(facing.pitch)) {
        return present;
    }
    facing.pitch = fmaxf(-STEEPEST_PITCH, fminf(STEEPEST_PITCH, facing.pitch));
    return facing;
}

/// A wish in the world's axes as shares of the forward, right and up keys.
static bot_vec key_shares(bot_vec wish, bot_angles facing, bool swimming)
{
    bot_vec ahead = bot_angles_direction((bot_angles){.yaw = facing.yaw});
    bot_vec shares = {bot_vec_dot(wish, ahead), wish.x * ahead.y - wish.y * ahead.x, 0};
    if (swimming) {
        // A swimmer goes where the eyes look, so the up key has to make up for the pitch.
        float pitch = facing.pitch * BOT_RADIANS_PER_DEGREE;
        shares.x /= cosf(pitch);
        shares.z = wish.z - shares.x * sinf(pitch);
    }
    return shares;
}

/// In the air the game adds no speed in a direction in which the body has its running speed
/// already. So, as any player learns, one who wants more pushes at a slant.
static bot_vec slant(bot_vec wish, bot_vec velocity)
{
    bot_vec way = bot_vec_unit(bot_vec_flat(velocity)), left = {-way.y, way.x, 0};
    float speed = bot_vec_length(bot_vec_flat(velocity));
    if (bot_vec_dot(wish, way) * speed <= FULL_PUSH_SPEED) {
        return wish;
    }
    float along = FULL_PUSH_SPEED / fmaxf(speed, FULL_PUSH_SPEED);
    float aside = copysignf(sqrtf(1 - along * along), bot_vec_dot(wish, left));
    return bot_vec_add(bot_vec_scale(way, along), bot_vec_scale(left, aside));
}

/// The game takes the direction from all the keys, and the speed from the one pressed hardest.
static void press_keys(struct oa_move *move, bot_vec wish, bot_angles facing, bool swimming,
                       bool walking)
{
    bot_vec shares = key_shares(wish, facing, swimming);
    float hardest = fmaxf(fabsf(shares.x), fmaxf(fabsf(shares.y), fabsf(shares.z)));
    if (oa_vec_is_sane(wish) && hardest > 1e-6F) {
        float speed = fminf(1, bot_vec_length(swimming ? wish : bot_vec_flat(wish)));
        float press = fminf(OA_KEY_DOWN * speed, walking ? WALKING_KEY : OA_KEY_DOWN);
        bot_vec keys = bot_vec_scale(shares, press / hardest);
        move->forward = (int8_t)lroundf(keys.x);
        move->right = (int8_t)lroundf(keys.y);
        move->up = (int8_t)lroundf(keys.z);
    }
}

static uint8_t choose_weapon(int wanted, const bot_self *self, const struct oa_move *last)
{
    if (wanted > 0 && wanted < BOT_WEAPON_SLOTS && self->has_weapon[wanted]) {
        return (uint8_t)wanted;
    }
    // A change takes a while, and asking for the weapon in hand would call it off.
    return self->has_weapon[last->weapon] ? last->weapon : (uint8_t)self->weapon;
}

struct oa_move oa_controls_move(const bot_command *command, const bot_self *self,
                                const struct oa_snapshot *snapshot, const struct oa_move *last)
{
    const struct oa_player *player = &snapshot->player;
    bot_angles facing = feasible(command->facing, self->facing);
    struct oa_move move = {
        .time = snapshot->time,
        .pitch = mouse_angle(-facing.pitch, player->pitch_offset),
        .yaw = mouse_angle(facing.yaw, player->yaw_offset),
    };
    if (player->body == OA_BODY_DEAD || player->body == OA_BODY_INTERMISSION) {
        // A click asks to respawn, or says that we are ready for the next match.
        move.buttons = last->buttons & OA_BUTTON_ATTACK ? 0 : OA_BUTTON_ATTACK;
    } else if (self->alive) {
        bool flies = !self->on_ground && !self->in_water;
        press_keys(&move, flies ? slant(command->move, self->velocity) : command->move, facing,
                   self->in_water, command->walk);
        if (command->jump && (self->in_water || !(player->body_flags & OA_BODY_JUMP_HELD))) {
            move.up = OA_KEY_DOWN;
        } else if (command->crouch) {
            move.up = -OA_KEY_DOWN;
        }
        bool fire = command->fire && !(player->body_flags & OA_BODY_JUST_SPAWNED);
        bool use = command->use && !(last->buttons & OA_BUTTON_USE); // Holding it does nothing.
        move.buttons = (uint16_t)((fire ? OA_BUTTON_ATTACK : 0) | (use ? OA_BUTTON_USE : 0) |
                                  (command->walk ? OA_BUTTON_WALK : 0));
        move.weapon = choose_weapon(command->weapon, self, last);
    }
    return move;
}

#define LEGS_RESTART 0x80
#define LEGS_WALK 14
#define LEGS_WALK_BACK 33
#define LEAST_PUSH 0.5F // of speed, for which whole numbers are sent

/// The game remembers the last direction after the keys are let go, so it takes other signs to tell
/// that they are still held.
static bot_vec infer_move(const struct oa_player *before, const struct oa_player *after)
{
    bot_vec way = bot_angles_direction((bot_angles){after->yaw + 45 * (float)(after->keys & 7), 0});
    bool has_run = after->stride && after->stride != before->stride;
    bool has_pushed = after->ground == OA_ENTITY_NONE &&
                      bot_vec_dot(bot_vec_sub(after->velocity, before->velocity), way) > LEAST_PUSH;
    bool flies_flat_out =
        after->ground == OA_ENTITY_NONE && bot_vec_dot(after->velocity, way) >= FULL_PUSH_SPEED;
    return has_run || has_pushed || flies_flat_out ? way : (bot_vec){0};
}

bot_command oa_controls_infer(const struct oa_player *before, const struct oa_player *after)
{
    bot_command command = {.facing = oa_facing(before->yaw, before->pitch)};
    if (oa_player_is_alive(before) && oa_player_is_alive(after) &&
        after->tallies[OA_TALLY_SPAWNS] == before->tallies[OA_TALLY_SPAWNS]) {
        int32_t legs = after->legs & ~LEGS_RESTART;
        bool is_teleported = after->yaw_offset != before->yaw_offset;
        command.facing = is_teleported ? command.facing : oa_facing(after->yaw, after->pitch);
        command.move = infer_move(before, after);
        command.walk =
            bot_vec_length(command.move) > 0 && (legs == LEGS_WALK || legs == LEGS_WALK_BACK);
        command.jump = after->body_flags & ~before->body_flags & OA_BODY_JUMP_HELD;
        command.crouch = after->body_flags & OA_BODY_CROUCHED;
        command.fire = after->flags & OA_ENTITY_FIRING;
        command.weapon =
            after->weapon != before->weapon && after->weapon < BOT_WEAPON_SLOTS ? after->weapon : 0;
        command.use = before->stats[OA_STAT_HOLDABLE] && !after->stats[OA_STAT_HOLDABLE];
    }
    return command;
}

// Console commands

// The server's own intervals, with a margin for uneven delays on the way.
#define FLOOD_INTERVAL FSM_MS(1200)
#define TEAM_INTERVAL FSM_MS(5500)

#define SCORES_INTERVAL FSM_MS(500)

void oa_requests_say(struct oa_requests *requests, const char *text)
{
    if (*text && requests->chat_taken - requests->chat_sent < OA_MAX_WAITING_CHAT) {
        oa_text_sanitize(requests->chat[requests->chat_taken++ % OA_MAX_WAITING_CHAT], OA_CHAT_SIZE,
                         text);
    }
}

bool oa_requests_seated(const struct oa_requests *requests, const struct oa_world *world)
{
    const struct oa_player *player = &world->snapshot.player;
    bool any_team = !requests->team || !(world->level->features & BOT_FEATURE_TEAMS);
    return !oa_player_is_spectator(player) &&
           (any_team || player->tallies[OA_TALLY_TEAM] == (int32_t)requests->team);
}

bool oa_requests_ask_for_team(struct oa_requests *requests, const struct oa_world *world,
                              struct oa_client *client)
{
    // In a team game "free" leaves the choice to the server, which evens the teams out.
    static const char *const commands[] = {"team free", "team red", "team blue"};
    requests->team_at = world->time + TEAM_INTERVAL;
    return oa_client_command(client, commands[requests->team]);
}

static bool ask_for_team(struct oa_requests *requests, const struct oa_world *world,
                         struct oa_client *client)
{
    return !oa_requests_seated(requests, world) && world->time >= requests->team_at &&
           oa_requests_ask_for_team(requests, world, client);
}

static bool pass_on_chat(struct oa_requests *requests, struct oa_world *world,
                         struct oa_client *client)
{
    if (requests->chat_sent == requests->chat_taken) {
        return false;
    }
    const char *text = requests->chat[requests->chat_sent % OA_MAX_WAITING_CHAT];
    char command[OA_CLIENT_COMMAND_SIZE];
    snprintf(command, sizeof command, "say \"%s\"", text);
    if (!oa_client_command(client, command)) {
        return false;
    }
    oa_events_note_said(world, text);
    requests->chat_sent++;
    return true;
}

static bool ask_for_scores(struct oa_requests *requests, struct oa_world *world,
                           struct oa_client *client)
{
    if (!world->scores_stale || world->time < requests->scores_at ||
        !oa_client_command(client, "score")) {
        return false;
    }
    world->scores_stale = false;
    requests->scores_at = world->time + SCORES_INTERVAL;
    return true;
}

void oa_requests_make(struct oa_requests *requests, struct oa_world *world,
                      struct oa_client *client)
{
    const char *info = oa_stream_config(world->stream, OA_CONFIG_SERVER);
    bool paced = oa_info_number(info, "sv_floodProtect", 1) != 0;
    // The server's second starts when it gets a command, which may be long after we first sent it.
    if (paced && client->commands_acknowledged != client->command_count) {
        requests->next_at = world->time + FLOOD_INTERVAL;
    }
    if (world->time < requests->next_at) {
        return;
    }
    bool asked = ask_for_team(requests, world, client) || pass_on_chat(requests, world, client) ||
                 ask_for_scores(requests, world, client);
    if (asked && paced) {
        requests->next_at = world->time + FLOOD_INTERVAL;
    }
}
