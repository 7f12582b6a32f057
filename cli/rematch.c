// botwright rematch: one game of a tournament again, with a recording.
#include "cli/runner.h"
#include "lab/common/version.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct option_def options[] = {
    {"game", "N", "the game's number in the results"},
    {"record", "FILE", "keep all that one player sees and decides"},
    DEMO_OPTION,
    FORCE_OPTION,
    {"player", "N",
     "whom to record, from 1: the first side's players, then the second's (the first bot)"},
    {"current", NULL, "play the bots and maps as they are now, and not as the results keep them"},
    CONFINE_OPTIONS,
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
    for (size_t side = 0; side < rematch->fixture.side_count; side++) {
        size_t entrant = rematch->fixture.sides[side];
        if (strcmp(kept->bots[entrant], now->bots[entrant]) != 0) {
            fail("warning: %s has changed since%s", rematch->experiment.entrants[entrant].name,
                 remedy);
        }
    }
    if (strcmp(kept->maps, now->maps) != 0) {
        fail("warning: %s has changed since%s", experiment_name_files(&rematch->experiment),
             remedy);
    }
}

static bot_status prepare(const struct arguments *arguments, struct rematch *rematch, int64_t game,
                          bot_error *error)
{
    const char *path = arguments->operands[0];
    struct fingerprints kept = {0};
    bot_status status = read_results(rematch, path, game, &kept, error);
    if (status) {
        return status;
    }
    if (strcmp(kept.version, BOTWRIGHT_VERSION) != 0) {
        fail("warning: Botwright %s played this game, and it may go otherwise in %s", kept.version,
             BOTWRIGHT_VERSION);
    }
    read_confinement(arguments, path, &rematch->experiment);
    rematch->located = rematch->experiment;
    store_locate_files(&rematch->store, &rematch->located);
    bool is_current = option_text(arguments, "current") || !store_has_inputs(&rematch->store);
    rematch->roster = is_current ? &rematch->current : &rematch->stored;
    rematch->fixture =
        schedule_fixture(is_current ? &rematch->located : &rematch->experiment, game);
    struct roster_options taking = {home_folder(), path, .only = &rematch->fixture};
    bot_status taken = roster_take(&rematch->current, &rematch->located, &taking, error);
    if (!taken) {
        tell_of_changes(rematch, &kept);
    }
    return is_current ? taken
                      : roster_restore(&rematch->stored, &rematch->experiment, &taking,
                                       &rematch->store, error);
}

static size_t choose_player(const struct arguments *arguments, const struct rematch *rematch)
{
    size_t team_size = (size_t)rematch->experiment.team_size;
    const struct entrant *entrants = rematch->experiment.entrants;
    const size_t *sides = rematch->fixture.sides;
    size_t first_bot = 0, count = rematch->fixture.side_count * team_size;
    while (!*entrants[sides[first_bot / team_size]].bot) {
        first_bot++;
    }
    size_t player = option_integer(arguments, "player", 1, count, first_bot + 1) - 1;
    if (!*entrants[sides[player / team_size]].bot) {
        usage_error(arguments->command, "player %zu is the game's own, and cannot be recorded",
                    player + 1);
    }
    return player;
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
    char scores[MAX_SHOWN_LINE] = "";
    for (size_t side = 0; side < fixture->side_count; side++) {
        size_t used = strlen(scores);
        if (outcome->sides[side].output) {
            fputs(outcome->sides[side].output, stderr);
        }
        if (outcome->sides[side].forfeit.cause) {
            show_line(stdout, "%s", describe_forfeit(&rematch->experiment, outcome, side).text);
        } else {
            snprintf(scores + used, sizeof scores - used, "%s%s %d", used ? ", " : "",
                     entrants[fixture->sides[side]].name, outcome->sides[side].standing.score);
        }
    }
    if (!outcome->is_cut_short) {
        show_line(stdout, "game %" PRId64 " (seed %" PRIu64 ") on %s: %s", fixture->game,
                  fixture->seed, fixture->server, scores);
    }
    fflush(stdout);
    return store_has_outcome(&rematch->store, outcome)
               ? EXIT_SUCCESS
               : fail("the game went otherwise than in the results");
}

static int play(const struct arguments *arguments, struct rematch *rematch)
{
    struct overwrite_check check = {arguments,
                                    {{option_text(arguments, "record"), FILE_RECORDING},
                                     {option_text(arguments, "demo"), FILE_DEMO}}};
    overwrite_protect(&check, arguments->operands[0]);
    overwrite_protect_roster(&check, &rematch->current);
    if (!overwrite_allowed(&check)) {
        return EXIT_USAGE;
    }
    struct game_setup setup = game_setup_from(arguments, rematch->roster);
    setup.files.recording = option_text(arguments, "record");
    setup.files.demo = option_demo(arguments, rematch->fixture.server);
    setup.files.recorded_player = choose_player(arguments, rematch);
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
    int64_t game = (int64_t)option_integer(arguments, "game", 1, MAX_GAMES, 0);
    if (!game) {
        usage_error(arguments->command, "rematch needs --game N");
    }
    if (option_text(arguments, "player") && !option_text(arguments, "record") &&
        !option_text(arguments, "demo")) {
        usage_error(arguments->command, "--player has no effect without --record or --demo");
    }
    bot_error error;
    int status = prepare(arguments, &rematch, game, &error) ? fail("%s", error.message)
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
