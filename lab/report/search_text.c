// A search's report in words: its conclusion, the line that plays the winner, and its tables.
#include "lab/report/search_report.h"

#include "lab/common/blob.h"

#include <stdlib.h>
#include <string.h>

// The conclusion

static bool seeks_points(const json_t *report)
{
    return field_is(report, "goal", DEFAULT_GOAL);
}

static json_t *describe_win_rates(const json_t *report)
{
    struct estimate rate = field_estimate(report, "win_rate");
    return json_sprintf(
        "In %.0f games on seeds that the search never saw, the winner takes %.1f%% of "
        "the points (%.1f%% to %.1f%%). On the same seeds the start takes %.1f%%.",
        field_number(report, "final_games"), 100 * rate.value, 100 * rate.low, 100 * rate.high,
        100 * field_number(report, "start_win_rate"));
}

static json_t *describe_gain(const json_t *report)
{
    struct estimate gain = field_estimate(report, "gain");
    struct phrase words = {""};
    phrase_add(&words, field_is(report, "verdict", "better") ? "The winner is better than the start"
                       : field_is(report, "verdict", "worse")
                           ? "The winner is worse, so keep the start"
                           : "No gain over the start is shown");
    if (!isfinite(gain.value)) {
        return json_sprintf("%s: too few games were played out.", words.text);
    }
    if (seeks_points(report)) {
        phrase_add(&words, ": the difference is %+.1f%% of the points (%+.1f%% to %+.1f%%)",
                   100 * gain.value, 100 * gain.low, 100 * gain.high);
    } else {
        phrase_add(&words, ": %s is %.4g a game against %.4g, a gain of %+.4g (%+.4g to %+.4g)",
                   field_text(report, "goal"), field_number(report, "value"),
                   field_number(report, "start_value"), gain.value, gain.low, gain.high);
    }
    return json_sprintf("%s. The error rate is %g%%.", words.text,
                        100 * field_number(report, "error_rate"));
}

/// Says nothing of a list that is empty, and releases it.
static void add_list(json_t *sentences, const char *before, json_t *names, const char *after)
{
    if (json_array_size(names)) {
        json_t *list = join_texts(names, "name", ", ");
        json_array_append_new(sentences, json_sprintf("%s%s%s", before, text_of(list), after));
        json_decref(list);
    }
    json_decref(names);
}

static void describe_parameters(const json_t *report, json_t *sentences)
{
    json_t *shown = json_array(), *unshown = json_array(), *bounded = json_array();
    FOR_EACH_ITEM(parameter, json_object_get(report, "parameters")) {
        json_array_append(field_flag(parameter, "mattered") ? shown : unshown, parameter);
        if (*field_text(parameter, "at_bound")) {
            json_array_append(bounded, parameter);
        }
    }
    add_list(sentences, "Shown to matter: ", shown, ".");
    add_list(sentences, "Not shown to matter: ", unshown, ". More games might show an effect.");
    add_list(sentences, "Ended at a bound: ", bounded, ". A better value may lie beyond it.");
}

json_t *search_conclusion(const json_t *report)
{
    if (field_is(report, "verdict", "unfinished")) {
        return json_pack("[s]", "The search is unfinished, so there is no result yet. "
                                "`botwright tune --db` with this database carries on.");
    }
    json_t *sentences = json_pack("[oo]", describe_gain(report), describe_win_rates(report));
    double forfeits = field_number(report, "forfeits");
    double start_forfeits = field_number(report, "start_forfeits");
    if (forfeits + start_forfeits > 0) {
        json_array_append_new(
            sentences, json_sprintf("The winner forfeited %.0f of those games, and the start %.0f.",
                                    forfeits, start_forfeits));
    }
    describe_parameters(report, sentences);
    return sentences;
}

// The line that plays the winner

/// After a space, as one word of a shell's command line.
static void print_word(const char *word, FILE *out)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+=:,./";
    const char *quote = word[strspn(word, plain)] ? "'" : "";
    fprintf(out, " %s", quote);
    for (; *word; word++) {
        fprintf(out, *word == '\'' ? "'\\''" : "%c", *word);
    }
    fputs(quote, out);
}

/// As BOT:KEY=VALUE,...
static void print_entrant(const struct experiment *experiment, size_t index, FILE *out)
{
    const struct entrant *entrant = &experiment->entrants[index];
    bot_setting settings[MAX_SETTINGS];
    size_t winner = search_finalist(&experiment->search, FINALIST_WINNER);
    size_t count = experiment_settings(experiment, index, winner, settings);
    struct blob_stream spec;
    if (blob_stream_open(&spec)) {
        const char *joint = ":";
        fputs(entrant->bot, spec.out);
        for (size_t i = 0; i < count; i++, joint = ",") {
            fprintf(spec.out, "%s%s=%.15g", joint, settings[i].name, settings[i].value);
        }
        for (size_t i = 0; i < entrant->off_count; i++, joint = ",") {
            fprintf(spec.out, "%soff=%s", joint, entrant->off[i]);
        }
        if (*entrant->machine) {
            fprintf(spec.out, "%smachine=%s", joint, entrant->machine);
        }
    }
    if (blob_stream_close(&spec)) {
        print_word(spec.bytes, out);
    }
    free(spec.bytes);
}

