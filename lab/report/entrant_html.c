// One entrant's own page, with no script and nothing to fetch.
#include "lab/report/entrant_report.h"
#include "lab/report/page.h"

/// NULL if it does not play on the game that this report is about.
static json_t *find_bot(const json_t *part, const char *name)
{
    FOR_EACH_ITEM(bot, json_object_get(part, "bots")) {
        if (field_is(bot, "name", name)) {
            return bot;
        }
    }
    return NULL;
}

static void print_standing(const json_t *part, const json_t *bot, FILE *out)
{
    const json_t *bots = json_object_get(part, "bots"),
                 *ranks = json_object_get(bot, "rank_interval");
    const char *against = field_text(json_object_get(part, "experiment"), "against");
    struct estimate elo = field_estimate(bot, "elo");
    fputs("<div class=lead><p>", out);
    if (*field_text(part, "game_title")) {
        html_between("On ", field_text(part, "game_title"), ": ", out);
    }
    if (!isfinite(elo.value)) {
        fputs("It has too few games for a rating yet.</p></div>\n", out);
        return;
    }
    fprintf(out, "Place <b>%zu</b> of %zu, with a rating of <b>", place_of(bots, bot),
            json_array_size(bots));
    html_between("", cell_text(bot, &(struct column){"", "elo", CELL_ELO}).text, "</b> Elo.</p>",
                 out);
    html_between("<p>The rating is counted from ", *against ? against : "the mean", ". ", out);
    double best = json_number_value(json_array_get(ranks, 0)),
           worst = json_number_value(json_array_get(ranks, 1));
    if (!ranks) {
        fputs("Entrants whose ratings lie close might change places with other luck.", out);
    } else if (best < worst) {
        fprintf(out, "Allowing for luck, the true place is from %.0f to %.0f.", best, worst);
    } else {
        fputs("The games show that this place is not luck.", out);
    }
    if (field_number(bot, "forfeits") > 0) {
        fprintf(out, " It <a href=#forfeits>forfeited</a> %.0f of its %.0f games.",
                field_number(bot, "forfeits"), field_number(bot, "games"));
    }
    fputs("</p></div>\n", out);
}

static void print_errors(const struct entrant_report *report, bool plays, FILE *out)
{
    fputs(plays ? "<div class='lead fault'><p>The latest entry was set aside, since it did not "
                  "compile or load.</p>"
                  "<p>The results on this page are those of the entry before it.</p></div>\n"
                : "<div class='lead fault'><p>This entry was set aside, since it did not compile "
                  "or load.</p>"
                  "<p>It has played no game.</p></div>\n",
          out);
    html_between("<h2>Errors</h2>\n<pre>\n", text_of(report->errors), "</pre>\n", out);
}

static void print_forfeits(const struct entrant_report *report, FILE *out)
{
    static const struct column columns[] = {{"What happened", "message", CELL_NAME},
                                            {"Cause", "cause", CELL_NAME},
                                            {"State", "state", CELL_NAME},
                                            {"Hook", "hook", CELL_NAME},
                                            {"Games", "games", CELL_COUNT},
                                            {"First in game", "game", CELL_COUNT},
                                            {0}};
    if (json_array_size(report->forfeits) > 0) {
        fprintf(out,
                "<h2 id=forfeits>Forfeits</h2>\n<p class=note>A bot that crashes, hangs or breaks "
                "a rule comes last in that game.%s</p>\n",
                json_array_size(report->forfeits) == MAX_FORFEIT_GROUPS
                    ? " Only the commonest kinds are listed."
                    : "");
        html_table(report->forfeits, columns, out);
    }
}

static void print_loss(const struct entrant_report *report, FILE *out)
{
    fputs("<h2>A game that it lost</h2>\n", out);
    if (!report->lost_game) {
        fputs("<p>There is none: nobody has finished ahead of it.</p>\n", out);
        return;
    }
    fprintf(out, "<p>Game %lld: ", (long long)report->lost_game);
    FOR_EACH_ITEM(side, report->lost_sides) {
        bool is_own = field_is(side, "name", report->name);
        fputs(side_at ? "; " : "", out);
        html_between(is_own ? "<b>" : "", field_text(side, "name"), is_own ? "</b>" : "", out);
        if (json_is_number(json_object_get(side, "score"))) {
            fprintf(out, " scored %.0f", field_number(side, "score"));
        } else {
            fputs(field_number(side, "has_forfeited") > 0 ? " forfeited" : " won by that forfeit",
                  out);
        }
    }
    fputs(".</p>\n", out);
    if (report->remark) {
        html_between("<p class=below>", report->remark, "</p>\n", out);
    }
    if (report->has_recording) {
        fputs("<p><a class=button href=" LOST_PAGE ">Watch the game</a></p>\n"
              "<p class=note>It shows what the bot sensed and decided in each tick. To study the "
              "recording "
              "<a href=" LOST_RECORDING ">" LOST_RECORDING
              "</a> further, try <code>botwright report " LOST_RECORDING
              "</code> and <code>botwright why " LOST_RECORDING " --at SECONDS</code>.</p>\n",
              out);
    }
}

