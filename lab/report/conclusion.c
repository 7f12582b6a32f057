// The sentences that a report leads with. They only word what lab/stats/significance.c has decided.
#include "lab/report/table.h"
#include "lab/report/tournament_report.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#define MAX_NAMED 20 ///< In one list. The rest are counted.

/// Adds words to the last of the sentences.
FSM_PRINTF(2, 3) static void say(json_t *sentences, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    json_t *words = json_vsprintf(format, args);
    va_end(args);
    size_t last = json_array_size(sentences) - 1;
    json_array_set_new(
        sentences, last,
        json_sprintf("%s%s", text_of(json_array_get(sentences, last)), text_of(words)));
    json_decref(words);
}

static void begin_sentence(json_t *sentences)
{
    json_array_append_new(sentences, json_string(""));
}

static void end_claim(json_t *sentences, double error)
{
    say(sentences, ". The error rate is at most %g%%.", 100 * error);
}

/// Semicolons part them, since names may hold commas.
static void say_names(json_t *sentences, const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names) && i < MAX_NAMED; i++) {
        say(sentences, "%s%s", i ? "; " : "", text_of(json_array_get(names, i)));
    }
    if (json_array_size(names) > MAX_NAMED) {
        say(sentences, "; and %zu more", json_array_size(names) - MAX_NAMED);
    }
}

static const char *rival_of(const json_t *meeting, const char *name)
{
    return field_text(meeting, field_is(meeting, "bot", name) ? "opponent" : "bot");
}

/// The meeting's figure as `name` sees it, with the interval that is claimed if there is one.
static struct estimate claimed(const json_t *meeting, const char *name, const char *key,
                               double even)
{
    struct estimate own = field_estimate(json_object_get(meeting, "claimed"), key);
    own.value = field_number(meeting, key);
    return field_is(meeting, "bot", name)
               ? own
               : (struct estimate){2 * even - own.value, 2 * even - own.high, 2 * even - own.low};
}

static void say_win_rate(json_t *sentences, const json_t *meeting, const char *name)
{
    struct estimate rate = claimed(meeting, name, "win_rate", 0.5);
    say(sentences, "takes %.1f%% of the points", 100 * rate.value);
    if (isfinite(rate.low)) {
        say(sentences, " (%.1f%% to %.1f%%)", 100 * rate.low, 100 * rate.high);
    } else {
        say(sentences, " in too few games to judge by");
    }
}

static void say_score_lead(json_t *sentences, const json_t *meeting, const char *name, double pairs)
{
    struct estimate lead = claimed(meeting, name, "score_lead", 0);
    say(sentences, "%+.2f a game (%+.2f to %+.2f)", lead.value, lead.low, lead.high);
    if (field_number(meeting, "scored_pairs") < pairs) {
        say(sentences, " in the %.0f pairs without a forfeit",
            field_number(meeting, "scored_pairs"));
    }
}

static void conclude_duel(json_t *sentences, const json_t *report)
{
    const json_t *meeting = json_array_get(json_object_get(report, "head_to_head"), 0);
    const json_t *bots = json_object_get(report, "bots");
    const char *winner = field_text(meeting, "stronger");
    const char *scorer = field_text(meeting, "higher_scoring");
    const char *ahead =
        field_text(meeting, field_number(meeting, "win_rate") >= 0.5 ? "bot" : "opponent");
    double pairs = field_number(report, "pairs");
    begin_sentence(sentences);
    if (*scorer && !*winner) {
        say(sentences, "%s outscores %s by ", scorer, rival_of(meeting, scorer));
        say_score_lead(sentences, meeting, scorer, pairs);
        say(sentences, ", but is not shown to win more often: it ");
        say_win_rate(sentences, meeting, scorer);
    } else {
        const char *name = *winner ? winner : ahead;
        say(sentences,
            *winner ? "%s beats %s: it " : "No difference is shown between %s and %s: the former ",
            name, rival_of(meeting, name));
        say_win_rate(sentences, meeting, name);
        if (*winner) {
            say(sentences, ", a lead of about %.0f Elo",
                fabs(field_number(json_array_get(bots, 0), "elo") -
                     field_number(json_array_get(bots, 1), "elo")));
        }
        if (isfinite(claimed(meeting, name, "score_lead", 0).low)) {
            say(sentences, ", and its lead in score is ");
            say_score_lead(sentences, meeting, name, pairs);
        }
    }
    end_claim(sentences, field_number(report, "error_rate"));
}

