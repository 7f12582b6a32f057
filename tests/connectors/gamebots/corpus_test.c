// Conversations with Pogamut's Java client, which lie outside the project, and their figures.
#include "tests/connectors/gamebots/rig.h"
#include "tests/connectors/gamebots/strict.h"
#include "tests/support/corpus.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    READ_SIZE = 641, ///< Longer than any line, so that each is also seen cut just once.
    MAX_NAMES = 64,
};

struct figures {
    const char *name;
    size_t client_lines, client_bytes, server_lines, server_bytes;
    const char *client_names, *server_names;
    double last_time;
    bot_vec last_self, last_pose; ///< In Unreal's terms.
};

static const struct figures conversations[] = {
    {"dm-hunter",
     204,
     19525,
     502,
     53246,
     "CONF 5, INIT 1, MOVE 165, READY 1, ROTATE 1, SHOOT 16, STOP 14, STOPSHOOT 1",
     "AIN 4, BEG 48, CONFCH 5, CWP 2, DAM 1, DIE 1, EHS 1, EINV 1, EITC 1, EMOV 1, EMUT 1, ENAV 1, "
     "END 48, ENGP 9, EPLR 1, HELLO_BOT 1, INGP 24, INITED 1, INV 2, IPK 4, ITC 4, NAV 9, NFO 1, "
     "PLR 16, PLS 9, SHS 1, SINV 1, SITC 1, SLF 48, SMOV 1, SMUT 1, SNAV 1, SNGP 9, SPLR 1, SPW 2, "
     "UPD 240",
     21.75,
     {589.52F, 163.04F, -78},
     {591.63F, 251.01F, -78}},
    {"ctf-commands",
     64,
     4285,
     537,
     50505,
     "ADDRAY 1, CHANGEWEAPON 1, CHECKREACH 1, CMOVE 1, COMBO 1, CONF 2, DISCONNECT 1, DODGE 1, "
     "FTRACE 1, GETPATH 1, INIT 1, JUMP 2, MESSAGE 1, MOVE 33, PING 1, READY 1, RESPAWN 1, ROTATE "
     "2, SETCROUCH 1, SETWALK 2, SHOOT 2, STOP 1, STOPSHOOT 1, THROW 1, TRACE 1, TURNTO 2",
     "AIN 2, BEG 43, CONFCH 2, CWP 1, EHS 1, EINV 1, EITC 1, EMOV 1, EMUT 1, ENAV 1, END 43, ENGP "
     "9, EPLR 1, EPTH 1, FIN 1, FLG 86, HELLO_BOT 1, INGP 24, INITED 1, INV 2, IPK 2, IPTH 1, ITC "
     "4, NAV 9, NFO 1, PLS 8, PONG 1, SHS 1, SINV 1, SITC 1, SLF 43, SMOV 1, SMUT 1, SNAV 1, SNGP "
     "9, SPLR 1, SPTH 1, SPW 1, TES 16, UPD 211",
     20.5,
     {600, 0, -78},
     {600, 0, -78}},
};

#define CONVERSATIONS_END (conversations + sizeof conversations / sizeof *conversations)

/// NULL, once it has said so, if the corpus is not there.
static const char *load(const char *name, const char *side)
{
    const char *path = corpus_path(text_format("gamebots/%s.%s.txt", name, side));
    return path ? scratch_read(path, NULL) : NULL;
}

struct reading {
    struct tally {
        char name[32];
        int count;
    } tallies[MAX_NAMES];
    size_t name_count, line_count;
    uint64_t digest; ///< Of every key and value.
    struct gb_world *world;
    bot_vec last_self;
};

static void count(struct reading *reading, const struct gb_message *message)
{
    size_t i = 0;
    while (i < reading->name_count && strcmp(reading->tallies[i].name, message->name) != 0) {
        i++;
    }
    if (i == reading->name_count && i + 1 < MAX_NAMES) {
        bot_text_copy(reading->tallies[reading->name_count++].name, 32, message->name);
    }
    reading->tallies[i].count++;
    reading->line_count++;
    for (size_t j = 0; j < message->count; j++) {
        reading->digest = reading->digest * 31 + gb_id_of(message->attributes[j].key).index +
                          gb_id_of(message->attributes[j].value).index;
    }
}

