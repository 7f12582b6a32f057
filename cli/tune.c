// botwright tune: a search of a bot's parameters.
#include "lab/tune/tune.h"

#include "base/array.h"
#include "cli/runner.h"

#include <stdlib.h>
#include <string.h>

static const struct option_def options[] = {
    {"db", "FILE", "where the search goes; the same command, or --db alone, carries on"},
    {"games", "N", "the most that it may play; about a quarter are for the final"},
    {"against", "BOT", "a bot, or the game's own: fight, Sarge:3; may be repeated",
     .repeats = OPTION_LIST},
    {"param", "NAME", "search this one, or NAME=LOW..HIGH; may be repeated (all with a range)",
     .repeats = OPTION_LIST},
    {"maximise", "NAME", "seek score, lead, kills, pickups or a bot's own measure, and not wins"},
    {"minimise", "NAME", "likewise, as for deaths or damage_taken"},
    SERVER_OPTION,
    RULE_OPTIONS,
    {"seed", "N", "from which the search and its games get theirs (0)"},
    JOB_OPTIONS,
    SLURM_OPTIONS,
    FORCE_OPTION,
    {"quiet", NULL, "show no progress", 'q'},
    {"json", NULL, "print the report as JSON"},
    {0},
};

// A new search

/// It is not named for its settings, since it plays with others.
static bot_status add_bot(struct experiment *experiment, const char *spec, bot_error *error)
{
    static struct entrant bot;
    bot_status status = entrant_from_spec(&bot, spec, error);
    if (!status && !*bot.name) {
        struct phrase name = {"tuned"};
        entrant_add_stem(&name, " ", bot.bot);
        bot_text_copy(bot.name, sizeof bot.name, name.text);
    }
    char storable[PATH_MAX];
    status = status ? status : experiment_copy(storable, PATH_MAX, bot.bot, "a path", error);
    return status ? status : experiment_add(experiment, &bot, NULL, 0, error);
}

static bot_status read_field(const struct arguments *arguments, struct experiment *experiment,
                             bot_error *error)
{
    bot_status status = add_bot(experiment, arguments->operands[0], error);
    for (int i = 0; i < arguments->option_count && !status; i++) {
        const char *name = arguments->options[i].name, *value = arguments->options[i].value;
        if (strcmp(name, "server") == 0) {
            status = experiment_add_server(experiment, value, error);
        } else if (strcmp(name, "against") == 0) {
            status = tune_add_opponent(experiment, value, home_folder(), error);
        }
    }
    return status ? status : experiment_complete(experiment, error);
}

static bot_status read_goal(const struct arguments *arguments, struct search *search,
                            bot_error *error)
{
    const char *most = option_text(arguments, "maximise"),
               *least = option_text(arguments, "minimise");
    const char *goal = least ? least : most ? most : DEFAULT_GOAL;
    if ((most && least) || !*goal) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "give one name to --maximise or to --minimise");
    }
    search->is_minimised = least;
    return experiment_copy(search->goal, sizeof search->goal, goal, "a measure's name", error);
}

static bot_status read_parameters(struct runner *runner, bot_error *error)
{
    const char **specs = option_list(runner->arguments, "param");
    struct phrase left_out = {""};
    bot_status status =
        *specs ? BOT_OK
               : tune_add_all_parameters(&runner->experiment, &runner->roster, &left_out, error);
    for (const char **spec = specs; *spec && !status; spec++) {
        status = tune_add_parameter(&runner->experiment, &runner->roster, *spec, error);
    }
    free((void *)specs);
    if (!status && *left_out.text) {
        fail("left out for lack of a range: %s; --param NAME=LOW..HIGH gives one", left_out.text);
    }
    return status;
}

/// Exits on wrong usage.
static bot_status begin_search(struct runner *runner, bot_error *error)
{
    const struct arguments *arguments = runner->arguments;
    struct experiment *experiment = &runner->experiment;
    option_required(arguments, "games", "--games N, the most that it may play");
    int64_t budget = (int64_t)option_integer(arguments, "games", 1, MAX_SEARCH_GAMES, 0);
    read_rules(arguments, experiment);
    if (read_field(arguments, experiment, error) ||
        read_goal(arguments, &experiment->search, error) ||
        experiment_check_search(experiment, error)) {
        usage_error(arguments->command, "%s", error->message);
    }
    bot_status status = runner_take_inputs(runner, NULL, error);
    if (!status && (read_parameters(runner, error) || tune_plan(experiment, budget, error))) {
        usage_error(arguments->command, "%s", error->message);
    }
    return status;
}

// One that is stored

static bot_status recall_search(struct runner *runner, bot_error *error)
{
    static const char *const fixed[] = {"games",    "against",   "param",   "maximise",
                                        "minimise", "server",    "seconds", "score-limit",
                                        "mode",     "team-size", "seed"};
    const struct arguments *arguments = runner->arguments;
    if (!store_is_database(runner->path)) {
        usage_error(arguments->command, "tune needs a BOT, since %s has no search to carry on with",
                    runner->path);
    }
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        if (option_text(arguments, fixed[i])) {
            usage_error(
                arguments->command,
                "--%s needs a BOT; without one, tune carries on with the search as it is in %s",
                fixed[i], runner->path);
        }
    }
    bot_status status = read_stored_experiment(runner->path, false, &runner->experiment, error);
    if (!status && !experiment_is_search(&runner->experiment)) {
        return bot_fail(error, BOT_ERROR_REFUSED,
                        "%s holds a match, and no search; `match --db` carries on with it",
                        runner->path);
    }
    return status ? status : runner_take_inputs(runner, runner->path, error);
}

// The command

static void show_progress(const struct tournament *tournament, void *user)
{
    struct runner *runner = user;
    const struct search *search = &runner->experiment.search;
    struct phrase note = {""};
    if (search->candidate_count > search_finalist(search, FINALIST_WINNER)) {
        phrase_add(&note, "the final");
    } else {
        phrase_add(&note, "generation %zu of %zu", search->candidate_count / search->population,
                   search->generations);
    }
    // Generations that an earlier run has played pass in an instant, and would spoil the time left.
    if (tournament->done < tournament->total || runner->progress.has_begun) {
        progress_show(&runner->progress, tournament->done, search_game_count(search), note.text);
    }
}

static int tune_main(const struct arguments *arguments)
{
    static struct runner runner; // It is large, and still in use when a usage error exits.
    runner_begin(&runner, arguments, show_progress);
    bot_error error;
    bot_status status = (arguments->operand_count ? begin_search : recall_search)(&runner, &error);
    status = status ? status : runner_open_store(&runner, &error);
    status =
        status ? status : tune_play(&runner.experiment, &runner.tournament, &runner.slurm, &error);
    if (status == BOT_ERROR_CANCELLED) {
        runner.tournament.total = search_game_count(&runner.experiment.search);
    }
    return runner_end(&runner, status, &error);
}

const struct command tune_command = {
    .name = "tune",
    .operands = "BOT",
    .most_operands = 1,
    .summary = "Search a bot's parameters for the values that win most, within a budget of games.",
    .example = "hunter --against fight --against hunter --games 3000 --db hunter.db",
    .options = options,
    .run = tune_main,
};
