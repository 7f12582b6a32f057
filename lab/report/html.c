// A tournament's report as one HTML page with plots, with no script and nothing to fetch.
#include "lab/report/page.h"
#include "lab/report/table.h"
#include "lab/report/tournament_report.h"

#include <jansson.h>
#include <stdio.h>

// The page's plots. Positions are percentages, so a plot stretches and its lettering does not.

struct percent_range {
    double low, high;
};

/// A curve's frame, in the units of its viewBox.
enum {
    LEFT = 48,
    RIGHT = 460,
    TOP = 12,
    BOTTOM = 212
};

static struct axis elo_axis(const json_t *bots)
{
    double low = -10, high = 10;
    FOR_EACH_ITEM(bot, bots) {
        struct estimate elo = field_estimate(bot, "elo");
        low = fmin(low, elo.low);
        high = fmax(high, elo.high);
    }
    return axis_around(low, high);
}

static struct estimate percent_won(const json_t *bot)
{
    struct estimate rate =
        field_estimate(bot, json_object_get(bot, "points") ? "points" : "win_rate");
    return (struct estimate){100 * rate.value, 100 * rate.low, 100 * rate.high};
}

/// A row for each bot, with its rating and its win rate within their intervals.
static void plot_ranking(const json_t *ranking, const struct column *rate, FILE *out)
{
    static const struct column rating[] = {
        {"Bot", "name", CELL_NAME}, {"Elo", "elo", CELL_ELO}, {0}};
    struct axis axis = elo_axis(ranking);
    fputs("<div class=scroll><table><tr><th>#</th>", out);
    html_headings(rating, out);
    plot_scale(axis, "", out);
    html_headings(rate, out);
    plot_scale(percent_axis, "%", out);
    FOR_EACH_ITEM(bot, ranking) {
        fprintf(out, "</tr>\n<tr><td>%zu</td>", bot_at + 1);
        html_cells(bot, rating, out);
        plot_interval(axis, 0, field_estimate(bot, "elo"), out);
        html_cells(bot, rate, out);
        plot_interval(percent_axis, 50, percent_won(bot), out);
    }
    fputs("</tr></table></div>\n", out);
}

struct curve {
    const json_t *bots;
    const char *parameter;
    struct axis across, up;
};

static double value_at(const struct curve *curve, size_t index)
{
    const json_t *swept = json_object_get(json_array_get(curve->bots, index), "swept");
    return field_number(swept, curve->parameter);
}

static double x_of(const struct curve *curve, double value)
{
    return LEFT + (RIGHT - LEFT) * place_on(curve->across, value);
}

static double y_of(const struct curve *curve, double percent)
{
    return BOTTOM - (BOTTOM - TOP) * place_on(curve->up, percent);
}

static void plot_frame(const struct curve *curve, FILE *out)
{
    for (int i = 0; i <= curve->up.steps; i++) {
        double tick = tick_of(curve->up, i), y = y_of(curve, tick);
        fprintf(out, "<path class=%s d='M%d %.1fH%d'/><text x='%d' y='%.1f'>%g%%</text>",
                tick == 50 ? "even" : "grid", LEFT, y, RIGHT, LEFT / 2, y + 4, tick);
    }
    for (int i = 0; i <= curve->across.steps; i++) {
        double tick = tick_of(curve->across, i), x = x_of(curve, tick);
        fprintf(out, "<path class=even d='M%.1f %dv4'/><text x='%.1f' y='%d'>%g</text>", x, BOTTOM,
                x, BOTTOM + 18, tick);
    }
    fprintf(out, "<text x='%d' y='%d'>", (LEFT + RIGHT) / 2, BOTTOM + 36);
    html_between("", curve->parameter, "</text>", out);
}

static void print_point(const struct curve *curve, size_t index, double percent, FILE *out)
{
    fprintf(out, "%.1f,%.1f ", x_of(curve, value_at(curve, index)), y_of(curve, percent));
}

static void plot_band(const struct curve *curve, FILE *out)
{
    fputs("<polygon class=band points='", out);
    FOR_EACH_ITEM(bot, curve->bots) {
        print_point(curve, bot_at, percent_won(bot).high, out);
    }
    for (size_t i = json_array_size(curve->bots); i-- > 0;) {
        print_point(curve, i, percent_won(json_array_get(curve->bots, i)).low, out);
    }
    fputs("'/><polyline points='", out);
    FOR_EACH_ITEM(bot, curve->bots) {
        print_point(curve, bot_at, percent_won(bot).value, out);
    }
    fputs("'/>", out);
}

