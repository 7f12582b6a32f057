// Path finding, against a slow and obvious search on seeded random graphs.
#include "bot/navigation/path_finding.h"

#include <botwright/fsm/check.h>

#define NODES 40
#define LINKS_EACH 3

static bot_node nodes[NODES];
static bot_link links[NODES * LINKS_EACH];
static const bot_level level = {.run_speed = 320,
                                .nodes = nodes,
                                .node_count = NODES,
                                .links = links,
                                .link_count = sizeof links / sizeof *links};

static uint32_t draw(uint64_t *seed, uint32_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % bound;
}

/// All its points are the origin, so that a route costs just what its links do.
static void make_graph(uint64_t seed)
{
    for (uint32_t i = 1; i < NODES; i++) {
        nodes[i] =
            (bot_node){.first_link = i * LINKS_EACH, .link_count = LINKS_EACH, .has_floor = true};
        nodes[i].harmful = i > 1 && draw(&seed, 10) == 0;
        for (uint32_t j = 0; j < LINKS_EACH; j++) {
            bot_link *link = &links[i * LINKS_EACH + j];
            link->to = 1 + draw(&seed, NODES - 1);
            link->seconds = (float)(1 + draw(&seed, 50));
            link->closed_to = draw(&seed, 8) ? BOT_TEAM_NONE : (bot_team)(1 + draw(&seed, 2));
        }
    }
}

static void relax_everything(float seconds[NODES])
{
    for (int i = 0; i < NODES; i++) {
        seconds[i] = i == 1 ? 0 : INFINITY;
    }
    for (int round = 0; round < NODES; round++) {
        for (int i = LINKS_EACH; i < NODES * LINKS_EACH; i++) {
            if (links[i].closed_to != BOT_TEAM_RED && !nodes[links[i].to].harmful) {
                seconds[links[i].to] =
                    fminf(seconds[links[i].to], seconds[i / LINKS_EACH] + links[i].seconds);
            }
        }
    }
}

static float length_of_path(const struct router *router, uint32_t goal)
{
    uint32_t path[NODES];
    uint32_t at = 1;
    float seconds = 0;
    for (size_t i = 0, count = router_path(router, goal, path); i < count; i++) {
        ck_assert_uint_eq(path[i] / LINKS_EACH, at);
        at = links[path[i]].to;
        seconds += links[path[i]].seconds;
    }
    ck_assert_uint_eq(at, goal);
    return seconds;
}

FSM_TEST(routes_are_the_quickest_that_keep_out_of_harm_and_of_closed_links)
{
    int unreachable = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        float expected[NODES];
        struct router router = {0};
        make_graph(seed);
        relax_everything(expected);
        ck_assert(router_open(&router, &level));
        router_begin(&router, 1, (bot_vec){0}, BOT_TEAM_RED);
        for (uint32_t goal = 1; goal < NODES; goal++) {
            ck_assert_float_eq(router_seconds(&router, goal, (bot_vec){0}, INFINITY),
                               expected[goal]);
            ck_assert(isinf(expected[goal]) || length_of_path(&router, goal) == expected[goal]);
            unreachable += isinf(expected[goal]) != 0;
        }
        router_close(&router);
    }
    ck_assert_int_gt(unreachable, 30);
}

FSM_TEST(a_search_that_is_cut_short_finds_all_within_its_bound_and_can_go_on)
{
    int cut_short = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        float expected[NODES];
        struct router router = {0};
        make_graph(seed);
        relax_everything(expected);
        ck_assert(router_open(&router, &level));
        router_begin(&router, 1, (bot_vec){0}, BOT_TEAM_RED);
        for (int most = 0; most < 200; most += 10) {
            for (uint32_t goal = 1; goal < NODES; goal++) {
                float seconds = router_seconds(&router, goal, (bot_vec){0}, (float)most);
                ck_assert(seconds == (expected[goal] <= (float)most ? expected[goal] : INFINITY));
                cut_short += seconds != expected[goal];
            }
        }
        router_close(&router);
    }
    ck_assert_int_gt(cut_short, 1000);
}
