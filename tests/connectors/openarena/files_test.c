// Archives, and the two files of a map.
#include "connectors/openarena/common/little_endian.h"
#include "connectors/openarena/map/aas.h"
#include "connectors/openarena/map/bsp.h"
#include "connectors/openarena/map/curves.h"
#include "tests/connectors/openarena/mock.h"
#include "tests/support/scratch.h"

#include <stdlib.h>
#include <sys/stat.h>

static bot_error error;
static struct oa_archives *archives;
static struct oa_file file;
static struct oa_bsp *bsp;
static struct oa_aas *aas;

static bot_status read_note(void)
{
    ck_assert_int_eq(oa_archives_open(&archives, &error), BOT_OK);
    return oa_archives_read(archives, "note.txt", &file, &error);
}

FSM_TEST(the_archive_whose_name_sorts_last_wins)
{
    map_install();
    map_pack("Zed.PK3", "NOTE.txt", "new", 3);
    map_pack("pak1.pk3", "note.txt", "old", 3);
    ck_assert_int_eq(read_note(), BOT_OK);
    ck_assert_str_eq((char *)file.bytes, "new");
}

FSM_TEST(archives_sort_as_the_server_lists_them)
{
    static const char *const rising[] = {"z\xc3\xa9.pk3", "z a.pk3",    "z-a.pk3", "z.pk3",
                                         "z:.pk3",        "z0.pk3",     "z;.pk3",  "zA.pk3",
                                         "Zb.pk3",        "zz-new.pk3", "z[.pk3",  "z_old.pk3",
                                         "z`.pk3",        "z{.pk3",     "z~.pk3"};
    map_install();
    map_pack("z~~\\.pk3", "note.txt", "passed over", 11);
    for (size_t i = 0; i < sizeof rising / sizeof *rising; i++) {
        map_pack(rising[i], "note.txt", rising[i], strlen(rising[i]));
        ck_assert_int_eq(read_note(), BOT_OK);
        ck_assert_str_eq((char *)file.bytes, rising[i]);
        free(file.bytes);
        oa_archives_close(archives);
    }
}

FSM_TEST(archives_whose_names_differ_only_in_case_are_refused)
{
    map_install();
    map_pack("PAK1.pk3", "note.txt", "", 0);
    ASSERT_FAILS(oa_archives_open(&archives, &error), error, BOT_ERROR_FORMAT, "only in case");
}

FSM_TEST(archives_from_the_extra_folder_go_on_top)
{
    map_install();
    mkdir(scratch_path("mine"), 0700);
    map_pack("mine/a.pk3", "note.txt", "mine", 4);
    map_pack("pak1.pk3", "note.txt", "game", 4);
    setenv(OA_MAPS_VARIABLE, scratch_path("mine"), 1);
    ck_assert_int_eq(read_note(), BOT_OK);
    ck_assert_str_eq((char *)file.bytes, "mine");
}

FSM_TEST(an_archive_that_is_no_zip_file_is_named)
{
    map_install();
    scratch_write("broken.pk3", "<html>Not found</html>");
    ASSERT_FAILS(oa_archives_open(&archives, &error), error, BOT_ERROR_FORMAT, "broken.pk3");
}

FSM_TEST(a_flipped_bit_in_an_archive_is_noticed)
{
    map_install();
    map_pack("z.pk3", "note.txt", "abcdefgh", 8);
    size_t size;
    char *zip = (char *)scratch_read(scratch_path("z.pk3"), &size);
    zip[30 + strlen("note.txt") + 3] ^= 1;
    scratch_write_bytes("z.pk3", zip, size);
    ASSERT_FAILS(read_note(), error, BOT_ERROR_FORMAT, "note.txt in z.pk3");
}

FSM_TEST(a_file_over_the_limit_is_refused_unread)
{
    map_install();
    void *zeros = calloc(OA_MAX_FILE_SIZE + 1, 1);
    map_pack("z.pk3", "note.txt", zeros, OA_MAX_FILE_SIZE + 1);
    free(zeros);
    ASSERT_FAILS(read_note(), error, BOT_ERROR_FORMAT, "limit of 64 MB");
}

static void load_room(void)
{
    file = map_bsp();
    ck_assert_msg(!oa_bsp_load(&file, &bsp, &error), "%s", error.message);
    free(file.bytes);
    file = map_aas();
    ck_assert_msg(!oa_aas_load(&file, &aas, &error), "%s", error.message);
}

