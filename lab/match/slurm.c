// Having Slurm play those games of an experiment that its store lacks, as an array of shards.
#define _GNU_SOURCE // NOLINT: for pipe2() and environ
#include "lab/match/slurm.h"

#include "base/hash.h"
#include "bot/errors.h"
#include "lab/common/json_fields.h"
#include "lab/common/write_file.h"
#include "lab/match/roster.h"
#include "lab/match/store.h"
#include "os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Running one of Slurm's commands, with no shell in between.

struct slurm_command {
    const char *const *args; ///< Ends with NULL. The first is looked for in PATH.
    int inherited_file;      ///< A descriptor for it to hold open until it ends, or -1.
    /// Is offered each line that it prints. Those that it declines explain a failure.
    bool (*take)(const char *line, void *user);
    void *user;
};

/// A user's SQUEUE_STATES or SQUEUE_PARTITION would hide jobs, which we would take to have ended.
static char **environment_without_filters(void)
{
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    char **kept = calloc(count + 1, sizeof *kept);
    for (size_t from = 0, to = 0; kept && from < count; from++) {
        if (strncmp(environ[from], "SQUEUE_", strlen("SQUEUE_")) != 0) {
            kept[to++] = environ[from];
        }
    }
    return kept;
}

/// Returns 0 or an error number.
static int spawn_command(const struct slurm_command *command, int output, pid_t *pid)
{
    char **environment = environment_without_filters();
    if (!environment) {
        return ENOMEM;
    }
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    if (command->inherited_file >= 0) {
        posix_spawn_file_actions_adddup2(&files, command->inherited_file, command->inherited_file);
    }
    int failure = posix_spawnp(pid, command->args[0], &files, NULL, (char *const *)command->args,
                               environment);
    posix_spawn_file_actions_destroy(&files);
    free(environment);
    return failure;
}

static struct phrase read_output(const struct slurm_command *command, FILE *output)
{
    struct phrase complaint = {""};
    for (char line[BOT_TEXT_SIZE]; fgets(line, sizeof line, output);) {
        line[strcspn(line, "\n")] = '\0';
        if (*line && !command->take(line, command->user)) {
            phrase_add(&complaint, "%s%s", *complaint.text ? "; " : ": ", line);
        }
    }
    return complaint;
}

/// Waits for its end, and fails unless that is a success.
static bot_status slurm_command_run(const struct slurm_command *command, bot_error *error)
{
    const char *name = command->args[0];
    int ends[2] = {-1, -1};
    pid_t pid = 0;
    FILE *output = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "r") : NULL;
    int failure = output ? spawn_command(command, ends[1], &pid) : errno;
    close(ends[1]);
    struct phrase complaint = {""};
    if (output) {
        complaint = read_output(command, output);
        fclose(output);
    } else {
        close(ends[0]);
    }
    if (!output || failure) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "cannot run %s: %s; --slurm needs Slurm's sbatch and squeue in PATH", name,
                        strerror(failure));
    }
    int status = -1;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0 ? BOT_OK
                       : bot_fail(error, BOT_ERROR_REFUSED, "%s failed%s", name, complaint.text);
}

// The folder beside a database through which its shards and the submitter talk.
//
// It may lie on a shared file system, where a write-ahead log works for one host only. So shards
// never open the main database but read a plan, and their own are opened only once Slurm has let
// go of them. Until then their logs tell how far they are.

struct shard_folder {
    char path[PATH_MAX]; ///< Absolute.
};

struct shard_file {
    char path[PATH_MAX + BOT_NAME_SIZE];
};

#define LOG_TAIL 4096

// All that varies arrives as arguments, so nothing of the user's is ever read as shell.
static const char job_script[] =
    "#!/bin/sh\n"
    "own=$1/$SLURM_ARRAY_TASK_ID shard=$SLURM_ARRAY_TASK_ID/$2\n"
    "shift 2\n"
    "exec \"$@\" --shard \"$shard\" --db \"$own.db\" >>\"$own.log\" 2>&1\n";

