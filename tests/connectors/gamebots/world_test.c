// What the connector makes of things that only a real server sends, and the orders that it gives.
#include "tests/connectors/gamebots/rig.h"

#include <stdio.h>
#include <stdlib.h>

static const char handshake[] =
    "NFO {Gametype BotCTFGame} {Level CTF-T} {WeaponStay True} {BlueBaseLocation 1100,0,44}\n"
    "ITC {InventoryType W.Gun} {PickupType W.GunPickup} {ItemCategory Weapon} {PriAmmoType W.Lead}"
    " {PriMaxAmount 120} {PriInstantHit True} {PriDamageMin 6} {PriDamageMax 8} {PriFireRate "
    "0.16}\n"
    "ITC {InventoryType W.Goo} {PickupType W.GooPickup} {ItemCategory Weapon} {PriProjType W.Glob}"
    " {PriSpeed 1100} {PriDamage 30} {PriDamageRadius 220} {PriTossed True} {PriLifeSpan 2}"
    " {PriFireOnRelease True} {PriFireRate 0.1} {PriFireModeType W.Drip} {SecFireModeType W.Gush}"
    " {SecFireOnRelease True} {SecFireRate 1}\n"
    "ITC {PickupType W.LeadPickup} {ItemCategory Ammo} {PriAmmoType W.Lead} {Amount 50}\n"
    "ITC {PickupType XPickups.SuperHealthPack} {ItemCategory Health} {SuperHeal True}\n"
    "NAV {Id T.xRedFlagBase0} {Location 0,0,44}\nINGP {Id T.Spot} {Flags 8} {NeededJump 9,0,560}\n"
    "NAV {Id T.Spot} {Location 0,-440,44}\nINGP {Id T.xRedFlagBase0} {Flags 1}\n"
    "INV {Id T.Keg} {NavPointId T.Spot} {Location 0,-440,70} {Type xpickups.superhealthpack}\n"
    "INV {Id T.Box} {Location 110,0,44} {Type W.LeadPickup}\n"
    "PLR {Id T.Foe} {Name Foe} {Team 1}\nPLR {Id T.Fan} {Spectator True}\nEHS\n"
    "INITED {BotId T.Me} {HealthMax 199} {GroundSpeed 440} {AccelRate 2200} {DodgeSpeedFactor "
    "1.5}\n"
    "SPW\nAIN {Id T.Gun1} {Type W.Gun}\nIPK {Id T.Gift} {Type W.GunPickup} {Amount 100}\n"
    "BEG {Time 9}\nSLF {BotId T.Me} {Team 0} {Location 0,0,44} {FloorLocation 0,0,0} {Health 100}"
    " {Weapon T.Gun1} {PrimaryAmmo 100}\nEND {Time 9}\n";

static bot_observation hear(struct gb_world *world, const char *lines)
{
    bot_observation seen;
    world_hear(world, lines);
    gb_world_observe(world, &seen);
    return seen;
}

static struct gb_world *enter(void)
{
    struct gb_world *world = gb_world_create();
    bot_observation seen = hear(world, handshake);
    ck_assert(seen.event_count == 1 && seen.events->kind == BOT_EVENT_SPAWNED);
    return world;
}

FSM_TEST(the_handshake_describes_weapons_and_items)
{
    struct gb_world *world = enter();
    const bot_level *level = &world->level;
    const bot_weapon *gun = &level->weapons[1];
    const bot_weapon *goo = &level->weapons[2];
    ck_assert(gun->kind == BOT_WEAPON_HITSCAN && gun->damage == 7 && gun->refire == FSM_MS(160));
    ck_assert(goo->kind == BOT_WEAPON_PROJECTILE && goo->damage == 30 && goo->falls);
    ASSERT_NEAR(((bot_vec){goo->speed, goo->splash_radius, goo->range}), 800, 160, 1600);
    const bot_item *keg = &level->items[0];
    const bot_item *box = &level->items[1];
    ck_assert(keg->kind == BOT_ITEM_HEALTH && keg->limit == 199 && keg->respawn == FSM_SECONDS(55));
    ASSERT_NEAR(keg->position, 0, 320, 24);
    ck_assert(box->weapon == 1 && box->amount == 50 && box->limit == 120);
    ck_assert_int_eq(box->respawn, FSM_MS(27500));
    ck_assert(!level->trace && level->agility == 5 && world->score_count == 2);
    gb_world_destroy(world);
}

