// botwright match: a tournament.
#define _GNU_SOURCE // NOLINT: for sched_getaffinity()
#include "base/c_locale.h"
#include "cli/cli.h"
#include "cli/overwrite.h"
#include "cli/progress.h"
#include "lab/common/json_fields.h"
#include "lab/match/experiment.h"
#include "lab/match/schedule.h"
#include "lab/match/slurm.h"
#include "lab/match/store.h"
#include "lab/match/tournament.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// From the command line of `match` to an experiment.

/// Two numbers with `joint` between them. Leaves them as they are if the option is absent.
static void option_two(const struct arguments *arguments, const char *name, char joint,
                       const char *example, double *first, double *second)
{
    const char *given = option_text(arguments, name);
    char text[BOT_NAME_SIZE];
    bot_text_copy(text, sizeof text, given);
    char *middle = strchr(text, joint);
    if (middle) {
        *middle++ = '\0';
    }
    if (given && !(middle && parse_number(text, first) && parse_number(middle, second))) {
        usage_error(arguments->command, "--%s takes two numbers, as in %s, not \"%s\"", name,
                    example, given);
    }
}

/// --shard, or the whole.
static struct shard shard_option(const struct arguments *arguments)
{
    double index = 1, count = 1;
    option_two(arguments, "shard", '/', "2/8", &index, &count);
    if (!(1 <= index && index <= count && count <= MAX_SHARDS) || index != floor(index) ||
        count != floor(count)) {
        usage_error(arguments->command, "--shard takes I/N, with I from 1 to N and N up to %d",
                    MAX_SHARDS);
    }
    return (struct shard){(int)index, (int)count};
}

/// The database whose experiment the command carries on with, with the bots and maps that are
/// stored there. NULL if it names them, or plays a stored experiment anew.
static const char *stored_inputs_path(const struct arguments *arguments)
{
    const char *results = option_text(arguments, "db"), *operand = arguments->operands[0];
    if (arguments->operand_count == 0) {
        return results;
    }
    bool carries_on = is_same_file(operand, results) || option_text(arguments, "shard") ||
                      is_same_file(operand, option_text(arguments, "besides"));
    return arguments->operand_count == 1 && store_is_database(operand) && carries_on ? operand
                                                                                     : NULL;
}

static bot_status read_stored(const struct arguments *arguments, const char *path,
                              struct experiment *experiment, bot_error *error)
{
    if (!store_is_database(path)) {
        usage_error(
            arguments->command,
            "match needs a BOT or an experiment file, since %s has no experiment to carry on with",
            path);
    }
    struct store store;
    struct fingerprints fingerprints = {0};
    bot_status status = store_open(&store, path, error);
    status = status ? status : store_read_identity(&store, experiment, &fingerprints, error);
    if (!status && !stored_inputs_path(arguments)) {
        store_locate_files(&store, experiment);
    }
    json_decref(fingerprints.parameters);
    store_close(&store);
    return status;
}

/// Any file that is no bot. A bare word is rather an example's name.
static bool is_experiment_file(const char *path)
{
    const char *extension = strrchr(path, '.');
    struct stat info;
    if (stat(path, &info) != 0) {
        return extension && strcmp(extension, ".experiment") == 0;
    }
    return !S_ISDIR(info.st_mode) && strpbrk(path, "./") &&
           !(extension && (strcmp(extension, ".c") == 0 || strcmp(extension, ".so") == 0));
}

static bot_status read_operands(const struct arguments *arguments, struct experiment *experiment,
                                bot_error *error)
{
    if (arguments->operand_count == 0) {
        return read_stored(arguments, option_text(arguments, "db"), experiment, error);
    }
    if (arguments->operand_count == 1 && store_is_database(arguments->operands[0])) {
        return read_stored(arguments, arguments->operands[0], experiment, error);
    }
    if (arguments->operand_count == 1 && is_experiment_file(arguments->operands[0])) {
        return experiment_read_file(experiment, arguments->operands[0], error);
    }
    for (int i = 0; i < arguments->operand_count; i++) {
        if (is_experiment_file(arguments->operands[i])) {
            usage_error(arguments->command, "%s is no bot; an experiment file must stand alone",
                        arguments->operands[i]);
        }
        if (experiment_add_spec(experiment, arguments->operands[i], error) != BOT_OK) {
            usage_error(arguments->command, "%s", error->message);
        }
    }
    return BOT_OK;
}

static bot_status read_opponents(const char *list, struct experiment *experiment, bot_error *error)
{
    bot_status status = BOT_OK;
    for (const char *at = strcmp(list, "none") != 0 ? list : ""; *at && !status; at += *at == ',') {
        struct entrant entrant = {0};
        at += strspn(at, " ");
        int length = (int)strcspn(at, ",");
        char name[BOT_TEXT_SIZE];
        snprintf(name, sizeof name, "%.*s", length, at);
        at += length;
        status =
            experiment_copy(entrant.opponent, sizeof entrant.opponent, name, "an opponent", error);
        status = status ? status : experiment_add(experiment, &entrant, NULL, 0, error);
    }
    return status;
}