/// Makes DATABASE.shards, if it is not there.
static bot_status shard_folder_open(struct shard_folder *folder, const char *database,
                                    bot_error *error)
{
    // Whatever link leads to the database, it is to have one folder.
    char real[PATH_MAX];
    if (!realpath(database, real)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot find %s: %s", database, strerror(errno));
    }
    errno = ENAMETOOLONG;
    if (snprintf(folder->path, PATH_MAX, "%s" SHARD_FOLDER_ENDING, real) >= PATH_MAX ||
        (mkdir(folder->path, 0777) != 0 && errno != EEXIST)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot make %s.shards: %s", database,
                        strerror(errno));
    }
    return BOT_OK;
}

static struct shard_file named(const struct shard_folder *folder, const char *name)
{
    struct shard_file file;
    snprintf(file.path, sizeof file.path, "%s/%s", folder->path, name);
    return file;
}

static struct shard_file numbered(const struct shard_folder *folder, int shard, const char *ending)
{
    char name[BOT_NAME_SIZE / 2];
    snprintf(name, sizeof name, "%d.%s", shard, ending);
    return named(folder, name);
}

static struct shard_file shard_folder_plan(const struct shard_folder *folder)
{
    return named(folder, "plan"); // Not "*.db", which people will want to merge.
}

static struct shard_file shard_folder_script(const struct shard_folder *folder)
{
    return named(folder, "job.sh");
}

static struct shard_file shard_folder_log(const struct shard_folder *folder, int shard)
{
    return numbered(folder, shard, "log");
}

/// Writes the plan: the experiment, its fingerprints, and which games `store` has. Also the job's
/// script, whose arguments are the folder, the number of shards, and the command to run.
static bot_status shard_folder_prepare(const struct shard_folder *folder, const struct store *store,
                                       const struct roster *roster, bot_error *error)
{
    struct shard_file file = shard_folder_plan(folder);
    struct store plan;
    unlink(file.path);
    bot_status status = store_open_to_write(&plan, file.path, error);
    status = status ? status
                    : store_claim(&plan, roster->experiment, &roster->fingerprints, &roster->inputs,
                                  error);
    status = status ? status : store_copy_game_list(&plan, store->path, error);
    store_close(&plan);
    file = shard_folder_script(folder);
    return status ? status : write_whole_file(file.path, job_script, strlen(job_script), error);
}

/// Begins a shard's log anew, with the number of games before it.
static bot_status shard_folder_begin_log(const struct shard_folder *folder, int shard,
                                         int64_t games, bot_error *error)
{
    char line[BOT_TEXT_SIZE];
    snprintf(line, sizeof line, "[submitted] 0/%" PRId64 " games\n", games);
    return write_whole_file(shard_folder_log(folder, shard).path, line, strlen(line), error);
}

/// The games left by a line of progress, "[###...] 12/40 games". For any other line, -1.
static int64_t games_left_in(const char *line)
{
    char *at = *line == '[' ? strchr(line, ']') : NULL;
    if (!at) {
        return -1;
    }
    int64_t done = strtoll(at + 1, &at, 10);
    int64_t total = *at == '/' ? strtoll(at + 1, &at, 10) : -1;
    bool is_sound = 0 <= done && done <= total && total <= MAX_GAMES &&
                    strncmp(at, " games", strlen(" games")) == 0;
    return is_sound ? total - done : -1;
}

/// From the last line of progress in the shard's log, or -1.
static int64_t shard_folder_games_left(const struct shard_folder *folder, int shard)
{
    FILE *log = fopen(shard_folder_log(folder, shard).path, "r");
    if (!log) {
        return -1;
    }
    fseek(log, -LOG_TAIL, SEEK_END); // A shorter one is read from its start.
    int64_t left = -1;
    for (char line[BOT_TEXT_SIZE]; fgets(line, sizeof line, log);) {
        int64_t told = games_left_in(line);
        left = told >= 0 ? told : left;
    }
    fclose(log);
    return left;
}

