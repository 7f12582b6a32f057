// Builds a tournament's report from its results: SQL adds the games up, and lab/stats judges the
// sums.
#include "lab/report/tournament_report.h"

#include "bot/errors.h"
#include "lab/common/json_fields.h"
#include "lab/match/store.h"
#include "lab/report/free_for_all.h"
#include "lab/report/table.h"
#include "lab/stats/stats.h"

#include <stdlib.h>
#include <string.h>

/// Finds a game that breaks what the queries below rely on. ?1 is the number of entrants.
static const char first_damaged_game[] =
    "SELECT game FROM games LEFT JOIN (SELECT game, bot, points FROM sides WHERE side = 1) a"
    " USING (game) LEFT JOIN (SELECT game, bot, points FROM sides WHERE side = 2) b USING (game)"
    " WHERE (game > 0 AND a.bot != b.bot AND a.points + b.points = 1) IS NOT TRUE "
    "UNION ALL SELECT game FROM sides WHERE (typeof(bot) = 'integer' AND side IN (1, 2)"
    " AND bot BETWEEN 1 AND CAST(?1 AS INTEGER) AND points IN (0, 0.5, 1)"
    " AND game IN (SELECT game FROM games)) IS NOT TRUE LIMIT 1";

static const char by_bot[] =
    "SELECT bot, count(*) AS games, sum(points = 1) AS wins, sum(points = 0.5) AS draws,"
    " sum(points = 0) AS losses, sum(" HAS_FORFEITED ") AS forfeits,"
    " sum(score) AS score, sum(kills) AS kills, sum(deaths) AS deaths,"
    " sum(damage_taken) AS damage_taken, sum(pickups) AS pickups "
    "FROM " SIDES_WITH_FORFEITS " WHERE " IS_PLAYED_THERE " GROUP BY bot";

/// NULL unless both games of the pair were played out.
#define PAIR_LEAD "(own.score - other.score + twin.score - other_twin.score)"

/// `twin` is the same bot in the second game of the pair, so a pair counts once, and only if whole.
#define FROM_PAIRS                                                                               \
    "FROM games JOIN sides own ON own.game = games.game"                                         \
    " JOIN sides other ON other.game = games.game AND own.bot < other.bot"                       \
    " LEFT JOIN sides twin ON own.game % 2 AND twin.game = own.game + 1 AND twin.bot = own.bot"  \
    " LEFT JOIN sides other_twin ON other_twin.game = twin.game AND other_twin.bot = other.bot " \
    "WHERE " IS_PLAYED_THERE

static const char by_meeting[] =
    "SELECT own.bot, other.bot AS opponent, count(*) AS games, sum(own.points = 1) AS wins,"
    " sum(own.points = 0.5) AS draws, sum(own.points = 0) AS losses,"
    " sum(own.points + twin.points IS 0) AS '0', sum(own.points + twin.points IS 0.5) AS '1',"
    " sum(own.points + twin.points IS 1) AS '2', sum(own.points + twin.points IS 1.5) AS '3',"
    " sum(own.points + twin.points IS 2) AS '4', count(" PAIR_LEAD ") AS scored_pairs,"
    " total(" PAIR_LEAD ") AS lead, total(" PAIR_LEAD " * " PAIR_LEAD ") AS squares,"
    " total(abs(own.score) + abs(other.score) + abs(twin.score) + abs(other_twin.score)) AS "
    "scored " FROM_PAIRS " GROUP BY 1, 2 ORDER BY 1, 2";

/// Once entrants have joined, a round's games no longer lie together, and are known by their seed.
static const char by_pair[] =
    "SELECT games.game, seed, own.bot, other.bot AS opponent,"
    " 2 * (own.points + twin.points) AS half_points, " PAIR_LEAD " AS lead " FROM_PAIRS
    " AND games.game % 2 AND twin.game NOTNULL"
    " ORDER BY (SELECT definition -> 'stages' NOTNULL FROM experiment) * seed, games.game";

