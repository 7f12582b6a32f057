// The standings as one page, with no script and nothing to fetch.
#include "lab/standings/markup.h"
#include "lab/standings/plots.h"
#include "lab/standings/standings.h"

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

static void print_opening(const json_t *standings, FILE *out)
{
    const char *title = field_text(json_object_get(standings, "experiment"), "title");
    title = *title ? title : "Tournament";
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
            "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
            "<meta name=generator content='botwright report'>\n"
            "<style>\n%s</style>\n",
            style);
    markup_between("<title>", title, "</title></head>\n<body>", out);
    markup_between("<h1>", title, "</h1>\n", out);
    markup_between("<p class=note>", describe_games(standings).text, "</p>\n", out);
    fputs(json_object_get(standings, "by_game") ? "<div class='lead mixed'>" : "<div class=lead>",
          out);
    FOR_EACH_ITEM(sentence, json_object_get(standings, "conclusion")) {
        markup_between("<p>", text_of(sentence), "</p>", out);
    }
    fputs("</div>\n", out);
}

static void print_ranking(const json_t *standings, const json_t *ranking, FILE *out)
{
    const char *against = field_text(json_object_get(standings, "experiment"), "against");
    markup_between("<h2>Ratings and win rates</h2>\n<p class=note>Elo is counted from ",
                   *against ? against : "the mean",
                   ", and a draw is half a win. Bars are 95% intervals, coloured if wholly "
                   "<b class=above>above</b> or <b class=below>below</b> the strong line. ",
                   out);
    markup_between("", interval_note, "</p>\n", out);
    plot_ranking(ranking, out);
    begin_section("Head to head",
                  "The row's win rate against the column, in percent; a star if a lead is shown, "
                  "allowing for all the pairings. Point at a cell for its interval.",
                  out);
    plot_heat(ranking, json_object_get(standings, "head_to_head"), out);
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
            markup_between("<figure><figcaption>", name, "</figcaption>", out);
            plot_curve(curve, curve_parameter(json_array_get(curve, 0)), range, out);
            fputs("</figure>\n", out);
        }
        fputs("</div>\n", out);
    }
    json_decref(curves);
}

static void print_results(const json_t *standings, const json_t *ranking, FILE *out)
{
    begin_section("Results",
                  "Rates count whole pairs of games; totals count every game. The lead in score is "
                  "for one game, from the pairs without a forfeit.",
                  out);
    markup_table(ranking, bot_columns, out);
    const json_t *meetings = json_object_get(standings, "head_to_head");
    if (json_array_size(meetings) <= MAX_MEETINGS_SHOWN) {
        fputs("<details><summary>By pairing</summary>", out);
        markup_table(meetings, meeting_columns, out);
        fputs("</details>\n", out);
    }
    FOR_EACH_ITEM(server, servers_to_show(standings)) {
        markup_between("<h3>On ", field_text(server, "server"), "</h3>\n", out);
        markup_table(json_object_get(server, "bots"), server_columns, out);
    }
}

static void print_machine(const json_t *bot, bool is_unfolded, FILE *out)
{
    fputs(is_unfolded ? "<details open>" : "<details>", out);
    markup_between("<summary>", field_text(bot, "name"),
                   "</summary><div class=scroll><table class=states><tr>", out);
    markup_headings(state_columns, out);
    fputs("<th></th>", out);
    FOR_EACH_ITEM(state, json_object_get(bot, "states")) {
        fputs("</tr>\n<tr>", out);
        markup_cells(state, state_columns, out);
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

static void print_forfeits(const json_t *standings, FILE *out)
{
    const json_t *forfeits = json_object_get(standings, "forfeits");
    if (json_array_size(forfeits) > 0) {
        fprintf(out, "<h2>Forfeits</h2>\n<p class=note>%zu of %.0f are listed.</p>\n",
                json_array_size(forfeits), field_number(standings, "forfeit_count"));
        markup_table(forfeits, forfeit_columns, out);
    }
}

static void print_sections(const json_t *standings, FILE *out)
{
    const json_t *bots = json_object_get(standings, "bots");
    json_t *ranking = rank_bots(bots);
    print_ranking(standings, ranking, out);
    print_sweeps(bots, out);
    print_results(standings, ranking, out);
    print_states(ranking, out);
    print_forfeits(standings, out);
    json_decref(ranking);
}

void standings_print_html(const json_t *standings, FILE *out)
{
    const json_t *parts = json_object_get(standings, "by_game");
    print_opening(standings, out);
    if (!parts) {
        print_sections(standings, out);
    }
    FOR_EACH_ITEM(part, parts) {
        markup_between("<section><h1>On ", field_text(part, "game_title"), "</h1>\n", out);
        markup_between("<p class=note>", describe_games(part).text, "</p>\n", out);
        print_sections(part, out);
        fputs("</section>\n", out);
    }
    markup_between("<p class=note><br>Played by Botwright ", field_text(standings, "version"),
                   ".</p>\n</body></html>\n", out);
}