/// Win rate against the value of `parameter`, for bots in the order of that value. Curves that are
/// given the same `range` of win rates get the same axis.
static void plot_curve(const json_t *bots, const char *parameter, struct percent_range range,
                       FILE *out)
{
    struct curve curve = {.bots = bots, .parameter = parameter};
    curve.up = axis_around(range.low, range.high);
    curve.across = axis_around(value_at(&curve, 0), value_at(&curve, json_array_size(bots) - 1));
    fprintf(out, "<svg class=above viewBox='0 0 %d %d'>", RIGHT + 20, BOTTOM + 44);
    plot_frame(&curve, out);
    plot_band(&curve, out);
    FOR_EACH_ITEM(bot, bots) {
        struct estimate rate = percent_won(bot);
        fprintf(out, "<circle%s cx='%.1f' cy='%.1f' r='3.5'><title>",
                json_is_false(json_object_get(bot, "may_be_best")) ? " class=outdone" : "",
                x_of(&curve, value_at(&curve, bot_at)), y_of(&curve, rate.value));
        html_escape(field_text(bot, "name"), out);
        fprintf(out, ": %.1f%% (%.1f to %.1f)</title></circle>", rate.value, rate.low, rate.high);
    }
    fputs("</svg>", out);
}

// The head-to-head table, coloured by who is ahead

/// With more bots than this the cells are too small for figures.
#define MAX_LETTERED 24

/// A new object in which [bot][opponent] has the bot's `win_rate`, and who is `stronger`.
static json_t *index_rates(const json_t *ranking, const json_t *meetings)
{
    json_t *index = json_object();
    FOR_EACH_ITEM(bot, ranking) {
        json_object_set_new(index, field_text(bot, "name"), json_object());
    }
    FOR_EACH_ITEM(meeting, meetings) {
        const char *bot = field_text(meeting, "bot"), *opponent = field_text(meeting, "opponent");
        json_object_set(json_object_get(index, bot), opponent, meeting);
        json_object_set_new(json_object_get(index, opponent), bot, meeting_reversed(meeting));
    }
    return index;
}

static void plot_cell(const json_t *meeting, const char *opponent, bool is_lettered, FILE *out)
{
    struct estimate rate = field_estimate(meeting, "win_rate");
    if (!isfinite(rate.value)) {
        fputs("<td></td>", out);
        return;
    }
    fprintf(out, "<td style='background:rgb(var(--%s)/%.2f)' title='%.1f%% (%.1f to %.1f) against ",
            rate.value > 0.5 ? "above" : "below", 1.3 * fabs(rate.value - 0.5), 100 * rate.value,
            100 * rate.low, 100 * rate.high);
    html_between("", opponent, "'>", out);
    if (is_lettered) {
        fprintf(out, *field_text(meeting, "stronger") ? "<b>%.0f*</b>" : "%.0f", 100 * rate.value);
    }
    fputs("</td>", out);
}

/// Each bot's win rate against each other.
static void plot_head_to_head(const json_t *ranking, const json_t *meetings, FILE *out)
{
    json_t *index = index_rates(ranking, meetings);
    bool is_lettered = json_array_size(ranking) <= MAX_LETTERED;
    fprintf(out, "<div class=scroll><table class='heat%s'><tr><th></th>",
            is_lettered ? "" : " dense");
    for (size_t place = 1; place <= json_array_size(ranking); place++) {
        if (is_lettered || place % 5 == 0) {
            fprintf(out, "<th><span>%zu</span></th>", place);
        } else {
            fputs("<th></th>", out);
        }
    }
    FOR_EACH_ITEM(bot, ranking) {
        const char *name = field_text(bot, "name");
        html_between("</tr>\n<tr><th class=name title='", name, "'>", out);
        fprintf(out, "%zu. ", bot_at + 1);
        html_between("", name, "</th>", out);
        FOR_EACH_ITEM(opponent, ranking) {
            const char *other = field_text(opponent, "name");
            const json_t *meeting = json_object_get(json_object_get(index, name), other);
            plot_cell(meeting, other, is_lettered, out);
        }
    }
    fputs("</tr></table></div>\n", out);
    json_decref(index);
}