/// Against the first opponent, on the first server. A team's size is left to `run`.
static void print_command(const struct experiment *experiment, FILE *out)
{
    const struct entrant *opponent = &experiment->entrants[1];
    fputs("botwright run", out);
    print_entrant(experiment, 0, out);
    if (*opponent->bot) {
        print_entrant(experiment, 1, out);
    }
    fputs(" --opponents", out);
    print_word(*opponent->bot ? "none" : opponent->opponent, out);
    fputs(" --server", out);
    print_word(experiment->servers[0], out);
    if (experiment->mode != BOT_MODE_DEATHMATCH) {
        fprintf(out, " --mode %s", experiment_mode_name(experiment->mode));
    }
    fprintf(out, " --seconds %g", fsm_time_seconds(experiment->time_limit));
}

json_t *search_command(const struct experiment *experiment)
{
    struct blob_stream line;
    if (blob_stream_open(&line)) {
        print_command(experiment, line.out);
    }
    json_t *command = blob_stream_close(&line) ? json_string(line.bytes) : NULL;
    free(line.bytes);
    return command;
}

// Tables. Their cells are text already, since a parameter may be of any size.

const struct column search_parameter_columns[] = {
    {"Parameter", "name"},
    {"Range", "range"},
    {"Start", "start"},
    {"Winner", "best"},
    {"At a bound", "bound"},
    {"Mattered", "mattered"},
    {0},
};

const struct column search_figure_columns[] = {
    {"In the final", "name"}, {"Winner", "winner"}, {"Start", "start"}, {0}};

/// NULL if the object has no such number.
static json_t *format_number(const json_t *object, const char *key, int digits)
{
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_sprintf("%.*g", digits, json_number_value(number)) : NULL;
}

static json_t *format_rate(const json_t *object, const char *key)
{
    struct estimate rate = field_estimate(object, key);
    return json_sprintf("%.1f%% (%.1f to %.1f)", 100 * rate.value, 100 * rate.low, 100 * rate.high);
}

json_t *search_parameter_rows(const json_t *report)
{
    json_t *rows = json_array();
    FOR_EACH_ITEM(parameter, json_object_get(report, "parameters")) {
        json_t *mattered =
            json_is_number(json_object_get(parameter, "p_value"))
                ? json_sprintf("%s (p = %.2g)",
                               field_flag(parameter, "mattered") ? "yes" : "not shown",
                               field_number(parameter, "p_value"))
                : NULL;
        json_t *range = json_sprintf("%.9g to %.9g", field_number(parameter, "low"),
                                     field_number(parameter, "high"));
        json_array_append_new(
            rows, json_pack("{ss so so so? sO so?}", "name", field_text(parameter, "name"), "range",
                            range, "start", format_number(parameter, "start", 9), "best",
                            format_number(parameter, "best", 9), "bound",
                            json_object_get(parameter, "at_bound"), "mattered", mattered));
    }
    return rows;
}

json_t *search_figure_rows(const json_t *report)
{
    json_t *rows = json_array();
    FOR_EACH_ITEM(meeting, json_object_get(report, "meetings")) {
        json_t *name = json_sprintf("Win rate against %s on %s", field_text(meeting, "opponent"),
                                    field_text(meeting, "server"));
        json_array_append_new(rows, json_pack("{so so so}", "name", name, "winner",
                                              format_rate(meeting, "win_rate"), "start",
                                              format_rate(meeting, "start_win_rate")));
    }
    FOR_EACH_ITEM(measure, json_object_get(report, "measures")) {
        json_array_append_new(rows,
                              json_pack("{so so? so?}", "name",
                                        json_sprintf("%s, a game", field_text(measure, "name")),
                                        "winner", format_number(measure, "value", 4), "start",
                                        format_number(measure, "start_value", 4)));
    }
    return rows;
}

void search_report_print(const json_t *report, FILE *out)
{
    FOR_EACH_ITEM(sentence, json_object_get(report, "conclusion")) {
        show_line(out, "%s", text_of(sentence));
    }
    show_line(out, "%s", describe_games(report).text);
    json_t *parameters = search_parameter_rows(report), *figures = search_figure_rows(report);
    show_table("", "", parameters, search_parameter_columns, out);
    show_table("", "", figures, search_figure_columns, out);
    json_decref(parameters);
    json_decref(figures);
    if (*field_text(report, "command")) {
        fputs("\nTo play the winner:\n", out);
        show_line(out, "%s", field_text(report, "command"));
    }
}

static void print_cell(const json_t *number, const char *end, FILE *out)
{
    if (json_is_number(number)) {
        fprintf(out, "%.15g", json_number_value(number));
    }
    fputs(end, out);
}

/// The prefix keeps a parameter's name from being another column's, or a spreadsheet's formula.
void search_report_print_csv(const json_t *report, FILE *out)
{
    static const char *const keys[] = {"candidate", "generation", "first_game",
                                       "last_game", "games",      "forfeits",
                                       "win_rate",  "value",      NULL};
    const json_t *parameters = json_object_get(report, "parameters");
    size_t last = json_array_size(parameters) - 1;
    for (const char *const *key = keys; *key; key++) {
        fprintf(out, "%s,", *key);
    }
    FOR_EACH_ITEM(parameter, parameters) {
        char heading[3 * BOT_NAME_SIZE];
        sqlite3_snprintf(sizeof heading, heading, "\"set.%w\"", field_text(parameter, "name"));
        fprintf(out, "%s%s", heading, parameter_at < last ? "," : "\r\n");
    }
    FOR_EACH_ITEM(row, json_object_get(report, "candidates")) {
        for (const char *const *key = keys; *key; key++) {
            print_cell(json_object_get(row, *key), ",", out);
        }
        FOR_EACH_ITEM(parameter, parameters) {
            print_cell(
                json_object_get(json_object_get(row, "settings"), field_text(parameter, "name")),
                parameter_at < last ? "," : "\r\n", out);
        }
    }
}