struct reading {
    const struct store *store;
    struct experiment experiment;
    struct fingerprints fingerprints;
    enum game_id game;                               ///< The one whose report is being read.
    struct pairs table[MAX_ENTRANTS * MAX_ENTRANTS]; ///< As the evidence has it.
    struct scores scores[MAX_ENTRANTS * MAX_ENTRANTS];
    struct pairing_claim claims[MAX_ENTRANTS * MAX_ENTRANTS];
    size_t groups[MAX_ENTRANTS];
    int64_t pairs_per_round;
    struct sprt_progress sprt_progress;
    struct evidence evidence;
    struct rounds *rounds;   ///< Of the games last added up,
    json_t *bots, *meetings; ///< as these are.
};

static bot_status check_games(const struct reading *reading, bot_error *error)
{
    struct phrase count = {""};
    phrase_add(&count, "%zu", reading->experiment.entrant_count);
    bool has_many = reading->experiment.free_for_all;
    const char *sql = has_many ? first_damaged_free_for_all : first_damaged_game;
    json_t *found = json_array();
    bot_status status =
        store_collect_rows(reading->store, (struct query){sql, count.text}, found, error);
    if (!status && json_array_size(found)) {
        status =
            bot_fail(error, BOT_ERROR_FORMAT, "%s: game %.0f is damaged: it needs %s",
                     reading->store->path, field_number(json_array_get(found, 0), "game"),
                     has_many ? "an entrant in each seat, with points that follow from their order"
                              : "two entrants who share one point");
    }
    json_decref(found);
    return status;
}

static double take_number(json_t *row, const char *key)
{
    double number = field_number(row, key);
    json_object_del(row, key);
    return number;
}

static bool add_totals(json_t *row, void *bots)
{
    return json_object_update(json_array_get(bots, (size_t)take_number(row, "bot") - 1), row) == 0;
}

static bool add_meeting(json_t *row, void *user)
{
    struct reading *reading = user;
    size_t own = (size_t)take_number(row, "bot") - 1;
    size_t other = (size_t)take_number(row, "opponent") - 1;
    struct pairs pairs;
    json_t *counts = json_array();
    for (int i = 0; i < PAIR_SCORES; i++) {
        pairs.counts[i] = (int64_t)take_number(row, (char[]){(char)('0' + i), '\0'});
        json_array_append_new(counts, json_integer(pairs.counts[i]));
    }
    size_t count = reading->experiment.entrant_count;
    reading->table[own * count + other] = pairs;
    reading->table[other * count + own] = pairs_reversed(&pairs);
    struct scores scores = {.count = field_number(row, "scored_pairs")};
    scores.lead = take_number(row, "lead");
    scores.squares = take_number(row, "squares");
    scores.scored = take_number(row, "scored");
    reading->scores[own * count + other] = scores;
    reading->scores[other * count + own] = scores_reversed(scores);

    const char *name = reading->experiment.entrants[own].name;
    const char *other_name = reading->experiment.entrants[other].name;
    json_t *meeting =
        json_pack("{ss ss so}", "bot", name, "opponent", other_name, "pair_scores", counts);
    json_object_update(meeting, row);
    field_set_estimate(meeting, "win_rate", win_rate(&pairs, 1));
    field_set_estimate(meeting, "score_lead", score_lead(&scores, 1, USUAL_ERROR));
    return json_array_append_new(reading->meetings, meeting) == 0;
}

static bool add_pair(json_t *row, void *user)
{
    const struct reading *reading = user;
    const json_t *lead = json_object_get(row, "lead");
    int64_t game = json_integer_value(json_object_get(row, "game"));
    int64_t seed = json_integer_value(json_object_get(row, "seed"));
    rounds_add(
        reading->rounds,
        &(struct played_pair){
            .round = reading->experiment.stage_count ? seed : game / 2 / reading->pairs_per_round,
            .seed = seed,
            .first = (size_t)field_number(row, "bot") - 1,
            .second = (size_t)field_number(row, "opponent") - 1,
            .half_points = (int)field_number(row, "half_points"),
            .lead = json_is_number(lead) ? json_number_value(lead) : NAN,
        });
    return true;
}

