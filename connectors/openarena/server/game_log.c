// Reading scores, kills and deaths from the server's games.log.
//
// Of each line only the time, the first word and the numbers after that are believed. Names and
// chat come later in a line, and cannot hold a line break.
#include "connectors/openarena/server/server.h"

#include "base/array.h"
#include "connectors/openarena/common/text.h"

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
static struct oa_logged_player *next_player(struct oa_game_log *game_log, const char **cursor)
{
    int32_t player_number = next_field(cursor);
    return player_number >= 0 && player_number < OA_PLAYER_NUMBERS
               ? &game_log->players[player_number]
               : NULL;
}

static bool is_team(int32_t number)
{
    return number == BOT_TEAM_RED || number == BOT_TEAM_BLUE;
}

static bool are_enemies(const struct oa_logged_player *one, const struct oa_logged_player *other)
{
    return one != other && (!one->team || one->team != other->team);
}

static void note_player(struct oa_game_log *game_log, const char *fields)
{
    struct oa_logged_player *player = next_player(game_log, &fields);
    if (player) {
        const char *info = fields + strspn(fields, " ");
        int32_t team = oa_info_number(info, "t", BOT_TEAM_NONE);
        player->is_present = team != OA_TEAM_SPECTATOR;
        player->team = is_team(team) ? (bot_team)team : BOT_TEAM_NONE;
    }
}

static void note_departure(struct oa_game_log *game_log, const char *fields)
{
    struct oa_logged_player *player = next_player(game_log, &fields);
    if (player) {
        player->is_present = false;
    }
}

static size_t count_players(const struct oa_game_log *game_log)
{
    size_t count = 0;
    for (size_t player_number = 0; player_number < OA_PLAYER_NUMBERS; player_number++) {
        count += game_log->players[player_number].is_present;
    }
    return count;
}

/// With fewer than three in a deathmatch, a suicide costs nothing and gives the other a point. That
/// is the one change of score that the log does not report.
static void note_suicide(struct oa_game_log *game_log, const struct oa_logged_player *victim)
{
    if (victim->team || count_players(game_log) > 2) {
        return;
    }
    for (size_t player_number = 0; player_number < OA_PLAYER_NUMBERS; player_number++) {
        struct oa_logged_player *other = &game_log->players[player_number];
        other->score += other->is_present && other != victim;
    }
}

static void note_kill(struct oa_game_log *game_log, const char *fields)
{
    struct oa_logged_player *killer = next_player(game_log, &fields);
    struct oa_logged_player *victim = next_player(game_log, &fields);
    if (!victim) {
        return;
    }
    victim->deaths++;
    if (!killer || killer == victim) {
        note_suicide(game_log, victim);
    } else {
        killer->kills += are_enemies(killer, victim);
    }
}

/// A capture is not reported as a team's score.
static void note_flag(struct oa_game_log *game_log, const char *fields)
{
    const struct oa_logged_player *player = next_player(game_log, &fields);
    next_field(&fields); // Whose flag it is.
    if (player && next_field(&fields) == FLAG_CAPTURED) {
        game_log->team_scores[player->team]++;
    }
}

static void note_player_score(struct oa_game_log *game_log, const char *fields)
{
    struct oa_logged_player *player = next_player(game_log, &fields);
    if (player) {
        player->score = next_field(&fields);
    }
}

static void note_team_score(struct oa_game_log *game_log, const char *fields)
{
    int32_t team = next_field(&fields);
    if (is_team(team)) {
        game_log->team_scores[team] = next_field(&fields);
    }
}

static void note_exit(struct oa_game_log *game_log, const char *fields)
{
    (void)fields;
    game_log->is_closed = true;
}

static const struct {
    const char *word;
    void (*note)(struct oa_game_log *game_log, const char *fields);
} entries[] = {
    {"ClientUserinfoChanged:", note_player},
    {"ClientDisconnect:", note_departure},
    {"Kill:", note_kill},
    {"CTF:", note_flag},
    {"PlayerScore:", note_player_score},
    {"TeamScore:", note_team_score},
    {"Exit:", note_exit},
};

static void read_line(struct oa_game_log *game_log, const char *line)
{
    int32_t minutes = next_field(&line), seconds = next_field(&line);
    if (minutes < 0 || seconds < 0 || game_log->is_closed) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (oa_accept_word(&line, entries[i].word)) {
            entries[i].note(game_log, line);
            return;
        }
    }
}

void oa_game_log_read(struct oa_game_log *game_log, FILE *log)
{
    char *line = NULL;
    size_t capacity = 0;
    clearerr(log);
    for (ssize_t length; (length = getline(&line, &capacity, log)) > 0;) {
        if (line[length - 1] != '\n') {
            fseek(log, -length, SEEK_CUR); // The rest is yet to be written.
            break;
        }
        read_line(game_log, line);
    }
    free(line);
}

static int deciding_score(const struct oa_game_log *game_log, const struct oa_logged_player *player)
{
    return player->team ? game_log->team_scores[player->team] : player->score;
}

bot_standing oa_game_log_standing(const struct oa_game_log *game_log, int32_t player_number)
{
    const struct oa_logged_player *own = &game_log->players[player_number];
    int ours = deciding_score(game_log, own), best = INT_MIN;
    for (const struct oa_logged_player *other = game_log->players;
         other < game_log->players + OA_PLAYER_NUMBERS; other++) {
        if (other->is_present && are_enemies(own, other) &&
            deciding_score(game_log, other) > best) {
            best = deciding_score(game_log, other);
        }
    }
    bot_result result = ours > best   ? BOT_RESULT_WON
                        : ours < best ? BOT_RESULT_LOST
                                      : BOT_RESULT_DRAW;
    return (bot_standing){result, ours, own->kills, own->deaths};
}