/// The first read has `first` bytes, and the others `size`. Destroy the result's world.
static struct reading read_in_pieces(const char *text, size_t first, size_t size)
{
    struct reading reading = {.world = gb_world_create()};
    struct gb_reader reader = {0};
    struct gb_message message;
    for (size_t at = 0, length = strlen(text), piece = first; at < length; piece = size) {
        at += reader_give(&reader, text + at, piece < length - at ? piece : length - at);
        while (gb_reader_next(&reader, &message)) {
            count(&reading, &message);
            MUST(gb_world_hear(reading.world, &message, &error));
            if (gb_is(&message, "SLF")) {
                reading.last_self = reading.world->self.position;
            }
        }
    }
    return reading;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(a, b);
}

static const char *names_of(struct reading *reading)
{
    static char text[MAX_NAMES * 48];
    char *end = text;
    qsort(reading->tallies, reading->name_count, sizeof *reading->tallies, by_name);
    for (size_t i = 0; i < reading->name_count; i++) {
        end += sprintf(end, ", %s %d", reading->tallies[i].name, reading->tallies[i].count);
    }
    return text + 2;
}

static bool is_at(bot_vec ours, bot_vec unreal)
{
    bot_vec expected = {unreal.x * 8 / 11, -unreal.y * 8 / 11, unreal.z * 8 / 11 - 8};
    return bot_distance(ours, expected) < 0.001F;
}

static uint64_t expect_figures(const struct figures *figures, const char *text, size_t first,
                               size_t size)
{
    struct reading reading = read_in_pieces(text, first, size);
    const struct gb_world *world = reading.world;
    if (reading.line_count != figures->server_lines ||
        strcmp(names_of(&reading), figures->server_names) != 0 ||
        world->level.node_count != 1 + 9 || world->level.link_count != 24 ||
        world->level.item_count != 2 || world->clock != FSM_SECONDS(figures->last_time) ||
        !is_at(reading.last_self, figures->last_self) ||
        !is_at(world->self.position, figures->last_pose)) {
        ck_abort_msg("%s has other figures in reads of %zu and then %zu", figures->name, first,
                     size);
    }
    gb_world_destroy(reading.world);
    return reading.digest;
}

FSM_TEST_WITHIN(the_server_files_read_to_their_figures_cut_at_any_byte, 120)
{
    for (const struct figures *figures = conversations; figures < CONVERSATIONS_END; figures++) {
        const char *text = load(figures->name, "server");
        if (!text) {
            return;
        }
        ck_assert_uint_eq(strlen(text), figures->server_bytes);
        uint64_t whole = expect_figures(figures, text, SIZE_MAX, SIZE_MAX);
        bool is_same = expect_figures(figures, text, 1, 1) == whole;
        for (size_t first = 1; first <= READ_SIZE; first++) {
            is_same &= expect_figures(figures, text, first, READ_SIZE) == whole;
        }
        ck_assert(is_same);
    }
}

FSM_TEST(the_connector_plays_through_the_server_files_sent_a_byte_at_a_time)
{
    for (const struct figures *figures = conversations; figures < CONVERSATIONS_END; figures++) {
        static char step[64 * 1024];
        const char *text = load(figures->name, "server");
        if (!text) {
            return;
        }
        ASSERT_STRICT(text);
        snprintf(step, sizeof step, "1%s", text);
        struct actor actor;
        actor_start(&actor, ARGS(step, "!"));
        bot_connector seat = rig_join(actor.url, (bot_join_options){0});
        bot_observation last = {0};
        int lives = 0;
        for (bot_observation seen; !last.over && !seat.sense(seat.user, &seen, NULL); last = seen) {
            for (size_t i = 0; i < seen.event_count; i++) {
                lives += seen.events[i].kind == BOT_EVENT_SPAWNED;
            }
        }
        ck_assert_int_eq(last.time, FSM_SECONDS(figures->last_time - 10));
        ck_assert_int_eq(lives, strstr(figures->server_names, "SPW 2") ? 2 : 1);
        ck_assert(last.self.ammo[last.self.weapon] > 0 && last.over == !!strstr(text, "\nFIN"));
        seat.close(seat.user);
        actor_finish(&actor);
        peer_close(&actor.peer);
    }
}

