// The batches that a client is sent. What a wall hides is gone from `seen` already.
#include "connectors/gamebots/guest.h"

#define PLAYER_FIELD 214.0F // degrees within which players are told of
#define FAR (5000 * GB_SCALE)
#define BY_AN_ITEM (120 * GB_SCALE)

enum {
    BATCHES_TO_A_SCORE = 5,
    BUMP_TICKS = ARENA_TICKS_PER_SECOND / 2,
};

static bool is_within(const bot_self *self, bot_vec point, float field)
{
    bot_vec ahead = bot_angles_direction((bot_angles){self->facing.yaw, 0});
    bot_vec line = bot_vec_sub(point, self->position);
    return bot_vec_dot(line, ahead) >=
           bot_vec_length(line) * cosf(field / 2 * BOT_RADIANS_PER_DEGREE);
}

bool gb_is_in_view(const bot_self *self, bot_vec point)
{
    float distance = bot_distance(self->position, point);
    return distance < GB_NEAR || (distance < FAR && is_within(self, point, GB_FIELD_OF_VIEW));
}

static bool can_see(const bot_observation *seen, bot_vec point)
{
    return gb_is_in_view(&seen->self, point) &&
           seen->level->trace(seen->level->user, seen->self.eye, point) >= 1;
}

static void tell_scores(struct gb_guest *guest)
{
    const bot_observation *seen = &guest->seen;
    for (const bot_score *score = seen->scores; score < seen->scores + seen->score_count; score++) {
        gb_line(&guest->out, "PLS {Id %s} {Score %d} {Deaths %d}",
                gb_name_player(guest->house, score->id).text, score->score,
                guest->house->arena->game->players[score->id.index - 1].deaths);
    }
    for (int team = 0; seen->features & BOT_FEATURE_TEAMS && team < 2; team++) {
        gb_line(&guest->out, "TES {Id %d} {Team %d} {Score %d}", team, team,
                seen->team_scores[BOT_TEAM_RED + team]);
    }
}

static void tell_self(struct gb_guest *guest)
{
    const bot_self *self = &guest->seen.self;
    const struct gb_body *body = &guest->body;
    struct gb_name id = gb_name_player(guest->house, self->id);
    bool is_firing = body->fires && self->ammo[self->weapon] > 0;
    gb_write(&guest->out,
             "SLF {Id SELF_%s} {BotId %s} {Name %s} {Team %d} {Location %p} {Rotation %a} "
             "{Velocity %v} {FloorLocation %p} {FloorNormal 0.00,0.00,1.00}",
             id.text, id.text, guest->name, gb_team_number(self->team), self->position,
             self->facing, self->velocity,
             (bot_vec){self->position.x, self->position.y, -GB_WAIST});
    gb_write(&guest->out,
             " {Health %d} {Armor %d} {SmallArmor 0} {Adrenaline 0} {Combo None} "
             "{UDamageTime 0.00} {Vehicle False} {Crouched %b} {Walking %b}",
             self->health, self->armour, body->crouches, body->walks);
    gb_line(&guest->out,
            " {Weapon %s} {PrimaryAmmo %d} {SecondaryAmmo %d} {Shooting %b} {AltFiring %b}",
            gb_name(guest->house, gb_weapon_classes[self->weapon].name, 0).text,
            self->ammo[self->weapon], self->ammo[self->weapon], is_firing,
            is_firing && body->fires_alt);
}

static void tell_player(struct gb_guest *guest, const bot_player *player)
{
    if (is_within(&guest->seen.self, player->position, PLAYER_FIELD)) {
        gb_line(&guest->out,
                "PLR {Id %s} {Name %s} {Team %d} {Location %p} {Rotation %a} {Velocity %v} "
                "{Weapon XWeapons.%s} {Firing %d} {Crouched False} {Spectator False}",
                gb_name_player(guest->house, player->id).text, player->name,
                gb_team_number(player->team), player->position, player->facing, player->velocity,
                gb_weapon_classes[player->weapon].name, player->firing);
    }
}

static void tell_item(struct gb_guest *guest, const bot_item *item)
{
    if (gb_is_in_view(&guest->seen.self, item->position)) {
        gb_line(&guest->out,
                "INV {Id %s} {Location %p} {Amount %d} {Type %s} {Dropped False} {Visible True}",
                gb_name_item(guest->house, item).text, item->position, item->amount,
                gb_name_pickup(item).text);
    }
}

