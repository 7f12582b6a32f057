// Maps that are drawn from a seed.
#include "base/hash.h"
#include "tests/arena/rig.h"

static struct arena_map *load(const char *name, uint64_t seed)
{
    struct arena_error error;
    struct arena_map *map = arena_map_load(name, seed, &error);
    ck_assert_msg(map, "%s", error.message);
    return map;
}

static uint64_t hash_of(const char *name, uint64_t seed)
{
    struct arena_map *map = load(name, seed);
    uint64_t hash = HASH_START;
    for (int i = 0; i < grid_area(&map->grid); i++) {
        hash = hash_byte(hash, grid_is_floor(&map->grid, grid_cell(&map->grid, i)));
    }
    for (int i = 0; i < map->item_count; i++) {
        hash = hash_byte(hash, (unsigned char)map->items[i].rule->symbol);
        hash = hash_bytes(hash, &map->items[i].position, sizeof(struct vec2));
    }
    for (int i = 0; i < map->spawn_count; i++) {
        hash = hash_bytes(hash, &map->spawns[i].position, sizeof(struct vec2));
    }
    hash = hash_bytes(hash, map->bases, sizeof map->bases);
    arena_map_destroy(map);
    return hash;
}

// Stored results have only the seed, so nothing may change this number.
FSM_TEST(a_seed_always_gives_the_same_map)
{
    ck_assert_uint_eq(hash_of("generated-7", 0), 7336508202758171571U);
    ck_assert_uint_eq(hash_of("generated", 7), hash_of("generated-7", 99));
    ck_assert_uint_ne(hash_of("generated", 7), hash_of("generated", 8));
}

/// That it loads at all shows that everything on it can be reached.
FSM_TEST(every_generated_map_is_whole_and_fair)
{
    for (uint64_t seed = 0; seed < 2000; seed++) {
        struct arena_map *map = load("generated", seed * 0x1234567890abU);
        const struct grid *grid = &map->grid;
        bool is_symmetric = true;
        for (int i = 0, last = grid_area(grid) - 1; i <= last; i++) {
            is_symmetric &= grid_is_floor(grid, grid_cell(grid, i)) ==
                            grid_is_floor(grid, grid_cell(grid, last - i));
        }
        ck_assert(is_symmetric && map->has_flags && map->spawn_count == 8 && map->item_count == 15);
        arena_map_destroy(map);
    }
}

FSM_TEST(a_generated_map_is_named_for_its_seed_and_other_names_are_files)
{
    struct arena_map *map = load("generated", UINT64_MAX);
    ck_assert_str_eq(map->name, "generated-18446744073709551615");
    arena_map_destroy(map);
    const char *others[] = {"generated-", "generated.map", "generated-7.map", "generated--7",
                            "generated-18446744073709551616"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        ck_assert_msg(!arena_map_is_built_in(others[i]), "%s", others[i]);
    }
}
