// A search's report as one HTML page with plots, with no script and nothing to fetch.
#include "lab/report/page.h"
#include "lab/report/search_report.h"

/// A plot's frame, in the units of its viewBox.
enum {
    LEFT = 56,
    RIGHT = 460,
    TOP = 12,
    BOTTOM = 212
};

/// Of something by generation. The start stands at 0, and the winner after the last.
struct plot {
    double generations;
    struct axis up;
    FILE *out;
};

static double x_of(const struct plot *plot, double generation)
{
    return LEFT + (RIGHT - LEFT) * generation / (plot->generations + 1);
}

static double y_of(const struct plot *plot, double value)
{
    return BOTTOM - (BOTTOM - TOP) * place_on(plot->up, value);
}

static struct plot begin_plot(const json_t *report, const char *caption, struct axis up,
                              const char *unit, FILE *out)
{
    const json_t *search = json_object_get(json_object_get(report, "experiment"), "search");
    struct plot plot = {field_number(search, "generations"), up, out};
    html_between("<figure><figcaption>", caption, "</figcaption>", out);
    fprintf(out, "<svg class=above viewBox='0 0 %d %d'>", RIGHT + 20, BOTTOM + 44);
    for (int i = 0; i <= up.steps; i++) {
        double y = y_of(&plot, tick_of(up, i));
        fprintf(out, "<path class=grid d='M%d %.1fH%d'/><text x='%d' y='%.1f'>%g%s</text>", LEFT, y,
                RIGHT, LEFT / 2 - 4, y + 4, tick_of(up, i), unit);
    }
    int step = plot.generations > 10 ? 5 : 1;
    for (int generation = step; generation <= plot.generations; generation += step) {
        double x = x_of(&plot, generation);
        fprintf(out, "<path class=even d='M%.1f %dv4'/><text x='%.1f' y='%d'>%d</text>", x, BOTTOM,
                x, BOTTOM + 18, generation);
    }
    fprintf(out, "<text x='%d' y='%d'>generation</text>", (LEFT + RIGHT) / 2, BOTTOM + 36);
    return plot;
}

/// Does nothing for what is no number.
static void plot_finalist(const struct plot *plot, enum finalist finalist, const json_t *value,
                          double scale)
{
    bool is_winner = finalist == FINALIST_WINNER;
    if (json_is_number(value)) {
        double shown = scale * json_number_value(value);
        fprintf(
            plot->out,
            "<circle class='below%s' cx='%.1f' cy='%.1f' r='4.5'><title>%s: %g</title></circle>",
            is_winner ? "" : " outdone", x_of(plot, is_winner ? plot->generations + 1 : 0),
            y_of(plot, shown), is_winner ? "winner" : "start", shown);
    }
}

/// Through each generation's `key`, or with a `group` through the `key` within that.
static void plot_line(const struct plot *plot, const json_t *report, const char *group,
                      const char *key, double scale)
{
    fputs("<polyline points='", plot->out);
    FOR_EACH_ITEM(row, json_object_get(report, "generations")) {
        const json_t *value = json_object_get(group ? json_object_get(row, group) : row, key);
        if (json_is_number(value)) {
            fprintf(plot->out, "%.1f,%.1f ", x_of(plot, field_number(row, "generation")),
                    y_of(plot, scale * json_number_value(value)));
        }
    }
    fputs("'/>", plot->out);
}

static void plot_parameter(const json_t *report, const json_t *parameter, FILE *out)
{
    const char *name = field_text(parameter, "name");
    double start = field_number(parameter, "start");
    struct axis up = axis_around(fmin(field_number(parameter, "low"), start),
                                 fmax(field_number(parameter, "high"), start));
    struct plot plot = begin_plot(report, name, up, "", out);
    fputs("<path class=level style='stroke:currentColor;stroke-width:2.5;stroke-linecap:round;"
          "opacity:.5' d='",
          out);
    FOR_EACH_ITEM(candidate, json_object_get(report, "candidates")) {
        double aside = 0.5 * ((double)(candidate_at % BLOCK_SIZE) / (BLOCK_SIZE - 1) - 0.5);
        fprintf(out, "M%.1f %.1fh0", x_of(&plot, field_number(candidate, "generation") + aside),
                y_of(&plot, field_number(json_object_get(candidate, "settings"), name)));
    }
    fputs("'/>", out);
    plot_line(&plot, report, "mean", name, 1);
    plot_finalist(&plot, FINALIST_START, json_object_get(parameter, "start"), 1);
    plot_finalist(&plot, FINALIST_WINNER, json_object_get(parameter, "best"), 1);
    fputs("</svg></figure>\n", out);
}

