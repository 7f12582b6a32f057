#include "tests/games/openarena/field.h"

#include "connectors/openarena/common/little_endian.h"
#include "connectors/openarena/connector.h"
#include "connectors/openarena/map/archives.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <zip.h>

#define HEADER_SIZE 144
#define CAPACITY 16384
#define EDGE 16000

static const char fixtures[] = "{ classname worldspawn }\n"
                               "{ classname info_player_deathmatch origin \"0 -2000 24\" }\n"
                               "{ classname info_player_deathmatch origin \"500 -2000 24\" }\n"
                               "{ classname team_CTF_redplayer origin \"0 -2500 24\" }\n"
                               "{ classname team_CTF_blueplayer origin \"500 -2500 24\" }\n"
                               "{ classname team_CTF_redflag origin \"0 -3000 24\" }\n"
                               "{ classname team_CTF_blueflag origin \"500 -3000 24\" }\n";

static void add_lump(struct oa_file *file, size_t index, const void *bytes, size_t size)
{
    ck_assert_uint_le(file->size + size, CAPACITY);
    oa_put_u32(file->bytes + 8 + 8 * index, (uint32_t)file->size);
    oa_put_u32(file->bytes + 12 + 8 * index, (uint32_t)size);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

/// One solid brush, in a tree of one node and one leaf.
static void add_floor(struct oa_file *file)
{
    static const int32_t shader[18] = {[17] = 1}, node[9] = {0, -1, -1}, leaf[12] = {[11] = 1};
    static const int32_t member[] = {0}, brush[] = {0, 6, 0};
    static const int32_t sides[][2] = {{0}, {1}, {2}, {3}, {4}, {5}};
    static const float planes[][4] = {{-1, 0, 0, EDGE}, {1, 0, 0, EDGE}, {0, -1, 0, EDGE},
                                      {0, 1, 0, EDGE},  {0, 0, -1, 64},  {0, 0, 1, 0}};
    static const struct {
        float box[6];
        int32_t surfaces[2], brushes[2];
    } world = {{-EDGE, -EDGE, -64, EDGE, EDGE, EDGE}, {0, 0}, {0, 1}};
    add_lump(file, 1, shader, sizeof shader);
    add_lump(file, 2, planes, sizeof planes);
    add_lump(file, 3, node, sizeof node);
    add_lump(file, 4, leaf, sizeof leaf);
    add_lump(file, 6, member, sizeof member);
    add_lump(file, 7, &world, sizeof world);
    add_lump(file, 8, brush, sizeof brush);
    add_lump(file, 9, sides, sizeof sides);
}

void field_pack(const char *archive, const char *name, const char *entities)
{
    struct oa_file file = {.bytes = (uint8_t[CAPACITY]){'I', 'B', 'S', 'P', 46},
                           .size = HEADER_SIZE};
    char text[CAPACITY], entry[64];
    add_floor(&file);
    snprintf(text, sizeof text, "%s%s", fixtures, entities);
    add_lump(&file, 0, text, strlen(text) + 1);

    snprintf(entry, sizeof entry, "maps/%s.bsp", name);
    zip_t *zip = zip_open(scratch_path(archive), ZIP_CREATE, NULL);
    ck_assert_ptr_nonnull(zip);
    zip_source_t *source = zip_source_buffer(zip, file.bytes, file.size, 0);
    ck_assert_int_ge(zip_file_add(zip, entry, source, ZIP_FL_OVERWRITE), 0);
    ck_assert_int_eq(zip_close(zip), 0);
    setenv(OA_MAPS_VARIABLE, scratch_path(""), 1);
}

struct game *field_start(bot_mode mode, const char *entities, const char *settings)
{
    field_pack("field.pk3", "field", entities);
    return game_start("field", mode, settings);
}

/// Teleports a player, which shoves it northwards, and lets it come to rest.
static void send_north(struct game *game, struct player *player, float x, float y)
{
    char command[64];
    snprintf(command, sizeof command, "setviewpos %.0f %.0f 24 90", x, y);
    game_cheat(game, player, command);
    game_play(game, 1.5);
}

void field_place(struct game *game, struct player *player, float x, float y)
{
    send_north(game, player, x, y);
    send_north(game, player, x, 2 * y - player->seen.self.position.y);
}

const struct oa_snapshot *field_snapshot(const struct player *player)
{
    const struct oa_snapshot *all = oa_connector_client(&player->connector)->stream->snapshots;
    const struct oa_snapshot *latest = all;
    for (size_t i = 0; i < OA_KEPT_SNAPSHOTS; i++) {
        latest = all[i].sequence > latest->sequence ? &all[i] : latest;
    }
    return latest;
}
