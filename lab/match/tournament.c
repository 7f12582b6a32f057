// Playing those games of an experiment that its store lacks.
#include "lab/match/tournament.h"

#include "bot/errors.h"

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ATTEMPTS 3
#define MAX_GIVEN_UP_IN_A_ROW 4
#define POLL_MS 50

/// The workers, and the games that they are still to be given.
struct pool {
    struct tournament *tournament;
    const struct experiment *experiment;
    struct worker *workers;
    int64_t next, last; ///< The games that are still to be looked at.
    int given_up_in_a_row;
};

static bot_status cancel(bot_error *error)
{
    return bot_fail(error, BOT_ERROR_CANCELLED, "interrupted");
}

static bot_status dry_run(const struct tournament *tournament, struct roster *roster,
                          size_t entrant, const char *server, bot_error *error)
{
    struct worker worker = {&tournament->setup,
                            .fixture = {.server = server, .sides = {entrant}, .side_count = 1}};
    struct outcome *outcome;
    bot_error fault;
    enum worker_end end = worker_run(&worker, tournament->cancelled, &outcome, &fault);
    bot_status status = end == WORKER_BUSY      ? cancel(error)
                        : end == WORKER_REFUSED ? bot_fail(error, fault.status, "%s", fault.message)
                                                : BOT_OK;
    status = server && *roster->experiment->entrants[entrant].bot
                 ? status
                 : experiment_locate(roster->experiment, entrant, status, error);
    if (outcome && outcome->is_cut_short) {
        bot_fail(&fault, BOT_ERROR_FORMAT, "%s: %s", roster->experiment->entrants[entrant].name,
                 forfeit_describe(&outcome->sides->forfeit).text);
        status = roster_set_aside(roster, entrant, fault.message, outcome->sides->output, error);
    }
    free(outcome);
    return status;
}

static void tell_if_set_aside(const struct tournament *tournament, const struct roster *roster,
                              const struct entrant *entrant)
{
    const json_t *note = json_object_get(roster->set_aside, entrant->name);
    if (note) {
        struct phrase line = {""};
        phrase_add(&line, "%s is set aside: %s", entrant->name,
                   last_line(field_text(note, "errors")).text);
        tournament->notice(line.text, tournament->user);
    }
}

bot_status tournament_try_entrant(const struct tournament *tournament, struct roster *roster,
                                  size_t index, bot_error *error)
{
    const struct experiment *experiment = roster->experiment;
    const struct entrant *entrant = &experiment->entrants[index];
    const char *server = *entrant->bot ? NULL : experiment_server(experiment, entrant->game, 0);
    bot_status status = roster->options.may_set_aside && roster_is_set_aside(roster, index)
                            ? BOT_OK
                            : dry_run(tournament, roster, index, server, error);
    if (status == BOT_ERROR_NOT_FOUND && server && experiment_is_mixed(experiment) && error) {
        bot_fail(error, status, "%s; neither the arena nor OpenArena has the opponent \"%s\"",
                 error->message, entrant->opponent);
    }
    if (roster->options.may_set_aside) {
        tell_if_set_aside(tournament, roster, entrant);
    }
    return status;
}

bot_status tournament_dry_run(const struct tournament *tournament, struct roster *roster,
                              bot_error *error)
{
    const struct experiment *experiment = roster->experiment;
    size_t a_bot = 0;
    while (!*experiment->entrants[a_bot].bot) {
        a_bot++;
    }
    bot_status status = BOT_OK;
    for (size_t i = 0; i < experiment->server_count && !status; i++) {
        status = dry_run(tournament, roster, a_bot, experiment->servers[i], error);
    }
    for (size_t i = 0; i < experiment->entrant_count && !status; i++) {
        status = tournament_try_entrant(tournament, roster, i, error);
    }
    return status;
}

struct phrase describe_forfeit(const struct experiment *experiment, const struct outcome *outcome,
                               size_t side)
{
    const struct fixture *fixture = &outcome->fixture;
    const struct forfeit *forfeit = &outcome->sides[side].forfeit;
    struct phrase line = {""};
    phrase_add(&line, "game %" PRId64 " (seed %" PRIu64 "): %s forfeits at %g s: %s", fixture->game,
               fixture->seed, experiment->entrants[fixture->sides[side]].name,
               fsm_time_seconds(forfeit->time), forfeit_describe(forfeit).text);
    return line;
}

static bool is_decided(const struct pool *pool)
{
    struct tournament *tournament = pool->tournament;
    return pool->experiment->has_sprt &&
           sprt_progress_advance(&tournament->sprt_progress, &pool->experiment->sprt,
                                 tournament->store);
}

static bool is_played(const struct tournament *tournament, int64_t game)
{
    return store_has_game(tournament->store, game) ||
           (tournament->besides && store_has_game(tournament->besides, game));
}

static int64_t game_after(int64_t game, struct shard shard)
{
    return game + (game % 2 ? 1 : 2 * (int64_t)shard.count - 1);
}

/// Gives a free worker the next game that is missing, if there is one.
static bot_status start_next_game(struct pool *pool, struct worker *worker, bot_error *error)
{
    struct tournament *tournament = pool->tournament;
    while (pool->next <= pool->last) {
        int64_t game = pool->next;
        pool->next = game_after(game, tournament->shard);
        if (!is_played(tournament, game)) {
            *worker = (struct worker){&tournament->setup,
                                      .fixture = schedule_fixture(pool->experiment, game)};
            return worker_start(worker, error);
        }
    }
    return BOT_OK;
}