/// Goes through the pairs once more, now that the means of their pairings are known.
static bot_status add_up_rounds(struct reading *reading, const char *place, bot_error *error)
{
    rounds_destroy(reading->rounds);
    struct rounds *rounds = reading->rounds = rounds_create(&reading->evidence);
    if (!rounds) {
        return out_of_memory(error);
    }
    bot_status status =
        store_visit_rows(reading->store, (struct query){by_pair, place}, add_pair, reading, error);
    rounds_finish(rounds);
    size_t count = reading->experiment.entrant_count;
    FOR_EACH_ITEM(bot, reading->bots) {
        field_set_estimate(bot, "win_rate",
                           win_rate_in_rounds(&reading->table[bot_at * count], count,
                                              rounds_rate_sharing(rounds, bot_at)));
        field_set_estimate(bot, "score_lead",
                           score_lead_in_rounds(&reading->scores[bot_at * count], count,
                                                rounds_lead_sharing(rounds, bot_at), USUAL_ERROR));
    }
    return status;
}

static json_t *bot_without_games(const char *name)
{
    return json_pack("{ss si si si si si sn sn sn sn sn}", "name", name, "games", 0, "wins", 0,
                     "draws", 0, "losses", 0, "forfeits", 0, "score", "kills", "deaths",
                     "damage_taken", "pickups");
}

static struct free_for_all free_for_all_of(struct reading *reading)
{
    return (struct free_for_all){reading->store, &reading->experiment, reading->table,
                                 reading->bots, reading->meetings};
}

/// Fills the reading's tables, rounds, bots and meetings from the games on a server, or with a
/// scheme.
static bot_status add_up(struct reading *reading, const char *place, bot_error *error)
{
    size_t count = reading->experiment.entrant_count;
    memset(reading->table, 0, count * count * sizeof *reading->table);
    memset(reading->scores, 0, count * count * sizeof *reading->scores);
    json_decref(reading->bots);
    json_decref(reading->meetings);
    reading->bots = json_array();
    reading->meetings = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(reading->bots,
                              bot_without_games(reading->experiment.entrants[i].name));
    }
    const struct store *store = reading->store;
    bot_status status =
        store_visit_rows(store, (struct query){by_bot, place}, add_totals, reading->bots, error);
    if (!status && reading->experiment.free_for_all) {
        struct free_for_all games = free_for_all_of(reading);
        return free_for_all_add_up(&games, place, error);
    }
    status = status ? status
                    : store_visit_rows(store, (struct query){by_meeting, place}, add_meeting,
                                       reading, error);
    return status ? status : add_up_rounds(reading, place, error);
}

/// Takes the other game's own opponents out of a list that has an item for each entrant.
static void drop_absent(const struct reading *reading, json_t *list)
{
    for (size_t i = reading->experiment.entrant_count; i-- > 0;) {
        if (!entrant_plays(&reading->experiment.entrants[i], reading->game)) {
            json_array_remove(list, i);
        }
    }
}

static json_int_t sum_of(const json_t *rows, const char *key)
{
    json_int_t sum = 0;
    FOR_EACH_ITEM(row, rows) {
        sum += json_integer_value(json_object_get(row, key));
    }
    return sum;
}

/// Those that were last added up.
static json_int_t count_games(const struct reading *reading)
{
    int seats = reading->experiment.free_for_all;
    return sum_of(reading->bots, "games") / (seats ? seats : 2);
}

static json_int_t count_pairs(const struct reading *reading)
{
    size_t count = reading->experiment.entrant_count;
    double sum = 0;
    for (size_t i = 0; i < count * count; i++) {
        sum += pairs_count(&reading->table[i]);
    }
    return (json_int_t)(sum / 2);
}

