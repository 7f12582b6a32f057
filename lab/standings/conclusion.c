#include "lab/standings/conclusion.h"

#include "lab/standings/table.h"

#include <math.h>
#include <string.h>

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

/// How the pairings that were played on both games came out.
struct agreement {
    int shared;
    int same, opposite; ///< Those that show a lead on both.
    int one_sided;      ///< Those that show a lead on one.
};

static void compare_meetings(struct agreement *agreement, const json_t *one, const json_t *other)
{
    const char *leader = field_text(one, "stronger"), *other_leader = field_text(other, "stronger");
    agreement->shared++;
    if (*leader && *other_leader) {
        bool is_same = strcmp(leader, other_leader) == 0;
        agreement->same += is_same;
        agreement->opposite += !is_same;
    } else {
        agreement->one_sided += *leader || *other_leader;
    }
}

static struct agreement compare_games(const json_t *parts)
{
    json_t *first = json_object(); // Its meetings, by the two names.
    struct agreement agreement = {0};
    FOR_EACH_ITEM(part, parts) {
        FOR_EACH_ITEM(meeting, json_object_get(part, "head_to_head")) {
            struct phrase names = {""};
            phrase_add(&names, "%s\n%s", field_text(meeting, "bot"),
                       field_text(meeting, "opponent"));
            const json_t *earlier = json_object_get(first, names.text);
            if (earlier) {
                compare_meetings(&agreement, earlier, meeting);
            } else {
                json_object_set(first, names.text, meeting);
            }
        }
    }
    json_decref(first);
    return agreement;
}

static json_t *conclude_agreement(struct agreement agreement)
{
    if (agreement.shared > 1) {
        return json_sprintf("Of the %d pairings played on both games, %d show the same leader on "
                            "both, %d opposite leaders, and %d a leader on only one.",
                            agreement.shared, agreement.same, agreement.opposite,
                            agreement.one_sided);
    }
    return json_string(
        agreement.same       ? "The lead carries over: both games show it."
        : agreement.opposite ? "The lead does not carry over: the games show "
                               "opposite leaders."
        : agreement.one_sided
            ? "Only one game shows a lead, which does not prove that the games differ."
            : "Neither game shows a lead.");
}

json_t *conclude_games_apart(const json_t *parts)
{
    json_t *sentences = json_array();
    FOR_EACH_ITEM(part, parts) {
        json_t *verdict = join_texts(json_object_get(part, "conclusion"), NULL, " ");
        json_array_append_new(
            sentences, json_sprintf("On %s: %s", field_text(part, "game_title"), text_of(verdict)));
        json_decref(verdict);
    }
    struct agreement agreement = compare_games(parts);
    if (agreement.shared) {
        json_array_append_new(sentences, conclude_agreement(agreement));
    }
    return sentences;
}