FSM_TEST(a_wall_stops_a_trace_from_either_side)
{
    load_room();
    ASSERT_NEAR(oa_bsp_trace(bsp, (bot_vec){0, 0, 50}, (bot_vec){200, 0, 50}), 0.5F);
    ASSERT_NEAR(oa_bsp_trace(bsp, (bot_vec){216, 0, 50}, (bot_vec){-184, 0, 50}), 0.25F);
}

FSM_TEST(a_trace_passes_over_a_wall_along_it_and_through_water)
{
    load_room();
    ck_assert(oa_bsp_trace(bsp, (bot_vec){0, 0, 129}, (bot_vec){200, 0, 129}) == 1);
    ck_assert(oa_bsp_trace(bsp, (bot_vec){99.5F, 0, 50}, (bot_vec){99.5F, 900, 50}) == 1);
    ck_assert(oa_bsp_is_liquid(bsp, (bot_vec){0, 501, 50}));
    ck_assert(!oa_bsp_is_liquid(bsp, (bot_vec){0, 499, 50}));
}

FSM_TEST(a_solid_curve_stops_a_trace_from_either_side)
{
    load_room();
    // Halved once, the vault strays 12.5 from its tiles. Some of these lines meet their seams.
    for (int step = -99; step < 100; step++) {
        float x = (float)step, height = 50 - fabsf(x) / 2;
        bot_vec above = {x, -350, 100}, below = {x, -350, 0.01F};
        ck_assert_float_eq_tol(100 - 100 * oa_bsp_trace(bsp, above, below), height, 0.1F);
        ck_assert_float_eq_tol(100 * oa_bsp_trace(bsp, below, above), height, 0.1F);
    }
}

FSM_TEST(a_trace_passes_under_a_curve_over_it_and_through_one_that_is_not_solid)
{
    load_room();
    ck_assert(oa_bsp_trace(bsp, (bot_vec){0, -200, 45}, (bot_vec){0, -450, 45}) == 1);
    ck_assert(oa_bsp_trace(bsp, (bot_vec){-150, -350, 51}, (bot_vec){90, -350, 51}) == 1);
    ck_assert(oa_bsp_trace(bsp, (bot_vec){0, -550, 100}, (bot_vec){0, -550, 1}) == 1);
}

static bot_vec random_point(uint32_t *seed, bot_vec corner, uint32_t range)
{
    corner.x += (float)(next_random(seed) % range);
    corner.y += (float)(next_random(seed) % range);
    corner.z += (float)(next_random(seed) % range);
    return corner;
}

/// Tiles strewn at random over a cube.
static struct oa_mesh strew(uint32_t *seed, uint32_t count)
{
    struct oa_mesh mesh = {calloc(count, sizeof *mesh.tiles), count};
    for (uint32_t i = 0; i < count; i++) {
        bot_vec place = random_point(seed, (bot_vec){0}, 1000);
        for (size_t corner = 0; corner < 4; corner++) {
            mesh.tiles[i].corners[corner] = random_point(seed, place, 150);
        }
    }
    ck_assert(oa_mesh_sort(&mesh));
    return mesh;
}

FSM_TEST(a_mesh_stops_a_line_where_the_nearest_of_its_tiles_would_alone)
{
    enum {
        TILES = 500
    };
    static struct oa_mesh alone[TILES];
    uint32_t seed = 1, same_seed = 1;
    struct oa_mesh mesh = strew(&seed, TILES);
    for (size_t i = 0; i < TILES; i++) {
        alone[i] = strew(&same_seed, 1);
    }
    int hits = 0;
    for (int line = 0; line < 200; line++) {
        bot_vec from = random_point(&seed, (bot_vec){0}, 1000);
        bot_vec to = random_point(&seed, (bot_vec){0}, 1000);
        float nearest = 1;
        for (size_t i = 0; i < TILES; i++) {
            nearest = oa_mesh_trace(&alone[i], from, to, nearest);
        }
        ck_assert_float_eq(oa_mesh_trace(&mesh, from, to, 1), nearest);
        hits += nearest < 1;
    }
    ck_assert(hits > 20 && hits < 180);
    oa_mesh_clear(&mesh);
}

