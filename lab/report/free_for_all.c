#include "lab/report/free_for_all.h"

#include "bot/errors.h"
#include "lab/report/table.h"

#define SEATS "(SELECT definition ->> 'free_for_all' FROM experiment)"

// `beaten` is what the order of the points implies.
const char first_damaged_free_for_all[] =
    "WITH judged AS (SELECT game, side, bot, points, rank() OVER (PARTITION BY game ORDER BY "
    "points)"
    " - 1.5 + count(*) OVER (PARTITION BY game, points) / 2.0 AS beaten FROM sides) "
    "SELECT game FROM judged GROUP BY game HAVING (game > 0 AND game IN (SELECT game FROM games)"
    " AND count(*) = " SEATS " AND count(DISTINCT bot) = " SEATS
    " AND min(side BETWEEN 1 AND " SEATS " AND typeof(bot) = 'integer' AND bot BETWEEN 1 AND "
    "CAST(?1 AS INTEGER) AND typeof(points) = 'real'"
    " AND abs(points * (" SEATS " - 1) - beaten) < 1e-6)) IS NOT TRUE "
    "UNION ALL SELECT game FROM games WHERE game NOT IN (SELECT game FROM sides) LIMIT 1";

static const char every_side[] =
    "SELECT bot, points FROM games JOIN sides USING (game) WHERE " IS_PLAYED_THERE
    " ORDER BY game, side";

/// One pass through the games.
struct pass {
    const struct free_for_all *games;
    void (*visit)(struct pass *pass); ///< When `sides` has a whole game.
    struct placed sides[MAX_SIDES];
    size_t side_count;
    struct differences shares[MAX_ENTRANTS];
    struct placings *placings;
};

static bool add_side(json_t *row, void *user)
{
    struct pass *pass = user;
    pass->sides[pass->side_count++] =
        (struct placed){(size_t)field_number(row, "bot") - 1, field_number(row, "points")};
    if (pass->side_count == (size_t)pass->games->experiment->free_for_all) {
        pass->visit(pass);
        pass->side_count = 0;
    }
    return true;
}

static bot_status go_through(struct pass *pass, const char *place, bot_error *error)
{
    return store_visit_rows(pass->games->store, (struct query){every_side, place}, add_side, pass,
                            error);
}

static void count_placing(const struct pass *pass, const struct placed *own)
{
    size_t ahead = 0, level = 0;
    for (const struct placed *other = pass->sides; other < pass->sides + pass->side_count;
         other++) {
        ahead += other->points > own->points;
        level += other->points == own->points;
    }
    json_t *bot = json_array_get(pass->games->bots, own->entrant);
    field_add(json_array_get(json_object_get(bot, "placings"), ahead),
              level > 1 ? "shared" : "alone", 1);
    field_add(bot, "first_places", ahead == 0 && level == 1);
}

static void count_game(struct pass *pass)
{
    const struct free_for_all *games = pass->games;
    placings_tabulate(games->table, games->experiment->entrant_count, pass->sides,
                      pass->side_count);
    for (const struct placed *own = pass->sides; own < pass->sides + pass->side_count; own++) {
        shares_add(&pass->shares[own->entrant], own->points);
        count_placing(pass, own);
    }
}

/// They take the place of wins, draws and losses.
static void begin_placings(json_t *bot, int seats)
{
    json_t *placings = json_array();
    for (int place = 1; place <= seats; place++) {
        json_array_append_new(placings,
                              json_pack("{si si si}", "place", place, "alone", 0, "shared", 0));
    }
    json_object_del(bot, "wins");
    json_object_del(bot, "draws");
    json_object_del(bot, "losses");
    json_object_update_new(bot, json_pack("{si so}", "first_places", 0, "placings", placings));
}

static void add_meeting(const struct free_for_all *games, size_t own, size_t other)
{
    const struct entrant *entrants = games->experiment->entrants;
    const struct pairs *met = &games->table[own * games->experiment->entrant_count + other];
    if (pairs_count(met) > 0) {
        json_t *meeting = json_pack(
            "{ss ss sI sI sI sI}", "bot", entrants[own].name, "opponent", entrants[other].name,
            "games", (json_int_t)pairs_count(met), "wins", (json_int_t)met->counts[4], "draws",
            (json_int_t)met->counts[2], "losses", (json_int_t)met->counts[0]);
        field_set_estimate(meeting, "win_rate", win_rate(met, 1));
        json_array_append_new(games->meetings, meeting);
    }
}

bot_status free_for_all_add_up(const struct free_for_all *games, const char *place,
                               bot_error *error)
{
    FOR_EACH_ITEM(bot, games->bots) {
        begin_placings(bot, games->experiment->free_for_all);
    }
    struct pass pass = {games, count_game};
    bot_status status = go_through(&pass, place, error);
    FOR_EACH_ITEM(bot, games->bots) {
        field_set_estimate(bot, "points", mean_share(&pass.shares[bot_at]));
        for (size_t other = bot_at + 1; other < games->experiment->entrant_count; other++) {
            add_meeting(games, bot_at, other);
        }
    }
    return status;
}

static void weigh_game(struct pass *pass)
{
    placings_add(pass->placings, pass->sides);
}

bot_status free_for_all_rate(const struct free_for_all *games, const char *place, bot_error *error)
{
    size_t count = games->experiment->entrant_count;
    struct pass pass = {
        games, weigh_game,
        .placings = placings_create(games->table, count, (size_t)games->experiment->free_for_all)};
    bot_status status = pass.placings ? go_through(&pass, place, error) : out_of_memory(error);
    if (!status) {
        struct ranked ranked[MAX_ENTRANTS];
        placings_judge(pass.placings, ranked);
        FOR_EACH_ITEM(bot, games->bots) {
            const struct ranked *own = &ranked[bot_at];
            field_set_estimate(bot, "elo", own->rating);
            json_object_update_new(bot, json_pack("{s[ii] sb}", "rank_interval",
                                                  (int)own->higher + 1, (int)(count - own->lower),
                                                  "may_be_best", !own->higher));
        }
    }
    placings_destroy(pass.placings);
    return status;
}