static void print_placings(const json_t *bot, FILE *out)
{
    static const struct column columns[] = {{"Place", "place", CELL_COUNT},
                                            {"Alone", "alone", CELL_COUNT},
                                            {"Shared", "shared", CELL_COUNT},
                                            {0}};
    double games = field_number(bot, "games");
    begin_section("Placings",
                  "In how many games it took each place, <b class=above>alone</b> or <b "
                  "class=level>shared</b> with others.",
                  out);
    fputs("<div class=scroll><table class=narrow><tr>", out);
    html_headings(columns, out);
    fputs("<th></th>", out);
    FOR_EACH_ITEM(placing, json_object_get(bot, "placings")) {
        double alone = 100 * field_number(placing, "alone") / games;
        fputs("</tr>\n<tr>", out);
        html_cells(placing, columns, out);
        fprintf(out,
                "<td class=plot><svg aria-hidden=true><rect class=above y='7' height='14' "
                "width='%.1f%%'/>"
                "<rect class=level y='7' height='14' x='%.1f%%' width='%.1f%%'/></svg></td>",
                alone, alone, 100 * field_number(placing, "shared") / games);
    }
    fputs("</tr></table></div>\n", out);
}

/// The strongest opponent comes first.
static void print_opponents(const json_t *part, const char *name, FILE *out)
{
    json_t *meetings = json_object(), *ranking = rank_bots(json_object_get(part, "bots"));
    FOR_EACH_ITEM(meeting, json_object_get(part, "head_to_head")) {
        if (field_is(meeting, "bot", name)) {
            json_object_set(meetings, field_text(meeting, "opponent"), meeting);
        } else if (field_is(meeting, "opponent", name)) {
            json_object_set_new(meetings, field_text(meeting, "bot"), meeting_reversed(meeting));
        }
    }
    begin_section("Against each opponent",
                  seats_of(part) ? "How often it finished ahead in the games that both played, a "
                                   "tie being half. Bars are 95% intervals."
                                 : "A draw is half a win. Bars are the win rate's 95% intervals.",
                  out);
    fputs("<div class=scroll><table><tr>", out);
    html_headings(wording_of(part)->opponents, out);
    plot_scale(percent_axis, "%", out);
    FOR_EACH_ITEM(opponent, ranking) {
        const json_t *meeting = json_object_get(meetings, field_text(opponent, "name"));
        if (meeting) {
            struct estimate rate = field_estimate(meeting, "win_rate");
            fputs("</tr>\n<tr>", out);
            html_cells(meeting, wording_of(part)->opponents, out);
            plot_interval(percent_axis, 50,
                          (struct estimate){100 * rate.value, 100 * rate.low, 100 * rate.high},
                          out);
        }
    }
    fputs("</tr></table></div>\n", out);
    json_decref(meetings);
    json_decref(ranking);
}

static void print_results(const json_t *part, json_t *bot, FILE *out)
{
    static const struct column own_measure_columns[] = {
        {"Measure", "name", CELL_NAME}, MEAN_COLUMNS, {0}};
    json_t *rows = json_pack("[O]", bot), *measures = json_object_get(bot, "measures");
    begin_section("Results", wording_of(part)->results_note, out);
    html_table(rows, wording_of(part)->bots, out);
    json_decref(rows);
    if (seats_of(part)) {
        print_placings(bot, out);
    }
    print_opponents(part, field_text(bot, "name"), out);
    if (json_array_size(json_object_get(bot, "states")) > 0) {
        begin_states(part, out);
        plot_states(bot, out);
    }
    if (json_array_size(measures) > 0) {
        begin_section("Measures", "What it counted for itself, in the games that it played out.",
                      out);
        html_table(measures, own_measure_columns, out);
    }
}

static void print_printouts(const json_t *printouts, FILE *out)
{
    if (json_array_size(printouts) > 0) {
        begin_section("What it printed",
                      "From a few of its games. Of a long text the beginning and the end are kept.",
                      out);
    }
    FOR_EACH_ITEM(printout, printouts) {
        fprintf(out, "<details%s><summary>In game %.0f", printout_at ? "" : " open",
                field_number(printout, "game"));
        if (field_number(printout, "games") > 1) {
            fprintf(out, ", and the same in %.0f more", field_number(printout, "games") - 1);
        }
        html_between("</summary><pre>\n", field_text(printout, "text"), "</pre></details>\n", out);
    }
}

/// `parts` are the reports on each game that the tournament is played on.
static void print_games(const struct entrant_report *report, const json_t *parts, FILE *out)
{
    print_forfeits(report, out);
    print_loss(report, out);
    FOR_EACH_ITEM(part, parts) {
        json_t *bot = find_bot(part, report->name);
        bool is_mixed = json_array_size(parts) > 1;
        if (field_number(bot, "games") > 0) {
            if (is_mixed) {
                html_between("<section><h1>On ", field_text(part, "game_title"), "</h1>\n", out);
            }
            print_results(part, bot, out);
            fputs(is_mixed ? "</section>\n" : "", out);
        }
    }
    print_printouts(report->printouts, out);
}

void entrant_report_print_html(const struct entrant_report *report, const json_t *tournament,
                               FILE *out)
{
    const char *title = field_text(json_object_get(tournament, "experiment"), "title");
    json_t *parts = json_object_get(tournament, "by_game");
    parts = parts ? json_incref(parts) : json_pack("[O]", tournament);
    bool plays = find_bot(json_array_get(parts, 0), report->name);
    begin_page(report->name, out);
    html_between("<p class=note>", *title ? title : "Tournament", ": ", out);
    html_between("", describe_rules(tournament).text, "</p>\n", out);
    if (report->errors) {
        print_errors(report, plays, out);
    }
    if (plays) {
        FOR_EACH_ITEM(part, parts) {
            print_standing(part, find_bot(part, report->name), out);
        }
        print_games(report, parts, out);
    }
    end_page(field_text(tournament, "version"), out);
    json_decref(parts);
}
