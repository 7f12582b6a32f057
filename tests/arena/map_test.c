// Reading maps.
#include "tests/arena/rig.h"

#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <stdlib.h>

static void expect_fault(const char *drawing, const char *words)
{
    struct arena_error error;
    ck_assert_ptr_null(arena_map_parse("m", drawing, strlen(drawing), &error));
    ck_assert_int_eq(error.fault, ARENA_FAULT_MAP);
    ASSERT_CONTAINS(error.message, words);
}

/// `symbols` has the bottom row first.
static void expect_grid(const char *drawing, int width, const char *symbols)
{
    struct arena_map *map = rig_draw(drawing);
    ck_assert_int_eq(map->grid.width, width);
    ck_assert_int_eq(grid_area(&map->grid), strlen(symbols));
    ck_assert_mem_eq(map->grid.symbols, symbols, strlen(symbols));
    arena_map_destroy(map);
}

/// A rectangle of one symbol with a spawn point at the top left. It lasts until the next call.
static const char *block(int width, int height, char symbol)
{
    static char text[ARENA_MAX_MAP_BYTES + 2];
    char *end = text;
    for (int row = 0; row < height; row++, *end++ = '\n') {
        end = (char *)memset(end, symbol, (size_t)width) + width;
    }
    *end = '\0';
    *text = 'S';
    return text;
}

FSM_TEST(the_sample_of_version_1_opens)
{
    struct arena_error error;
    struct arena_map *map = arena_map_load("tests/arena/sample.map", 0, &error);
    ck_assert_ptr_nonnull(map);
    ck_assert_str_eq(map->name, "sample");
    ck_assert(map->grid.width == 12 && map->grid.height == 5 && map->has_flags);
    ck_assert(map->spawn_count == 3 && map->spawns[1].team == ARENA_BLUE);
    ck_assert(map->bases[ARENA_BLUE].x == 480 && map->bases[ARENA_BLUE].y == 160);
    const char *names[] = {"health", "mega_health", "armour", "launcher", "bullets", "rockets"};
    ck_assert_int_eq(map->item_count, 6);
    for (int i = 0; i < 6; i++) {
        ck_assert_str_eq(map->items[i].rule->name, names[i]);
    }
    arena_map_destroy(map);
}

FSM_TEST(a_map_reads_the_same_however_it_was_saved)
{
    const char *ways[] = {
        "S.+\n.##\n",
        "S.+\n.##",
        "S.+\r\n.##\r\n",
        "S.+\r.##\r",
        "\xef\xbb\xbfS.+\n.##\n",
        "S.+ \t\n.##   \n",
        "S +\n.\n",
        "\n\n    S.+\n\n    .##\n\n",
        "\tS.+\n\t.##\n",
        "; \xe9t\xe9\nversion  1 ; été\nS.+;x\n.##",
    };
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        expect_grid(ways[i], 3, ".##S.+");
    }
}

FSM_TEST(floor_that_nobody_can_reach_is_wall)
{
    expect_grid("S#.\n#.#", 3, "###S##");
}

FSM_TEST(a_fault_names_its_place_and_cause)
{
    expect_fault("", "m:1:1: the map is empty");
    expect_fault("; a\r\n\r\n  S.x", "m:3:5: unknown character 'x'");
    expect_fault("S.é", "m:1:3: unknown character (byte 0xC3)");
    expect_fault("S\xc2\xa0.", "m:1:2: a no-break space");
    expect_fault("S\t.", "m:1:2: a tab");
    expect_fault("\tS.\n ..", "m:2:1: this row is indented with");
    expect_fault("\xff\xfeS", "m:1:1: the file is in UTF-16");
    expect_fault("version 2\nS", "m:1:9: unknown version");
    expect_fault("\n#..#", "m:2:1: the map has no spawn point");
    expect_fault("S.\n.B", "m:2:2: this is the only flag");
    expect_fault("SRBR", "m:1:4: a second flag 'R'");
}

FSM_TEST(everything_drawn_must_be_within_reach)
{
    expect_fault("\n .S#S", "m:2:5: the spawn point here cannot be reached from the spawn point "
                            "at line 2, column 3");
    expect_fault("S#\n#A", "m:2:2: the armour here cannot be reached");
    expect_fault("SR#B", "m:1:4: the flag here");
}

FSM_TEST(limits_hold_at_their_edge)
{
    arena_map_destroy(rig_draw(block(128, 128, '.')));
    expect_fault(block(129, 1, '.'), "m:1:129: the map is too large");
    expect_fault(block(1, 129, '.'), "m:129:1: the map is too large");
    arena_map_destroy(rig_draw(block(128, 2, 'S')));
    expect_fault(block(128, 3, 'S'), "m:3:1: more than 256 spawn points");
    const char *row = text_repeat("+", 128);
    arena_map_destroy(rig_draw(text_format("S\n%s\n%s", row, row)));
    expect_fault(block(128, 3, '+'), "m:3:2: more than 256 items");
    arena_map_destroy(rig_draw(block(ARENA_MAX_MAP_BYTES - 1, 1, ';')));
    expect_fault(block(ARENA_MAX_MAP_BYTES, 1, ';'), "more than 256 KB");
}

FSM_TEST(a_path_may_have_spaces_and_accents)
{
    struct arena_error error;
    ck_assert_ptr_null(arena_map_load(scratch_write_bytes("ma cour é.map", "S.\0", 3), 0, &error));
    ASSERT_CONTAINS(error.message, "ma cour é.map:1:3: unknown character (byte 0x00)");
}

FSM_TEST(a_folder_is_not_a_map)
{
    struct arena_error error;
    ck_assert_ptr_null(arena_map_load("tests", 0, &error));
    ASSERT_CONTAINS(error.message, "cannot read the map tests: ");
}

FSM_TEST(forts_turned_half_round_is_itself_with_the_teams_changed)
{
    struct arena_error error;
    struct arena_map *map = arena_map_load("forts", 0, &error);
    const char *teams = "rRBb", *changed = "bBRr";
    for (int i = 0, j = grid_area(&map->grid) - 1; j >= 0; i++, j--) {
        const char *team = strchr(teams, map->grid.symbols[i]);
        ck_assert_int_eq(map->grid.symbols[j], team ? changed[team - teams] : map->grid.symbols[i]);
    }
    arena_map_destroy(map);
}

FSM_TEST(any_scribble_is_refused_in_words_or_can_be_played)
{
    static const char symbols[] = "......####SrbRB+L  \n\n\r;\t";
    struct rng rng = {1};
    int played = 0;
    for (int round = 0; round < 2000; round++) {
        size_t size = (size_t)rng_below(&rng, 30);
        char *text = malloc(size + !size);
        for (size_t i = 0; i < size; i++) {
            text[i] = symbols[rng_below(&rng, sizeof symbols - 1)];
        }
        struct arena_error error = {0};
        struct rig rig = {arena_map_parse("m", text, size, &error)};
        free(text);
        ck_assert(rig.map || strncmp(error.message, "m:", 2) == 0);
        if (rig.map) {
            struct arena_setup setup = {rig.map->has_flags ? ARENA_CAPTURE_THE_FLAG : 0,
                                        .opponents = "fight,fight,wander"};
            rig.game = arena_create(rig.map, &setup, &error);
            arena_start(rig.game);
            rig_run(&rig, 100);
            rig_stop(&rig);
            played++;
        }
    }
    ck_assert_int_gt(played, 100);
}