/// What shows in the tick after a line, when it was played on forts.
static const char *effect_of(const char *line)
{
    static const char *const effects[][2] = {
        {"CONF {Name Hunter-1 [ITEM", "{Name Hunter-1 [ITEM: "},
        {"CONF {AutoTrace true}", "ATR {Id front}"},
        {"CONF", "CONFCH"},
        {"TRACE", "TRC {Id t1}"},
        {"FTRACE", "FTR {Id t2}"},
        {"GETPATH", "SPTH {MessageId p1}"},
        {"CHECKREACH", "RCH {Id r1}"},
        {"STOPSHOOT", "{Shooting False}"},
        {"STOP", "{Vel 0.00,0.00,0.00}"},
        {"SHOOT {Location 600.0,0.0,-78.0} {Alt", "{AltFiring True}"},
        {"SHOOT", "{Shooting True}"},
        {"SETWALK {Walk true", "{Walking True}"},
        {"SETWALK {Walk false", "{Walking False}"},
        {"SETCROUCH", "{Crouched True}"},
        {"TURNTO {Rotation", "{Rot 1000,16384,0}"},
    };
    for (size_t i = 0; i < sizeof effects / sizeof *effects; i++) {
        if (strncmp(line, effects[i][0], strlen(effects[i][0])) == 0) {
            return effects[i][1];
        }
    }
    return "UPD";
}

/// The point after `key` in `text`.
static bot_vec point_in(const char *text, const char *key)
{
    char *at = strstr(text, key) + strlen(key);
    float x = strtof(at, &at);
    return (bot_vec){x, strtof(at + 1, NULL), 0};
}

/// A MOVE must bring the body no further from its first point, and turn it to any focus.
static void expect_move(const char *line, const char *pose)
{
    bot_vec place = point_in(pose, "{Loc ");
    bot_vec way = bot_vec_sub(point_in(line, "{FirstLocation "), place);
    ck_assert_float_ge(bot_vec_dot(bot_vec_unit(way), point_in(pose, "{Vel ")), -0.1F);
    if (strstr(line, "{FocusLocation ")) {
        float yaw = bot_angles_along(bot_vec_sub(point_in(line, "{FocusLocation "), place)).yaw;
        float faced = point_in(pose, "{Rot ").y * 360 / 65536;
        ck_assert_float_eq_tol(bot_angle_wrap(yaw - faced), 0, 5);
    }
}

static void play_line(struct peer *peer, const char *line, bool *is_seated)
{
    char lines[1024];
    // The file's own setting is put back, so that every tick shows the line's effect.
    snprintf(lines, sizeof lines, "%s\r\nCONF {VisionTime 0.05}\r\n", line);
    *is_seated |= strncmp(line, "INIT", 4) == 0;
    if (!*is_seated || strcmp(line, "DISCONNECT") == 0) {
        peer_say(peer, lines);
    } else if (strcmp(line, "RESPAWN") == 0) {
        peer_say(peer, lines);
        for (peer_await(peer, "DIE {"); !strstr(peer->part, "SPW");) {
            peer_say(peer, "PING\r\n");
            peer_await(peer, "PONG");
        }
    } else if (strcmp(line, "PING") == 0) {
        peer_say(peer, lines);
        peer_await(peer, "PONG {Time");
    } else {
        const char *told = peer_step(peer, lines);
        ASSERT_CONTAINS(told, effect_of(line));
        if (strncmp(line, "MOVE", 4) == 0) {
            expect_move(line, strstr(told, "UPD {"));
        }
    }
}

FSM_TEST(the_server_accepts_every_line_of_the_client_files)
{
    for (const struct figures *figures = conversations; figures < CONVERSATIONS_END; figures++) {
        const char *text = load(figures->name, "client");
        if (!text) {
            return;
        }
        struct reading reading = read_in_pieces(text, 1, 1);
        ck_assert_uint_eq(strlen(text), figures->client_bytes);
        ck_assert_uint_eq(reading.line_count, figures->client_lines);
        ck_assert_str_eq(names_of(&reading), figures->client_names);
        gb_world_destroy(reading.world);

        bot_game_options game = {.mode = strstr(text, "CTF-") ? BOT_MODE_CAPTURE_THE_FLAG
                                                              : BOT_MODE_DEATHMATCH};
        struct rig rig = rig_serve("forts", game, (bot_server_options){.turn_rate = 1e6F});
        struct peer peer = peer_call(&rig);
        bool is_seated = false;
        for (const char *at = text; *at; at = strchr(at, '\n') + 1) {
            char line[512];
            snprintf(line, sizeof line, "%.*s", (int)strcspn(at, "\r"), at);
            play_line(&peer, line, &is_seated);
            if (strcmp(line, "DISCONNECT") == 0) {
                break;
            }
        }
        peer_say(&peer, strstr(text, "DISCONNECT") ? strstr(text, "DISCONNECT") + 12 : "QUIT\r\n");
        ASSERT_CONTAINS(peer_await_end(&peer), "FIN\r\n");
        ASSERT_STRICT(peer.heard);
        peer_close(&peer);
        rig_stop(&rig);
    }
}