// The page

/// So many bots have their states unfolded from the start.
#define MAX_UNFOLDED 4

static void print_opening(const json_t *report, FILE *out)
{
    const char *title = field_text(json_object_get(report, "experiment"), "title");
    begin_page(*title ? title : "Tournament", out);
    html_between("<p class=note>", describe_games(report).text, "</p>\n", out);
    fputs(json_object_get(report, "by_game") ? "<div class='lead mixed'>" : "<div class=lead>",
          out);
    FOR_EACH_ITEM(sentence, json_object_get(report, "conclusion")) {
        html_between("<p>", text_of(sentence), "</p>", out);
    }
    fputs("</div>\n", out);
}

static void print_ranking(const json_t *report, const json_t *ranking, FILE *out)
{
    const char *against = field_text(json_object_get(report, "experiment"), "against");
    fprintf(out, "<h2>Ratings and %s</h2>\n", seats_of(report) ? "points" : "win rates");
    html_between("<p class=note>Elo is counted from ", *against ? against : "the mean",
                 ", and a draw is half a win. Bars are 95% intervals, coloured if wholly "
                 "<b class=above>above</b> or <b class=below>below</b> the strong line. ",
                 out);
    html_between("", interval_note, "</p>\n", out);
    plot_ranking(ranking, wording_of(report)->rate, out);
}

static void print_differences(const json_t *bots, FILE *out)
{
    json_t *groups = group_by_reference(bots), *rows;
    const char *reference;
    json_object_foreach(groups, reference, rows) {
        html_between("<h2>Paired differences from ", reference, "</h2>\n", out);
        html_between("<p class=note>", difference_note, " Bars show the win rate.</p>\n", out);
        plot_estimates(rows, difference_columns, "win_rate_difference", 100, out);
    }
    json_decref(groups);
}

static void print_head_to_head(const json_t *report, const json_t *ranking, FILE *out)
{
    begin_section(
        "Head to head",
        seats_of(report)
            ? "How often the row finished ahead of the column, in percent of the games that they "
              "shared. Point at a cell for its interval."
            : "The row's win rate against the column, in percent; a star if a lead is shown, "
              "allowing for all the pairings. Point at a cell for its interval.",
        out);
    plot_head_to_head(ranking, json_object_get(report, "head_to_head"), out);
}

/// A curve runs along the first parameter that is swept. NULL if none is.
static const char *curve_parameter(const json_t *bot)
{
    return json_object_iter_key(json_object_iter(json_object_get(bot, "swept")));
}

/// A new string: the family, and the values that stay the same along the curve.
static json_t *curve_name(const json_t *bot)
{
    json_t *name = json_string(field_text(bot, "family")), *value;
    const char *key;
    json_object_foreach(json_object_get(bot, "swept"), key, value) {
        json_t *longer = key == curve_parameter(bot) ? json_sprintf("%s by %s", text_of(name), key)
                                                     : json_sprintf("%s, %s=%.15g", text_of(name),
                                                                    key, json_number_value(value));
        json_decref(name);
        name = longer;
    }
    return name;
}

static double swept_value(const json_t *bot)
{
    return field_number(json_object_get(bot, "swept"), curve_parameter(bot));
}

static void add_to_curve(json_t *curves, json_t *bot)
{
    json_t *name = curve_name(bot);
    json_t *curve = group_named(curves, text_of(name));
    size_t place = json_array_size(curve);
    while (place > 0 && swept_value(json_array_get(curve, place - 1)) > swept_value(bot)) {
        place--;
    }
    json_array_insert(curve, place, bot);
    json_decref(name);
}

