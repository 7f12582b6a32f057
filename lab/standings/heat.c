// The head-to-head table, coloured by who is ahead.
#include "lab/standings/markup.h"
#include "lab/standings/plots.h"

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
    markup_between("", opponent, "'>", out);
    if (is_lettered) {
        fprintf(out, *field_text(meeting, "stronger") ? "<b>%.0f*</b>" : "%.0f", 100 * rate.value);
    }
    fputs("</td>", out);
}

void plot_heat(const json_t *ranking, const json_t *meetings, FILE *out)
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
        markup_between("</tr>\n<tr><th class=name title='", name, "'>", out);
        fprintf(out, "%zu. ", bot_at + 1);
        markup_between("", name, "</th>", out);
        FOR_EACH_ITEM(opponent, ranking) {
            const char *other = field_text(opponent, "name");
            const json_t *meeting = json_object_get(json_object_get(index, name), other);
            plot_cell(meeting, other, is_lettered, out);
        }
    }
    fputs("</tr></table></div>\n", out);
    json_decref(index);
}
