// What the futures say about the change.
#include "lab/whatif/whatif.h"

#include "lab/report/table.h"
#include "lab/stats/stats.h"

static const struct {
    const char *key, *title;
} stake_names[STAKES] = {
    {"lead", "lead in score"},
    {"kills", "kills"},
    {"deaths", "deaths"},
    {"damage_taken", "damage taken"},
};

static double difference_in(const struct future *future, enum stake stake)
{
    return (double)(future->arms[WITH_CHANGE].gains[stake] - future->arms[AS_IT_WAS].gains[stake]);
}

static bool has_parted(const struct future *future)
{
    bool has = future->arms[WITH_CHANGE].digest != future->arms[AS_IT_WAS].digest;
    for (enum stake stake = 0; stake < STAKES; stake++) {
        has |= difference_in(future, stake) != 0;
    }
    return has;
}

static int count_parted(const struct future *futures, int count)
{
    int parted = 0;
    for (int i = 0; i < count; i++) {
        parted += has_parted(&futures[i]);
    }
    return parted;
}

static double mean_gain(const struct future *futures, int count, enum arm arm, enum stake stake)
{
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += (double)futures[i].arms[arm].gains[stake];
    }
    return sum / count;
}

/// Student's interval. Few futures may agree by luck, so if the change does anything at all, the
/// spread is as if one more had come out 1 better and another 1 worse.
static struct estimate estimate_difference(const struct future *futures, int count,
                                           enum stake stake)
{
    double mean = 0, squares = count_parted(futures, count) ? 2 : 0;
    for (int i = 0; i < count; i++) {
        mean += difference_in(&futures[i], stake);
    }
    mean /= count;
    for (int i = 0; i < count; i++) {
        squares += pow(difference_in(&futures[i], stake) - mean, 2);
    }
    double margin = student_quantile(USUAL_ERROR, count - 1) * sqrt(squares / (count - 1) / count);
    return (struct estimate){mean, mean - margin, mean + margin};
}

int whatif_typical_future(const struct future *futures, int count)
{
    double mean = estimate_difference(futures, count, STAKE_LEAD).value, least = INFINITY;
    int typical = 0;
    for (int i = 0; i < count; i++) {
        double difference = difference_in(&futures[i], STAKE_LEAD);
        // One that goes the same way as the mean comes before any that does not.
        double distance = fabs(difference - mean) + (mean != 0 && difference * mean <= 0 ? 1e6 : 0);
        if (has_parted(&futures[i]) && distance < least) {
            least = distance;
            typical = i;
        }
    }
    return typical;
}

struct phrase whatif_describe_change(const bot_change *change)
{
    struct phrase words = {""};
    if (change->take) {
        phrase_add(&words, "taking \"%s\"", change->take);
    }
    for (const char *const *off = change->switched_off; off && *off; off++) {
        phrase_add(&words, "%sswitching off \"%s\"", *words.text ? ", " : "", *off);
    }
    for (const bot_setting *setting = change->settings;
         setting < change->settings + change->setting_count; setting++) {
        phrase_add(&words, "%ssetting %s=%g", *words.text ? ", " : "", setting->name,
                   setting->value);
    }
    phrase_add(&words, "%s", *words.text ? "" : "changing nothing");
    bot_text_copy(words.text, sizeof words.text, words.text);
    return words;
}

json_t *whatif_answer(const struct question *question, const struct future *futures)
{
    int count = question->future_count;
    struct estimate lead = estimate_difference(futures, count, STAKE_LEAD);
    json_t *answer = json_pack("{sf sf ss si si ss}", "at", fsm_time_seconds(question->at),
                               "seconds", fsm_time_seconds(question->length), "change",
                               whatif_describe_change(&question->change).text, "futures", count,
                               "futures_altered", count_parted(futures, count), "verdict",
                               lead.low > 0    ? "better"
                               : lead.high < 0 ? "worse"
                                               : "not shown");
    field_set_estimate(answer, "difference", lead);
    for (enum stake stake = 0; stake < STAKES; stake++) {
        json_t *row = json_pack("{sf sf}", "unchanged", mean_gain(futures, count, AS_IT_WAS, stake),
                                "changed", mean_gain(futures, count, WITH_CHANGE, stake));
        field_set_estimate(row, "difference", estimate_difference(futures, count, stake));
        json_object_set_new(answer, stake_names[stake].key, row);
    }
    return answer;
}

static void print_verdict(const json_t *answer, FILE *out)
{
    struct estimate lead = field_estimate(answer, "difference");
    fprintf(out, "At %.10g s, %s ", field_number(answer, "at"), field_text(answer, "change"));
    if (field_number(answer, "futures_altered") == 0) {
        fprintf(out, "makes no difference to any of %.0f futures of %g s.\n",
                field_number(answer, "futures"), field_number(answer, "seconds"));
        return;
    }
    fprintf(
        out,
        "is %s: over the next %g s it changes the bot's lead in score by %+.2f (%+.2f to %+.2f).\n",
        field_is(answer, "verdict", "not shown") ? "not shown to be better or worse"
                                                 : field_text(answer, "verdict"),
        field_number(answer, "seconds"), lead.value, lead.low, lead.high);
    fprintf(out, "It alters %.0f of %.0f futures.\n", field_number(answer, "futures_altered"),
            field_number(answer, "futures"));
}

void whatif_print(const json_t *answer, FILE *out)
{
    print_verdict(answer, out);
    fprintf(out, "\n  %-14s %10s %10s %11s   %s\n", "in the mean", "as it was", "changed",
            "difference", "95% interval");
    for (enum stake stake = 0; stake < STAKES; stake++) {
        const json_t *row = json_object_get(answer, stake_names[stake].key);
        struct estimate difference = field_estimate(row, "difference");
        fprintf(out, "  %-14s %10.2f %10.2f %+11.2f   %+.2f to %+.2f\n", stake_names[stake].title,
                field_number(row, "unchanged"), field_number(row, "changed"), difference.value,
                difference.low, difference.high);
    }
    if (json_object_get(answer, "recorded_future")) {
        fprintf(out, "\nFuture %.0f is recorded. It is an example, and no evidence.\n",
                field_number(answer, "recorded_future"));
    }
}
