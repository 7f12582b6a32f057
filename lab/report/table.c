// The columns and cells of a report's tables, which its text and its HTML page share.
#include "lab/report/table.h"

#include "base/utf8.h"

#define MAX_INDENT 8

// clang-format off
#define RESULT_COLUMNS \
    {"Win rate", "win_rate", CELL_PERCENT}, \
    {"95% interval", "win_rate", CELL_PERCENT_INTERVAL}, \
    {"Won", "wins", CELL_COUNT}, \
    {"Drawn", "draws", CELL_COUNT}, \
    {"Lost", "losses", CELL_COUNT}, \
    {"Score lead", "score_lead", CELL_LEAD}, \
    {"95% interval", "score_lead", CELL_LEAD_INTERVAL}

static const struct column bot_columns[] = {
    {"Bot", "name", CELL_NAME},
    {"Elo", "elo", CELL_ELO},
    {"95% interval", "elo", CELL_ELO_INTERVAL},
    RESULT_COLUMNS,
    {"Kills", "kills", CELL_COUNT},
    {"Deaths", "deaths", CELL_COUNT},
    {0},
};

static const struct column server_columns[] = {
    {"Bot", "name", CELL_NAME},
    RESULT_COLUMNS,
    {"Kills", "kills", CELL_COUNT},
    {"Deaths", "deaths", CELL_COUNT},
    {0},
};

static const struct column meeting_columns[] = {
    {"Bot", "bot", CELL_NAME},
    {"Against", "opponent", CELL_NAME},
    RESULT_COLUMNS,
    {"Shown stronger", "stronger", CELL_NAME},
    {"Shown to outscore", "higher_scoring", CELL_NAME},
    {0},
};

static const struct column opponent_columns[] = {
    {"Against", "opponent", CELL_NAME},
    RESULT_COLUMNS,
    {0},
};

#define PLACING_COLUMNS \
    {"Points", "points", CELL_PERCENT}, \
    {"95% interval", "points", CELL_PERCENT_INTERVAL}, \
    {"Games", "games", CELL_COUNT}, \
    {"First", "first_places", CELL_COUNT}, \
    {"Kills", "kills", CELL_COUNT}, \
    {"Deaths", "deaths", CELL_COUNT}, \
    {"Forfeits", "forfeits", CELL_COUNT}

#define ORDER_COLUMNS \
    {"Against", "opponent", CELL_NAME}, \
    {"Win rate", "win_rate", CELL_PERCENT}, \
    {"95% interval", "win_rate", CELL_PERCENT_INTERVAL}, \
    {"Ahead", "wins", CELL_COUNT}, \
    {"Level", "draws", CELL_COUNT}, \
    {"Behind", "losses", CELL_COUNT}

static const struct wording of_free_for_all = {
    .bots = (const struct column[]){
        {"Bot", "name", CELL_NAME},
        {"Elo", "elo", CELL_ELO},
        {"95% interval", "elo", CELL_ELO_INTERVAL},
        {"Rank", "rank_interval", CELL_RANKS},
        PLACING_COLUMNS,
        {0},
    },
    .servers = (const struct column[]){{"Bot", "name", CELL_NAME}, PLACING_COLUMNS, {0}},
    .meetings = (const struct column[]){{"Bot", "bot", CELL_NAME}, ORDER_COLUMNS, {0}},
    .opponents = (const struct column[]){ORDER_COLUMNS, {0}},
    .rate = {{"Points", "points", CELL_PERCENT}},
    .results_note = "Points are the share of the others beaten in a game, a tie being half. First "
                    "counts the games won alone. Rank is the range that the games leave open, "
                    "allowing for all the comparisons.",
};

static const struct wording of_duels = {
    bot_columns, server_columns, meeting_columns, opponent_columns,
    .rate = {{"Win rate", "win_rate", CELL_PERCENT}},
    .results_note = "Rates count whole pairs of games; totals count every game. The lead in score "
                    "is for one game, from the pairs without a forfeit.",
};

