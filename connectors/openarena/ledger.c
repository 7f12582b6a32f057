// Of each line only the time, the first word and the numbers after that are believed. Names and
// chat come later in a line, and cannot hold a line break.
#include "connectors/openarena/ledger.h"

#include "connectors/openarena/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define FLAG_CAPTURED 1

/// Moves past a number and the colon that may follow it. Returns -1 if there is none.
static int32_t next_field(const char **cursor)
{
    char *end;
    long long number = strtoll(*cursor, &end, 10);
    if (end == *cursor || number < INT32_MIN || number > INT32_MAX) {
        return -1;
    }
    *cursor = end + (*end == ':');
    return (int32_t)number;
}

/// NULL for the world, which kills too.
static struct oa_account *next_account(struct oa_ledger *ledger, const char **cursor)
{
    int32_t slot = next_field(cursor);
    return slot >= 0 && slot < OA_SLOTS ? &ledger->accounts[slot] : NULL;
}

static bool is_team(int32_t number)
{
    return number == BOT_TEAM_RED || number == BOT_TEAM_BLUE;
}

static bool are_enemies(const struct oa_account *one, const struct oa_account *other)
{
    return one != other && (!one->team || one->team != other->team);
}

static void note_player(struct oa_ledger *ledger, const char *fields)
{
    struct oa_account *account = next_account(ledger, &fields);
    if (account) {
        const char *info = fields + strspn(fields, " ");
        int32_t team = oa_info_number(info, "t", BOT_TEAM_NONE);
        account->is_present = team != OA_TEAM_SPECTATOR;
        account->team = is_team(team) ? (bot_team)team : BOT_TEAM_NONE;
    }
}

static void note_departure(struct oa_ledger *ledger, const char *fields)
{
    struct oa_account *account = next_account(ledger, &fields);
    if (account) {
        account->is_present = false;
    }
}

static size_t count_players(const struct oa_ledger *ledger)
{
    size_t count = 0;
    for (size_t slot = 0; slot < OA_SLOTS; slot++) {
        count += ledger->accounts[slot].is_present;
    }
    return count;
}

/// With fewer than three in a deathmatch, a suicide costs nothing and gives the other a point. That
/// is the one change of score that the log does not report.
static void note_suicide(struct oa_ledger *ledger, const struct oa_account *victim)
{
    if (victim->team || count_players(ledger) > 2) {
        return;
    }
    for (size_t slot = 0; slot < OA_SLOTS; slot++) {
        struct oa_account *other = &ledger->accounts[slot];
        other->score += other->is_present && other != victim;
    }
}

static void note_kill(struct oa_ledger *ledger, const char *fields)
{
    struct oa_account *killer = next_account(ledger, &fields);
    struct oa_account *victim = next_account(ledger, &fields);
    if (!victim) {
        return;
    }
    victim->deaths++;
    if (!killer || killer == victim) {
        note_suicide(ledger, victim);
    } else {
        killer->kills += are_enemies(killer, victim);
    }
}

/// A capture is not reported as a team's score.
static void note_flag(struct oa_ledger *ledger, const char *fields)
{
    const struct oa_account *account = next_account(ledger, &fields);
    next_field(&fields); // Whose flag it is.
    if (account && next_field(&fields) == FLAG_CAPTURED) {
        ledger->team_scores[account->team]++;
    }
}

static void note_player_score(struct oa_ledger *ledger, const char *fields)
{
    struct oa_account *account = next_account(ledger, &fields);
    if (account) {
        account->score = next_field(&fields);
    }
}

static void note_team_score(struct oa_ledger *ledger, const char *fields)
{
    int32_t team = next_field(&fields);
    if (is_team(team)) {
        ledger->team_scores[team] = next_field(&fields);
    }
}

static void note_exit(struct oa_ledger *ledger, const char *fields)
{
    (void)fields;
    ledger->is_closed = true;
}

static const struct {
    const char *word;
    void (*note)(struct oa_ledger *ledger, const char *fields);
} entries[] = {
    {"ClientUserinfoChanged:", note_player},
    {"ClientDisconnect:", note_departure},
    {"Kill:", note_kill},
    {"CTF:", note_flag},
    {"PlayerScore:", note_player_score},
    {"TeamScore:", note_team_score},
    {"Exit:", note_exit},
};

static void read_line(struct oa_ledger *ledger, const char *line)
{
    int32_t minutes = next_field(&line), seconds = next_field(&line);
    if (minutes < 0 || seconds < 0 || ledger->is_closed) {
        return;
    }
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        if (oa_accept_word(&line, entries[i].word)) {
            entries[i].note(ledger, line);
            return;
        }
    }
}

void oa_ledger_read(struct oa_ledger *ledger, FILE *log)
{
    char *line = NULL;
    size_t capacity = 0;
    clearerr(log);
    for (ssize_t length; (length = getline(&line, &capacity, log)) > 0;) {
        if (line[length - 1] != '\n') {
            fseek(log, -length, SEEK_CUR); // The rest is yet to be written.
            break;
        }
        read_line(ledger, line);
    }
    free(line);
}

static int deciding_score(const struct oa_ledger *ledger, const struct oa_account *account)
{
    return account->team ? ledger->team_scores[account->team] : account->score;
}

bot_standing oa_ledger_standing(const struct oa_ledger *ledger, int32_t slot)
{
    const struct oa_account *own = &ledger->accounts[slot];
    int ours = deciding_score(ledger, own), best = INT_MIN;
    for (const struct oa_account *other = ledger->accounts; other < ledger->accounts + OA_SLOTS;
         other++) {
        if (other->is_present && are_enemies(own, other) && deciding_score(ledger, other) > best) {
            best = deciding_score(ledger, other);
        }
    }
    bot_result result = ours > best   ? BOT_RESULT_WON
                        : ours < best ? BOT_RESULT_LOST
                                      : BOT_RESULT_DRAW;
    return (bot_standing){result, ours, own->kills, own->deaths};
}