static bot_status merge_shard(const char *path, struct store *store, bot_error *error)
{
    // This folds a killed shard's write-ahead log into its database, or removes it if the shard had
    // not even begun.
    struct store shard;
    bot_status status = store_open_to_write(&shard, path, error);
    bool is_empty = shard.is_new;
    store_close(&shard);
    return status || is_empty ? status
                              : store_merge(store, &path, 1, &(struct merge_counts){0}, error);
}

/// Merges every shard's database that it can, and fails with the first that it cannot.
static bot_status shard_folder_merge(const struct shard_folder *folder, struct store *store,
                                     bot_error *error)
{
    bot_status status = BOT_OK;
    // An earlier run may have had any number of shards.
    for (int shard = 1; shard <= MAX_SHARDS; shard++) {
        struct shard_file file = numbered(folder, shard, "db");
        bot_error fault;
        if (access(file.path, F_OK) == 0 && merge_shard(file.path, store, &fault) && !status) {
            status = bot_fail(error, fault.status, "shard %d's database is in the way: %s", shard,
                              fault.message);
        }
    }
    return status;
}

// One run of a tournament on Slurm

#define MAX_FAILED_POLLS 8 // In a row. With the pauses between them, half a minute or more.
#define SHORTEST_PAUSE FSM_MS(200)
#define LONGEST_PAUSE FSM_SECONDS(15)
#define NAP_MS 50
#define QUEUED "shard "

struct slurm_run {
    struct tournament *tournament;
    const struct slurm_request *request;
    struct shard_folder folder;
    char name[BOT_NAME_SIZE]; ///< Of its jobs.
    int queued;               ///< Shards that wait or run.
    int64_t queued_games;     ///< What they have left to play.
    // By shard, from 1.
    int64_t missing[MAX_SHARDS + 1]; ///< Games that the store lacks.
    int64_t left[MAX_SHARDS + 1];    ///< Games that its log last said were left.
};

static void notify(const struct slurm_run *run, const char *format, ...) FSM_PRINTF(2, 3);

