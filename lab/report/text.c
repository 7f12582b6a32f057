// A tournament's report as text for a terminal.
#include "base/utf8.h"
#include "lab/report/table.h"
#include "lab/report/tournament_report.h"

/// Beyond so many, their states would scroll the report far out of sight.
#define MAX_MACHINES_SHOWN 12
#define MAX_MEASURES_SHOWN 16 ///< Likewise.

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

static void print_table(const char *caption, const char *subject, const json_t *rows,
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
    show_line(out, "%s%s", caption, subject);
    print_row(NULL, columns, widths, out);
    FOR_EACH_ITEM(row, rows) {
        print_row(row, columns, widths, out);
    }
}

static void print_differences(const json_t *bots, FILE *out)
{
    json_t *groups = group_by_reference(bots), *rows;
    const char *reference;
    json_object_foreach(groups, reference, rows) {
        print_table("Paired differences from ", reference, rows, difference_columns, out);
        show_line(out, "%s", difference_note);
    }
    json_decref(groups);
}

static void print_meetings(const json_t *meetings, FILE *out)
{
    if (json_array_size(meetings) > MAX_MEETINGS_SHOWN) {
        fputs("\nFor head to head, see `report` with --html or --table head-to-head.\n", out);
    } else {
        print_table("Head to head", "", meetings, meeting_columns, out);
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
        print_table("Measure: ", name, rows, measure_columns, out);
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
        print_table("States of ", field_text(bot, "name"), json_object_get(bot, "states"),
                    state_columns, out);
    }
}

static void print_tables(const json_t *report, FILE *out)
{
    json_t *ranking = rank_bots(json_object_get(report, "bots"));
    print_table("Standings", "", ranking, bot_columns, out);
    show_line(out, "%s", interval_note);
    print_differences(json_object_get(report, "bots"), out);
    print_meetings(json_object_get(report, "head_to_head"), out);
    FOR_EACH_ITEM(server, servers_to_show(report)) {
        print_table("On ", field_text(server, "server"), json_object_get(server, "bots"),
                    server_columns, out);
    }
    print_measures(ranking, out);
    print_states(ranking, out);
    const json_t *forfeits = json_object_get(report, "forfeits");
    bool is_cut = (double)json_array_size(forfeits) < field_number(report, "forfeit_count");
    print_table(is_cut ? "The first forfeits" : "Forfeits", "", forfeits, forfeit_columns, out);
    json_decref(ranking);
}

void tournament_report_print(const json_t *report, FILE *out)
{
    FOR_EACH_ITEM(sentence, json_object_get(report, "conclusion")) {
        show_line(out, "%s", text_of(sentence));
    }
    const char *title = field_text(json_object_get(report, "experiment"), "title");
    show_line(out, "%s%s%s", title, *title ? ": " : "", describe_games(report).text);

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
