// botwright match: a tournament.
#include "base/c_locale.h"
#include "cli/runner.h"
#include "lab/match/latecomers.h"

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

/// With no results to join yet, --join begins them.
static bool is_joining(const struct arguments *arguments)
{
    return option_text(arguments, "join") && store_is_database(option_text(arguments, "db"));
}

/// The database whose experiment the command carries on with, with the bots and maps that are
/// stored there. NULL if it names them, or plays a stored experiment anew.
static const char *stored_inputs_path(const struct arguments *arguments)
{
    const char *results = option_text(arguments, "db"), *operand = arguments->operands[0];
    if (arguments->operand_count == 0 || is_joining(arguments)) {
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
    bot_status status =
        read_stored_experiment(path, !stored_inputs_path(arguments), experiment, error);
    // The shards of a search are played as those of any experiment.
    return !status && experiment_is_search(experiment) && !option_text(arguments, "shard")
               ? bot_fail(error, BOT_ERROR_REFUSED,
                          "%s holds a search, and no match; `tune --db` carries on with it", path)
               : status;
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
           !(extension && (strcmp(extension, ".c") == 0 || strcmp(extension, ".so") == 0 ||
                           strcmp(extension, ".py") == 0));
}

/// Exits on wrong usage.
static void read_bots(const struct arguments *arguments, struct experiment *experiment)
{
    for (int i = 0; i < arguments->operand_count; i++) {
        bot_error error;
        if (is_experiment_file(arguments->operands[i])) {
            usage_error(arguments->command, "%s is no bot; %s", arguments->operands[i],
                        option_text(arguments, "join")
                            ? "--join takes folders, and .c, .so and .py files"
                            : "an experiment file must stand alone");
        }
        if (experiment_add_spec(experiment, arguments->operands[i], &error) != BOT_OK) {
            usage_error(arguments->command, "%s", error.message);
        }
    }
}

static bot_status read_operands(const struct arguments *arguments, struct experiment *experiment,
                                bot_error *error)
{
    if (arguments->operand_count == 0 || is_joining(arguments)) {
        return read_stored(arguments, option_text(arguments, "db"), experiment, error);
    }
    if (arguments->operand_count == 1 && store_is_database(arguments->operands[0])) {
        return read_stored(arguments, arguments->operands[0], experiment, error);
    }
    if (arguments->operand_count == 1 && is_experiment_file(arguments->operands[0])) {
        return experiment_read_file(experiment, arguments->operands[0], error);
    }
    read_bots(arguments, experiment);
    return BOT_OK;
}

/// If the experiment `is_stored`, those that it has already are not entered again.
static bot_status read_opponents(const char *list, bool is_stored, struct experiment *experiment,
                                 bot_error *error)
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
        if (!status &&
            !(is_stored && experiment_find_entrant(experiment, name) < experiment->entrant_count)) {
            status = experiment_add(experiment, &entrant, NULL, 0, error);
        }
    }
    return status;
}

static bot_status read_lists(const struct arguments *arguments, struct experiment *experiment,
                             bot_error *error)
{
    bot_status status = BOT_OK;
    bot_setting limits[MAX_LIMITS];
    size_t limit_count = 0;
    option_settings(arguments, limits, &limit_count, MAX_LIMITS);
    for (size_t i = 0; i < limit_count && !status; i++) {
        status = experiment_set_limit(experiment, limits[i].name, limits[i].value, error);
    }
    experiment->server_count *= !option_text(arguments, "server");
    for (int i = 0; i < arguments->option_count && !status; i++) {
        const char *name = arguments->options[i].name, *value = arguments->options[i].value;
        if (strcmp(name, "server") == 0) {
            status = experiment_add_server(experiment, value, error);
        } else if (strcmp(name, "opponents") == 0) {
            status = read_opponents(value, is_joining(arguments), experiment, error);
        } else if (strcmp(name, "against") == 0) {
            status =
                experiment_copy(experiment->against, ENTRANT_NAME_SIZE, value, "a name", error);
        }
    }
    return status;
}

static void read_numbers(const struct arguments *arguments, struct experiment *experiment)
{
    read_rules(arguments, experiment);
    experiment->games =
        (int64_t)option_integer(arguments, "games", 1, MAX_GAMES, (uint64_t)experiment->games);
    experiment->free_for_all = (int)option_integer(arguments, "free-for-all", 3, MAX_SIDES,
                                                   (uint64_t)experiment->free_for_all);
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
    read_numbers(arguments, experiment);
    int64_t asked = experiment->games;
    if (read_lists(arguments, experiment, error) || experiment_complete(experiment, error)) {
        usage_error(arguments->command, "%s", error->message);
    }
    if (asked % 2) {
        fail("games come in pairs, so there will be %lld", (long long)experiment->games);
    }
    return BOT_OK;
}

// The command