static void tell_projectile(struct gb_guest *guest, const bot_projectile *shot)
{
    const bot_self *self = &guest->seen.self;
    const struct arena_weapon_rule *rule = &arena_weapon_rules[shot->weapon];
    const struct arena_player *owner = &guest->house->arena->game->players[shot->owner.index - 1];
    uint64_t serial = (uint64_t)(shot->id.generation - 1) * ARENA_PROJECTILE_IDS + shot->id.index -
                      ARENA_FIRST_PROJECTILE_ID;
    if (gb_is_in_view(self, shot->position)) {
        gb_line(&guest->out,
                "PRJ {Id %s} {Type XWeapons.%s} {Location %p} {Velocity %v} {Direction %u} "
                "{Origin %p} {Speed %l} {DamageRadius %l} {ImpactTime %f}",
                gb_name(guest->house, "RocketProID", serial).text,
                gb_weapon_classes[shot->weapon].projectile, shot->position, shot->velocity,
                bot_vec_unit(shot->velocity), arena_lift(owner->position), rule->speed,
                rule->splash_radius, bot_distance(self->position, shot->position) / rule->speed);
    }
}

static void tell_item_spots(struct gb_guest *guest)
{
    const bot_observation *seen = &guest->seen;
    for (size_t i = 0; !guest->waypoints_off && i < seen->level->item_count; i++) {
        bot_vec place = seen->level->items[i].position;
        if (bot_distance(seen->self.position, place) < BY_AN_ITEM || can_see(seen, place)) {
            gb_line(&guest->out, "NAV {Id %s} {Visible True} {ItemSpawned %b}",
                    gb_name_waypoint(guest->house, place).text,
                    arena_item_is_there(guest->house->arena->game, (int)i));
        }
    }
}

static void tell_flag(struct gb_guest *guest, const bot_flag *flag)
{
    static const char *const states[] = {"Home", "Held", "Dropped"};
    bool is_visible = flag->located && can_see(&guest->seen, flag->position);
    gb_write(&guest->out, "FLG {Id %s} {Team %d} {State %s}",
             gb_name(guest->house, flag->team == BOT_TEAM_RED ? "xRedFlag" : "xBlueFlag", 0).text,
             gb_team_number(flag->team), states[flag->state]);
    if (is_visible) {
        gb_write(&guest->out, " {Location %p} {Holder %s}", flag->position,
                 gb_name_player(guest->house, flag->carrier).text);
    }
    gb_line(&guest->out, " {Visible %b}", is_visible);
}

static void tell_surroundings(struct gb_guest *guest)
{
    const bot_observation *seen = &guest->seen;
    for (size_t i = 0; i < seen->player_count; i++) {
        tell_player(guest, &seen->players[i]);
    }
    for (size_t i = 0; i < seen->item_count; i++) {
        tell_item(guest, &seen->items[i]);
    }
    for (size_t i = 0; i < seen->projectile_count; i++) {
        tell_projectile(guest, &seen->projectiles[i]);
    }
    tell_item_spots(guest);
    for (size_t i = 0; i < seen->flag_count; i++) {
        tell_flag(guest, &seen->flags[i]);
    }
    if (guest->auto_trace) {
        gb_report_rays(guest);
    }
}

/// The game's last batch always has the scores, for nothing else tells who won.
static void tell_batch(struct gb_guest *guest)
{
    struct gb_told *told = &guest->told;
    double time = (double)told->tick / ARENA_TICKS_PER_SECOND;
    gb_line(&guest->out, "BEG {Time %f}", time);
    if (guest->seen.over || (told->batch_count && told->batch_count % BATCHES_TO_A_SCORE == 0)) {
        tell_scores(guest);
    }
    tell_self(guest);
    if (guest->seen.self.alive) {
        tell_surroundings(guest);
    }
    gb_line(&guest->out, "END {Time %f}", time);
    told->batch_count++;
    told->batch_due = told->tick + lround(guest->vision_time * ARENA_TICKS_PER_SECOND);
}

/// A body that has made less than half the way it meant to has run into a wall.
static void tell_bump(struct gb_guest *guest)
{
    const bot_self *self = &guest->seen.self;
    bot_vec lost =
        bot_vec_sub(bot_vec_scale(self->velocity, 1.0F / ARENA_RUN_SPEED), guest->last_move);
    bot_vec ahead =
        bot_vec_add(self->position, bot_vec_scale(bot_vec_unit(lost), -2 * ARENA_BODY_RADIUS));
    const bot_level *level = guest->seen.level;
    if (bot_vec_length(lost) > 0.5F && guest->told.tick >= guest->told.bump_due &&
        level->trace(level->user, self->position, ahead) < 1) {
        guest->told.bump_due = guest->told.tick + BUMP_TICKS;
        gb_line(&guest->out, "WAL {Id %s} {Normal %u} {Location %p}",
                gb_name(guest->house, "LevelInfo", 0).text, bot_vec_unit(lost), self->position);
    }
}

void gb_report_sight(struct gb_guest *guest)
{
    const bot_self *self = &guest->seen.self;
    bool is_awake = self->alive && !guest->batches_off;
    if (self->alive) {
        tell_bump(guest);
    }
    if (guest->seen.over || (is_awake && guest->told.tick >= guest->told.batch_due)) {
        tell_batch(guest);
    }
    if (is_awake) {
        gb_line(&guest->out, "UPD {Loc %p} {Rot %a} {Vel %v}", self->position, self->facing,
                self->velocity);
    }
}
