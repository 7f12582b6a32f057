// A tournament's report as text for a terminal.
#include "lab/report/table.h"
#include "lab/report/tournament_report.h"

/// Beyond so many, their states would scroll the report far out of sight.
#define MAX_MACHINES_SHOWN 12
#define MAX_MEASURES_SHOWN 16 ///< Likewise.

static void print_differences(const json_t *bots, FILE *out)
{
    json_t *groups = group_by_reference(bots), *rows;
    const char *reference;
    json_object_foreach(groups, reference, rows) {
        show_table("Paired differences from ", reference, rows, difference_columns, out);
        show_line(out, "%s", difference_note);
    }
    json_decref(groups);
}

static void print_meetings(const json_t *report, FILE *out)
{
    const json_t *meetings = json_object_get(report, "head_to_head");
    if (json_array_size(meetings) > MAX_MEETINGS_SHOWN) {
        fputs("\nFor head to head, see `report` with --html or --table head-to-head.\n", out);
    } else {
        show_table("Head to head", "", meetings, wording_of(report)->meetings, out);
    }
}

static void print_measures(const json_t *ranking, FILE *out)
{
    json_t *groups = group_measures(ranking), *rows;
    const char *name;
    int shown = 0;
    json_object_foreach(groups, name, rows) {
        if (shown++ == MAX_MEASURES_SHOWN) {
            fputs("\nFor more measures, see `report` with --html or --table measures.\n", out);
            break;
        }
        show_table("Measure: ", name, rows, measure_columns, out);
    }
    json_decref(groups);
}

static void print_states(const json_t *ranking, FILE *out)
{
    FOR_EACH_ITEM(bot, ranking) {
        if (bot_at == MAX_MACHINES_SHOWN) {
            fputs("\nFor the others' states, see `report` with --html or --table states.\n", out);
            return;
        }
        show_table("States of ", field_text(bot, "name"), json_object_get(bot, "states"),
                   state_columns, out);
        if (field_number(bot, "states_left_out") > 0) {
            show_line(out, "%s", describe_states_left_out(bot).text);
        }
    }
}

static void print_tables(const json_t *report, FILE *out)
{
    json_t *ranking = rank_bots(json_object_get(report, "bots"));
    show_table("Standings", "", ranking, wording_of(report)->bots, out);
    if (seats_of(report)) {
        show_line(out, "%s", wording_of(report)->results_note);
    }
    show_line(out, "%s", interval_note);
    print_differences(json_object_get(report, "bots"), out);
    print_meetings(report, out);
    FOR_EACH_ITEM(server, servers_to_show(report)) {
        show_table("On ", field_text(server, "server"), json_object_get(server, "bots"),
                   wording_of(report)->servers, out);
    }
    print_measures(ranking, out);
    print_states(ranking, out);
    const json_t *forfeits = json_object_get(report, "forfeits");
    bool is_cut = (double)json_array_size(forfeits) < field_number(report, "forfeit_count");
    show_table(is_cut ? "The first forfeits" : "Forfeits", "", forfeits, forfeit_columns, out);
    json_decref(ranking);
}

void tournament_report_print(const json_t *report, FILE *out)
{
    FOR_EACH_ITEM(sentence, json_object_get(report, "conclusion")) {
        show_line(out, "%s", text_of(sentence));
    }
    const char *title = field_text(json_object_get(report, "experiment"), "title");
    show_line(out, "%s%s%s", title, *title ? ": " : "", describe_games(report).text);
    FOR_EACH_ITEM(entry, json_object_get(report, "set_aside")) {
        show_line(out, "%s is set aside: %s", field_text(entry, "name"),
                  field_text(entry, "reason"));
    }

    const json_t *parts = json_object_get(report, "by_game");
    if (!parts) {
        print_tables(report, out);
    }
    FOR_EACH_ITEM(part, parts) {
        fputc('\n', out);
        show_line(out, "== On %s: %s", field_text(part, "game_title"), describe_games(part).text);
        print_tables(part, out);
    }
}