static const struct option_def options[] = {
    {"db", "FILE", "where the results go; the same command carries on with what is missing"},
    SERVER_OPTION,
    {"opponents", "LIST", "the game's own players that enter too: fight,wander or Sarge:5",
     .repeats = OPTION_LIST},
    {"against", "NAME", "everyone plays only this entrant (a round robin)"},
    {"games", "N", "for each two that meet on each game, in pairs with the sides swapped (100)"},
    {"free-for-all", "N",
     "N entrants in each game, each for itself; --games is then for each entrant"},
    {"join", NULL,
     "enter late or corrected bots in the database's tournament, and play their games"},
    RULE_OPTIONS,
    {"set", "LIMIT=VALUE", "a limit for all bots, such as limit.reaction=0.2; may be repeated",
     .repeats = OPTION_LIST},
    {"seed", "N", "from which each pair of games gets its own (0)"},
    {"speed", "X", "slow the games down to this many game seconds a second (flat out)"},
    {"sprt", NULL, "stop a duel once it is clear whether the first entrant is the stronger"},
    {"elo", "LOW,HIGH", "the two leads that --sprt decides between (0,30)"},
    {"errors", "A,B", "how often it may wrongly say HIGH, and LOW (0.05,0.05)"},
    JOB_OPTIONS,
    {"shard", "I/N", "play only the I-th of N shares, for `botwright merge`"},
    {"besides", "FILE", "leave out the games that this database of the same experiment has"},
    SLURM_OPTIONS,
    {"server-logs", "DIR", "keep the log of each game on OpenArena or 0 A.D. in this folder"},
    FORCE_OPTION,
    {"quiet", NULL, "show no progress", 'q'},
    {"json", NULL, "print the report as JSON"},
    {0},
};

static void show_progress(const struct tournament *tournament, void *user)
{
    struct runner *runner = user;
    const struct sprt_state *test = &tournament->sprt_progress.state;
    struct phrase note = {""};
    if (runner->experiment.has_sprt) {
        phrase_add(&note, "or until %.2f leaves [%.2f, %.2f]", test->ratio, test->lower,
                   test->upper);
    }
    progress_show(&runner->progress, tournament->done, tournament->total, note.text);
}

static bot_status open_besides(struct runner *runner, struct store *besides, bot_error *error)
{
    const char *path = option_text(runner->arguments, "besides");
    if (!path || is_same_file(path, runner->path)) {
        return BOT_OK;
    }
    runner->tournament.besides = besides;
    bot_status status = store_open(besides, path, error);
    if (!status) {
        store_adopt_names(besides, &runner->experiment);
    }
    return status ? status
                  : store_check_identity(besides, &runner->experiment, &runner->roster.fingerprints,
                                         error);
}

static bot_status admit_latecomers(struct runner *runner, bot_error *error)
{
    static struct experiment given;
    read_bots(runner->arguments, &given);
    experiment_resolve_paths(&given);
    return latecomers_admit(&runner->tournament, &runner->roster, &runner->experiment, &given,
                            error);
}

/// Leaves the store open, and claimed for the experiment.
static bot_status prepare(struct runner *runner, struct store *besides, bot_error *error)
{
    const struct arguments *arguments = runner->arguments;
    bool joins = is_joining(arguments);
    runner->tournament.shard = shard_option(arguments);
    bot_status status = experiment_from_arguments(arguments, &runner->experiment, error);
    bool is_shared_out = runner->tournament.shard.count > 1 || runner->slurm.shard_count ||
                         option_text(arguments, "besides");
    if (!status && runner->experiment.has_sprt && is_shared_out) {
        usage_error(arguments->command,
                    "the sequential test takes the games in their order, so it cannot be sharded");
    }
    if (option_text(arguments, "join") &&
        (!arguments->operand_count || runner->tournament.shard.count > 1)) {
        usage_error(arguments->command,
                    "--join needs a BOT, and all of the results rather than a shard");
    }
    runner->may_set_aside = runner->experiment.entrant_count > 2;
    status = status ? status : runner_take_inputs(runner, stored_inputs_path(arguments), error);
    status = status ? status : open_besides(runner, besides, error);
    status = status ? status : runner_open_store(runner, error);
    status = status ? status : store_shorten(&runner->store, &runner->experiment, error);
    status = status || !joins ? status : admit_latecomers(runner, error);
    return status ? status : store_write_set_aside(&runner->store, runner->roster.set_aside, error);
}

static int match_main(const struct arguments *arguments)
{
    static struct runner runner; // It is large, and still in use when a usage error exits.
    struct store besides = {.lock = -1};
    bot_error error;
    runner_begin(&runner, arguments, show_progress);
    bot_status status = prepare(&runner, &besides, &error);
    if (status == BOT_OK) {
        status = runner.slurm.shard_count ? slurm_play(&runner.tournament, &runner.slurm, &error)
                                          : tournament_play(&runner.tournament, &error);
    }
    store_close(&besides);
    return runner_end(&runner, status, &error);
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