static bool is_repeated(const struct experiment *experiment, size_t server)
{
    for (size_t i = 0; i < server; i++) {
        if (strcmp(experiment->servers[i], experiment->servers[server]) == 0) {
            return true;
        }
    }
    return false;
}

static bot_status read_servers(struct reading *reading, json_t *servers, bot_error *error)
{
    const struct experiment *experiment = &reading->experiment;
    bot_status status = BOT_OK;
    for (size_t i = 0; experiment->server_count > 1 && i < experiment->server_count && !status;
         i++) {
        if (server_game(experiment->servers[i]) == reading->game && !is_repeated(experiment, i)) {
            status = add_up(reading, experiment->servers[i], error);
            drop_absent(reading, reading->bots);
            json_array_append_new(servers,
                                  json_pack("{ss sI sO}", "server", experiment->servers[i], "games",
                                            count_games(reading), "bots", reading->bots));
        }
    }
    return status;
}

static bool add_ratings(const struct reading *reading)
{
    struct estimate ratings[MAX_ENTRANTS];
    if (!rate_entrants(&reading->evidence, reading->rounds, ratings)) {
        return false;
    }
    FOR_EACH_ITEM(bot, reading->bots) {
        field_set_estimate(bot, "elo", ratings[bot_at]);
    }
    return true;
}

static size_t find_entrant(const struct experiment *experiment, const char *name)
{
    size_t index = 0;
    while (index + 1 < experiment->entrant_count &&
           strcmp(experiment->entrants[index].name, name) != 0) {
        index++;
    }
    return index;
}

static json_t *name_leader(const json_t *meeting, enum leader leader)
{
    return leader == LEADER_UNKNOWN
               ? json_null()
               : json_string(field_text(meeting, leader == LEADER_FIRST ? "bot" : "opponent"));
}

static void add_leaders(struct reading *reading)
{
    const struct evidence *evidence = &reading->evidence;
    claim_pairings(evidence, reading->claims);
    FOR_EACH_ITEM(meeting, reading->meetings) {
        size_t own = find_entrant(&reading->experiment, field_text(meeting, "bot"));
        size_t other = find_entrant(&reading->experiment, field_text(meeting, "opponent"));
        const struct pairing_claim *claim = &reading->claims[own * evidence->count + other];
        json_t *claimed = json_object();
        field_set_estimate(claimed, "win_rate", claim->win_rate);
        field_set_estimate(claimed, "score_lead", claim->score_lead);
        json_object_set_new(meeting, "claimed", claimed);
        json_object_set_new(meeting, "stronger", name_leader(meeting, claim->by_wins));
        json_object_set_new(meeting, "higher_scoring", name_leader(meeting, claim->by_score));
    }
}

/// The best is sought within each sweep. Without one, it is sought among all but the anchor.
static bool may_compete_for_best(const struct reading *reading, size_t anchor, size_t entrant)
{
    const struct experiment *experiment = &reading->experiment;
    bool has_sweep = false;
    size_t players = 0;
    for (size_t i = 0; i < experiment->entrant_count; i++) {
        has_sweep |= *experiment->entrants[i].family != '\0';
        players += entrant_plays(&experiment->entrants[i], reading->game);
    }
    return players > 2 && entrant_plays(&experiment->entrants[entrant], reading->game) &&
           (has_sweep ? *experiment->entrants[entrant].family != '\0' : entrant != anchor);
}

/// A group is known by its first member. Nobody is a group alone.
static void find_groups(const struct reading *reading, size_t anchor, size_t *groups)
{
    const struct entrant *entrants = reading->experiment.entrants;
    for (size_t i = 0; i < reading->experiment.entrant_count; i++) {
        groups[i] = NO_GROUP;
        for (size_t first = 0; first < i && groups[i] == NO_GROUP; first++) {
            if (strcmp(entrants[first].family, entrants[i].family) == 0 &&
                may_compete_for_best(reading, anchor, i) &&
                may_compete_for_best(reading, anchor, first)) {
                groups[i] = groups[first] = first;
            }
        }
    }
}

