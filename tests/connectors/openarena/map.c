#include "tests/connectors/openarena/map.h"

#include "connectors/openarena/common/little_endian.h"
#include "connectors/openarena/map/bsp.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <zip.h>

#define CAPACITY 8192

static const char entities[] =
    "{\n\"classname\" \"worldspawn\"\n\"message\" \"a } brace\"\n}\n"
    "{ \"classname\" \"item_armor_combat\" \"origin\" \"-50 0 40\" \"wait\" \"7.5\" \"count\" "
    "\"60\" }\r\n"
    "{ \"origin\" \"50 -20.5 64\" \"classname\" \"item_quad\" }\n"
    "{ \"classname\" \"item_quad\" \"origin\" \"150 0 64\" \"gametype\" \"ctf dom\" }\n"
    "{ \"classname\" \"item_haste\" \"origin\" \"160 0 64\" }\n";

static const struct oa_box models[] = {
    {{12, -40, 0}, {20, 40, 100}},    {{92, 100, 40}, {100, 132, 72}},
    {{-150, 100, 0}, {-86, 164, 16}}, {{-20, -40, 0}, {50, 40, 64}},
    {{0, -4, -4}, {50, 4, 4}},
};

#define MODEL_COUNT (int)(sizeof models / sizeof *models)

/// Appends a word for each letter of `layout`: `i` for an integer and `f` for a float.
static void put(struct oa_file *file, const char *layout, const double *values)
{
    for (; *layout; layout++, values++, file->size += 4) {
        uint32_t word = (uint32_t)(int32_t)*values;
        if (*layout == 'f') {
            memcpy(&word, &(float){(float)*values}, 4);
        }
        oa_put_u32(file->bytes + file->size, word);
    }
}

#define PUT(file, layout, ...) put(file, layout, (const double[32]){__VA_ARGS__})

/// Enters all that was appended since `*start` in the directory.
static void end_lump(struct oa_file *file, size_t directory, size_t index, size_t *start)
{
    oa_put_u32(file->bytes + directory + 8 * index, (uint32_t)*start);
    oa_put_u32(file->bytes + directory + 8 * index + 4, (uint32_t)(file->size - *start));
    *start = file->size;
}

static struct oa_file begin_file(const char *name, const char *magic, uint32_t version,
                                 size_t header)
{
    struct oa_file file = {.bytes = calloc(CAPACITY, 1), .size = header};
    ck_assert_ptr_nonnull(file.bytes);
    bot_text_copy(file.name, sizeof file.name, name);
    memcpy(file.bytes, magic, 4);
    oa_put_u32(file.bytes + 4, version);
    return file;
}

static void put_planes(struct oa_file *file, struct oa_box box)
{
    PUT(file, "ffffffff", -1, 0, 0, -box.min.x, 1, 0, 0, box.max.x);
    PUT(file, "ffffffff", 0, -1, 0, -box.min.y, 0, 1, 0, box.max.y);
    PUT(file, "ffffffff", 0, 0, -1, -box.min.z, 0, 0, 1, box.max.z);
}

static void put_models(struct oa_file *file, size_t *start)
{
    PUT(file, "ffffffiiii", -200, -600, 0, 200, 600, 128, 0, 2, 0, 3);
    for (int i = 0; i < MODEL_COUNT; i++) {
        bot_vec min = models[i].min, max = models[i].max;
        PUT(file, "ffffffiiii", min.x, min.y, min.z, max.x, max.y, max.z, 0, 0, 3 + i, 1);
    }
    end_lump(file, 8, 7, start);
}

static void put_vaults(struct oa_file *file, size_t *start)
{
    static const double rows[] = {-400, -350, -300, -600, -550, -500};
    for (int i = 0; i < 18; i++) {
        PUT(file, "fffiiiiiiii", i % 3 * 100 - 100, rows[i / 3], i % 3 == 1 ? 100 : 0);
    }
    end_lump(file, 8, 10, start);
    for (int shader = 0; shader < 2; shader++) {
        PUT(file, "iiiiiiiiiiiiiiiiiiiiiiiiii", shader, 0, 2, 9 * shader, 9, [24] = 3, 3);
    }
    end_lump(file, 8, 13, start);
}

struct oa_file map_bsp(void)
{
    return map_bsp_with("");
}

