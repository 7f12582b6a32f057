#include "tests/fuzz/openarena_script.h"

#include "connectors/openarena/map/level.h"
#include "tests/connectors/openarena/mock.h"

enum {
    TICKS = 6,
    START_MS = 9000,
};

static const struct oa_entity fixtures[] = {
    {MOCK_ARMOUR, OA_TYPE_ITEM, .model = 2, .motion.base = {-50, 0, 15}},
    {71, OA_TYPE_ITEM, .model = OA_KIND_RED_FLAG, .motion.base = {-150, 0, 15}},
    {72, OA_TYPE_ITEM, .model = OA_KIND_BLUE_FLAG, .motion.base = {50, 100, 15}},
    {101, OA_TYPE_MOVER, .model = MAP_DOOR,
     .motion = {OA_MOTION_STOPPING, START_MS, 500, .delta.y = 99}},
    {102, OA_TYPE_MOVER, .model = MAP_BUTTON},
    {103, OA_TYPE_MOVER, .model = MAP_SLAB, .motion = {OA_MOTION_SWINGING, 0, 4000, .delta.z = 32}},
    {105, OA_TYPE_MOVER, .model = MAP_BLADE, .turning = {OA_MOTION_LINEAR, .delta.y = 90}},
};

/// One for each tick.
static const struct oa_entity passers_by[TICKS] = {
    {MOCK_RIVAL_SLOT, OA_TYPE_PLAYER, .weapon = 5, .motion.base = {-120, 30, 24}},
    {MOCK_ARMOUR, OA_TYPE_ITEM, .model = 2, .motion.base = {-50, 0, 15}},
    {101, OA_TYPE_MOVER, .model = MAP_DOOR,
     .motion = {OA_MOTION_STOPPING, START_MS, 500, .delta.y = 99}},
    {200, OA_TYPE_MISSILE, .weapon = 5,
     .motion = {OA_MOTION_LINEAR, START_MS, 0, {-150, 0, 40}, {90}}},
    {201, OA_TYPE_ITEM, .model = 8, .dropped = 1,
     .motion = {OA_MOTION_FALLING, START_MS, 0, {-9, 0, 90}}},
    {202, OA_TYPE_OBITUARY, .other = MOCK_RIVAL_SLOT, .other2 = MOCK_OWN_SLOT},
};

static const char *const commands[TICKS] = {
    "scores 2 3 1 2 3 20 1 0 0 0 0 0 0 0 0 0 0 0 5 1 20 1 0 0 0 0 0 0 0 0 0 0 0",
    "chat \"^1Ri^2val^7\x19: ^2hello\"",
    "cs 23 \"12\"",
    "bcs0 550 \"n\\Late\"",
    "bcs2 550 \"comer\\t\\2\"",
    "cs 22 \"1\"",
};

static void put(FILE *out, uint32_t step, const void *bytes, size_t size)
{
    fwrite(&step, sizeof step, 1, out);
    fwrite(bytes, 1, size, out);
    fwrite("\0\0", 1, -size % 4, out);
}

static void put_field(FILE *out, uint32_t value, uint32_t width)
{
    put(out, width, &value, sizeof value);
}

static void put_string(FILE *out, enum script_step step, const char *text)
{
    put(out, step, text, strlen(text) + 1);
}

static void put_entity(FILE *out, const struct oa_entity *entity)
{
    put_field(out, (uint32_t)entity->number, 10);
    put(out, SCRIPT_ENTITY, entity, sizeof *entity);
}

static void put_config(FILE *out, uint32_t index, const char *text)
{
    put_field(out, OA_SERVER_CONFIG, 8);
    put_field(out, index, 16);
    put_string(out, SCRIPT_STRING, text);
}

static void end_message(FILE *out)
{
    put_field(out, OA_SERVER_END, 8);
    put(out, SCRIPT_SEND, "", 0);
}