const struct column difference_columns[] = {
    {"Bot", "name", CELL_NAME},
    {"Win rate", "win_rate_difference", CELL_PERCENT_CHANGE},
    {"95% interval", "win_rate_difference", CELL_PERCENT_CHANGE_INTERVAL},
    {"Score lead", "score_lead_difference", CELL_LEAD},
    {"95% interval", "score_lead_difference", CELL_LEAD_INTERVAL},
    {"Rounds", "compared_rounds", CELL_COUNT},
    {0},
};

const struct column measure_columns[] = {
    {"Bot", "bot", CELL_NAME},
    MEAN_COLUMNS,
    {0},
};

const struct column state_columns[] = {
    {"State", "name", CELL_STATE},
    {"Time", "share", CELL_PERCENT},
    {"In wins", "share_in_wins", CELL_PERCENT},
    {"In losses", "share_in_losses", CELL_PERCENT},
    {"Entries", "entries", CELL_COUNT},
    {"Kills", "kills", CELL_COUNT},
    {"/min", "kills_per_minute", CELL_DECIMAL},
    {"Deaths", "deaths", CELL_COUNT},
    {"/min", "deaths_per_minute", CELL_DECIMAL},
    {"Damage taken", "damage_taken", CELL_COUNT},
    {"/min", "damage_per_minute", CELL_COUNT},
    {0},
};

const struct column forfeit_columns[] = {
    {"Bot", "bot", CELL_NAME},
    {"Cause", "cause", CELL_NAME},
    {"Signal", "signal", CELL_COUNT},
    {"State", "state", CELL_NAME},
    {"Hook", "hook", CELL_NAME},
    {"Game", "game", CELL_COUNT},
    {"Seed", "seed", CELL_COUNT},
    {0},
};

const struct column set_aside_columns[] = {
    {"Bot", "name", CELL_NAME},
    {"Why", "reason", CELL_NAME},
    {0},
};
// clang-format on

int seats_of(const json_t *report)
{
    return (int)field_number(json_object_get(report, "experiment"), "free_for_all");
}

const struct wording *wording_of(const json_t *report)
{
    return seats_of(report) ? &of_free_for_all : &of_duels;
}

const char interval_note[] = "Each 95% interval stands alone, for a number of games fixed "
                             "beforehand. None allows for picking out the best.";

const char difference_note[] =
    "From the rounds that both bots have played. Win rates differ by percentage points.";

static struct phrase interval_key(const char *key)
{
    struct phrase words = {""};
    phrase_add(&words, "%s_interval", key);
    return words;
}

struct estimate field_estimate(const json_t *object, const char *key)
{
    const json_t *interval = json_object_get(object, interval_key(key).text);
    if (!json_is_array(interval)) {
        return NO_ESTIMATE;
    }
    return (struct estimate){field_number(object, key),
                             json_number_value(json_array_get(interval, 0)),
                             json_number_value(json_array_get(interval, 1))};
}

void field_set_estimate(json_t *object, const char *key, struct estimate estimate)
{
    bool is_known = isfinite(estimate.low);
    json_object_set_new(object, key, is_known ? json_real(estimate.value) : json_null());
    json_object_set_new(object, interval_key(key).text,
                        is_known ? json_pack("[ff]", estimate.low, estimate.high) : json_null());
}

/// Adding zero turns -0 into 0.
static double whole(double number)
{
    return round(number) + 0.0;
}

