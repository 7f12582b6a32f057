// botwright rematch: one game of a tournament again, with a recording.
#include "cli/overwrite.h"
#include "lab/common/json_fields.h"
#include "lab/match/tournament.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct option_def options[] = {
    {"game", "N", "the game's number in the results"},
    {"record", "FILE", "keep all that one player sees and decides"},
    FORCE_OPTION,
    {"player", "N",
     "whom to record, from 1: the first side's players, then the second's (the first bot)"},
    {"current", NULL, "play the bots and maps as they are now, and not as the results keep them"},
    {"patience", "S", "real time that a bot may take over one tick before it forfeits (5)"},
    {0},
};

struct rematch {
    struct store store;
    struct experiment experiment, located; ///< The second with its files where they lie now.
    struct roster stored, current;
    const struct roster *roster; ///< The one that plays.
    struct fixture fixture;
};

static bot_status read_results(struct rematch *rematch, const char *path, int64_t game,
                               struct fingerprints *kept, bot_error *error)
{
    struct experiment *experiment = &rematch->experiment;
    bot_status status = store_open(&rematch->store, path, error);
    status = status ? status : store_read_identity(&rematch->store, experiment, kept, error);
    json_decref(kept->parameters);
    if (!status && !store_has_game(&rematch->store, game)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "%s has no game %" PRId64, path, game);
    }
    if (!status && strncmp(kept->version, "0.1.", strlen("0.1.")) == 0 &&
        server_game(experiment->servers[0]) == GAME_OPENARENA) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "Botwright %s played OpenArena in real time, so none of the games in %s "
                        "can be played again",
                        kept->version, path);
    }
    return status;
}

static void tell_of_changes(const struct rematch *rematch, const struct fingerprints *kept)
{
    const struct fingerprints *now = &rematch->current.fingerprints;
    const char *remedy = rematch->roster == &rematch->stored
                             ? "; it plays as it was, unless you give --current"
                             : "";
    for (size_t side = 0; side < 2; side++) {
        size_t entrant = rematch->fixture.sides[side];
        if (strcmp(kept->bots[entrant], now->bots[entrant]) != 0) {
            fail("warning: %s has changed since%s", rematch->experiment.entrants[entrant].name,
                 remedy);
        }
    }
    if (strcmp(kept->maps, now->maps) != 0) {
        fail("warning: a map has changed since%s", remedy);
    }
}

static bot_status prepare(struct rematch *rematch, const char *path, int64_t game, bool is_current,
                          bot_error *error)
{
    struct fingerprints kept = {0};
    bot_status status = read_results(rematch, path, game, &kept, error);
    if (status) {
        return status;
    }
    rematch->located = rematch->experiment;
    store_locate_files(&rematch->store, &rematch->located);
    bot_status taken = roster_take(&rematch->current, &rematch->located, home_folder(), error);
    is_current |= !store_has_inputs(&rematch->store);
    rematch->roster = is_current ? &rematch->current : &rematch->stored;
    rematch->fixture =
        schedule_fixture(is_current ? &rematch->located : &rematch->experiment, game);
    if (!taken) {
        tell_of_changes(rematch, &kept);
    }
    return is_current
               ? taken
               : roster_restore(&rematch->stored, &rematch->experiment, &rematch->store, error);
}

static size_t choose_player(const struct arguments *arguments, const struct rematch *rematch)
{
    size_t team_size = (size_t)rematch->experiment.team_size;
    const struct entrant *entrants = rematch->experiment.entrants;
    const size_t *sides = rematch->fixture.sides;
    size_t first_bot = *entrants[sides[0]].bot ? 0 : team_size;
    size_t player = option_integer(arguments, "player", 1, 2 * team_size, first_bot + 1) - 1;
    if (!*entrants[sides[player / team_size]].bot) {
        usage_error(arguments->command, "player %zu is the game's own, and cannot be recorded",
                    player + 1);
    }
    return player;
}

