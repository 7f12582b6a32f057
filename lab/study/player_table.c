#include "lab/study/player_table.h"

#include "base/array.h"
#include "lab/common/csv_text.h"
#include "lab/report/table.h"
#include "lab/study/body_measures.h"

#include <limits.h>

#define PLAYERS_ACROSS (MAX_COLUMNS - 1)

/// A column each in CSV, and a row each in the text.
static const struct column measures[] = {
    {"Seconds alive", "seconds_alive", CELL_COUNT},
    {"Turning, degrees a second", "turn_mean", CELL_COUNT},
    {"  95th percentile", "turn_p95", CELL_COUNT},
    {"Standing still", "still_share", CELL_PERCENT},
    {"Running, units a second", "running_speed", CELL_COUNT},
    {"Jumps a minute", "jumps_per_minute", CELL_DECIMAL},
    {"Shots", "shots", CELL_COUNT},
    {"Hits", "hits", CELL_COUNT},
    {"Accuracy", "accuracy", CELL_PERCENT},
    {"Fighting range, median", "range_median", CELL_COUNT},
    {"  lower quartile", "range_p25", CELL_COUNT},
    {"  upper quartile", "range_p75", CELL_COUNT},
    {"Kills", "kills", CELL_COUNT},
    {"Deaths", "deaths", CELL_COUNT},
};

json_t *player_table_entry(struct tick_cursor *cursor)
{
    struct body_measures counted = {0};
    cursor->wants_weapons = true;
    while (tick_cursor_next(cursor)) {
        body_measures_add(&counted, cursor);
    }
    json_t *body = body_measures_finish(&counted, cursor);
    if (!body) {
        return NULL;
    }
    char file[PATH_MAX]; // JSON takes only UTF-8.
    bot_text_copy(file, sizeof file, cursor->path);
    const char *name = field_text(cursor->header, "name");
    json_t *entry = json_pack("{ss ss}", "player", *name ? name : field_text(cursor->header, "bot"),
                              "file", file);
    json_object_update_new(entry, body);
    return entry;
}

/// Has a cell for each of `columns` but the first, of the players from `first` on.
static json_t *turn_into_row(const struct column *measure, const json_t *players, size_t first,
                             const struct column *columns)
{
    json_t *row = json_pack("{ss}", columns[0].key, measure->heading);
    for (size_t i = 1; columns[i].key; i++) {
        struct phrase cell = cell_text(json_array_get(players, first + i - 1), measure);
        json_object_set_new(row, columns[i].key, json_string(cell.text));
    }
    return row;
}

static void print_from(const json_t *players, size_t first, FILE *out)
{
    struct column columns[1 + PLAYERS_ACROSS + 1] = {{"Player", "measure", CELL_NAME}};
    char keys[PLAYERS_ACROSS][2] = {""};
    for (size_t i = 0; i < PLAYERS_ACROSS && first + i < json_array_size(players); i++) {
        keys[i][0] = (char)('a' + i);
        columns[1 + i] = (struct column){field_text(json_array_get(players, first + i), "player"),
                                         keys[i], CELL_FIGURE};
    }
    json_t *rows = json_array();
    if (json_object_get(json_array_get(players, first), "file")) {
        const struct column file = {"File", "file", CELL_NAME};
        json_array_append_new(rows, turn_into_row(&file, players, first, columns));
    }
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        json_array_append_new(rows, turn_into_row(&measures[i], players, first, columns));
    }
    show_table("", "", rows, columns, out);
    json_decref(rows);
}

void player_table_print(const json_t *players, FILE *out)
{
    for (size_t first = 0; first < json_array_size(players); first += PLAYERS_ACROSS) {
        print_from(players, first, out);
    }
}

void player_table_print_csv(const json_t *players, FILE *out)
{
    fputs("player,file", out);
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        fprintf(out, ",%s", measures[i].key);
    }
    fputs("\r\n", out);
    FOR_EACH_ITEM(player, players) {
        csv_print_text(field_text(player, "player"), out);
        fputc(',', out);
        csv_print_text(field_text(player, "file"), out);
        for (size_t i = 0; i < COUNT_OF(measures); i++) {
            const json_t *value = json_object_get(player, measures[i].key);
            fputc(',', out);
            if (json_is_number(value)) {
                fprintf(out, "%.15g", json_number_value(value));
            }
        }
        fputs("\r\n", out);
    }
}