struct phrase cell_text(const json_t *row, const struct column *column)
{
    const json_t *value = json_object_get(row, column->key);
    if (!value || json_is_null(value)) {
        return (struct phrase){"-"};
    }
    struct phrase words = {""};
    double number = json_number_value(value);
    struct estimate estimate = field_estimate(row, column->key);
    switch (column->kind) {
    case CELL_NAME:
    case CELL_FIGURE:
        phrase_add(&words, "%s", text_of(value));
        break;
    case CELL_STATE:
        phrase_add(&words, "%*s%s%s",
                   2 * (int)fmax(0, fmin(field_number(row, "depth"), MAX_INDENT)), "",
                   text_of(value), field_flag(row, "of_units") ? " (units)" : "");
        break;
    case CELL_COUNT:
        phrase_add(&words, "%.0f", number);
        break;
    case CELL_DECIMAL:
        phrase_add(&words, "%.2f", number);
        break;
    case CELL_PERCENT:
        phrase_add(&words, "%.1f%%", 100 * number);
        break;
    case CELL_PERCENT_INTERVAL:
        phrase_add(&words, "%.1f to %.1f", 100 * estimate.low, 100 * estimate.high);
        break;
    case CELL_PERCENT_CHANGE:
        phrase_add(&words, "%+.1f", 100 * number);
        break;
    case CELL_PERCENT_CHANGE_INTERVAL:
        phrase_add(&words, "%+.1f to %+.1f", 100 * estimate.low, 100 * estimate.high);
        break;
    case CELL_ELO:
        phrase_add(&words, "%+.0f", whole(number));
        break;
    case CELL_ELO_INTERVAL:
        phrase_add(&words, "%+.0f to %+.0f", whole(estimate.low), whole(estimate.high));
        break;
    case CELL_LEAD:
        phrase_add(&words, "%+.2f", number);
        break;
    case CELL_LEAD_INTERVAL:
        phrase_add(&words, "%+.2f to %+.2f", estimate.low, estimate.high);
        break;
    case CELL_AMOUNT:
        phrase_add(&words, "%.5g", number);
        break;
    case CELL_AMOUNT_INTERVAL:
        phrase_add(&words, "%.5g to %.5g", json_number_value(json_array_get(value, 0)),
                   json_number_value(json_array_get(value, 1)));
        break;
    case CELL_RANKS:
        phrase_add(&words, "%.0f", json_number_value(json_array_get(value, 0)));
        if (!json_equal(json_array_get(value, 0), json_array_get(value, 1))) {
            phrase_add(&words, " to %.0f", json_number_value(json_array_get(value, 1)));
        }
        break;
    }
    return words;
}

/// Rounded, so that equal results keep the order in which they were entered.
static double rank_of(const json_t *bot)
{
    const json_t *elo = json_object_get(bot, "elo");
    return json_is_number(elo) ? round(1000 * json_number_value(elo)) : -INFINITY;
}

json_t *rank_bots(const json_t *bots)
{
    json_t *ranking = json_array();
    FOR_EACH_ITEM(bot, bots) {
        size_t place = json_array_size(ranking);
        while (place > 0 && rank_of(json_array_get(ranking, place - 1)) < rank_of(bot)) {
            place--;
        }
        json_array_insert(ranking, place, bot);
    }
    return ranking;
}

size_t place_of(const json_t *bots, const json_t *bot)
{
    size_t place = 1;
    FOR_EACH_ITEM(other, bots) {
        place += rank_of(other) > rank_of(bot);
    }
    return place;
}

json_t *meeting_reversed(const json_t *meeting)
{
    struct estimate rate = field_estimate(meeting, "win_rate");
    struct estimate lead = field_estimate(meeting, "score_lead");
    json_t *reverse =
        json_pack("{ss ss sO sO sO sO*}", "bot", field_text(meeting, "opponent"), "opponent",
                  field_text(meeting, "bot"), "wins", json_object_get(meeting, "losses"), "draws",
                  json_object_get(meeting, "draws"), "losses", json_object_get(meeting, "wins"),
                  "stronger", json_object_get(meeting, "stronger"));
    field_set_estimate(reverse, "win_rate",
                       (struct estimate){1 - rate.value, 1 - rate.high, 1 - rate.low});
    field_set_estimate(reverse, "score_lead",
                       (struct estimate){0 - lead.value, 0 - lead.high, 0 - lead.low});
    return reverse;
}

json_t *group_named(json_t *groups, const char *name)
{
    if (!json_object_get(groups, name)) {
        json_object_set_new(groups, name, json_array());
    }
    return json_object_get(groups, name);
}