static bool is_as_stored(const struct store *store, const struct outcome *outcome)
{
    bool is_same = true;
    for (int side = 0; side < 2; side++) {
        const struct side_outcome *own = &outcome->sides[side];
        char sql[256];
        snprintf(sql, sizeof sql,
                 "SELECT points = %d / 2.0 AND (score IS NULL) = %d AND ifnull(score, 0) = %d AND "
                 "ifnull(damage_taken, 0) = %ld AND ifnull(pickups, 0) = %ld FROM sides "
                 "WHERE game = ?1 AND side = %d",
                 half_points(own->standing.result), outcome->forfeit != FORFEIT_NONE,
                 own->standing.score, own->damage_taken, own->pickups, side + 1);
        is_same &= store_number(store, sql, outcome->fixture.game) == 1;
    }
    return is_same;
}

static void tell_of_candidate(const struct search *search, size_t candidate)
{
    struct phrase values = {""};
    for (size_t i = 0; i < search->parameter_count; i++) {
        phrase_add(&values, " %s=%.15g", search->parameters[i].name,
                   search->candidates[candidate][i]);
    }
    show_line(stdout, "candidate %zu:%s", candidate + 1, values.text);
}

static int tell(const struct rematch *rematch, const struct outcome *outcome)
{
    const struct fixture *fixture = &rematch->fixture;
    const struct entrant *entrants = rematch->experiment.entrants;
    if (experiment_is_search(&rematch->experiment)) {
        tell_of_candidate(&rematch->experiment.search, fixture->candidate);
    }
    if (outcome->forfeit) {
        char line[FSM_MESSAGE_SIZE];
        describe_forfeit(&rematch->experiment, outcome, line);
        show_line(stdout, "%s", line);
    } else {
        show_line(stdout, "game %" PRId64 " (seed %" PRIu64 ") on %s: %s %d, %s %d", fixture->game,
                  fixture->seed, fixture->server, entrants[fixture->sides[0]].name,
                  outcome->sides[0].standing.score, entrants[fixture->sides[1]].name,
                  outcome->sides[1].standing.score);
    }
    fflush(stdout);
    return is_as_stored(&rematch->store, outcome)
               ? EXIT_SUCCESS
               : fail("the game went otherwise than in the results");
}

static int play(const struct arguments *arguments, struct rematch *rematch)
{
    struct overwrite_check check = {arguments,
                                    {{option_text(arguments, "record"), FILE_RECORDING}}};
    overwrite_protect(&check, arguments->operands[0]);
    overwrite_protect_roster(&check, &rematch->current);
    if (!overwrite_allowed(&check)) {
        return EXIT_USAGE;
    }
    struct worker_setup setup = {
        rematch->roster,
        {.recording = option_text(arguments, "record"),
         .recorded_player = choose_player(arguments, rematch)},
        FSM_SECONDS(
            option_number(arguments, "patience", 0.1, 86400, fsm_time_seconds(DEFAULT_PATIENCE))),
        .store_lock = -1,
    };
    struct worker worker = {&setup, .fixture = rematch->fixture, .attempt = 1};
    struct outcome *outcome;
    bot_error error = {BOT_ERROR_CANCELLED, "interrupted"};
    catch_interrupts();
    worker_run(&worker, is_interrupted, &outcome, &error);
    int status = outcome ? tell(rematch, outcome) : fail("%s", error.message);
    free(outcome);
    return status;
}

static int rematch_main(const struct arguments *arguments)
{
    static struct rematch rematch; // It is large, and still in use when a usage error exits.
    const char *path = arguments->operands[0];
    int64_t game = (int64_t)option_integer(arguments, "game", 1, MAX_GAMES, 0);
    if (!game) {
        usage_error(arguments->command, "rematch needs --game N");
    }
    if (option_text(arguments, "player") && !option_text(arguments, "record")) {
        usage_error(arguments->command, "--player has no effect without --record");
    }
    bot_error error;
    int status = prepare(&rematch, path, game, option_text(arguments, "current"), &error)
                     ? fail("%s", error.message)
                     : play(arguments, &rematch);
    store_close(&rematch.store);
    roster_close(&rematch.stored);
    roster_close(&rematch.current);
    return status;
}

const struct command rematch_command = {
    .name = "rematch",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Play one game of a tournament or a search again, and record it.",
    .example = "flee.db --game 17 --record lost.rec",
    .options = options,
    .run = rematch_main,
};