static bot_status read_lists(const struct arguments *arguments, struct experiment *experiment,
                             bot_error *error)
{
    bot_status status = BOT_OK;
    experiment->server_count *= !option_text(arguments, "server");
    for (int i = 0; i < arguments->option_count && !status; i++) {
        const char *name = arguments->options[i].name, *value = arguments->options[i].value;
        if (strcmp(name, "server") == 0) {
            status = experiment_add_server(experiment, value, error);
        } else if (strcmp(name, "opponents") == 0) {
            status = read_opponents(value, experiment, error);
        } else if (strcmp(name, "against") == 0) {
            status =
                experiment_copy(experiment->against, ENTRANT_NAME_SIZE, value, "a name", error);
        }
    }
    return status;
}

static void read_rules(const struct arguments *arguments, struct experiment *experiment)
{
    experiment->mode =
        (bot_mode)option_choice(arguments, "mode", "dm|tdm|ctf", (int)experiment->mode);
    experiment->team_size = (int)option_integer(arguments, "team-size", 1, MAX_TEAM_SIZE,
                                                (uint64_t)experiment->team_size);
    experiment->games =
        (int64_t)option_integer(arguments, "games", 1, MAX_GAMES, (uint64_t)experiment->games);
    experiment->seed = option_integer(arguments, "seed", 0, INT64_MAX, experiment->seed);
    experiment->time_limit = FSM_SECONDS(option_number(arguments, "seconds", 0.01, MAX_GAME_SECONDS,
                                                       fsm_time_seconds(experiment->time_limit)));
    experiment->score_limit = (int)option_integer(arguments, "score-limit", 1, MAX_SCORE_LIMIT,
                                                  (uint64_t)experiment->score_limit);
    experiment->speed = option_number(arguments, "speed", 0.01, 100000, experiment->speed);

    struct sprt *sprt = &experiment->sprt;
    if (!experiment->has_sprt && (option_text(arguments, "sprt") || option_text(arguments, "elo") ||
                                  option_text(arguments, "errors"))) {
        experiment->has_sprt = true;
        *sprt = SPRT_DEFAULT;
    }
    option_two(arguments, "elo", ',', "0,30", &sprt->elo0, &sprt->elo1);
    option_two(arguments, "errors", ',', "0.05,0.05", &sprt->alpha, &sprt->beta);
}

/// Fills in an experiment of all zeros from the operands, or with none from the database, and then
/// from the options. Exits on wrong usage.
static bot_status experiment_from_arguments(const struct arguments *arguments,
                                            struct experiment *experiment, bot_error *error)
{
    bot_status status = read_operands(arguments, experiment, error);
    if (status != BOT_OK) {
        return status;
    }
    read_rules(arguments, experiment);
    int64_t asked = experiment->games;
    if (read_lists(arguments, experiment, error) || experiment_complete(experiment, error)) {
        usage_error(arguments->command, "%s", error->message);
    }
    if (asked % 2) {
        fail("games come in pairs, so there will be %lld", (long long)experiment->games);
    }
    return BOT_OK;
}

// The options with which `match` hands its games to Slurm.

static const char *const *sbatch_options(const struct arguments *arguments)
{
    static const char *words[MAX_SBATCH_OPTIONS + 1];
    size_t count = 0;
    for (int i = 0; i < arguments->option_count; i++) {
        const char *word = arguments->options[i].value;
        if (strcmp(arguments->options[i].name, "sbatch") != 0) {
            continue;
        }
        // Any other word sbatch would take for the script.
        if (*word != '-' || !word[strspn(word, "-")]) {
            usage_error(arguments->command,
                        "--sbatch takes an option as one word, such as --time=30, not \"%s\"",
                        word);
        }
        if (count == MAX_SBATCH_OPTIONS) {
            usage_error(arguments->command, "--sbatch may be given %d times", MAX_SBATCH_OPTIONS);
        }
        words[count++] = word;
    }
    return words;
}

/// Without --slurm it asks for no shards. What it points to lasts. Exits on wrong usage.
static struct slurm_request slurm_options(const struct arguments *arguments)
{
    static char program[PATH_MAX];
    int count = (int)option_integer(arguments, "slurm", 1, MAX_SHARDS, 0);
    if (!count && option_text(arguments, "sbatch")) {
        usage_error(arguments->command, "--sbatch needs --slurm N");
    }
    if (count && (option_text(arguments, "shard") || option_text(arguments, "besides"))) {
        usage_error(arguments->command, "--slurm sets --shard and --besides itself");
    }
    return (struct slurm_request){
        count,
        realpath("/proc/self/exe", program) ? program : "botwright",
        sbatch_options(arguments),
        .is_forced = option_text(arguments, "force"),
    };
}

// The command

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
    const struct sprt_state *test = &tournament->sprt_progress.state;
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
        .setup.files.server_logs = option_text(arguments, "server-logs"),
        .setup.patience = FSM_SECONDS(
            option_number(arguments, "patience", 0.1, 86400, fsm_time_seconds(DEFAULT_PATIENCE))),
        .setup.store_lock = -1,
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

/// Leaves the store open, and claimed for the experiment.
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
    if (!status && !overwrite_allowed_for_match(match->arguments, &match->roster)) {
        exit_with(EXIT_USAGE);
    }
    status = status ? status : open_besides(match, error);
    catch_interrupts();
    status = status ? status : tournament_dry_run(&match->tournament, error);
    const char *logs = match->tournament.setup.files.server_logs;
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
    return status ? status : print_tournament_report(match.path, option_text(arguments, "json"));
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