static void add_may_be_best(const struct reading *reading)
{
    bool is_outdone[MAX_ENTRANTS];
    claim_best(&reading->evidence, reading->rounds, is_outdone);
    FOR_EACH_ITEM(bot, reading->bots) {
        json_object_set_new(
            bot, "may_be_best",
            reading->groups[bot_at] == NO_GROUP ? json_null() : json_boolean(!is_outdone[bot_at]));
    }
}

/// Against an anchor, the first of a group is the reference for the rest.
static void add_differences(const struct reading *reading)
{
    FOR_EACH_ITEM(bot, reading->bots) {
        size_t first = reading->groups[bot_at];
        bool is_compared = reading->evidence.anchor != NO_ANCHOR && first < bot_at;
        struct differences rates = {0};
        struct lead_differences leads = {0};
        if (is_compared) {
            rates = rounds_rate_differences(reading->rounds, bot_at, first);
            leads = rounds_lead_differences(reading->rounds, bot_at);
        }
        json_object_set_new(bot, "reference",
                            is_compared ? json_string(reading->experiment.entrants[first].name)
                                        : json_null());
        json_object_set_new(bot, "compared_rounds",
                            is_compared ? json_integer((json_int_t)rates.count) : json_null());
        field_set_estimate(bot, "win_rate_difference", rate_difference(&rates));
        field_set_estimate(bot, "score_lead_difference", lead_difference(&leads));
    }
}

/// Says who is compared with whom on the reading's game. add_up() then fills in the tables.
static void begin_evidence(struct reading *reading)
{
    const struct experiment *experiment = &reading->experiment;
    if (experiment->has_sprt) {
        sprt_progress_advance(&reading->sprt_progress, &experiment->sprt, reading->store);
    }
    size_t anchor = experiment_anchor(experiment, reading->game);
    reading->evidence = (struct evidence){
        .count = experiment->entrant_count,
        .pairs = reading->table,
        .scores = reading->scores,
        .anchor = anchor < experiment->entrant_count ? anchor : NO_ANCHOR,
        .groups = reading->groups,
        .is_mixed = experiment_is_mixed(experiment),
        .sprt = experiment->has_sprt ? &experiment->sprt : NULL,
        .verdict = reading->sprt_progress.state.verdict,
    };
    find_groups(reading, reading->evidence.anchor, reading->groups);
}

static void add_identities(const struct reading *reading)
{
    FOR_EACH_ITEM(bot, reading->bots) {
        const struct entrant *entrant = &reading->experiment.entrants[bot_at];
        json_t *swept = json_object();
        for (size_t i = 0; i < entrant->setting_count; i++) {
            const struct change *setting = &entrant->settings[i];
            if (setting->is_swept) {
                json_object_set_new(swept, setting->name, json_real(setting->value));
            }
        }
        json_object_set_new(bot, "hash", json_string(reading->fingerprints.bots[bot_at]));
        json_object_set(bot, "parameters",
                        json_array_get(reading->fingerprints.parameters, bot_at));
        json_object_set_new(bot, "family", json_string(entrant->family));
        json_object_set_new(bot, "swept", swept);
    }
}