static bot_status store_outcome(struct pool *pool, const struct outcome *outcome, bot_error *error)
{
    struct tournament *tournament = pool->tournament;
    for (size_t side = 0; side < outcome->fixture.side_count; side++) {
        if (outcome->sides[side].forfeit.cause) {
            tournament->notice(describe_forfeit(pool->experiment, outcome, side).text,
                               tournament->user);
        }
    }
    bot_status status = store_add(tournament->store, outcome, error);
    tournament->done += status == BOT_OK;
    pool->given_up_in_a_row = 0;
    return status;
}

static bot_status try_again(struct pool *pool, struct worker *worker, const bot_error *failure,
                            bot_error *error)
{
    if (++worker->attempt < MAX_ATTEMPTS) {
        return worker_start(worker, error);
    }
    bot_error notice;
    bot_fail(&notice, failure->status, "game %" PRId64 " failed %d times, and is left out: %s",
             worker->fixture.game, MAX_ATTEMPTS, failure->message);
    pool->tournament->notice(notice.message, pool->tournament->user);
    pool->tournament->given_up++;
    return ++pool->given_up_in_a_row < MAX_GIVEN_UP_IN_A_ROW
               ? BOT_OK
               : bot_fail(error, failure->status, "%d games in a row could not be played",
                          MAX_GIVEN_UP_IN_A_ROW);
}

static bot_status poll_worker(struct pool *pool, struct worker *worker, bot_error *error)
{
    struct outcome *outcome = NULL;
    bot_error fault = {0};
    enum worker_end end = worker->pid ? worker_poll(worker, &outcome, &fault) : WORKER_BUSY;
    bot_status status = end == WORKER_REFUSED  ? bot_fail(error, fault.status, "%s", fault.message)
                        : end == WORKER_FAILED ? try_again(pool, worker, &fault, error)
                                               : BOT_OK;
    // The next game starts before this one is written, so that no core waits for the disk.
    status = status || worker->pid ? status : start_next_game(pool, worker, error);
    bot_status kept = outcome ? store_outcome(pool, outcome, status ? NULL : error) : BOT_OK;
    free(outcome);
    return status ? status : kept;
}

/// Sleeps until a worker has news, or a moment has passed. False if none is busy.
static bool await_workers(const struct pool *pool)
{
    struct pollfd pipes[MAX_JOBS];
    nfds_t busy = 0;
    for (int i = 0; i < pool->tournament->jobs; i++) {
        if (pool->workers[i].pid) {
            pipes[busy++] = (struct pollfd){pool->workers[i].pipe, POLLIN};
        }
    }
    poll(pipes, busy, busy ? POLL_MS : 0);
    return busy;
}

static bot_status play_games(struct pool *pool, bot_error *error)
{
    struct tournament *tournament = pool->tournament;
    for (bool is_busy = true; is_busy && !is_decided(pool); is_busy = await_workers(pool)) {
        // Whatever asks us to stop may have hit the workers too, which is not the bots' fault.
        for (int i = 0; i < tournament->jobs; i++) {
            bot_status status = tournament->cancelled()
                                    ? cancel(error)
                                    : poll_worker(pool, &pool->workers[i], error);
            if (status != BOT_OK) {
                return status;
            }
        }
        tournament->progress(tournament, tournament->user);
    }
    return BOT_OK;
}

static int64_t count_done(const struct tournament *tournament, int64_t last)
{
    // A large experiment that has only begun is not worth going through to its end.
    static const char latest[] = "SELECT min(max(game), ?1) FROM games";
    int64_t own = store_number(tournament->store, latest, last);
    int64_t other = tournament->besides ? store_number(tournament->besides, latest, last) : 0;
    int64_t done = 0;
    for (int64_t game = 2 * (int64_t)tournament->shard.index - 1; game <= own || game <= other;
         game = game_after(game, tournament->shard)) {
        done += is_played(tournament, game);
    }
    return done;
}

/// Games that were under way beyond the verdict would make the rows depend on the number of jobs.
static bot_status drop_games_beyond_verdict(struct tournament *tournament, bot_error *error)
{
    int64_t last = tournament->total = tournament->done = 2 * tournament->sprt_progress.pair_count;
    struct phrase beyond = {""};
    phrase_add(&beyond, "game > %" PRId64, last);
    return store_delete_games(tournament->store, beyond.text, error);
}

bot_status tournament_play(struct tournament *tournament, bot_error *error)
{
    const struct experiment *experiment = tournament->setup.roster->experiment;
    struct pool pool = {
        tournament,
        experiment,
        calloc((size_t)tournament->jobs, sizeof *pool.workers),
        .next = 2 * (int64_t)tournament->shard.index - 1,
        .last = schedule_game_count(experiment),
    };
    if (!pool.workers) {
        return out_of_memory(error);
    }
    tournament->setup.store_lock = tournament->store->lock;
    tournament->total = shard_game_count(experiment, tournament->shard);
    tournament->done = count_done(tournament, pool.last);
    is_decided(&pool);
    tournament->progress(tournament, tournament->user);
    bot_status status = play_games(&pool, error);
    for (int i = 0; i < tournament->jobs; i++) {
        worker_stop(&pool.workers[i]);
    }
    free(pool.workers);
    if (status != BOT_OK && status != BOT_ERROR_CANCELLED) {
        store_disown(tournament->store);
    }
    return !status && is_decided(&pool) ? drop_games_beyond_verdict(tournament, error) : status;
}
