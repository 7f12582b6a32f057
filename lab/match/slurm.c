#include "lab/match/slurm.h"

#include "bot/errors.h"
#include "lab/common/json_fields.h"
#include "lab/match/slurm_folder.h"
#include "lab/match/slurm_tool.h"
#include "os/clock.h"

#include <inttypes.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FAILED_LOOKS 8 // In a row. With the pauses between them, half a minute or more.
#define SHORTEST_PAUSE FSM_MS(200)
#define LONGEST_PAUSE FSM_SECONDS(15)
#define NAP_MS 50
#define QUEUED "shard "

struct campaign {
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

static void tell(const struct campaign *campaign, const char *format, ...) FSM_PRINTF(2, 3);

static void tell(const struct campaign *campaign, const char *format, ...)
{
    char line[2 * FSM_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    campaign->tournament->notice(line, campaign->tournament->user);
}

static void name_jobs(struct campaign *campaign)
{
    uint64_t hash = 0xcbf29ce484222325U; // FNV-1a
    for (const char *at = campaign->folder.path; *at; at++) {
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3U;
    }
    snprintf(campaign->name, sizeof campaign->name, "botwright-%016" PRIx64, hash);
}

/// Finds what the store lacks. True if that is nothing.
static bool take_stock(struct campaign *campaign)
{
    struct tournament *tournament = campaign->tournament;
    memset(campaign->missing, 0, sizeof campaign->missing);
    tournament->done = 0;
    int64_t latest = store_number(tournament->store, "SELECT max(game) FROM games", 0);
    for (int64_t game = 1; game <= tournament->total; game++) {
        bool is_played = game <= latest && store_has_game(tournament->store, game);
        tournament->done += is_played;
        campaign->missing[shard_of(game, campaign->request->shard_count)] += !is_played;
    }
    return tournament->done == tournament->total;
}

// Waiting

static bool note_queued(const char *line, void *user)
{
    struct campaign *campaign = user;
    if (strncmp(line, QUEUED, strlen(QUEUED)) != 0) {
        return false;
    }
    campaign->queued++;
    long shard = strtol(line + strlen(QUEUED), NULL, 10);
    if (1 <= shard && shard <= MAX_SHARDS) {
        int64_t left = shard_folder_games_left(&campaign->folder, (int)shard);
        campaign->left[shard] = left >= 0 ? left : campaign->left[shard];
        campaign->queued_games += campaign->left[shard];
    }
    return true;
}

static bot_status look_at_queue(struct campaign *campaign, bot_error *error)
{
    const char *format = QUEUED "%K";
    const char *args[] = {"squeue",       "--noheader", "--all", "--array", "--name",
                          campaign->name, "--format",   format,  NULL};
    campaign->queued = 0;
    campaign->queued_games = 0;
    return slurm_tool_run(&(struct slurm_tool){args, -1, note_queued, campaign}, error);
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

static bot_status await_jobs(struct campaign *campaign, bot_error *error)
{
    struct tournament *tournament = campaign->tournament;
    fsm_time began_at = clock_now();
    bot_status status = BOT_OK;
    for (int failures = 0; failures < MAX_FAILED_LOOKS;) {
        status = look_at_queue(campaign, error);
        if (!status && !campaign->queued) {
            return BOT_OK;
        }
        if (!status && campaign->queued_games <= tournament->total) {
            tournament->done = tournament->total - campaign->queued_games;
        }
        failures = status ? failures + 1 : 0;
        // A controller serves many people, so the longer this lasts, the less often we ask.
        if (!pause_for(tournament, (SHORTEST_PAUSE << failures) + (clock_now() - began_at) / 10)) {
            status = BOT_ERROR_CANCELLED;
            break;
        }
    }
    tell(campaign, "the jobs go on; `scancel --name %s` ends them", campaign->name);
    return status;
}

// Submitting

/// Lists the shards that lack games, as "--array=1-3,7", and begins their logs.
static bot_status list_shards(const struct campaign *campaign, char *list, int *count,
                              bot_error *error)
{
    const int64_t *missing = campaign->missing;
    int last = campaign->request->shard_count;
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
        status = shard_folder_begin_log(&campaign->folder, shard, missing[shard], error);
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

static bot_status run_sbatch(const struct campaign *campaign, const char *array, long long *job,
                             bot_error *error)
{
    const struct tournament *tournament = campaign->tournament;
    const char *folder = campaign->folder.path, *logs = tournament->setup.outputs.server_logs;
    struct shard_file plan = shard_folder_plan(&campaign->folder);
    struct shard_file script = shard_folder_script(&campaign->folder);
    struct phrase jobs = {""}, shards = {""}, patience = {""}, speed = {""};
    char output[2 * PATH_MAX + BOT_NAME_SIZE];
    phrase_add(&jobs, "%d", tournament->jobs);
    phrase_add(&shards, "%d", campaign->request->shard_count);
    phrase_add(&patience, "%f", fsm_time_seconds(tournament->setup.patience));
    spell_log_pattern(folder, output);

    // The last word wins, so the user's come after our defaults and before what we rely on.
    const char *args[MAX_SBATCH_OPTIONS + 32] = {"sbatch", "--cpus-per-task", jobs.text};
    const char **end = append(args + 3, campaign->request->sbatch_options);
    end = APPEND(end, "--parsable", "--job-name", campaign->name, array, output,
                 "--open-mode=append", script.path, folder, shards.text);
    end = APPEND(end, campaign->request->program, "match", plan.path, "--besides", plan.path,
                 "--jobs", jobs.text, "--patience", patience.text);
    if (campaign->request->is_forced) {
        end = APPEND(end, "--force");
    }
    if (logs) {
        end = APPEND(end, "--server-logs", logs);
    }
    if (tournament->setup.roster->experiment->speed > 0) {
        phrase_add(&speed, "%f", tournament->setup.roster->experiment->speed);
        APPEND(end, "--speed", speed.text);
    }
    // Should we be killed now, the lock keeps the next run out until the jobs are in the queue.
    return slurm_tool_run(&(struct slurm_tool){args, tournament->store->lock, note_job, job},
                          error);
}

static bot_status submit(const struct campaign *campaign, bot_error *error)
{
    const struct tournament *tournament = campaign->tournament;
    const struct roster *roster = tournament->setup.roster;
    char array[MAX_SHARDS * sizeof ",10000"];
    int count = 0;
    long long job = 0;
    bot_status status = shard_folder_prepare(&campaign->folder, tournament->store, roster, error);
    status = status ? status : list_shards(campaign, array, &count, error);
    status = status ? status : run_sbatch(campaign, array, &job, error);
    if (status == BOT_OK) {
        tell(campaign, "submitted %d of %d shards as job %lld; Ctrl-C leaves them running", count,
             campaign->request->shard_count, job);
    }
    return status;
}

// The whole

/// Takes over from an earlier run, whose jobs may be under way or have ended unmerged.
static bot_status catch_up(struct campaign *campaign, bot_error *error)
{
    bot_status status = look_at_queue(campaign, error);
    if (!status && campaign->queued) {
        tell(campaign, "waiting for %d shards that were submitted before", campaign->queued);
        status = await_jobs(campaign, error);
    }
    return status ? status
                  : shard_folder_gather(&campaign->folder, campaign->tournament->store, error);
}

static void name_failures(const struct campaign *campaign)
{
    for (int shard = 1; shard <= campaign->request->shard_count; shard++) {
        if (campaign->missing[shard]) {
            tell(campaign, "shard %d ended with %" PRId64 " games unplayed; see %s", shard,
                 campaign->missing[shard], shard_folder_log(&campaign->folder, shard).path);
        }
    }
}

static bot_status conduct(struct campaign *campaign, bot_error *error)
{
    struct store *store = campaign->tournament->store;
    bot_status status = shard_folder_open(&campaign->folder, store->path, error);
    name_jobs(campaign);
    status = status ? status : catch_up(campaign, error);
    if (status != BOT_OK || take_stock(campaign)) {
        return status;
    }
    status = submit(campaign, error);
    status = status ? status : await_jobs(campaign, error);
    status = status ? status : shard_folder_gather(&campaign->folder, store, error);
    if (!status && !take_stock(campaign)) {
        name_failures(campaign);
    }
    return status;
}

bot_status slurm_play(struct tournament *tournament, const struct slurm_request *request,
                      bot_error *error)
{
    struct campaign *campaign = calloc(1, sizeof *campaign);
    if (!campaign) {
        return out_of_memory(error);
    }
    campaign->tournament = tournament;
    campaign->request = request;
    tournament->total = schedule_game_count(tournament->setup.roster->experiment);
    bot_status status = take_stock(campaign) ? BOT_OK : conduct(campaign, error);
    free(campaign);
    // Ctrl-C also reaches whichever of Slurm's commands is running.
    return status && tournament->cancelled() ? bot_fail(error, BOT_ERROR_CANCELLED, "interrupted")
                                             : status;
}
