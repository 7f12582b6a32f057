// What `match` and `tune` share: the options and the steps with which they play an experiment.
#define _GNU_SOURCE // NOLINT: for sched_getaffinity()
#include "cli/runner.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    snprintf(program, sizeof program, "%s/botwright", home_folder());
    return (struct slurm_request){
        count,
        program,
        sbatch_options(arguments),
        .is_forced = option_text(arguments, "force"),
    };
}

uint64_t count_cores(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return count < MAX_JOBS ? (uint64_t)count : MAX_JOBS;
}

static void show_notice(const char *line, void *user)
{
    progress_clear(&((struct runner *)user)->progress);
    fail("%s", line);
}

struct game_setup game_setup_from(const struct arguments *arguments, const struct roster *roster)
{
    return (struct game_setup){
        roster,
        .patience = FSM_SECONDS(option_number(arguments, "patience", 0.1, 86400, 0)),
        .budget = FSM_SECONDS(option_number(arguments, "budget", 0.1, 86400, 0)),
        .store_lock = -1,
    };
}

void read_confinement(const struct arguments *arguments, const char *path,
                      struct experiment *experiment)
{
    experiment->is_confined |= option_text(arguments, "confine") || store_is_confined(path);
    if (option_text(arguments, "budget") && !experiment->is_confined) {
        usage_error(arguments->command, "--budget has no effect without --confine");
    }
}

void runner_begin(struct runner *runner, const struct arguments *arguments,
                  void (*show_progress)(const struct tournament *tournament, void *runner))
{
    runner->arguments = arguments;
    runner->store.lock = -1;
    runner->path = option_required(arguments, "db", "--db FILE for its results");
    runner->progress.is_quiet = option_text(arguments, "quiet");
    runner->slurm = slurm_options(arguments);
    runner->tournament = (struct tournament){
        .setup = game_setup_from(arguments, &runner->roster),
        .store = &runner->store,
        .shard = {1, 1},
        .jobs = (int)option_integer(arguments, "jobs", 1, MAX_JOBS,
                                    runner->slurm.shard_count ? 1 : count_cores()),
        .cancelled = is_interrupted,
        .progress = show_progress,
        .notice = show_notice,
        .user = runner,
    };
    runner->tournament.setup.files.server_logs = option_text(arguments, "server-logs");
    reserve_output(); // A bot may print.
}

void read_rules(const struct arguments *arguments, struct experiment *experiment)
{
    experiment->mode =
        (bot_mode)option_choice(arguments, "mode", "dm|tdm|ctf", (int)experiment->mode);
    experiment->team_size = (int)option_integer(arguments, "team-size", 1, MAX_TEAM_SIZE,
                                                (uint64_t)experiment->team_size);
    experiment->seed = option_integer(arguments, "seed", 0, INT64_MAX, experiment->seed);
    experiment->time_limit = FSM_SECONDS(option_number(arguments, "seconds", 0.01, MAX_GAME_SECONDS,
                                                       fsm_time_seconds(experiment->time_limit)));
    experiment->score_limit = (int)option_integer(arguments, "score-limit", 1, MAX_SCORE_LIMIT,
                                                  (uint64_t)experiment->score_limit);
}

bot_status read_stored_experiment(const char *path, bool is_played_anew,
                                  struct experiment *experiment, bot_error *error)
{
    struct store store;
    struct fingerprints fingerprints = {0};
    bot_status status = store_open(&store, path, error);
    status = status ? status : store_read_identity(&store, experiment, &fingerprints, error);
    if (!status && is_played_anew) {
        store_locate_files(&store, experiment);
    }
    json_decref(fingerprints.parameters);
    store_close(&store);
    return status;
}

bot_status runner_take_inputs(struct runner *runner, const char *stored, bot_error *error)
{
    struct store store = {.lock = -1};
    read_confinement(runner->arguments, runner->path, &runner->experiment);
    struct roster_options options = {home_folder(), runner->path, runner->may_set_aside && !stored};
    bot_status status = stored ? store_open(&store, stored, error) : BOT_OK;
    if (!status) {
        status = stored && store_has_inputs(&store)
                     ? roster_restore(&runner->roster, &runner->experiment, &options, &store, error)
                     : roster_take(&runner->roster, &runner->experiment, &options, error);
    }
    roster_keep_secret(&runner->roster, stored);
    store_close(&store);
    if (!status && !overwrite_allowed_for_match(runner->arguments, &runner->roster)) {
        exit_with(EXIT_USAGE);
    }
    return status;
}

bot_status runner_open_store(struct runner *runner, bot_error *error)
{
    catch_interrupts();
    bot_status status = tournament_dry_run(&runner->tournament, &runner->roster, error);
    if (!status && runner->roster.options.may_set_aside) {
        status = roster_close_ranks(&runner->roster, &runner->experiment, error);
    }
    const char *logs = runner->tournament.setup.files.server_logs;
    if (!status && logs && mkdir(logs, 0777) != 0 && errno != EEXIST) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot make %s: %s", logs, strerror(errno));
    }
    status = status ? status : make_way_for_results(runner->path, error);
    status = status ? status : store_open_to_write(&runner->store, runner->path, error);
    if (status != BOT_OK) {
        return status;
    }
    store_adopt_names(&runner->store, &runner->experiment);
    return store_claim(&runner->store, &runner->experiment, &runner->roster.fingerprints,
                       &runner->roster.inputs, error);
}

static int explain(const struct tournament *tournament, bot_status status, const bot_error *error)
{
    if (status == BOT_ERROR_CANCELLED) {
        return fail("interrupted after %" PRId64 " of %" PRId64
                    " games; the same command carries on",
                    tournament->done, tournament->total);
    }
    if (status == BOT_OK && tournament->done < tournament->total) {
        return fail("%" PRId64 " games could not be played; the same command tries them again",
                    tournament->total - tournament->done);
    }
    return status ? fail("%s", error->message) : EXIT_SUCCESS;
}

int runner_end(struct runner *runner, bot_status status, const bot_error *error)
{
    progress_clear(&runner->progress);
    int exit_status = explain(&runner->tournament, status, error);
    store_close(&runner->store);
    roster_close(&runner->roster);
    release_output();
    return exit_status
               ? exit_status
               : print_tournament_report(runner->path, option_text(runner->arguments, "json"));
}