json_t *group_by_reference(const json_t *bots)
{
    json_t *groups = json_object();
    FOR_EACH_ITEM(bot, bots) {
        if (*field_text(bot, "reference")) {
            json_array_append(group_named(groups, field_text(bot, "reference")), bot);
        }
    }
    return groups;
}

json_t *group_measures(const json_t *bots)
{
    json_t *groups = json_object();
    FOR_EACH_ITEM(bot, bots) {
        FOR_EACH_ITEM(measure, json_object_get(bot, "measures")) {
            json_t *row = json_copy(measure);
            json_object_set(row, "bot", json_object_get(bot, "name"));
            json_array_append_new(group_named(groups, field_text(measure, "name")), row);
        }
    }
    return groups;
}

const json_t *servers_to_show(const json_t *report)
{
    const json_t *servers = json_object_get(report, "servers");
    return json_array_size(servers) > 1 ? servers : NULL;
}

struct phrase describe_rules(const json_t *report)
{
    const json_t *experiment = json_object_get(report, "experiment");
    struct phrase words = {""};
    phrase_add(&words, "%.0f of %.0f games; ", field_number(report, "games"),
               field_number(report, "games_planned"));
    if (seats_of(report)) {
        phrase_add(&words, "free-for-all of %d", seats_of(report));
    } else {
        phrase_add(&words, "%s", field_text(experiment, "mode"));
    }
    phrase_add(&words, ", %g s", field_number(experiment, "seconds"));
    return words;
}

struct phrase describe_games(const json_t *report)
{
    const json_t *experiment = json_object_get(report, "experiment");
    const json_t *servers = json_object_get(experiment, "servers");
    struct phrase words = describe_rules(report);
    phrase_add(&words, ", seed %" JSON_INTEGER_FORMAT ", on ",
               json_integer_value(json_object_get(experiment, "seed")));
    if (json_array_size(servers) == 1) {
        phrase_add(&words, "%s", text_of(json_array_get(servers, 0)));
    } else {
        phrase_add(&words, "%zu servers", json_array_size(servers));
    }
    return words;
}

struct phrase describe_states_left_out(const json_t *bot)
{
    struct phrase words = {""};
    if (field_number(bot, "states_left_out") > 0) {
        phrase_add(&words, "The %.0f states with the least time are left out.",
                   field_number(bot, "states_left_out"));
    }
    return words;
}

/// In characters, not bytes.
static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++) {
        width += !utf8_is_continuation(*text);
    }
    return width;
}

/// With no row, the headings.
static void print_row(const json_t *row, const struct column *columns, const int *widths, FILE *out)
{
    for (size_t i = 0; columns[i].key; i++) {
        struct phrase cell = cell_text(row, &columns[i]);
        bot_text_copy(cell.text, sizeof cell.text, row ? cell.text : columns[i].heading);
        int gap = widths[i] - width_of(cell.text);
        bool is_left = is_textual(&columns[i]);
        fprintf(out, "%*s%s%*s", (i ? 2 : 0) + (is_left ? 0 : gap), "", cell.text,
                is_left && columns[i + 1].key ? gap : 0, "");
    }
    fputc('\n', out);
}

void show_table(const char *caption, const char *subject, const json_t *rows,
                const struct column *columns, FILE *out)
{
    if (json_array_size(rows) == 0) {
        return;
    }
    int widths[MAX_COLUMNS] = {0};
    for (size_t i = 0; columns[i].key; i++) {
        widths[i] = width_of(columns[i].heading);
        FOR_EACH_ITEM(row, rows) {
            int width = width_of(cell_text(row, &columns[i]).text);
            widths[i] = width > widths[i] ? width : widths[i];
        }
    }
    fputc('\n', out);
    if (*caption) {
        show_line(out, "%s%s", caption, subject);
    }
    print_row(NULL, columns, widths, out);
    FOR_EACH_ITEM(row, rows) {
        print_row(row, columns, widths, out);
    }
}
