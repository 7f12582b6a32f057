#include "lab/standings/conclusion.h"

#include "lab/standings/table.h"

#include <math.h>

static json_t *conclude_duel(const json_t *meeting, const json_t *bots)
{
    const json_t *first = json_array_get(bots, 0), *second = json_array_get(bots, 1);
    bool is_first_ahead = field_number(meeting, "win_rate") >= 0.5;
    const json_t *ahead = is_first_ahead ? first : second;
    const char *name = field_text(ahead, "name");
    const char *other = field_text(is_first_ahead ? second : first, "name");
    struct estimate rate = field_estimate(ahead, "win_rate");
    struct phrase figures = {""};
    phrase_add(&figures, "%.1f%% of the points (95%% interval %.1f%% to %.1f%%)", 100 * rate.value,
               100 * rate.low, 100 * rate.high);
    if (rate.low <= 0.5) {
        return json_sprintf("No difference is shown between %s and %s: the former takes %s.", name,
                            other, figures.text);
    }
    return json_sprintf("%s beats %s: it takes %s, a lead of about %.0f Elo.", name, other,
                        figures.text,
                        fabs(field_number(first, "elo") - field_number(second, "elo")));
}

static json_t *conclude_tournament(const json_t *standings)
{
    json_t *ranking = rank_bots(json_object_get(standings, "bots"));
    const json_t *best = json_array_get(ranking, 0);
    const char *name = field_text(best, "name");
    bool is_tied =
        field_number(best, "elo") - field_number(json_array_get(ranking, 1), "elo") < 0.5;
    json_decref(ranking);
    int met = 0, beaten = 0;
    FOR_EACH_ITEM(meeting, json_object_get(standings, "head_to_head")) {
        met += field_is(meeting, "bot", name) || field_is(meeting, "opponent", name);
        beaten += field_is(meeting, "stronger", name);
    }
    return json_sprintf("%s %s the highest rating. It is shown to beat %d of the %d that it met.",
                        name, is_tied ? "shares" : "has", beaten, met);
}

static json_t *conclude_test(const json_t *test, const json_t *bots)
{
    const char *name = field_text(json_array_get(bots, 0), "name");
    double pairs = field_number(test, "pairs");
    double low = field_number(test, "elo0"), high = field_number(test, "elo1");
    if (field_is(test, "verdict", "undecided")) {
        return json_sprintf("After %.0f pairs the sequential test has not decided whether %s leads "
                            "by %g Elo or by %g: %.2f is within [%.2f, %.2f].",
                            pairs, name, low, high, field_number(test, "log_likelihood_ratio"),
                            field_number(test, "lower"), field_number(test, "upper"));
    }
    bool is_high = field_is(test, "verdict", "elo1");
    return json_sprintf("After %.0f pairs the sequential test decided that %s leads by %g Elo or "
                        "%s, rather than by %g. Trust that over the intervals, which do not allow "
                        "for stopping early.",
                        pairs, name, is_high ? high : low, is_high ? "more" : "less",
                        is_high ? low : high);
}

json_t *conclude(const json_t *standings)
{
    const json_t *bots = json_object_get(standings, "bots");
    const json_t *test = json_object_get(standings, "sprt");
    const json_t *duel = json_array_get(json_object_get(standings, "head_to_head"), 0);
    json_t *sentences = json_array();
    json_array_append_new(sentences, field_number(standings, "pairs") == 0
                                         ? json_string("No pair of games is finished yet.")
                                     : json_array_size(bots) == 2 ? conclude_duel(duel, bots)
                                                                  : conclude_tournament(standings));
    if (json_is_object(test)) {
        json_array_append_new(sentences, conclude_test(test, bots));
    }
    double forfeits = field_number(standings, "forfeit_count");
    if (forfeits > 0) {
        json_array_append_new(sentences,
                              json_sprintf("Games lost by forfeit, which count: %.0f.", forfeits));
    }
    return sentences;
}