static json_t *sequential_test(const struct reading *reading)
{
    static const char *const verdicts[] = {"undecided", "elo0", "elo1"};
    if (!reading->experiment.has_sprt) {
        return json_null();
    }
    const struct sprt *sprt = &reading->experiment.sprt;
    struct sprt_state state = reading->sprt_progress.state;
    struct test_claim claim = claim_test(sprt, state.verdict);
    // json_real() gives NULL for an infinite bound.
    return json_pack("{ss sI sf sf sf sf sf sf sf so? so? sf}", "verdict", verdicts[state.verdict],
                     "pairs", (json_int_t)reading->sprt_progress.pair_count, "log_likelihood_ratio",
                     state.ratio, "lower", state.lower, "upper", state.upper, "elo0", sprt->elo0,
                     "elo1", sprt->elo1, "alpha", sprt->alpha, "beta", sprt->beta, "lead_above",
                     json_real(claim.above), "lead_below", json_real(claim.below), "error_rate",
                     claim.error);
}

/// The experiment as it would be without its other game.
static json_t *narrow_experiment(const struct reading *reading)
{
    const struct experiment *experiment = &reading->experiment;
    json_t *json = experiment_to_json(experiment);
    drop_absent(reading, json_object_get(json, "entrants"));
    for (size_t i = experiment->server_count; i-- > 0;) {
        if (server_game(experiment->servers[i]) != reading->game) {
            json_array_remove(json_object_get(json, "servers"), i);
        }
    }
    size_t anchor = experiment_anchor(experiment, reading->game);
    if (anchor < experiment->entrant_count) {
        json_object_set_new(json, "against", json_string(experiment->entrants[anchor].name));
    }
    return json;
}

static bot_status judge(struct reading *reading, bot_error *error)
{
    if (reading->experiment.free_for_all) {
        struct free_for_all games = free_for_all_of(reading);
        return free_for_all_rate(&games, game_scheme(reading->game), error);
    }
    add_leaders(reading);
    add_may_be_best(reading);
    add_differences(reading);
    return add_ratings(reading) ? BOT_OK : out_of_memory(error);
}

/// With its lists of servers and forfeits still empty. NULL when out of memory.
static json_t *begin_document(struct reading *reading)
{
    const struct experiment *experiment = &reading->experiment;
    drop_absent(reading, reading->bots);
    json_int_t planned = experiment->free_for_all
                             ? schedule_game_count(experiment)
                             : schedule_pairings_on(experiment, reading->game) * experiment->games;
    json_t *pairs = experiment->free_for_all ? NULL : json_integer(count_pairs(reading));
    return json_pack("{s[] sf sI sI so? sO sO s[] sI s[] so so ss}", "conclusion", "error_rate",
                     claims_error(&reading->evidence), "games", count_games(reading),
                     "games_planned", planned, "pairs", pairs, "bots", reading->bots,
                     "head_to_head", reading->meetings, "servers", "forfeit_count",
                     sum_of(reading->bots, "forfeits"), "forfeits", "sprt",
                     sequential_test(reading), "experiment", narrow_experiment(reading), "version",
                     reading->fingerprints.version);
}

static bot_status read_game(struct reading *reading, enum game_id game, json_t **report,
                            bot_error *error)
{
    reading->game = game;
    begin_evidence(reading);
    bot_status status = add_up(reading, game_scheme(game), error);
    status = status ? status
                    : report_read_states(reading->store, game_scheme(game), reading->bots, error);
    status = status ? status
                    : report_read_measures(reading->store, game_scheme(game), reading->bots, error);
    add_identities(reading);
    status = status ? status : judge(reading, error);
    if (status != BOT_OK) {
        return status;
    }
    json_t *document = *report = begin_document(reading);
    if (!document || json_object_set_new(document, "conclusion", report_conclusion(document))) {
        return out_of_memory(error);
    }
    status = report_read_forfeits(reading->store, game_scheme(game),
                                  json_object_get(document, "forfeits"), error);
    return status ? status : read_servers(reading, json_object_get(document, "servers"), error);
}