static void notify(const struct slurm_run *run, const char *format, ...)
{
    char line[2 * FSM_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    run->tournament->notice(line, run->tournament->user);
}

static void name_jobs(struct slurm_run *run)
{
    uint64_t hash = hash_bytes(HASH_START, run->folder.path, strlen(run->folder.path));
    snprintf(run->name, sizeof run->name, "botwright-%016" PRIx64, hash);
}

/// Finds what the store lacks. True if that is nothing.
static bool count_missing(struct slurm_run *run)
{
    struct tournament *tournament = run->tournament;
    memset(run->missing, 0, sizeof run->missing);
    tournament->done = 0;
    int64_t latest = store_number(tournament->store, "SELECT max(game) FROM games", 0);
    for (int64_t game = 1; game <= tournament->total; game++) {
        bool is_played = game <= latest && store_has_game(tournament->store, game);
        tournament->done += is_played;
        run->missing[shard_of(game, run->request->shard_count)] += !is_played;
    }
    return tournament->done == tournament->total;
}

// Waiting

static bool note_queued(const char *line, void *user)
{
    struct slurm_run *run = user;
    if (strncmp(line, QUEUED, strlen(QUEUED)) != 0) {
        return false;
    }
    run->queued++;
    long shard = strtol(line + strlen(QUEUED), NULL, 10);
    if (1 <= shard && shard <= MAX_SHARDS) {
        int64_t left = shard_folder_games_left(&run->folder, (int)shard);
        run->left[shard] = left >= 0 ? left : run->left[shard];
        run->queued_games += run->left[shard];
    }
    return true;
}

static bot_status poll_queue(struct slurm_run *run, bot_error *error)
{
    const char *format = QUEUED "%K";
    const char *args[] = {"squeue",  "--noheader", "--all", "--array", "--name",
                          run->name, "--format",   format,  NULL};
    run->queued = 0;
    run->queued_games = 0;
    return slurm_command_run(&(struct slurm_command){args, -1, note_queued, run}, error);
}

/// False if it is cancelled.
static bool pause_for(struct tournament *tournament, fsm_time pause)
{
    fsm_time end = clock_now() + (pause < LONGEST_PAUSE ? pause : LONGEST_PAUSE);
    while (!tournament->cancelled() && clock_now() < end) {
        tournament->progress(tournament, tournament->user);
        poll(NULL, 0, NAP_MS);
    }
    return !tournament->cancelled();
}

static bot_status await_jobs(struct slurm_run *run, bot_error *error)
{
    struct tournament *tournament = run->tournament;
    fsm_time began_at = clock_now();
    bot_status status = BOT_OK;
    for (int failures = 0; failures < MAX_FAILED_POLLS;) {
        status = poll_queue(run, error);
        if (!status && !run->queued) {
            return BOT_OK;
        }
        if (!status && run->queued_games <= tournament->total) {
            tournament->done = tournament->total - run->queued_games;
        }
        failures = status ? failures + 1 : 0;
        // A controller serves many people, so the longer this lasts, the less often we ask.
        if (!pause_for(tournament, (SHORTEST_PAUSE << failures) + (clock_now() - began_at) / 10)) {
            status = BOT_ERROR_CANCELLED;
            break;
        }
    }
    notify(run, "the jobs go on; `scancel --name %s` ends them", run->name);
    return status;
}

// Submitting

/// Lists the shards that lack games, as "--array=1-3,7", and begins their logs.
static bot_status list_shards(const struct slurm_run *run, char *list, int *count, bot_error *error)
{
    const int64_t *missing = run->missing;
    int last = run->request->shard_count;
    bot_status status = BOT_OK;
    for (int shard = 1; shard <= last && !status; shard++) {
        if (!missing[shard]) {
            continue;
        }
        if (!missing[shard - 1]) {
            list += sprintf(list, "%s%d", *count ? "," : "--array=", shard);
        } else if (shard == last || !missing[shard + 1]) {
            list += sprintf(list, "-%d", shard);
        }
        ++*count;
        status = shard_folder_begin_log(&run->folder, shard, missing[shard], error);
    }
    return status;
}

/// Sends Slurm's own words, as on a time limit, to the shard's log. In its patterns a backslash
/// cannot be spelt at all; such a log has only what the shard says.
static void spell_log_pattern(const char *folder, char *pattern)
{
    if (strchr(folder, '\\')) {
        sprintf(pattern, "--output=/dev/null");
        return;
    }
    pattern += sprintf(pattern, "--output=");
    for (; *folder; folder++) {
        pattern += *folder == '%' ? sprintf(pattern, "%%%%") : sprintf(pattern, "%c", *folder);
    }
    sprintf(pattern, "/%%a.log");
}

static bool note_job(const char *line, void *user)
{
    long long job = strtoll(line, NULL, 10);
    if (job > 0) {
        *(long long *)user = job;
    }
    return job > 0;
}

static const char **append(const char **end, const char *const *words)
{
    while (*words) {
        *end++ = *words++;
    }
    return end;
}

#define APPEND(end, ...) append(end, (const char *const[]){__VA_ARGS__, NULL})

static bot_status run_sbatch(const struct slurm_run *run, const char *array, long long *job,
                             bot_error *error)
{
    const struct tournament *tournament = run->tournament;
    const char *folder = run->folder.path, *logs = tournament->setup.files.server_logs;
    struct shard_file plan = shard_folder_plan(&run->folder);
    struct shard_file script = shard_folder_script(&run->folder);
    struct phrase jobs = {""}, shards = {""}, patience = {""}, budget = {""}, speed = {""};
    char output[2 * PATH_MAX + BOT_NAME_SIZE];
    phrase_add(&jobs, "%d", tournament->jobs);
    phrase_add(&shards, "%d", run->request->shard_count);
    phrase_add(&patience, "%f", fsm_time_seconds(game_patience(&tournament->setup)));
    phrase_add(&budget, "%f", fsm_time_seconds(tournament->setup.budget));
    spell_log_pattern(folder, output);

    // Of two options sbatch takes the later, so the user's come after our defaults and before what
    // we rely on.
    const char *args[MAX_SBATCH_OPTIONS + 32] = {"sbatch", "--cpus-per-task", jobs.text};
    const char **end = append(args + 3, run->request->sbatch_options);
    end = APPEND(end, "--parsable", "--job-name", run->name, array, output, "--open-mode=append",
                 script.path, folder, shards.text);
    end = APPEND(end, run->request->program, "match", plan.path, "--besides", plan.path, "--jobs",
                 jobs.text, "--patience", patience.text);
    if (run->request->is_forced) {
        end = APPEND(end, "--force");
    }
    if (tournament->setup.budget) {
        end = APPEND(end, "--budget", budget.text);
    }
    if (logs) {
        end = APPEND(end, "--server-logs", logs);
    }
    if (tournament->setup.roster->experiment->speed > 0) {
        phrase_add(&speed, "%f", tournament->setup.roster->experiment->speed);
        APPEND(end, "--speed", speed.text);
    }
    // Should we be killed now, the lock keeps the next run out until the jobs are in the queue.
    return slurm_command_run(&(struct slurm_command){args, tournament->store->lock, note_job, job},
                             error);
}

static bot_status submit(const struct slurm_run *run, bot_error *error)
{
    const struct tournament *tournament = run->tournament;
    const struct roster *roster = tournament->setup.roster;
    char array[MAX_SHARDS * sizeof ",10000"];
    int count = 0;
    long long job = 0;
    bot_status status = shard_folder_prepare(&run->folder, tournament->store, roster, error);
    status = status ? status : list_shards(run, array, &count, error);
    status = status ? status : run_sbatch(run, array, &job, error);
    if (status == BOT_OK) {
        notify(run, "submitted %d of %d shards as job %lld; Ctrl-C leaves them running", count,
               run->request->shard_count, job);
    }
    return status;
}

// From submitting to merging

/// Takes over from an earlier run, whose jobs may be under way or have ended unmerged.
static bot_status catch_up(struct slurm_run *run, bot_error *error)
{
    bot_status status = poll_queue(run, error);
    if (!status && run->queued) {
        notify(run, "waiting for %d shards that were submitted before", run->queued);
        status = await_jobs(run, error);
    }
    return status ? status : shard_folder_merge(&run->folder, run->tournament->store, error);
}

static void report_failed_shards(const struct slurm_run *run)
{
    for (int shard = 1; shard <= run->request->shard_count; shard++) {
        if (run->missing[shard]) {
            notify(run, "shard %d ended with %" PRId64 " games unplayed; see %s", shard,
                   run->missing[shard], shard_folder_log(&run->folder, shard).path);
        }
    }
}

static bot_status submit_and_merge(struct slurm_run *run, bot_error *error)
{
    struct store *store = run->tournament->store;
    bot_status status = shard_folder_open(&run->folder, store->path, error);
    name_jobs(run);
    status = status ? status : catch_up(run, error);
    if (status != BOT_OK || count_missing(run)) {
        return status;
    }
    status = submit(run, error);
    status = status ? status : await_jobs(run, error);
    status = status ? status : shard_folder_merge(&run->folder, store, error);
    if (!status && !count_missing(run)) {
        report_failed_shards(run);
    }
    return status;
}

bot_status slurm_play(struct tournament *tournament, const struct slurm_request *request,
                      bot_error *error)
{
    struct slurm_run *run = calloc(1, sizeof *run);
    if (!run) {
        return out_of_memory(error);
    }
    run->tournament = tournament;
    run->request = request;
    tournament->total = schedule_game_count(tournament->setup.roster->experiment);
    bot_status status = count_missing(run) ? BOT_OK : submit_and_merge(run, error);
    free(run);
    // Ctrl-C also reaches whichever of Slurm's commands is running.
    return status && tournament->cancelled() ? bot_fail(error, BOT_ERROR_CANCELLED, "interrupted")
                                             : status;
}
