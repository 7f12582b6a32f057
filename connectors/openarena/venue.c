// A private OpenArena server as a game for several bots. Players gather in the map's first round,
// which has no limits, and the game is the round that a restart begins.
#include "connectors/venue.h"

#include "connectors/openarena/connector.h"
#include "connectors/openarena/ledger.h"
#include "connectors/openarena/setup.h"
#include "connectors/system/wait.h"

#include <stdlib.h>
#include <time.h>

#define POLL_INTERVAL_NS 2000000
#define PAUSE_FRAMES 10

// A restart announces every player to every other in one frame, twice and more in a team game, and
// the server drops a client for whom more than 64 commands wait. Players who appear on the same
// spot kill each other, which adds to them.
#define MAX_IN_DEATHMATCH 24
#define MAX_IN_TEAMS 16

struct hall {
    bot_join_options options; ///< Its strings are not ours, and are not used after opening.
    char map[BOT_NAME_SIZE];
    struct oa_archives *archives; ///< Once an opponent has been asked for.
    struct oa_fixture fixture;
    FILE *log;
    struct oa_ledger ledger;
    int32_t slots[MAX_IN_DEATHMATCH]; ///< By seat. The log is read by these, as names may be alike.
};

/// Lets a moment pass for the server to `deed`, and reads on in its log.
static bot_status await_log(struct hall *hall, fsm_time since, const char *deed, bot_error *error)
{
    if (wait_is_cancelled(&hall->options)) {
        return bot_fail(error, BOT_ERROR_CANCELLED, "stopped waiting for the OpenArena server");
    }
    if (wait_clock() - since >= hall->options.timeout) {
        bot_fail(error, BOT_ERROR_TIMEOUT, "the OpenArena server did not %s within %g s", deed,
                 fsm_time_seconds(hall->options.timeout));
        return oa_server_explain(hall->fixture.server, BOT_ERROR_TIMEOUT, error);
    }
    nanosleep(&(struct timespec){.tv_nsec = POLL_INTERVAL_NS}, NULL);
    oa_ledger_read(&hall->ledger, hall->log);
    return BOT_OK;
}

/// The game's own players read their commands only when they think, which arrivals in one frame
/// after another keep them from doing. They would be dropped like anyone else.
static void command_after_pause(struct hall *hall, const char *command)
{
    char line[OA_COMMAND_SIZE];
    snprintf(line, sizeof line, "wait %d; %.200s", PAUSE_FRAMES, command);
    oa_server_command(hall->fixture.server, line);
}

static bot_status check_room(struct hall *hall, size_t seat, bot_error *error)
{
    oa_ledger_read(&hall->ledger, hall->log);
    bool has_teams = hall->options.game.mode != BOT_MODE_DEATHMATCH;
    size_t most = has_teams ? MAX_IN_TEAMS : MAX_IN_DEATHMATCH;
    if (seat >= most || oa_ledger_player_count(&hall->ledger) >= most) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "OpenArena can begin a %s for at most %zu players",
                        has_teams ? "team game" : "deathmatch", most);
    }
    return BOT_OK;
}

static bot_status join(void *user, size_t seat, const bot_join_options *options,
                       bot_connector *connector, bot_error *error)
{
    struct hall *hall = user;
    bot_status status = check_room(hall, seat, error);
    return status
               ? status
               : oa_connector_join(&hall->fixture, options, connector, &hall->slots[seat], error);
}

/// The slot of one of the game's own players who was not there before, or -1.
static int32_t find_newcomer(const struct oa_ledger *before, const struct oa_ledger *now)
{
    for (int32_t slot = 0; slot < OA_SLOTS; slot++) {
        const struct oa_account *account = &now->accounts[slot];
        if (account->is_present && account->is_native && !before->accounts[slot].is_present) {
            return slot;
        }
    }
    return -1;
}

static bot_status add_opponent(void *user, size_t seat, const char *opponent, bot_team team,
                               bot_error *error)
{
    struct hall *hall = user;
    char command[OA_COMMAND_SIZE];
    bot_status status = check_room(hall, seat, error);
    if (!status && !hall->archives) {
        status = oa_archives_open(&hall->archives, error);
    }
    struct oa_setting setting = {hall->archives, hall->map, hall->options.game.mode};
    status = status ? status : oa_setup_opponent(&setting, &opponent, team, command, error);
    if (status) {
        return status;
    }
    struct oa_ledger before = hall->ledger;
    command_after_pause(hall, command);
    for (fsm_time since = wait_clock();
         !status && (hall->slots[seat] = find_newcomer(&before, &hall->ledger)) < 0;) {
        status = await_log(hall, since, "add an opponent", error);
    }
    return status;
}

static bot_status begin(void *user, bot_error *error)
{
    struct hall *hall = user;
    const bot_game_options *game = &hall->options.game;
    struct oa_ledger *ledger = &hall->ledger;
    char command[OA_COMMAND_SIZE];
    snprintf(command, sizeof command, "set %s %d; map_restart 0",
             game->mode == BOT_MODE_CAPTURE_THE_FLAG ? "capturelimit" : "fraglimit",
             game->score_limit);
    command_after_pause(hall, command);
    // The server's own time limit will not do: it is in minutes, and plays on while scores are
    // level. Ours ends on a whole second, so that the log tells what came before it.
    fsm_time second = FSM_SECONDS(1);
    ledger->duration = game->time_limit > 0 ? (game->time_limit - 1) / second + 1 : 0;
    bot_status status = BOT_OK;
    for (fsm_time since = wait_clock(); !status && ledger->rounds < OA_GAME_ROUND;) {
        status = await_log(hall, since, "begin the game", error);
    }
    hall->fixture.began_at = ledger->began_at * second;
    hall->fixture.time_limit = ledger->duration * second;
    return status;
}

static bot_status standing_of(void *user, size_t seat, bot_standing *standing, bot_error *error)
{
    struct hall *hall = user;
    oa_ledger_read(&hall->ledger, hall->log);
    if (ferror(hall->log)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot read the OpenArena server's log");
    }
    *standing = oa_ledger_standing(&hall->ledger, hall->slots[seat]);
    if (!hall->ledger.is_closed && !hall->fixture.has_ended) {
        standing->result = BOT_RESULT_UNFINISHED;
    }
    return BOT_OK;
}

static void close_hall(void *user)
{
    struct hall *hall = user;
    if (hall->log) {
        fclose(hall->log);
    }
    oa_server_stop(hall->fixture.server);
    oa_archives_close(hall->archives);
    free(hall);
}

bot_status openarena_venue_open(const char *place, const bot_join_options *options,
                                struct venue *venue, bot_error *error)
{
    struct hall *hall = calloc(1, sizeof *hall);
    if (!hall) {
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
    }
    hall->options = *options;
    bot_text_copy(hall->map, sizeof hall->map, *place ? place : OA_DEFAULT_MAP);
    bot_join_options gathering = *options;
    if (gathering.game.score_limit > 0) {
        gathering.game.score_limit = 0;
    }
    bot_status status = oa_server_start(place, &gathering, &hall->fixture.server, error);
    status = status ? status : oa_server_open_log(hall->fixture.server, &hall->log, error);
    if (status) {
        close_hall(hall);
        return status;
    }
    *venue = (struct venue){false, join, add_opponent, begin, standing_of, close_hall, hall};
    return BOT_OK;
}