static void print_sweeps(const json_t *report, FILE *out)
{
    const json_t *bots = json_object_get(report, "bots");
    json_t *curves = json_object(), *curve;
    struct percent_range range = {100, 0};
    FOR_EACH_ITEM(bot, bots) {
        struct estimate rate = percent_won(bot);
        if (curve_parameter(bot) && isfinite(rate.value)) {
            add_to_curve(curves, bot);
            range.low = fmin(range.low, rate.low);
            range.high = fmax(range.high, rate.high);
        }
    }
    if (json_object_size(curves) > 0) {
        begin_section(
            "Sweeps",
            seats_of(report)
                ? "Points by the parameter's value, in their 95% interval. A hollow point is shown "
                  "to be below the best of all entrants."
                : "Win rate by the parameter's value, in its 95% interval. A hollow point is "
                  "shown to be below the best of its sweep.",
            out);
        fputs("<div class=curves>", out);
        const char *name;
        json_object_foreach(curves, name, curve) {
            html_between("<figure><figcaption>", name, "</figcaption>", out);
            plot_curve(curve, curve_parameter(json_array_get(curve, 0)), range, out);
            fputs("</figure>\n", out);
        }
        fputs("</div>\n", out);
    }
    json_decref(curves);
}

static void print_results(const json_t *report, const json_t *ranking, FILE *out)
{
    const struct wording *wording = wording_of(report);
    begin_section("Results", wording->results_note, out);
    html_table(ranking, wording->bots, out);
    const json_t *meetings = json_object_get(report, "head_to_head");
    if (json_array_size(meetings) <= MAX_MEETINGS_SHOWN) {
        fputs("<details><summary>By pairing</summary>", out);
        html_table(meetings, wording->meetings, out);
        fputs("</details>\n", out);
    }
    FOR_EACH_ITEM(server, servers_to_show(report)) {
        html_between("<h3>On ", field_text(server, "server"), "</h3>\n", out);
        html_table(json_object_get(server, "bots"), wording->servers, out);
    }
}

static void print_measures(const json_t *ranking, FILE *out)
{
    json_t *groups = group_measures(ranking), *rows;
    if (json_object_size(groups) > 0) {
        begin_section("Measures",
                      "What the bots counted for themselves, in the games without a forfeit.", out);
    }
    const char *name;
    json_object_foreach(groups, name, rows) {
        html_between("<h3>", name, "</h3>\n", out);
        plot_estimates(rows, measure_columns, "mean", 1, out);
    }
    json_decref(groups);
}

static void print_states(const json_t *report, const json_t *ranking, FILE *out)
{
    begin_states(report, out);
    int shown = 0;
    FOR_EACH_ITEM(bot, ranking) {
        if (json_array_size(json_object_get(bot, "states")) > 0) {
            fputs(shown++ < MAX_UNFOLDED ? "<details open>" : "<details>", out);
            html_between("<summary>", field_text(bot, "name"), "</summary>", out);
            plot_states(bot, out);
            fputs("</details>\n", out);
        }
    }
}

static void print_set_aside(const json_t *entries, FILE *out)
{
    if (json_array_size(entries) > 0) {
        begin_section("Set aside",
                      "These entries did not compile or load. Where one was to replace an earlier "
                      "entry, that one plays on.",
                      out);
        html_table(entries, set_aside_columns, out);
    }
}

static void print_forfeits(const json_t *report, FILE *out)
{
    const json_t *forfeits = json_object_get(report, "forfeits");
    if (json_array_size(forfeits) > 0) {
        fprintf(out, "<h2>Forfeits</h2>\n<p class=note>%zu of %.0f are listed.</p>\n",
                json_array_size(forfeits), field_number(report, "forfeit_count"));
        html_table(forfeits, forfeit_columns, out);
    }
}

static void print_sections(const json_t *report, FILE *out)
{
    const json_t *bots = json_object_get(report, "bots");
    json_t *ranking = rank_bots(bots);
    print_ranking(report, ranking, out);
    print_differences(bots, out);
    print_head_to_head(report, ranking, out);
    print_sweeps(report, out);
    print_results(report, ranking, out);
    print_measures(ranking, out);
    print_states(report, ranking, out);
    print_forfeits(report, out);
    json_decref(ranking);
}

void tournament_report_print_html(const json_t *report, FILE *out)
{
    const json_t *parts = json_object_get(report, "by_game");
    print_opening(report, out);
    print_set_aside(json_object_get(report, "set_aside"), out);
    if (!parts) {
        print_sections(report, out);
    }
    FOR_EACH_ITEM(part, parts) {
        html_between("<section><h1>On ", field_text(part, "game_title"), "</h1>\n", out);
        html_between("<p class=note>", describe_games(part).text, "</p>\n", out);
        print_sections(part, out);
        fputs("</section>\n", out);
    }
    end_page(field_text(report, "version"), out);
}