static uint8_t *lump_of(struct oa_file map, size_t lump)
{
    return map.bytes + oa_u32_at(map.bytes + 8 + 8 * lump);
}

FSM_TEST(a_faulty_curve_or_model_is_refused)
{
    static const struct {
        size_t lump, offset;
        uint32_t value;
        const char *fault;
    } cases[] = {
        {13, 96, 4, "an odd number of points"},
        {13, 100, 1, "an odd number of points"},
        {13, 96, 131, "from 3 to 129"},
        {13, 96, 7, "a record that it does not have"},
        {13, 12, UINT32_MAX, "a record that it does not have"},
        {13, 0, 2, "a record that it does not have"},
        {10, 44, 0x7fc00000, "a coordinate is out of range"},
        {7, 28, 3, "a record that it does not have"},
        {7, 40 + 28, 1, "models share surfaces"},
        {7, 40 + 36, 99, "a record that it does not have"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        file = map_bsp();
        oa_put_u32(lump_of(file, cases[i].lump) + cases[i].offset, cases[i].value);
        ASSERT_FAILS(oa_bsp_load(&file, &bsp, &error), error, BOT_ERROR_FORMAT, cases[i].fault);
        free(file.bytes);
    }
}

FSM_TEST(curves_that_make_too_many_tiles_are_refused)
{
    const size_t side = 129, size = side * side * 44;
    file = map_bsp();
    file.bytes = realloc(file.bytes, file.size + size);
    uint8_t *vertices = memset(file.bytes + file.size, 0, size);
    oa_put_u32(vertices + 44 * (side + 1), 0x47000000); // One point far out bends them both ways.
    oa_put_u32(file.bytes + 88, (uint32_t)file.size);
    oa_put_u32(file.bytes + 92, (uint32_t)size);
    file.size += size;
    uint8_t *surface = lump_of(file, 13);
    oa_put_u32(surface + 96, (uint32_t)side);
    oa_put_u32(surface + 100, (uint32_t)side);
    memcpy(surface + 104, surface, 104);
    ASSERT_FAILS(oa_bsp_load(&file, &bsp, &error), error, BOT_ERROR_FORMAT, "500000 tiles");
}

FSM_TEST(areas_become_nodes_and_rocket_jumps_are_left_out)
{
    load_room();
    ck_assert_uint_eq(aas->node_count, 4);
    ck_assert_uint_eq(aas->nodes[1].link_count, 1);
    const bot_link *walk = &aas->links[aas->nodes[1].first_link];
    ck_assert(walk->kind == BOT_LINK_WALK && walk->to == 2 && walk->seconds == 0.25F);
    ASSERT_VEC(walk->end, 5, 0, 24);
    const bot_link *back = &aas->links[aas->nodes[2].first_link];
    ck_assert(back->kind == BOT_LINK_TELEPORT && back->closed_to == BOT_TEAM_BLUE);
    ck_assert(aas->nodes[2].has_floor && !aas->nodes[2].harmful && aas->nodes[3].harmful);
}

FSM_TEST(a_walk_is_as_wide_as_the_border_between_its_areas)
{
    load_room();
    bot_link *walk = &aas->links[aas->nodes[1].first_link];
    walk->start = (bot_vec){0, 0, 24};
    aas->links[aas->nodes[2].first_link].kind = BOT_LINK_GAP; // A teleporter counts as a brink.
    oa_aas_measure_links(aas);
    ck_assert(walk->left > 200 && walk->right > 200 && !walk->brink);
    ck_assert_float_eq(aas->links[aas->nodes[2].first_link].left, 0);
    aas->nodes[2].harmful = true;
    oa_aas_measure_links(aas);
    ck_assert(walk->brink);
}

FSM_TEST(a_link_can_be_added_to_any_node)
{
    load_room();
    ck_assert(oa_aas_add_link(aas, 1, (bot_link){3, BOT_LINK_JUMP_PAD}));
    ck_assert(aas->link_count == 3 && aas->nodes[1].link_count == 2);
    ck_assert_int_eq(aas->links[aas->nodes[1].first_link + 1].kind, BOT_LINK_JUMP_PAD);
    ck_assert_int_eq(aas->links[aas->nodes[2].first_link].kind, BOT_LINK_TELEPORT);
}

FSM_TEST(a_point_just_inside_a_floor_or_wall_is_located_beside_it)
{
    load_room();
    ck_assert_uint_eq(oa_aas_locate(aas, (bot_vec){-50, 0, 24}), 1);
    ck_assert_uint_eq(oa_aas_locate(aas, (bot_vec){-50, 0, 15}), 1);
    ck_assert_uint_eq(oa_aas_locate(aas, (bot_vec){95, 0, 24}), 2);
    ck_assert_uint_eq(oa_aas_locate(aas, (bot_vec){190, 0, 30}), 3);
    ck_assert_uint_eq(oa_aas_locate(aas, (bot_vec){0, 0, -500}), 0);
}

FSM_TEST(a_tree_that_loops_is_refused)
{
    file = map_bsp();
    size_t nodes = oa_u32_at(file.bytes + 32);
    oa_put_u32(file.bytes + nodes + 4, 0);
    ASSERT_FAILS(oa_bsp_load(&file, &bsp, &error), error, BOT_ERROR_FORMAT,
                 "room.bsp: its nodes do not form a tree");
}

/// Loads a copy of the file with no room after it, uses what loads, and returns whether it did.
static bool try_copy(struct oa_file copy, size_t at, uint8_t flip)
{
    copy.bytes = memcpy(malloc(copy.size), copy.bytes, copy.size);
    copy.bytes[at] ^= flip;
    bot_status as_bsp = oa_bsp_load(&copy, &bsp, NULL), as_aas = oa_aas_load(&copy, &aas, NULL);
    ck_assert(as_bsp == BOT_ERROR_FORMAT || as_aas == BOT_ERROR_FORMAT);
    float reach = bsp ? oa_bsp_trace(bsp, (bot_vec){0, 0, 50}, (bot_vec){200, 9, 50}) : 0;
    ck_assert(reach >= 0 && reach <= 1);
    for (uint32_t model = 0; bsp && model < oa_bsp_model_count(bsp); model++) {
        reach = oa_bsp_trace_model(bsp, model, (bot_vec){16, 0, 90}, (bot_vec){16, -400, 9});
        ck_assert(reach >= 0 && reach <= 1);
    }
    if (aas) {
        oa_aas_measure_links(aas);
    }
    ck_assert(!aas || oa_aas_locate(aas, (bot_vec){150, 0, 30}) < aas->node_count);
    for (size_t i = 0; aas && i < aas->link_count; i++) {
        ck_assert(aas->links[i].to < aas->node_count);
    }
    oa_bsp_destroy(bsp);
    oa_aas_destroy(aas);
    free(copy.bytes);
    return !as_bsp || !as_aas;
}

FSM_TEST(a_map_file_cut_short_is_refused_and_a_damaged_one_is_safe)
{
    struct oa_file files[] = {map_bsp(), map_aas()};
    for (size_t i = 0; i < 2; i++) {
        for (struct oa_file part = files[i]; --part.size > 0;) {
            ck_assert(!try_copy(part, 0, 0));
            try_copy(files[i], part.size, 0x7f);
            try_copy(files[i], part.size, 0x80);
            try_copy(files[i], part.size, 0x02);
        }
        free(files[i].bytes);
    }
}

/// With a tree in which each node has the next, and a leaf.
static bot_status load_chain(uint32_t depth)
{
    const size_t node_size = 36, lump = 8 + 8 * 3;
    struct oa_file map = map_bsp();
    uint8_t *bytes = realloc(map.bytes, map.size + depth * node_size);
    ck_assert_ptr_nonnull(bytes);
    uint8_t *node = memset(bytes + map.size, 0, depth * node_size);
    for (uint32_t i = 1; i <= depth; i++, node += node_size) {
        oa_put_u32(node + 4, i < depth ? i : UINT32_MAX);
        oa_put_u32(node + 8, UINT32_MAX);
    }
    oa_put_u32(bytes + lump, (uint32_t)map.size);
    oa_put_u32(bytes + lump + 4, (uint32_t)(depth * node_size));
    map.bytes = bytes;
    map.size += depth * node_size;
    bot_status status = oa_bsp_load(&map, &bsp, &error);
    free(bytes);
    return status;
}

FSM_TEST(a_maps_tree_has_1000_levels_at_most)
{
    ASSERT_FAILS(load_chain(1001), error, BOT_ERROR_FORMAT, "more than 1000 levels");
    ck_assert_int_eq(load_chain(1000), BOT_OK);
}
