// The files that OpenArena 0.8.8 ships.
#include "connectors/openarena/common/little_endian.h"
#include "connectors/openarena/map/level.h"
#include "tests/games/openarena/field.h"

#include <stdio.h>
#include <stdlib.h>

static struct oa_archives *archives;
static bot_error error;

static void open_archives(void)
{
    ck_assert_msg(!oa_archives_open(&archives, &error), "%s", error.message);
}

static struct oa_file read_file(const char *format, const char *stem)
{
    char name[128];
    struct oa_file file;
    snprintf(name, sizeof name, format, stem);
    ck_assert_msg(!oa_archives_read(archives, name, &file, &error), "%s", error.message);
    return file;
}

struct demo {
    int records, gamestates, snapshots;
    char map[BOT_NAME_SIZE];
    struct oa_player last;
};

static void play_record(struct demo *demo, struct oa_stream *stream, const uint8_t *record)
{
    struct oa_update update;
    size_t size = oa_u32_at(record + 4);
    ck_assert_msg(!oa_stream_read(stream, oa_u32_at(record), record + 8, size, &update, &error),
                  "record %d: %s", demo->records, error.message);
    ck_assert_uint_eq(update.bytes_read, size);
    demo->records++;
    demo->gamestates += update.gamestate;
    demo->snapshots += update.snapshot != NULL;
    demo->last = update.snapshot ? update.snapshot->player : demo->last;
}

/// A demo is a list of messages, each after its sequence and its size, and then two times -1.
static struct demo play_demo(struct oa_file file)
{
    struct demo demo = {0};
    struct oa_stream *stream = oa_stream_create();
    size_t at = 0;
    for (; oa_s32_at(file.bytes + at + 4) != -1; at += 8 + oa_u32_at(file.bytes + at + 4)) {
        play_record(&demo, stream, file.bytes + at);
    }
    ck_assert_uint_eq(at + 8, file.size);
    oa_info_text(oa_stream_config(stream, OA_CONFIG_SERVER), "mapname", demo.map, sizeof demo.map);
    oa_stream_destroy(stream);
    free(file.bytes);
    return demo;
}

FSM_TEST(the_demo_of_this_version_parses_to_its_last_byte)
{
    open_archives();
    struct oa_file file = read_file("demos/%s.dm_71", "demo088-test1");
    ck_assert_uint_eq(file.size, 1072309);
    struct demo demo = play_demo(file);
    ck_assert(demo.records == 3389 && demo.gamestates == 1 && demo.snapshots == 3388);
    ck_assert_str_eq(demo.map, "oa_shouse");
    const int32_t stats[] = {95, 0, 0, 238, 30, 0, 0, 100};
    ck_assert_mem_eq(demo.last.stats, stats, sizeof stats);
}

static void play_old_demo(const char *stem, void *count)
{
    struct demo demo = play_demo(read_file("demos/%s.dm_70", stem));
    ck_assert_int_eq(demo.gamestates + demo.snapshots, demo.records);
    ++*(int *)count;
}

FSM_TEST(the_nine_older_demos_parse_to_their_last_byte)
{
    open_archives();
    int count = 0;
    oa_archives_list(archives, "demos/", ".dm_70", play_old_demo, &count);
    ck_assert_int_eq(count, 9);
}

static void load_bsp(const char *map, void *count)
{
    struct oa_file file = read_file("maps/%s.bsp", map);
    struct oa_bsp *bsp;
    ck_assert_msg(!oa_bsp_load(&file, &bsp, &error), "%s", error.message);
    ASSERT_CONTAINS(oa_bsp_entities(bsp), "worldspawn");
    oa_bsp_destroy(bsp);
    free(file.bytes);
    ++*(int *)count;
}

static void load_aas(const char *map, void *count)
{
    struct oa_file file = read_file("maps/%s.aas", map);
    struct oa_aas *aas;
    ck_assert_msg(!oa_aas_load(&file, &aas, &error), "%s", error.message);
    ck_assert_uint_gt(aas->link_count, 0);
    struct oa_file walls = read_file("maps/%s.bsp", map);
    ck_assert_uint_eq(aas->bsp_checksum, oa_bsp_checksum(&walls));
    oa_aas_destroy(aas);
    free(walls.bytes);
    free(file.bytes);
    ++*(int *)count;
}

FSM_TEST_WITHIN(every_map_loads, 90)
{
    open_archives();
    int maps = 0, area_files = 0;
    oa_archives_list(archives, "maps/", ".bsp", load_bsp, &maps);
    oa_archives_list(archives, "maps/", ".aas", load_aas, &area_files);
    ck_assert(maps >= 72 && area_files >= 71); // Some are in several archives.
}

FSM_TEST(items_on_aggressor_lie_in_their_known_areas)
{
    open_archives();
    struct oa_file file = read_file("maps/%s.aas", "aggressor");
    struct oa_aas *aas;
    ck_assert_int_eq(oa_aas_load(&file, &aas, &error), BOT_OK);
    ck_assert_uint_eq(aas->node_count, 894);
    ck_assert_uint_eq(oa_aas_locate(aas, (bot_vec){-96, 640, -39.875F}), 327);
    ck_assert_uint_eq(oa_aas_locate(aas, (bot_vec){-96, -320, -231.875F}), 882);
    oa_aas_destroy(aas);
    free(file.bytes);
}

FSM_TEST(the_bot_and_the_server_take_a_map_from_the_same_archive)
{
    // The game's own islandctf, in an archive that sorts after all of these, is hidden too.
    field_pack("a_old.pk3", "islandctf", "{ classname ammo_slugs origin \"0 0 24\" count 1 }");
    field_pack("az-new.pk3", "islandctf", "{ classname ammo_slugs origin \"0 0 24\" count 2 }");
    struct game *game = game_start("islandctf", BOT_MODE_DEATHMATCH, "");
    struct player *player = game_join(game, "Ada", BOT_TEAM_NONE);
    game_place(game, player, (bot_vec){-40, 0, 24});
    ck_assert(player->seen.level->items[0].amount == 1 && player->seen.self.ammo[7] == 1);
}