static void plot_result(const json_t *report, const char *caption, const char *key,
                        const char *start_key, struct axis up, bool is_rate, FILE *out)
{
    double scale = is_rate ? 100 : 1;
    struct plot plot = begin_plot(report, caption, up, is_rate ? "%" : "", out);
    plot_line(&plot, report, NULL, key, scale);
    plot_finalist(&plot, FINALIST_START, json_object_get(report, start_key), scale);
    plot_finalist(&plot, FINALIST_WINNER, json_object_get(report, key), scale);
    fputs("</svg></figure>\n", out);
}

static void widen(double range[2], const json_t *value)
{
    if (json_is_number(value)) {
        range[0] = fmin(range[0], json_number_value(value));
        range[1] = fmax(range[1], json_number_value(value));
    }
}

static struct axis goal_axis(const json_t *report)
{
    double range[2] = {NAN, NAN};
    widen(range, json_object_get(report, "value"));
    widen(range, json_object_get(report, "start_value"));
    FOR_EACH_ITEM(row, json_object_get(report, "generations")) {
        widen(range, json_object_get(row, "value"));
    }
    return isnan(range[0]) ? axis_around(0, 1) : axis_around(range[0], range[1]);
}

static void print_finalist(const json_t *report, const char *name, const char *key, FILE *out)
{
    struct estimate rate = field_estimate(report, key);
    fprintf(out, "<tr><td class=name>%s</td>", name);
    html_cells(report,
               (struct column[]){{"", key, CELL_PERCENT}, {"", key, CELL_PERCENT_INTERVAL}, {0}},
               out);
    plot_interval(percent_axis, 50,
                  (struct estimate){100 * rate.value, 100 * rate.low, 100 * rate.high}, out);
    fputs("</tr>\n", out);
}

/// Releases the rows.
static void print_table(json_t *rows, const struct column *columns, FILE *out)
{
    html_table(rows, columns, out);
    json_decref(rows);
}

static void print_final(const json_t *report, FILE *out)
{
    begin_section(
        "The final",
        "This is the result: the winner and the start, on the same fresh seeds. A draw is "
        "half a win, and the intervals are of 95%.",
        out);
    fputs("<div class=scroll><table><tr><th></th><th>Win rate</th><th>95% interval</th>", out);
    plot_scale(percent_axis, "%", out);
    fputs("</tr>\n", out);
    print_finalist(report, "Winner", "win_rate", out);
    print_finalist(report, "Start", "start_win_rate", out);
    fputs("</table></div><br>\n", out);
    print_table(search_figure_rows(report), search_figure_columns, out);
    html_between("<h3>To play the winner</h3>\n<p><code>", field_text(report, "command"),
                 "</code></p>\n", out);
}

static void print_parameters(const json_t *report, FILE *out)
{
    begin_section("Parameters",
                  "Grey dots are the <b class=level>candidates</b>, and the line is their "
                  "<b class=above>mean</b>. The hollow point is the <b class=below>start</b>, and "
                  "the full one the <b class=below>winner</b>.",
                  out);
    print_table(search_parameter_rows(report), search_parameter_columns, out);
    fputs("<div class=curves>", out);
    FOR_EACH_ITEM(parameter, json_object_get(report, "parameters")) {
        plot_parameter(report, parameter, out);
    }
    fputs("</div>\n", out);
}

static void print_progress(const json_t *report, FILE *out)
{
    begin_section("How the search went",
                  "<b>The line is not the result.</b> It is the <b class=above>mean of each "
                  "generation's candidates</b>, in the games that chose the winner. The points are "
                  "the <b class=below>start and the winner</b> in the final.",
                  out);
    fputs("<div class=curves>", out);
    if (!field_is(report, "goal", DEFAULT_GOAL)) {
        plot_result(report, field_text(report, "goal"), "value", "start_value", goal_axis(report),
                    false, out);
    }
    plot_result(report, "Win rate", "win_rate", "start_win_rate", percent_axis, true, out);
    fputs("</div>\n", out);
}

void search_report_print_html(const json_t *report, FILE *out)
{
    const json_t *entrants = json_object_get(json_object_get(report, "experiment"), "entrants");
    struct phrase title = {""};
    phrase_add(&title, "Search: %s", field_text(json_array_get(entrants, 0), "name"));
    begin_page(title.text, out);
    html_between("<p class=note>", describe_games(report).text, "</p>\n<div class=lead>", out);
    FOR_EACH_ITEM(sentence, json_object_get(report, "conclusion")) {
        html_between("<p>", text_of(sentence), "</p>", out);
    }
    fputs("</div>\n", out);
    if (!field_is(report, "verdict", "unfinished")) {
        print_final(report, out);
    }
    print_parameters(report, out);
    print_progress(report, out);
    end_page(field_text(report, "version"), out);
}
