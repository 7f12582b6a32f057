// What happened to a tournament's bots in each of their states.
#include "lab/common/json_fields.h"
#include "lab/report/tournament_report.h"

// A share is of the time in the machine's outermost states, of which one is active at a time. That
// also holds where a side has several players or units. In SQL a division by zero gives null.
// A state lasts at least as long as any within it, so the longest states come with their parents.
static const char by_state[] =
    "WITH sums AS ("
    " SELECT bot, of_units != 0 AS of_units, place, state, depth, sum(entries) AS entries,"
    "  total(states.seconds) AS seconds, total(states.seconds * (points > 0.5)) AS won,"
    "  total(states.seconds * (points < 0.5)) AS lost, sum(states.kills) AS kills,"
    "  sum(states.deaths) AS deaths, sum(states.damage_taken) AS damage"
    " FROM states JOIN sides USING (game, side) JOIN games USING (game) WHERE " IS_PLAYED_THERE
    " GROUP BY 1, 2, 3, 4) "
    "SELECT bot, row_number() OVER (PARTITION BY bot ORDER BY seconds DESC, depth, place, state) "
    "AS rank,"
    " state AS name, of_units, depth, entries, seconds,"
    " seconds / total(seconds * (depth = 0)) OVER machine AS share,"
    " won / total(won * (depth = 0)) OVER machine AS share_in_wins,"
    " lost / total(lost * (depth = 0)) OVER machine AS share_in_losses,"
    " kills, deaths, damage AS damage_taken, 60.0 * kills / seconds AS kills_per_minute,"
    " 60.0 * deaths / seconds AS deaths_per_minute, 60.0 * damage / seconds AS damage_per_minute "
    "FROM sums WINDOW machine AS (PARTITION BY bot, of_units) ORDER BY bot, of_units, place, state";

static bool add_state(json_t *row, void *bots)
{
    json_t *bot = json_array_get(bots, (size_t)json_integer_value(json_object_get(row, "bot")) - 1);
    if (field_number(row, "rank") > MAX_LISTED_STATES) {
        field_add(bot, "states_left_out", 1);
        return true;
    }
    json_object_del(row, "bot");
    json_object_del(row, "rank");
    json_object_set_new(row, "of_units", json_boolean(field_number(row, "of_units") != 0));
    return json_array_append(json_object_get(bot, "states"), row) == 0;
}

bot_status report_read_states(const struct store *store, const char *scheme, json_t *bots,
                              bot_error *error)
{
    FOR_EACH_ITEM(bot, bots) {
        json_object_set_new(bot, "states", json_array());
        json_object_set_new(bot, "states_left_out", json_integer(0));
    }
    return store_visit_rows(store, (struct query){by_state, scheme}, add_state, bots, error);
}