static void conclude_test(json_t *sentences, const json_t *test, const json_t *bots)
{
    const char *name = field_text(json_array_get(bots, 0), "name");
    const char *other = field_text(json_array_get(bots, 1), "name");
    begin_sentence(sentences);
    say(sentences, "After %.0f pairs the sequential test ", field_number(test, "pairs"));
    if (field_is(test, "verdict", "undecided")) {
        say(sentences,
            "has not decided whether %s leads %s by more than %g Elo or by less than %g: %.2f is "
            "within [%.2f, %.2f].",
            name, other, field_number(test, "elo0"), field_number(test, "elo1"),
            field_number(test, "log_likelihood_ratio"), field_number(test, "lower"),
            field_number(test, "upper"));
    } else {
        bool is_above = json_is_number(json_object_get(test, "lead_above"));
        say(sentences, "shows that the lead of %s over %s%s %g Elo", name, other,
            is_above ? " is more than" : ", if any, is less than",
            field_number(test, is_above ? "lead_above" : "lead_below"));
        end_claim(sentences, field_number(test, "error_rate"));
    }
    begin_sentence(sentences);
    say(sentences, "The tables only describe the games played: their intervals do not allow for "
                   "stopping early. To measure the lead, play a fixed number of games.");
}

/// A sweep's entrant without the name that they all begin with: "distance=200".
static const char *short_name(const json_t *bot, const char *family)
{
    const char *name = field_text(bot, "name");
    size_t length = strlen(family);
    return strncmp(name, family, length) == 0 && name[length] == ' ' ? name + length + 1 : name;
}

/// The group's bots come with the highest rating first. `figure` is what they are compared by.
static void conclude_group(json_t *sentences, const char *family, const json_t *group,
                           const char *figure, double error)
{
    json_t *not_outdone = json_array();
    FOR_EACH_ITEM(bot, group) {
        if (field_flag(bot, "may_be_best")) {
            json_array_append_new(not_outdone, json_string(short_name(bot, family)));
        }
    }
    size_t count = json_array_size(group), left = json_array_size(not_outdone);
    begin_sentence(sentences);
    say(sentences, "Of the %zu %s%s, ", count, *family ? "settings of " : "entrants compared",
        family);
    if (left == count) {
        say(sentences, "none can be told from the best by its %s", figure);
    } else if (left == 1) {
        say_names(sentences, not_outdone);
        say(sentences, " is shown to have the best %s", figure);
    } else {
        say(sentences, "these %zu cannot be told from the best: ", left);
        say_names(sentences, not_outdone);
        say(sentences, ". The rest are shown to have a lower %s than the best", figure);
    }
    end_claim(sentences, error);
    json_decref(not_outdone);
}

static void conclude_groups(json_t *sentences, const json_t *ranking, double error)
{
    json_t *groups = json_object(), *group;
    FOR_EACH_ITEM(bot, ranking) {
        if (json_is_boolean(json_object_get(bot, "may_be_best"))) {
            json_array_append(group_named(groups, field_text(bot, "family")), bot);
        }
    }
    const char *family;
    json_object_foreach(groups, family, group) {
        conclude_group(sentences, family, group, "win rate", error);
    }
    json_decref(groups);
}

/// How one entrant's pairings came out, by wins or by score.
struct record {
    int met, ahead, behind;
};

static struct record record_of(const json_t *report, const char *name, const char *leader)
{
    struct record record = {0};
    FOR_EACH_ITEM(meeting, json_object_get(report, "head_to_head")) {
        if (field_is(meeting, "bot", name) || field_is(meeting, "opponent", name)) {
            record.met++;
            record.ahead += field_is(meeting, leader, name);
            record.behind += field_is(meeting, leader, rival_of(meeting, name));
        }
    }
    return record;
}

static void conclude_anchor(json_t *sentences, const json_t *report, const char *anchor)
{
    struct record wins = record_of(report, anchor, "stronger");
    struct record score = record_of(report, anchor, "higher_scoring");
    begin_sentence(sentences);
    say(sentences,
        "Of the %d that met %s, the games show %d to beat it and %d to lose to it; %d to outscore "
        "it and %d to be outscored",
        wins.met, anchor, wins.behind, wins.ahead, score.behind, score.ahead);
    end_claim(sentences, field_number(report, "error_rate"));
}

static const char *has_or_shares(const json_t *ranking)
{
    double lead = field_number(json_array_get(ranking, 0), "elo") -
                  field_number(json_array_get(ranking, 1), "elo");
    return lead < 0.5 ? "shares" : "has";
}

static void conclude_round_robin(json_t *sentences, const json_t *report, const json_t *ranking)
{
    const json_t *top = json_array_get(ranking, 0);
    const char *name = field_text(top, "name");
    struct record wins = record_of(report, name, "stronger");
    begin_sentence(sentences);
    say(sentences,
        "%s %s the highest rating in these games. It is shown to beat %d of the %d that it met, "
        "and to outscore %d",
        name, has_or_shares(ranking), wins.ahead, wins.met,
        record_of(report, name, "higher_scoring").ahead);
    end_claim(sentences, field_number(report, "error_rate"));
}

