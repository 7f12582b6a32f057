// botwright match: a tournament.
#define _GNU_SOURCE // NOLINT: for sched_getaffinity()
#include "cli/match/options.h"
#include "cli/match/outputs.h"
#include "cli/match/progress.h"
#include "cli/match/slurm.h"
#include "cli/report.h"
#include "lab/common/json_fields.h"
#include "lab/match/tournament.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct option_def options[] = {
    {"db", "FILE", "where the results go; the same command carries on with what is missing"},
    {"server", "URL", "arena:MAP (arena:yard), openarena:MAP or zeroad:SCENARIO; may be repeated",
     .repeats = OPTION_LIST},
    {"opponents", "LIST", "the game's own players that enter too: fight,wander or Sarge:5",
     .repeats = OPTION_LIST},
    {"against", "NAME", "everyone plays only this entrant (a round robin)"},
    {"games", "N", "for each two that meet on each game, in pairs with the sides swapped (100)"},
    {"seconds", "S", "game time, after which the score decides (120)"},
    {"score-limit", "N", "end a game when a side reaches this score"},
    {"mode", "dm|tdm|ctf", "deathmatch, team deathmatch or capture the flag (dm)"},
    {"team-size", "N", "copies of an entrant in its team (3)"},
    {"seed", "N", "from which each pair of games gets its own (0)"},
    {"speed", "X", "slow the games down to this many game seconds a second (flat out)"},
    {"sprt", NULL, "stop a duel once it is clear whether the first entrant is the stronger"},
    {"elo", "LOW,HIGH", "the two leads that --sprt decides between (0,30)"},
    {"errors", "A,B", "how often it may wrongly say HIGH, and LOW (0.05,0.05)"},
    {"jobs", "N", "games at a time (one a core)", 'j'},
    {"patience", "S", "real time that a bot may take over one tick before it forfeits (5)"},
    {"shard", "I/N", "play only the I-th of N shares, for `botwright merge`"},
    {"besides", "FILE", "leave out the games that this database of the same experiment has"},
    {"slurm", "N", "submit N shards to Slurm, wait, and merge them; --jobs is then for each (1)"},
    {"sbatch", "OPTION", "pass this on to sbatch, as in --sbatch --time=30; may be repeated",
     .repeats = OPTION_LIST},
    {"server-logs", "DIR", "keep the log of each game on OpenArena or 0 A.D. in this folder"},
    FORCE_OPTION,
    {"quiet", NULL, "show no progress", 'q'},
    {"json", NULL, "print the report as JSON"},
    {0},
};

struct match {
    const struct arguments *arguments;
    const char *path;
    struct experiment experiment;
    struct roster roster;
    struct store store, besides;
    struct slurm_request slurm;
    struct tournament tournament;
    struct progress progress;
};

static uint64_t count_cores(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return count < MAX_JOBS ? (uint64_t)count : MAX_JOBS;
}

static void show_progress(const struct tournament *tournament, void *user)
{
    struct match *match = user;
    const struct sprt_state *test = &tournament->sequence.state;
    struct phrase note = {""};
    if (match->experiment.has_sprt) {
        phrase_add(&note, "or until %.2f leaves [%.2f, %.2f]", test->ratio, test->lower,
                   test->upper);
    }
    progress_show(&match->progress, tournament->done, tournament->total, note.text);
}

static void show_notice(const char *line, void *user)
{
    progress_clear(&((struct match *)user)->progress);
    fail("%s", line);
}

static void read_arguments(struct match *match)
{
    const struct arguments *arguments = match->arguments;
    if (!(match->path = option_text(arguments, "db")) || !*match->path) {
        usage_error(arguments->command, "match needs --db FILE for its results");
    }
    match->progress.is_quiet = option_text(arguments, "quiet");
    match->slurm = slurm_options(arguments);
    match->tournament = (struct tournament){
        .setup.roster = &match->roster,
        .setup.outputs.server_logs = option_text(arguments, "server-logs"),
        .setup.patience = FSM_SECONDS(
            option_number(arguments, "patience", 0.1, 86400, fsm_time_seconds(DEFAULT_PATIENCE))),
        .setup.secret = -1,
        .store = &match->store,
        .shard = shard_option(arguments),
        .jobs = (int)option_integer(arguments, "jobs", 1, MAX_JOBS,
                                    match->slurm.shard_count ? 1 : count_cores()),
        .cancelled = is_interrupted,
        .progress = show_progress,
        .notice = show_notice,
        .user = match,
    };
}

