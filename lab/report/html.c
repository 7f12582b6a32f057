// A tournament's report as one HTML page with plots, with no script and nothing to fetch.
#include "lab/report/table.h"
#include "lab/report/tournament_report.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

// Writing users' text and tables into a page.

/// Safe between tags and in a quoted attribute.
static void html_escape(const char *text, FILE *out)
{
    for (; *text; text++) {
        if (strchr("&<>\"'", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
}

/// Escaped text, between markup that is not.
static void html_between(const char *before, const char *text, const char *after, FILE *out)
{
    fputs(before, out);
    html_escape(text, out);
    fputs(after, out);
}

/// The cells of one row of a table, without the row's own tags.
static void html_headings(const struct column *columns, FILE *out)
{
    for (const struct column *column = columns; column->key; column++) {
        html_between(is_textual(column) ? "<th class=name>" : "<th>", column->heading, "</th>",
                     out);
    }
}

static void html_cells(const json_t *row, const struct column *columns, FILE *out)
{
    for (const struct column *column = columns; column->key; column++) {
        html_between(is_textual(column) ? "<td class=name>" : "<td>", cell_text(row, column).text,
                     "</td>", out);
    }
}

static void html_table(const json_t *rows, const struct column *columns, FILE *out)
{
    fputs("<div class=scroll><table><tr>", out);
    html_headings(columns, out);
    FOR_EACH_ITEM(row, rows) {
        fputs("</tr>\n<tr>", out);
        html_cells(row, columns, out);
    }
    fputs("</tr></table></div>\n", out);
}

// The page's plots. Positions are percentages, so a plot stretches and its lettering does not.

struct percent_range {
    double low, high;
};

#define MOST_STEPS 6

/// A curve's frame, in the units of its viewBox.
enum {
    LEFT = 48,
    RIGHT = 460,
    TOP = 12,
    BOTTOM = 212
};

struct axis {
    double low, step;
    int steps;
};

static const struct axis percent_axis = {0, 25, 4};

/// With ticks at round numbers.
static struct axis axis_around(double low, double high)
{
    double least = high / MOST_STEPS - low / MOST_STEPS;
    least = least > 0 ? least : 1;
    double unit = pow(10, floor(log10(least)));
    double step = unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
    double first = floor(low / step), steps = ceil(high / step) - first;
    return (struct axis){first * step, step, (int)fmax(1, fmin(steps, MOST_STEPS + 2))};
}

static double tick_of(struct axis axis, int index)
{
    return axis.low + index * axis.step;
}

/// From 0 to 1.
static double place_on(struct axis axis, double value)
{
    return (value - axis.low) / axis.step / axis.steps;
}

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

static void plot_scale(struct axis axis, const char *unit, FILE *out)
{
    fputs("<th class=plot><svg aria-hidden=true>", out);
    for (int i = 0; i <= axis.steps; i++) {
        fprintf(out, "<text x='%.1f%%' y='20'>%g%s</text>", 100.0 * i / axis.steps,
                tick_of(axis, i), unit);
    }
    fputs("</svg></th>", out);
}

/// `even` is the value at which nobody is ahead.
static void plot_interval(struct axis axis, double even, struct estimate estimate, FILE *out)
{
    fputs("<td class=plot><svg aria-hidden=true>", out);
    for (int i = 0; i <= axis.steps; i++) {
        double x = 100.0 * i / axis.steps;
        fprintf(out, "<line class=%s x1='%.1f%%' x2='%.1f%%' y2='100%%'/>",
                tick_of(axis, i) == even ? "even" : "grid", x, x);
    }
    if (isfinite(estimate.value)) {
        fprintf(out,
                "<g class=%s><line class=span x1='%.2f%%' x2='%.2f%%' y1='50%%' y2='50%%'/>"
                "<circle cx='%.2f%%' cy='50%%' r='4.5'/></g>",
                estimate.low > even    ? "above"
                : estimate.high < even ? "below"
                                       : "level",
                100 * place_on(axis, estimate.low), 100 * place_on(axis, estimate.high),
                100 * place_on(axis, estimate.value));
    }
    fputs("</svg></td>", out);
}

static struct estimate percent_won(const json_t *bot)
{
    struct estimate rate = field_estimate(bot, "win_rate");
    return (struct estimate){100 * rate.value, 100 * rate.low, 100 * rate.high};
}

/// A row for each bot, with its rating and its win rate within their intervals.
static void plot_ranking(const json_t *ranking, FILE *out)
{
    static const struct column rating[] = {
        {"Bot", "name", CELL_NAME}, {"Elo", "elo", CELL_ELO}, {0}};
    static const struct column rate[] = {{"Win rate", "win_rate", CELL_PERCENT}, {0}};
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

/// A state's share of the time: in all games, in those won, and in those lost.
static void plot_shares(const json_t *state, FILE *out)
{
    fprintf(out,
            "<td class=plot><svg aria-hidden=true>"
            "<rect class=level y='4' height='10' width='%.1f%%'/>"
            "<rect class=above y='15' height='4' width='%.1f%%'/>"
            "<rect class=below y='20' height='4' width='%.1f%%'/></svg></td>",
            100 * field_number(state, "share"), 100 * field_number(state, "share_in_wins"),
            100 * field_number(state, "share_in_losses"));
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
        struct estimate rate = field_estimate(meeting, "win_rate");
        json_t *reverse = json_object();
        field_set_estimate(reverse, "win_rate",
                           (struct estimate){1 - rate.value, 1 - rate.high, 1 - rate.low});
        json_object_set(reverse, "stronger", json_object_get(meeting, "stronger"));
        json_object_set(json_object_get(index, bot), opponent, meeting);
        json_object_set_new(json_object_get(index, opponent), bot, reverse);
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

static const char style[] =
    ":root{color-scheme:light dark;--paper:#fff;--ink:#1c2330;--faint:#5d6878;--rule:#e1e5eb;"
    "--above:32 112 205;--below:214 100 20;--level:125 135 150}\n"
    "@media(prefers-color-scheme:dark){:root{--paper:#14181f;--ink:#e4e8ee;--faint:#9aa5b5;"
    "--rule:#2b323d;--above:80 155 240;--below:235 135 60}}\n"
    "body{font:15px/1.45 system-ui,sans-serif;background:var(--paper);color:var(--ink);"
    "max-width:72rem;margin:2rem auto;padding:0 1.25rem;overflow-wrap:anywhere}\n"
    "h1{font-size:1.7rem;margin:0}h2{font-size:1.2rem;margin:2.2rem 0 .2rem}"
    "h3,summary,figcaption{font-size:1rem;font-weight:600;margin:.7rem 0 .2rem}"
    "summary{cursor:pointer}p{margin:.2rem 0 .7rem}.note{color:var(--faint)}\n"
    "section{margin-top:2.5rem;padding-top:1rem;border-top:2px solid var(--faint)}"
    "section h1{font-size:1.45rem}\n"
    ".lead{border-left:4px solid rgb(var(--above));background:rgb(var(--above)/.08);"
    "padding:.7rem 1rem .2rem;margin:1rem 0}.lead p:first-child,.mixed p{font-size:1.2rem}\n"
    ".scroll{overflow-x:auto}table{border-collapse:collapse;width:100%;font-size:14px;"
    "font-variant-numeric:tabular-nums}\n"
    "td,th{padding:.2rem .55rem;text-align:right;white-space:nowrap;"
    "border-bottom:1px solid var(--rule)}th{color:var(--faint);font-weight:500}\n"
    ".name{text-align:left;white-space:pre-wrap;min-width:9rem}\n"
    ".plot{width:28%;min-width:11rem;padding:0 1.4rem}.states .plot{width:18%;min-width:6rem}"
    ".plot svg{display:block;width:100%;height:28px;overflow:visible}\n"
    "text{fill:var(--faint);font-size:12px;text-anchor:middle}"
    ".grid{stroke:var(--rule)}.even{stroke:var(--faint)}\n"
    ".above{color:rgb(var(--above))}.below{color:rgb(var(--below))}"
    ".level{color:rgb(var(--level))}circle,rect,.band{fill:currentColor}.band{opacity:.2}\n"
    ".span{stroke:currentColor;stroke-width:5;stroke-linecap:round;opacity:.45}"
    "polyline{fill:none;stroke:currentColor;stroke-width:2}"
    ".outdone{fill:var(--paper);stroke:currentColor;stroke-width:1.5}\n"
    ".curves{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(26rem,100%),1fr));"
    "gap:0 2rem}figure{margin:0}\n"
    ".heat{width:auto}.heat td,.heat th{text-align:center;border:1px solid var(--rule);"
    "min-width:2.4rem;padding:.35rem .2rem}.heat th{border:0}\n"
    ".heat .name{text-align:left;color:inherit;white-space:nowrap;max-width:20rem;overflow:hidden;"
    "text-overflow:ellipsis;padding-right:.8rem}\n"
    ".dense{font-size:9px;line-height:1}.dense td,.dense th{min-width:9px;padding:0;border:0}"
    ".dense span{display:flex;width:9px;justify-content:center}.dense .name{max-width:13rem}\n";

static void begin_section(const char *heading, const char *note, FILE *out)
{
    fprintf(out, "<h2>%s</h2>\n<p class=note>%s</p>\n", heading, note);
}

static void print_opening(const json_t *report, FILE *out)
{
    const char *title = field_text(json_object_get(report, "experiment"), "title");
    title = *title ? title : "Tournament";
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
            "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
            "<meta name=generator content='botwright report'>\n"
            "<style>\n%s</style>\n",
            style);
    html_between("<title>", title, "</title></head>\n<body>", out);
    html_between("<h1>", title, "</h1>\n", out);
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
    html_between("<h2>Ratings and win rates</h2>\n<p class=note>Elo is counted from ",
                 *against ? against : "the mean",
                 ", and a draw is half a win. Bars are 95% intervals, coloured if wholly "
                 "<b class=above>above</b> or <b class=below>below</b> the strong line. ",
                 out);
    html_between("", interval_note, "</p>\n", out);
    plot_ranking(ranking, out);
    begin_section("Head to head",
                  "The row's win rate against the column, in percent; a star if a lead is shown, "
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
    if (!json_object_get(curves, text_of(name))) {
        json_object_set_new(curves, text_of(name), json_array());
    }
    json_t *curve = json_object_get(curves, text_of(name));
    size_t place = json_array_size(curve);
    while (place > 0 && swept_value(json_array_get(curve, place - 1)) > swept_value(bot)) {
        place--;
    }
    json_array_insert(curve, place, bot);
    json_decref(name);
}

static void print_sweeps(const json_t *bots, FILE *out)
{
    json_t *curves = json_object(), *curve;
    struct percent_range range = {100, 0};
    FOR_EACH_ITEM(bot, bots) {
        struct estimate rate = field_estimate(bot, "win_rate");
        if (curve_parameter(bot) && isfinite(rate.value)) {
            add_to_curve(curves, bot);
            range.low = fmin(range.low, 100 * rate.low);
            range.high = fmax(range.high, 100 * rate.high);
        }
    }
    if (json_object_size(curves) > 0) {
        begin_section("Sweeps",
                      "Win rate by the parameter's value, in its 95% interval. A hollow point is "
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
    begin_section("Results",
                  "Rates count whole pairs of games; totals count every game. The lead in score is "
                  "for one game, from the pairs without a forfeit.",
                  out);
    html_table(ranking, bot_columns, out);
    const json_t *meetings = json_object_get(report, "head_to_head");
    if (json_array_size(meetings) <= MAX_MEETINGS_SHOWN) {
        fputs("<details><summary>By pairing</summary>", out);
        html_table(meetings, meeting_columns, out);
        fputs("</details>\n", out);
    }
    FOR_EACH_ITEM(server, servers_to_show(report)) {
        html_between("<h3>On ", field_text(server, "server"), "</h3>\n", out);
        html_table(json_object_get(server, "bots"), server_columns, out);
    }
}

static void print_machine(const json_t *bot, bool is_unfolded, FILE *out)
{
    fputs(is_unfolded ? "<details open>" : "<details>", out);
    html_between("<summary>", field_text(bot, "name"),
                 "</summary><div class=scroll><table class=states><tr>", out);
    html_headings(state_columns, out);
    fputs("<th></th>", out);
    FOR_EACH_ITEM(state, json_object_get(bot, "states")) {
        fputs("</tr>\n<tr>", out);
        html_cells(state, state_columns, out);
        plot_shares(state, out);
    }
    fputs("</tr></table></div></details>\n", out);
}

static void print_states(const json_t *ranking, FILE *out)
{
    begin_section("Outcomes by state",
                  "Bars show the share of time in <b class=level>all games</b>, in "
                  "<b class=above>wins</b> and in <b class=below>losses</b>. Rates are per minute "
                  "in the state. A state includes those within it.",
                  out);
    int shown = 0;
    FOR_EACH_ITEM(bot, ranking) {
        if (json_array_size(json_object_get(bot, "states")) > 0) {
            print_machine(bot, shown++ < MAX_UNFOLDED, out);
        }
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
    print_sweeps(bots, out);
    print_results(report, ranking, out);
    print_states(ranking, out);
    print_forfeits(report, out);
    json_decref(ranking);
}

void tournament_report_print_html(const json_t *report, FILE *out)
{
    const json_t *parts = json_object_get(report, "by_game");
    print_opening(report, out);
    if (!parts) {
        print_sections(report, out);
    }
    FOR_EACH_ITEM(part, parts) {
        html_between("<section><h1>On ", field_text(part, "game_title"), "</h1>\n", out);
        html_between("<p class=note>", describe_games(part).text, "</p>\n", out);
        print_sections(part, out);
        fputs("</section>\n", out);
    }
    html_between("<p class=note><br>Played by Botwright ", field_text(report, "version"),
                 ".</p>\n</body></html>\n", out);
}