/// Of the ratings of the bots that have one on both games, the anchor aside.
static void add_rank_correlation(json_t *report, const json_t *parts, const char *anchor)
{
    double ratings[2][MAX_ENTRANTS];
    size_t count = 0;
    FOR_EACH_ITEM(bot, json_object_get(json_array_get(parts, 0), "bots")) {
        FOR_EACH_ITEM(same, json_object_get(json_array_get(parts, 1), "bots")) {
            if (field_is(same, "name", field_text(bot, "name")) && !field_is(bot, "name", anchor)) {
                ratings[0][count] = field_estimate(bot, "elo").value;
                ratings[1][count] = field_estimate(same, "elo").value;
                count += isfinite(ratings[0][count] + ratings[1][count]);
            }
        }
    }
    struct estimate correlation = rank_correlation(ratings[0], ratings[1], count);
    field_set_estimate(report, "rank_correlation", correlation);
    if (isfinite(correlation.value)) {
        json_array_append_new(
            json_object_get(report, "conclusion"),
            json_sprintf("Over %zu bots, the rank correlation between the two games is %.2f (95%% "
                         "interval %.2f to %.2f).",
                         count, correlation.value, correlation.low, correlation.high));
    }
}

/// Only counts are summed over the games. No rate or rating is.
static bot_status read_games_apart(struct reading *reading, json_t **report, bot_error *error)
{
    json_t *parts = json_array();
    bot_status status = BOT_OK;
    for (enum game_id game = 0; game < GAME_IDS && !status; game++) {
        if (experiment_count_servers(&reading->experiment, game)) {
            json_t *part = NULL;
            status = read_game(reading, game, &part, error);
            json_object_update_new(part, json_pack("{ss ss}", "scheme", game_scheme(game),
                                                   "game_title", game_title(game)));
            json_array_append_new(parts, part);
        }
    }
    *report =
        json_pack("{so sI sI sI sI sO so ss}", "conclusion", report_conclusion_by_game(parts),
                  "games", sum_of(parts, "games"), "games_planned", sum_of(parts, "games_planned"),
                  "pairs", sum_of(parts, "pairs"), "forfeit_count", sum_of(parts, "forfeit_count"),
                  "by_game", parts, "experiment", experiment_to_json(&reading->experiment),
                  "version", reading->fingerprints.version);
    add_rank_correlation(*report, parts, reading->experiment.against);
    json_decref(parts);
    return status || *report ? status : out_of_memory(error);
}

static bot_status read_document(struct reading *reading, json_t **report, bot_error *error)
{
    struct experiment *experiment = &reading->experiment;
    bot_status status =
        store_read_identity(reading->store, experiment, &reading->fingerprints, error);
    status = status ? status : check_games(reading, error);
    if (status != BOT_OK) {
        return status;
    }
    reading->pairs_per_round = schedule_pairing_count(experiment);
    status = experiment_is_mixed(experiment)
                 ? read_games_apart(reading, report, error)
                 : read_game(reading, server_game(experiment->servers[0]), report, error);
    int64_t stored = store_number(reading->store, "SELECT count(*) FROM games", 0);
    if (!status && json_integer_value(json_object_get(*report, "games")) != stored) {
        return bot_fail(error, BOT_ERROR_FORMAT,
                        "%s is damaged: some games have a server that is not the experiment's",
                        reading->store->path);
    }
    return status ? status : report_read_set_aside(reading->store, *report, error);
}

bot_status tournament_report_read(const struct store *store, json_t **report, bot_error *error)
{
    *report = NULL;
    struct reading *reading = calloc(1, sizeof *reading);
    if (!reading) {
        return out_of_memory(error);
    }
    reading->store = store;
    // In one transaction every query sees the same games, whatever a writer adds meanwhile.
    bot_status status = store_run(store, "BEGIN", error);
    status = status ? status : read_document(reading, report, error);
    store_run(store, "ROLLBACK", NULL);
    if (status != BOT_OK) {
        json_decref(*report);
        *report = NULL;
    }
    json_decref(reading->fingerprints.parameters);
    json_decref(reading->bots);
    json_decref(reading->meetings);
    rounds_destroy(reading->rounds);
    free(reading);
    return status;
}
