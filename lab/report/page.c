// What the reports' HTML pages share: escaping, tables, axes and style.
#include "lab/report/page.h"

#include <string.h>

// Writing users' text and tables into a page.

void html_escape(const char *text, FILE *out)
{
    for (; *text; text++) {
        if (strchr("&<>\"'", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
}

void html_between(const char *before, const char *text, const char *after, FILE *out)
{
    fputs(before, out);
    html_escape(text, out);
    fputs(after, out);
}

void html_headings(const struct column *columns, FILE *out)
{
    for (const struct column *column = columns; column->key; column++) {
        html_between(is_textual(column) ? "<th class=name>" : "<th>", column->heading, "</th>",
                     out);
    }
}

void html_cells(const json_t *row, const struct column *columns, FILE *out)
{
    for (const struct column *column = columns; column->key; column++) {
        html_between(is_textual(column) ? "<td class=name>" : "<td>", cell_text(row, column).text,
                     "</td>", out);
    }
}

void html_table(const json_t *rows, const struct column *columns, FILE *out)
{
    fputs("<div class=scroll><table><tr>", out);
    html_headings(columns, out);
    FOR_EACH_ITEM(row, rows) {
        fputs("</tr>\n<tr>", out);
        html_cells(row, columns, out);
    }
    fputs("</tr></table></div>\n", out);
}

// Plots

#define MOST_STEPS 6

const struct axis percent_axis = {0, 25, 4};

struct axis axis_around(double low, double high)
{
    double least = high / MOST_STEPS - low / MOST_STEPS;
    least = least > 0 ? least : 1;
    double unit = pow(10, floor(log10(least)));
    double step = unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
    double first = floor(low / step), steps = ceil(high / step) - first;
    return (struct axis){first * step, step, (int)fmax(1, fmin(steps, MOST_STEPS + 2))};
}

double tick_of(struct axis axis, int index)
{
    return axis.low + index * axis.step;
}

double place_on(struct axis axis, double value)
{
    return (value - axis.low) / axis.step / axis.steps;
}

void plot_scale(struct axis axis, const char *unit, FILE *out)
{
    fputs("<th class=plot><svg aria-hidden=true>", out);
    for (int i = 0; i <= axis.steps; i++) {
        fprintf(out, "<text x='%.1f%%' y='20'>%g%s</text>", 100.0 * i / axis.steps,
                tick_of(axis, i), unit);
    }
    fputs("</svg></th>", out);
}

void plot_interval(struct axis axis, double even, struct estimate estimate, FILE *out)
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

void plot_estimates(const json_t *rows, const struct column *columns, const char *key, double scale,
                    FILE *out)
{
    double low = 0, high = 0;
    FOR_EACH_ITEM(row, rows) {
        low = fmin(low, scale * field_estimate(row, key).low);
        high = fmax(high, scale * field_estimate(row, key).high);
    }
    struct axis axis = axis_around(low, high);
    fputs("<div class=scroll><table><tr>", out);
    html_headings(columns, out);
    plot_scale(axis, "", out);
    FOR_EACH_ITEM(row, rows) {
        struct estimate own = field_estimate(row, key);
        fputs("</tr>\n<tr>", out);
        html_cells(row, columns, out);
        plot_interval(axis, 0,
                      (struct estimate){scale * own.value, scale * own.low, scale * own.high}, out);
    }
    fputs("</tr></table></div>\n", out);
}

/// A bot may claim any time for its states, and a bar must stay in its cell.
static double bar_width(const json_t *state, const char *key)
{
    return 100 * fmax(0, fmin(field_number(state, key), 1));
}

/// A state's share of the time: in all games, in those won, and in those lost.
static void plot_shares(const json_t *state, FILE *out)
{
    fprintf(out,
            "<td class=plot><svg aria-hidden=true>"
            "<rect class=level y='4' height='10' width='%.1f%%'/>"
            "<rect class=above y='15' height='4' width='%.1f%%'/>"
            "<rect class=below y='20' height='4' width='%.1f%%'/></svg></td>",
            bar_width(state, "share"), bar_width(state, "share_in_wins"),
            bar_width(state, "share_in_losses"));
}

void begin_states(const json_t *report, FILE *out)
{
    begin_section("Outcomes by state",
                  "Bars show the share of time in <b class=level>all games</b>, in "
                  "<b class=above>wins</b> and in <b class=below>losses</b>. Rates are per minute "
                  "in the state. A state includes those within it.",
                  out);
    if (seats_of(report)) {
        fputs("<p class=note>Here a win is a game with more than half of the points, and a loss "
              "one with less.</p>\n",
              out);
    }
}

void plot_states(const json_t *bot, FILE *out)
{
    fputs("<div class=scroll><table class=states><tr>", out);
    html_headings(state_columns, out);
    fputs("<th></th>", out);
    FOR_EACH_ITEM(state, json_object_get(bot, "states")) {
        fputs("</tr>\n<tr>", out);
        html_cells(state, state_columns, out);
        plot_shares(state, out);
    }
    fputs("</tr></table></div>", out);
    if (field_number(bot, "states_left_out") > 0) {
        html_between("<p class=note>", describe_states_left_out(bot).text, "</p>", out);
    }
}

// The page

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
    ".fault{border-color:rgb(var(--below));background:rgb(var(--below)/.08)}\n"
    "a{color:rgb(var(--above))}.button{display:inline-block;padding:.4rem 1rem;border-radius:5px;"
    "background:rgb(var(--above));color:var(--paper);font-weight:600;text-decoration:none}\n"
    "pre{font-size:13px;background:rgb(var(--level)/.12);padding:.7rem 1rem;margin:.4rem 0;"
    "max-height:26rem;overflow:auto}.narrow{max-width:36rem}.narrow .plot{width:60%}\n"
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

void begin_section(const char *heading, const char *note, FILE *out)
{
    fprintf(out, "<h2>%s</h2>\n<p class=note>%s</p>\n", heading, note);
}

void begin_page(const char *title, FILE *out)
{
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
            "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
            "<meta name=generator content='botwright report'>\n"
            "<style>\n%s</style>\n",
            style);
    html_between("<title>", title, "</title></head>\n<body>", out);
    html_between("<h1>", title, "</h1>\n", out);
}

void end_page(const char *version, FILE *out)
{
    html_between("<p class=note><br>Played by Botwright ", version, ".</p>\n</body></html>\n", out);
}