FSM_TEST(links_get_their_kinds_or_are_refused)
{
    static const struct {
        const char *from, *link, *to;
        int kind; ///< -1 if refused.
    } cases[] = {
        {"", "{Flags 1}", "", BOT_LINK_WALK},
        {"", "{Flags 273}", "", BOT_LINK_WALK},
        {"", "{Flags 1} {CollisionH 30}", "", BOT_LINK_CROUCH},
        {"", "{Flags 9}", "", BOT_LINK_GAP},
        {"", "{Flags 9}", "{Location 100,0,60}", BOT_LINK_BARRIER},
        {"", "{Flags 9}", "{Location 100,0,-200}", BOT_LINK_LEDGE},
        {"{JumpPad True}", "{Flags 32} {NeededJump 0,0,900}", "", BOT_LINK_JUMP_PAD},
        {"{Teleporter True}", "{Flags 32}", "{Teleporter True}", BOT_LINK_TELEPORT},
        {"{LiftCenter True}", "{Flags 32}", "{Location 100,0,300}", BOT_LINK_LIFT},
        {"", "{Flags 3}", "", -1},
        {"", "{Flags 4}", "", -1},
        {"", "{Flags 64}", "", -1},
        {"", "{Flags 129}", "", -1},
        {"", "{Flags 513}", "", -1},
        {"", "{Flags 256} {NeededJump 0,0,681}", "", -1},
        {"", "{Flags 256} {OnlyTranslocator True}", "", -1},
        {"", "{Flags 1} {CollisionR 20}", "", -1},
        {"", "{Flags 1}", "{LiftJumpExit True}", -1},
        {"", "{Flags 1}", "{Id elsewhere}", -1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char lines[512];
        snprintf(lines, sizeof lines,
                 "INGP {Id b}\nNAV {Id a} {Location 0,0,0} %s\nINGP {Id b} %s\n"
                 "NAV %s {Id b} {Location 500,0,0}\nEHS\n",
                 cases[i].from, cases[i].link, cases[i].to);
        struct gb_world *world = gb_world_create();
        world_hear(world, lines);
        int kind = world->level.link_count ? (int)world->level.links->kind : -1;
        ck_assert_msg(kind == cases[i].kind, "kind %d from:\n%s", kind, lines);
        gb_world_destroy(world);
    }
}

FSM_TEST(a_batch_shows_players_items_shots_and_flags)
{
    struct gb_world *world = enter();
    bot_observation seen =
        hear(world, "DAM {Damage 9} {Instigator T.Foe}\nDAM {Damage 4}\nBEG {Time 9.05}\n"
                    "PLS {Id T.Foe} {Score 3}\nTES {Id 1} {Team 1} {Score 2}\n"
                    "SLF {BotId T.Me} {Location 0,0,144} {FloorLocation 0,0,0}\n"
                    "PLR {Id T.Foe} {Location 0,440,144} {Weapon w.goo} {Firing 2}\n"
                    "INV {Id T.Loot} {Location 5,5,5} {Type W.GooPickup} {Dropped True}\n"
                    "NAV {Id T.Spot} {ItemSpawned True}\n"
                    "PRJ {Id T.P1} {Type W.Glob} {Location 1,1,1} {Origin 0,440,144}\n"
                    "FLG {Team 0} {State HELD} {Location 0,440,144} {Holder T.Foe}\n"
                    "FLG {Team 1} {State Home}\nEND {Time 9.05}\nBEG {Time 9.1}\n");
    const bot_player *foe = seen.players;
    ck_assert(seen.time == FSM_MS(50) && !seen.self.on_ground && seen.self.health == 100);
    ck_assert(seen.player_count == 1 && foe->weapon == 2 && foe->firing && foe->has_flag);
    ck_assert(foe->team == BOT_TEAM_BLUE && seen.team_scores[BOT_TEAM_BLUE] == 2);
    ck_assert(seen.item_count == 2 && !seen.items[0].respawn && seen.level->item_count == 2);
    ck_assert(bot_id_equal(seen.items[1].id, seen.level->items[0].id));
    ck_assert(bot_id_equal(seen.projectiles->owner, foe->id) && seen.projectiles->weapon == 2);
    ck_assert(seen.flags[0].state == BOT_FLAG_CARRIED && !seen.flags[1].located);
    ASSERT_NEAR(seen.flags[0].base, 0, 0, 24);
    ASSERT_NEAR(seen.flags[1].base, 800, 0, 24);
    ASSERT_NEAR(seen.events[0].direction, 0, -1, 0);
    ASSERT_NEAR(seen.events[1].direction, 0, 0, 0);
    ck_assert_uint_eq(hear(world, "END {Time 9.1}\n").player_count, 0);
    gb_world_destroy(world);
}

FSM_TEST(ammo_is_tracked_for_weapons_put_away_and_lost_on_death)
{
    struct gb_world *world = enter();
    bot_self self = hear(world, "AIN {Id T.Goo1} {Type W.Goo}\nIPK {Type W.GooPickup} {Amount 20}\n"
                                "WUP {Id T.Gun1} {PrimaryAmmo 40}\nIPK {Id T.Box} {Amount 50}\n")
                        .self;
    ck_assert(self.has_weapon[2] && self.ammo[2] == 20 && self.ammo[1] == 90);
    ck_assert_int_eq(hear(world, "IPK {Id T.Box} {Amount 50}\n").self.ammo[1], 120);
    ck_assert(!hear(world, "THROWN {Id T.Goo1}\n").self.has_weapon[2]);
    bot_observation seen = hear(world, "DIE {Killer T.Foe}\n");
    ck_assert(!seen.self.alive && !seen.self.has_weapon[1] && seen.self.ammo[1] == 0);
    ck_assert_str_eq(seen.events->name, "Foe");
    gb_world_destroy(world);
}

FSM_TEST(a_restart_is_a_new_round_with_a_new_life)
{
    struct gb_world *world = enter();
    bot_observation seen =
        hear(world, "KIL {Id T.Foe} {Killer T.Me}\nAIN {Id T.Goo1} {Type W.Goo}\n");
    ck_assert(seen.round == 1 && seen.self.score == 1);
    seen = hear(world, "GAMERESTART {Started True}\nSPW\nAIN {Id T.Gun2} {Type W.Gun}\n"
                       "IPK {Type W.GunPickup} {Amount 100}\nGAMERESTART {Finished True}\n"
                       "BEG\nSLF {BotId T.Me}\nEND {Time 10}\n");
    ck_assert(seen.round == 2 && seen.self.score == 0 && seen.event_count == 1);
    ck_assert(seen.self.alive && seen.self.ammo[1] == 100 && !seen.self.has_weapon[2]);
    gb_world_destroy(world);
}

static const char *orders(struct gb_controls *controls, const struct gb_world *world,
                          bot_command command)
{
    static char text[1024];
    struct gb_writer out = {0};
    gb_controls_apply(controls, world, &command, &out);
    snprintf(text, sizeof text, "%.*s", (int)out.size, out.bytes);
    gb_writer_release(&out);
    return text;
}

FSM_TEST(a_command_becomes_orders_which_are_taken_back_when_it_ends)
{
    struct gb_world *world = enter();
    struct gb_controls controls = {0};
    bot_command strafe = {.move = {0, 1, 0}, .fire = true, .jump = true, .say = "a}\r\nQUIT"};
    ck_assert_str_eq(orders(&controls, world, strafe),
                     "MESSAGE {Text a_??QUIT} {Global True}\r\n"
                     "SHOOT {Location 20000.00,0.00,82.00}\r\n"
                     "MOVE {FirstLocation 0.00,-100.00,44.00} {SecondLocation 0.00,-200.00,44.00} "
                     "{FocusLocation 20000.00,0.00,82.00}\r\n"
                     "JUMP {DoubleJump True} {Force 560.00}\r\n");
    ck_assert_str_eq(orders(&controls, world, (bot_command){.move = {NAN}, .weapon = 99}),
                     "STOPSHOOT\r\nSTOP\r\nTURNTO {Location 20000.00,0.00,82.00}\r\n");
    ASSERT_CONTAINS(orders(&controls, world, (bot_command){.move = {0.3F}}), "SETWALK {Walk True}");
    ASSERT_CONTAINS(orders(&controls, world, (bot_command){.jump = true}), "JUMP\r\n");
    gb_world_destroy(world);
}

FSM_TEST(a_weapon_is_asked_for_once_and_one_that_charges_is_let_go)
{
    struct gb_world *world = enter();
    struct gb_controls controls = {0};
    bot_command fire = {.weapon = 2, .fire = true};
    hear(world, "AIN {Id T.Goo1} {Type W.Goo}\n");
    ASSERT_CONTAINS(orders(&controls, world, fire), "CHANGEWEAPON {Id T.Goo1}");
    ASSERT_LACKS(orders(&controls, world, fire), "CHANGEWEAPON");
    hear(world, "BEG\nSLF {Weapon T.Goo1}\nEND {Time 9.2}\n");
    ASSERT_CONTAINS(orders(&controls, world, fire), "STOPSHOOT");
    ASSERT_CONTAINS(orders(&controls, world, fire), "SHOOT {");
    gb_world_destroy(world);
}

FSM_TEST(batches_that_are_passed_over_or_that_an_even_server_leaves_out_are_missed)
{
    struct gb_world *world = enter();
    ck_assert_uint_eq(hear(world, "END {Time 9.25}\n").missed_ticks, 0);
    ck_assert_uint_eq(hear(world, "END {Time 9.3}\nEND {Time 9.35}\n").missed_ticks, 1);
    ck_assert_uint_eq(hear(world, "END {Time 9.4}\n").missed_ticks, 0);
    ck_assert_uint_eq(hear(world, "END {Time 9.6}\n").missed_ticks, 3);
    ck_assert_uint_eq(hear(world, "DIE\nPONG {Time 10}\n").missed_ticks, 0);
    ck_assert_uint_eq(hear(world, "SPW\nEND {Time 12}\n").missed_ticks, 0);
    ck_assert_uint_eq(hear(world, "GAMERESTART {Finished True}\nEND {Time 15}\n").missed_ticks, 0);
    gb_world_destroy(world);
}

FSM_TEST(the_long_steps_of_an_uneven_server_are_no_missed_ticks)
{
    struct gb_world *world = enter();
    ck_assert_uint_eq(hear(world, "END {Time 9.06}\n").missed_ticks, 0);
    ck_assert_uint_eq(hear(world, "END {Time 9.11}\n").missed_ticks, 0);
    ck_assert_uint_eq(hear(world, "END {Time 9.26}\n").missed_ticks, 0);
    ck_assert_uint_eq(hear(world, "END {Time 9.36}\nEND {Time 9.43}\n").missed_ticks, 1);
    gb_world_destroy(world);
}

FSM_TEST(sounds_are_placed_and_known_by_their_class)
{
    struct gb_world *world = enter();
    bot_observation seen = hear(
        world,
        "BEG\nHRN {Source T.Foe} {Type w.goo} {Rotation 0,16384,0} {Distance 440}\n"
        "HRN {Source T.Door} {Type W.Glob} {Rotation 16384,0,0} {Distance 110}\n"
        "HRN {Source T.Foe} {Rotation 0,0,0}\nEND {Time 9.05}\nBEG\n"
        "HRP {Source T.Box} {Type w.leadpickup} {Rotation 0,0,0} {Distance 110}\nEND {Time 9.1}\n");
    const bot_sound *sounds = seen.sounds;
    ck_assert(seen.features & BOT_FEATURE_HEARING && seen.sound_count == 3);
    ck_assert(sounds[0].kind == BOT_SOUND_SHOT && sounds[0].weapon == 2);
    ck_assert(bot_id_equal(sounds[0].source, gb_id_of("T.Foe")));
    ASSERT_NEAR(sounds[0].position, 0, -320, 24);
    ck_assert(sounds[1].kind == BOT_SOUND_OTHER && !sounds[1].source.index);
    ASSERT_NEAR(sounds[1].position, 0, 0, 104);
    ck_assert(sounds[2].kind == BOT_SOUND_PICKUP && !sounds[2].source.index);
    ck_assert_str_eq(sounds[2].name, seen.level->items[1].name);
    for (int i = 0; i <= GB_MAX_SOUNDS; i++) {
        world_hear(world, "HRN {Rotation 0,0,0} {Distance 1}\n");
    }
    ck_assert_uint_eq(hear(world, "").sound_count, GB_MAX_SOUNDS);
    ck_assert_uint_eq(hear(world, "").sound_count, 0);
    gb_world_destroy(world);
}

FSM_TEST(hits_deaths_of_others_and_two_bumps_a_second_are_events)
{
    struct gb_world *world = enter();
    bot_observation seen = hear(
        world, "JOIN {Id T.Pal} {Name Pal}\nHIT {Id T.Foe} {Damage 7}\nHIT {Id T.Me} {Damage 2}\n"
               "KIL {Id T.Foe} {Killer T.Pal}\nKIL {Id T.Pal} {Killer None}\nWAL {Normal 0,1,0}\n"
               "BMP {Id T.Foe}\nBEG\nEND {Time 9.5}\nBMP {Id T.Foe} {Location -50,0,44}\n");
    const bot_event *events = seen.events;
    ck_assert_uint_eq(seen.event_count, 5);
    ck_assert(events[0].kind == BOT_EVENT_HIT && events[0].amount == 7);
    ck_assert(events[1].kind == BOT_EVENT_OTHER_DIED &&
              bot_id_equal(events[1].by, gb_id_of("T.Pal")));
    ck_assert(!strcmp(events[1].name, "Foe") && !strcmp(events[1].text, "Pal"));
    ck_assert(events[2].kind == BOT_EVENT_OTHER_DIED && !events[2].by.index);
    ck_assert(events[3].kind == BOT_EVENT_BUMPED && !events[3].other.index);
    ASSERT_NEAR(events[3].direction, 0, 1, 0);
    ck_assert(events[4].kind == BOT_EVENT_BUMPED && !strcmp(events[4].name, "Foe"));
    ASSERT_NEAR(events[4].direction, -1, 0, 0);
    gb_world_destroy(world);
}

FSM_TEST(double_damage_runs_out_or_ends_with_death_and_crouching_shows)
{
    struct gb_world *world = enter();
    bot_observation seen =
        hear(world, "BEG\nSLF {UDamageTime 40.00} {Crouched True}\n"
                    "PLR {Id T.Foe} {Location 1,1,1} {Crouched True}\nEND {Time 10}\n");
    ck_assert(seen.self.crouching && seen.players->crouching);
    ck_assert_int_eq(seen.self.powerups[BOT_POWERUP_DAMAGE], FSM_SECONDS(30));
    ck_assert_int_eq(hear(world, "BEG\nEND {Time 41}\n").self.powerups[BOT_POWERUP_DAMAGE], 0);
    seen = hear(world, "BEG\nSLF {UDamageTime 70.00}\nEND {Time 42}\nDIE\n");
    ck_assert(!seen.self.powerups[BOT_POWERUP_DAMAGE] && !seen.self.crouching);
    gb_world_destroy(world);
}

FSM_TEST(walking_dodging_and_secondary_fire_are_ordered_where_the_game_has_them)
{
    struct gb_world *world = enter();
    struct gb_controls controls = {0};
    const unsigned extras = BOT_FEATURE_JUMPING | BOT_FEATURE_DODGING | BOT_FEATURE_SECONDARY_FIRE;
    bot_observation seen =
        hear(world,
             "AIN {Id T.Goo1} {Type W.Goo}\nBEG\nSLF {Weapon T.Goo1} {Rotation 0,49152,0}\nEND\n");
    ck_assert_uint_eq(seen.features & extras, extras);
    const char *told = orders(&controls, world,
                              (bot_command){.move = {1}, .fire = true, .walk = true, .dodge = {1}});
    ASSERT_CONTAINS(told, "SETWALK {Walk True}");
    ASSERT_CONTAINS(told, "DODGE {Direction 0.00,1.00,0.00}");
    bot_command gush = {.fire = true, .secondary = true, .dodge = {NAN}};
    told = orders(&controls, world, gush);
    ASSERT_CONTAINS(told, "STOPSHOOT\r\nSHOOT {Location 20000.00,0.00,82.00} {Alt True}");
    ASSERT_LACKS(told, "DODGE");
    hear(world, "BEG\nEND {Time 9.95}\n");
    ASSERT_LACKS(orders(&controls, world, gush), "STOPSHOOT");
    hear(world, "BEG\nEND {Time 10}\n");
    ASSERT_LACKS(orders(&controls, world, gush), "SHOOT {");
    gb_world_destroy(world);

    world = gb_world_create();
    seen = hear(world, "MUT {Name Botwright.NoJumping}\nEHS\nINITED {DodgeSpeedFactor "
                       "0.00}\nSPW\nBEG\nSLF\nEND\n");
    ck_assert_uint_eq(seen.features & extras, 0);
    told = orders(&controls, world, (bot_command){.fire = true, .secondary = true, .dodge = {1}});
    ASSERT_CONTAINS(told, "SHOOT {");
    ASSERT_LACKS(told, "Alt");
    ASSERT_LACKS(told, "DODGE");
    gb_world_destroy(world);
}