static bot_status open_besides(struct match *match, bot_error *error)
{
    const char *path = option_text(match->arguments, "besides");
    if (!path || is_same_file(path, match->path)) {
        return BOT_OK;
    }
    match->tournament.besides = &match->besides;
    bot_status status = store_open(&match->besides, path, error);
    if (!status) {
        store_adopt_names(&match->besides, &match->experiment);
    }
    return status ? status
                  : store_check_identity(&match->besides, &match->experiment,
                                         &match->roster.fingerprints, error);
}

static bot_status take_inputs(struct match *match, bot_error *error)
{
    const char *path = stored_inputs_path(match->arguments);
    if (!path) {
        return roster_take(&match->roster, &match->experiment, home_folder(), error);
    }
    struct store store;
    bot_status status = store_open(&store, path, error);
    if (!status) {
        status = store_has_inputs(&store)
                     ? roster_restore(&match->roster, &match->experiment, &store, error)
                     : roster_take(&match->roster, &match->experiment, home_folder(), error);
    }
    store_close(&store);
    return status;
}

/// Leaves the store open, and the experiment's own.
static bot_status prepare(struct match *match, bot_error *error)
{
    bot_status status = experiment_from_arguments(match->arguments, &match->experiment, error);
    bool is_shared_out = match->tournament.shard.count > 1 || match->slurm.shard_count ||
                         option_text(match->arguments, "besides");
    if (!status && match->experiment.has_sprt && is_shared_out) {
        usage_error(match->arguments->command,
                    "the sequential test takes the games in their order, so it cannot be sharded");
    }
    status = status ? status : take_inputs(match, error);
    if (!status && !guard_allows_match(match->arguments, &match->roster)) {
        exit_with(EXIT_USAGE);
    }
    status = status ? status : open_besides(match, error);
    catch_interrupts();
    status = status ? status : tournament_rehearse(&match->tournament, error);
    const char *logs = match->tournament.setup.outputs.server_logs;
    if (!status && logs && mkdir(logs, 0777) != 0 && errno != EEXIST) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot make %s: %s", logs, strerror(errno));
    }
    status = status ? status : make_way_for_results(match->path, error);
    status = status ? status : store_open_to_write(&match->store, match->path, error);
    if (!status) {
        store_adopt_names(&match->store, &match->experiment);
        status = store_claim(&match->store, &match->experiment, &match->roster.fingerprints,
                             &match->roster.inputs, error);
    }
    return status ? status : store_shorten(&match->store, &match->experiment, error);
}

static int play(struct match *match)
{
    const struct tournament *tournament = &match->tournament;
    bot_error error;
    bot_status status = prepare(match, &error);
    if (status == BOT_OK) {
        status = match->slurm.shard_count ? slurm_play(&match->tournament, &match->slurm, &error)
                                          : tournament_play(&match->tournament, &error);
    }
    progress_clear(&match->progress);
    if (status == BOT_ERROR_CANCELLED) {
        return fail("interrupted after %" PRId64 " of %" PRId64
                    " games; the same command carries on",
                    tournament->done, tournament->total);
    }
    if (status == BOT_OK && tournament->done < tournament->total) {
        return fail("%" PRId64 " games could not be played; the same command tries them again",
                    tournament->total - tournament->done);
    }
    return status ? fail("%s", error.message) : EXIT_SUCCESS;
}

static int match_main(const struct arguments *arguments)
{
    static struct match match; // It is large, and still in use when a usage error exits.
    match.arguments = arguments;
    match.store.lock = match.besides.lock = -1;
    read_arguments(&match);
    reserve_output(); // A plug-in may print as it is loaded.
    int status = play(&match);
    store_close(&match.store);
    store_close(&match.besides);
    roster_close(&match.roster);
    release_output();
    return status ? status : report_standings(match.path, option_text(arguments, "json"));
}

const struct command match_command = {
    .name = "match",
    .operands = "BOT...",
    .most_operands = MAX_ENTRANTS,
    .summary =
        "Play a tournament among bots, each BOT[:KEY=VALUE,...], or from an experiment file.",
    .example = "guard guard:off=Flee --opponents fight --games 200 --db flee.db",
    .options = options,
    .run = match_main,
};