static void put_gamestate(FILE *out, enum oa_game_type type, uint32_t command_count)
{
    char rules[80];
    snprintf(rules, sizeof rules, "\\mapname\\room\\g_gametype\\%d\\sv_floodProtect\\0", type);
    put_field(out, 0, 32);
    put_field(out, OA_SERVER_GAMESTATE, 8);
    put_field(out, command_count, 32);
    put_config(out, OA_CONFIG_SERVER, rules);
    put_config(out, OA_CONFIG_SYSTEM, "\\sv_serverid\\77\\sv_pure\\0");
    put_config(out, OA_CONFIG_FIRST_SCORE, "3");
    put_config(out, OA_CONFIG_GAME, "baseoa-1");
    put_config(out, OA_CONFIG_ITEMS, "0010000000000000000000000000100");
    put_config(out, OA_CONFIG_PLAYERS + MOCK_OWN_SLOT, "n\\Botwright\\t\\1");
    put_config(out, OA_CONFIG_PLAYERS + MOCK_RIVAL_SLOT, "n\\^1Ri^2val\\t\\2");
    for (size_t i = 0; i < sizeof fixtures / sizeof *fixtures; i++) {
        put_field(out, OA_SERVER_BASELINE, 8);
        put_entity(out, &fixtures[i]);
    }
    put_field(out, OA_SERVER_END, 8);
    put_field(out, MOCK_OWN_SLOT, 32);
    put_field(out, 0, 32);
    end_message(out);
}

/// The bot crosses the door's threshold, picks the armour up and is hurt.
static struct oa_player player_at(int32_t tick)
{
    return (struct oa_player){
        .origin = {(float)(20 * tick - 60), 0, 24},
        .velocity = {200},
        .eye_height = 26,
        .gravity = 800,
        .run_speed = 320,
        .ground = OA_ENTITY_WORLD,
        .weapon = 2,
        .event_count = tick / 2,
        .events = {OA_EVENT_PICKUP},
        .event_parameters = {2},
        .damage_count = tick / 3,
        .damage = 20,
        .stats = {125 - tick / 3 * 20, [OA_STAT_WEAPONS] = 0x26, [OA_STAT_MAX_HEALTH] = 100},
        .tallies = {[OA_TALLY_TEAM] = BOT_TEAM_RED, [OA_TALLY_ATTACKER] = MOCK_RIVAL_SLOT},
        .ammo = {0, -1, 100, [5] = 10},
    };
}

/// Each but the first builds on the one before.
static void put_snapshot(FILE *out, uint32_t tick)
{
    put_field(out, OA_SERVER_SNAPSHOT, 8);
    put_field(out, START_MS + 100 * tick, 32);
    put_field(out, tick > 0, 8);
    put_field(out, 0, 8);
    put_field(out, 0, 8);
    struct oa_player player = player_at((int32_t)tick);
    put(out, SCRIPT_PLAYER, &player, sizeof player);
    if (tick == 2) {
        put_field(out, MOCK_ARMOUR, 10);
        put_field(out, 1, 1); // it is gone
    }
    put_entity(out, &passers_by[tick]);
    put_field(out, OA_ENTITY_NONE, 10);
    end_message(out);
}

struct fuzz_input openarena_script(enum oa_game_type type)
{
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    put_string(out, SCRIPT_TEXT, "challengeResponse 7 1 71");
    put_string(out, SCRIPT_TEXT, "connectResponse 7");
    put_gamestate(out, type, 0);
    put_field(out, 12, SCRIPT_DATAGRAM);
    fwrite("\1\0\0\x80\0\0\4\0late", 1, 12, out);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        put_field(out, 0, 32);
        put_field(out, OA_SERVER_COMMAND, 8);
        put_field(out, tick + 1, 32);
        put_string(out, SCRIPT_STRING, commands[tick]);
        put_snapshot(out, tick);
    }
    if (type == OA_GAME_TEAM_DEATHMATCH) {
        put_gamestate(out, type, TICKS);
        put_field(out, 0, 32);
        put_snapshot(out, 0);
    }
    fclose(out);
    return (struct fuzz_input){(uint8_t *)bytes, size};
}
