#include "connectors/zeroad/scenario.h"

#include "base/random.h"

#include <string.h>

#define ARCHER "units/pers/infantry_archer_b"
#define SPEARMAN "units/athen/infantry_spearman_b"
#define RIDER "units/athen/cavalry_javelineer_b"

// In metres.
#define SPACING 5.0F
#define JITTER 2.0F

static const struct za_row archers[] = {{ARCHER, 6, 45}, {0}};
static const struct za_row riders[] = {{RIDER, 3, 35}, {0}};
static const struct za_row spearmen[] = {{SPEARMAN, 4, 35}, {0}};
static const struct za_row mixed[] = {{SPEARMAN, 3, 45}, {ARCHER, 4, 55}, {0}};
static const struct za_row village[] = {
    {"structures/athen/civil_centre", 1, 80},
    {"units/athen/support_female_citizen", 4, 56},
    {"gaia/tree/oak", 6, 60, 40},
    {"gaia/fruit/berry_01", 3, 60, -30},
    {0},
};

static const struct za_scenario scenarios[] = {
    {"archers", archers, archers, true},
    {"cavalry", riders, spearmen, true},
    {"mixed", mixed, mixed, true},
    {"village", village, village, false},
};

const struct za_scenario *za_scenario_find(const char *name)
{
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(name, scenarios[i].name) == 0) {
            return &scenarios[i];
        }
    }
    return NULL;
}

/// Player 1 has the west. Nature's things stand on a player's side, but are not its own.
static bool lay_row(json_t *places, const struct za_row *row, int player, double middle,
                    struct rng *rng)
{
    int owner = strncmp(row->type, "gaia/", strlen("gaia/")) == 0 ? 0 : player;
    float first = row->shift - SPACING * (float)(row->count - 1) / 2;
    for (int i = 0; i < row->count; i++) {
        double x = (player == 1 ? -row->depth : row->depth) + rng_within(rng, JITTER);
        double z = first + SPACING * (float)i + rng_within(rng, JITTER);
        if (json_array_append_new(places,
                                  json_pack("[siff]", row->type, owner, middle + x, middle + z))) {
            return false;
        }
    }
    return true;
}

json_t *za_scenario_lay_out(const struct za_scenario *scenario, int player, uint64_t seed, int size)
{
    json_t *places = json_array();
    struct rng rng = {seed};
    for (int side = 1; side <= 2; side++) {
        const struct za_row *row = side == player ? scenario->ours : scenario->theirs;
        for (; row->type; row++) {
            if (!lay_row(places, row, side, size / 2.0, &rng)) {
                json_decref(places);
                return NULL;
            }
        }
    }
    return places;
}