struct oa_file map_bsp_with(const char *more_entities)
{
    struct oa_file file = begin_file("room.bsp", "IBSP", 46, 144);
    size_t start = file.size;
    for (int contents = 1; contents <= 32; contents += 31) { // Solid, then water.
        file.size += 68;
        PUT(&file, "i", contents);
    }
    end_lump(&file, 8, 1, &start);
    PUT(&file, "ffffffff", -1, 0, 0, -100, 1, 0, 0, 116); // The wall's faces,
    PUT(&file, "ffffffff", 0, 0, 1, 128, 0, 0, 1, 0);     // its top and the floor,
    PUT(&file, "ffffffff", 0, -1, 0, -500, 1, 0, 0, 100); // the pool's edge and the node's plane.
    for (int i = 0; i < MODEL_COUNT; i++) {
        put_planes(&file, models[i]);
    }
    end_lump(&file, 8, 2, &start);
    PUT(&file, "iiiiiiiii", 5, -1, -2);
    end_lump(&file, 8, 3, &start);
    PUT(&file, "iiiiiiiiiiii", [10] = 0, 3);
    PUT(&file, "iiiiiiiiiiii", [10] = 1, 2);
    end_lump(&file, 8, 4, &start);
    PUT(&file, "iii", 0, 1, 2);
    end_lump(&file, 8, 6, &start);
    PUT(&file, "iiiiiiiii", 0, 3, 0, /* floor */ 3, 1, 0, /* pool */ 4, 1, 1);
    for (int i = 0; i < MODEL_COUNT; i++) {
        PUT(&file, "iii", 6 + 6 * i, 6, 0);
    }
    end_lump(&file, 8, 8, &start);
    for (int plane = 0; plane < 6 + 6 * MODEL_COUNT; plane++) {
        PUT(&file, "ii", plane);
    }
    end_lump(&file, 8, 9, &start);
    put_models(&file, &start);
    put_vaults(&file, &start);
    size_t size = sizeof entities + strlen(more_entities);
    file.bytes = realloc(file.bytes, file.size + size);
    ck_assert_ptr_nonnull(file.bytes);
    snprintf((char *)file.bytes + file.size, size, "%s%s", entities, more_entities);
    file.size += size;
    end_lump(&file, 8, 0, &start);
    return file;
}

struct oa_file map_aas(void)
{
    struct oa_file bsp = map_bsp(), aas = map_aas_for(&bsp);
    free(bsp.bytes);
    return aas;
}

struct oa_file map_aas_for(const struct oa_file *bsp)
{
    struct oa_file file = begin_file("room.aas", "EAAS", 5, 124);
    oa_put_u32(file.bytes + 8, oa_bsp_checksum(bsp));
    size_t start = file.size;
    PUT(&file, "ffffiffffi", 0, 0, 1, 24, 0, 1, 0, 0, 0, 0);
    PUT(&file, "ffffiffffi", 1, 0, 0, 85, 0, 1, 0, 0, 131, 0);
    end_lump(&file, 12, 2, &start);
    PUT(&file, "iiifffffffff", 0);
    PUT(&file, "iiifffffffff", 1, 0, 0, -200, -200, 24, 0, 200, 100, -100, 0, 62);
    PUT(&file, "iiifffffffff", 2, 0, 0, 0, -200, 24, 85, 200, 100, 42, 0, 62);
    PUT(&file, "iiifffffffff", 3, 0, 0, 131, -200, 24, 200, 200, 100, 165, 0, 62);
    end_lump(&file, 12, 7, &start);
    PUT(&file, "iiiiiii", 0);
    PUT(&file, "iiiiiii", 0, 1, [5] = 2, 1);
    PUT(&file, "iiiiiii", 0, 1, [5] = 1, 3);
    PUT(&file, "iiiiiii", /* lava */ 2, 0);
    end_lump(&file, 12, 8, &start);
    PUT(&file, "iiiffffffii", 0);
    PUT(&file, "iiiffffffii", 3, 0, 0, -1, 0, 24, 140, 0, 24, /* rocket jump */ 12, 300);
    PUT(&file, "iiiffffffii", 2, 0, 0, -1, 0, 24, 5, 0, 24, /* walk */ 2, 25);
    PUT(&file, "iiiffffffii", 1, 0, 0, 1, 0, 24, -5, 0, 24, /* teleport */ 10 | 1 << 25, 50);
    end_lump(&file, 12, 9, &start);
    PUT(&file, "iiiiiiiiiiiiiii", 0, 0, 0, 0, 2, 0, 1, 3, -1, 2, 4, -2, 3, -3, 0);
    end_lump(&file, 12, 10, &start);
    for (size_t i = 0; i < 116; i++) {
        file.bytes[8 + i] ^= (uint8_t)(119 * i);
    }
    return file;
}

void map_pack(const char *archive, const char *name, const void *bytes, size_t size)
{
    zip_t *zip = zip_open(scratch_path(archive), ZIP_CREATE, NULL);
    ck_assert_ptr_nonnull(zip);
    ck_assert_int_ge(
        zip_file_add(zip, name, zip_source_buffer(zip, bytes, size, 0), ZIP_FL_OVERWRITE), 0);
    ck_assert_int_eq(zip_close(zip), 0);
}

void map_install(void)
{
    static const char characters[] =
        "\xef\xbb\xbf// {name Ghost}\r\n{\r\nname\tSarge\r\n}\r\n{ name \"Grism\" }";
    struct oa_file bsp = map_bsp(), aas = map_aas();
    map_pack("pak0.pk3", "maps/room.bsp", bsp.bytes, bsp.size);
    map_pack("pak0.pk3", "maps/bare.bsp", bsp.bytes, bsp.size);
    map_pack("pak0.pk3", "scripts/bots.txt", characters, strlen(characters));
    map_pack("pak1.pk3", "maps/Room.aas", aas.bytes, aas.size);
    free(bsp.bytes);
    free(aas.bytes);
    setenv(OA_DATA_VARIABLE, scratch_path(""), 1);
    unsetenv(OA_MAPS_VARIABLE);
}

void map_install_room_with(const char *more_entities)
{
    struct oa_file bsp = map_bsp_with(more_entities), aas = map_aas_for(&bsp);
    map_pack("pak2.pk3", "maps/room.bsp", bsp.bytes, bsp.size);
    map_pack("pak2.pk3", "maps/room.aas", aas.bytes, aas.size);
    free(bsp.bytes);
    free(aas.bytes);
}

uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 8;
}