static void conclude_tournament(json_t *sentences, const json_t *report)
{
    const char *anchor = field_text(json_object_get(report, "experiment"), "against");
    json_t *ranking = rank_bots(json_object_get(report, "bots"));
    conclude_groups(sentences, ranking, field_number(report, "error_rate"));
    if (*anchor) {
        conclude_anchor(sentences, report, anchor);
    } else {
        conclude_round_robin(sentences, report, ranking);
    }
    json_decref(ranking);
}

static void conclude_free_for_all(json_t *sentences, const json_t *report)
{
    json_t *ranking = rank_bots(json_object_get(report, "bots"));
    const json_t *top = json_array_get(ranking, 0);
    double count = (double)json_array_size(ranking), error = field_number(report, "error_rate");
    double lowest_rank =
        json_number_value(json_array_get(json_object_get(top, "rank_interval"), 1));
    conclude_group(sentences, "", ranking, "rating", error);
    begin_sentence(sentences);
    say(sentences,
        "%s %s the highest rating in these games, and takes %.1f%% of the points that it could. It "
        "is shown to rank above %.0f of the %.0f others",
        field_text(top, "name"), has_or_shares(ranking), 100 * field_number(top, "points"),
        count - lowest_rank, count - 1);
    end_claim(sentences, error);
    json_decref(ranking);
}

json_t *report_conclusion(const json_t *report)
{
    const json_t *bots = json_object_get(report, "bots");
    const json_t *test = json_object_get(report, "sprt");
    json_t *sentences = json_array();
    if (seats_of(report) && field_number(report, "games") == 0) {
        json_array_append_new(sentences, json_string("No game is finished yet."));
    } else if (seats_of(report)) {
        conclude_free_for_all(sentences, report);
    } else if (field_number(report, "pairs") == 0) {
        json_array_append_new(sentences, json_string("No pair of games is finished yet."));
    } else if (json_is_object(test)) {
        conclude_test(sentences, test, bots);
    } else if (json_array_size(bots) == 2) {
        conclude_duel(sentences, report);
    } else {
        conclude_tournament(sentences, report);
    }
    double forfeits = field_number(report, "forfeit_count");
    if (forfeits > 0) {
        json_array_append_new(sentences,
                              json_sprintf("Games lost by forfeit, which count: %.0f.", forfeits));
    }
    return sentences;
}

/// How the pairings that were played on both games came out, by wins or by score.
struct agreement {
    int shared;
    int same, opposite; ///< Those that show a lead on both.
    int one_sided;      ///< Those that show a lead on one.
};

static void compare_leaders(struct agreement *agreement, const char *one, const char *other)
{
    agreement->shared++;
    if (*one && *other) {
        bool is_same = strcmp(one, other) == 0;
        agreement->same += is_same;
        agreement->opposite += !is_same;
    } else {
        agreement->one_sided += *one || *other;
    }
}

static struct agreement compare_games(const json_t *parts, const char *leader)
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
                compare_leaders(&agreement, field_text(earlier, leader),
                                field_text(meeting, leader));
            } else {
                json_object_set(first, names.text, meeting);
            }
        }
    }
    json_decref(first);
    return agreement;
}

static void conclude_agreement(json_t *sentences, struct agreement agreement, const char *measure,
                               double error)
{
    if (agreement.shared == 0) {
        return;
    }
    begin_sentence(sentences);
    if (agreement.shared > 1) {
        say(sentences,
            "Of the %d pairings played on both games, %d show the same leader in %s on both, %d "
            "opposite leaders, and %d a leader on only one",
            agreement.shared, agreement.same, measure, agreement.opposite, agreement.one_sided);
    } else {
        say(sentences,
            agreement.same       ? "The lead in %s carries over: both games show it"
            : agreement.opposite ? "The lead in %s does not carry over: the games show opposite "
                                   "leaders"
            : agreement.one_sided
                ? "Only one game shows a lead in %s, which does not prove that the games differ"
                : "Neither game shows a lead in %s",
            measure);
    }
    end_claim(sentences, error);
}

json_t *report_conclusion_by_game(const json_t *parts)
{
    json_t *sentences = json_array();
    double error = 0;
    FOR_EACH_ITEM(part, parts) {
        json_t *verdict = join_texts(json_object_get(part, "conclusion"), NULL, " ");
        json_array_append_new(
            sentences, json_sprintf("On %s: %s", field_text(part, "game_title"), text_of(verdict)));
        json_decref(verdict);
        error += field_number(part, "error_rate");
    }
    conclude_agreement(sentences, compare_games(parts, "stronger"), "win rate", error);
    conclude_agreement(sentences, compare_games(parts, "higher_scoring"), "score", error);
    return sentences;
}
