// Playing a recorded game again, and forking it at a moment.
#define _GNU_SOURCE // NOLINT: for MAP_ANONYMOUS
#include "lab/whatif/whatif.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/random.h"
#include "bot/errors.h"
#include "lab/study/study.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define SERVER_PATIENCE FSM_SECONDS(30)
#define POLL_MS 5

/// The memory through which the processes answer.
struct replies {
    atomic_int done;
    atomic_flag has_failed;
    bot_error failure; ///< The first.
    struct future futures[];
};

struct game {
    const struct question *question;
    struct replies *replies;
    struct shared_game shared;
    struct player *players; ///< By seat.
    struct player *own;
    size_t turn;
    uint64_t digest;

    // For one recording:
    const bot_recorder_options *recording;
    int future;
    enum arm arm;
};

// The game

static bot_status open_game(struct game *game, bot_recorder *recorder, bot_error *error)
{
    const struct question *question = game->question;
    if (!(game->players = calloc(question->seat_count, sizeof *game->players))) {
        out_of_memory(error);
        return BOT_ERROR_MEMORY;
    }
    game->own = &game->players[question->own];
    bot_join_options rules = {
        .timeout = SERVER_PATIENCE, .game = question->game, .plugin_file = question->plugin_file};
    bot_status status = bot_game_open(question->url, &rules, &game->shared.game, error);
    for (size_t i = 0; i < question->seat_count && !status; i++) {
        struct whatif_seat seat = question->seats[i];
        seat.player.client.recorder = i == question->own ? recorder : NULL;
        seat.join.timeout = SERVER_PATIENCE;
        if (seat.opponent) {
            status = bot_game_add_opponent(game->shared.game, seat.opponent, seat.join.team, error);
        } else if (!(status = player_open(&game->players[i], &seat.player, error))) {
            status = shared_game_seat(&game->shared, &game->players[i], &seat.join, error);
        }
    }
    return status ? status : bot_game_begin(game->shared.game, error);
}

/// The process ends with SIGPROF once it has computed for so long. Zero: never.
static void allow_processor_time(fsm_time time)
{
    struct timeval span = {time / FSM_SECONDS(1), time % FSM_SECONDS(1)};
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = span}, NULL);
}

/// Gives the others their turns, and then waits for the recorded bot's next tick.
static bot_status await_own_turn(struct game *game, bot_error *error)
{
    const struct question *question = game->question;
    bot_status status = BOT_OK;
    allow_processor_time(question->patience);
    for (; game->turn != question->own && !status;
         game->turn = (game->turn + 1) % question->seat_count) {
        struct player *player = &game->players[game->turn];
        status = player->client && !player->is_over ? player_tick(player, error) : BOT_OK;
    }
    return status ? status : player_await(game->own, error);
}

static const bot_view *own_view(const struct game *game)
{
    return bot_client_agent(game->own->client)->view;
}

static bot_status take_own_turn(struct game *game, bot_error *error)
{
    bot_status status = player_tick(game->own, error);
    const bot_self *self = &own_view(game)->self;
    game->digest = hash_bytes(game->digest, &self->position, sizeof self->position);
    game->digest = hash_bytes(game->digest, &self->facing, sizeof self->facing);
    game->digest = hash_bytes(game->digest, &self->health, sizeof self->health);
    game->digest = hash_bytes(game->digest, &self->score, sizeof self->score);
    game->turn = (game->turn + 1) % game->question->seat_count;
    return status;
}

/// Leaves the bot's first tick that is not earlier, or its last, to be answered.
static bot_status play_until(struct game *game, fsm_time time, bot_error *error)
{
    bot_status status = await_own_turn(game, error);
    while (!status && game->own->time < time && !game->own->is_over) {
        status = take_own_turn(game, error);
        status = status ? status : await_own_turn(game, error);
    }
    allow_processor_time(0);
    return status;
}

// The past

static bot_status compare_tick(const struct tick_cursor *recorded,
                               const struct tick_cursor *replayed, bot_error *error)
{
    static const char *const world[] = {"self",        "players", "items",
                                        "projectiles", "scores",  "events"};
    double seconds = fsm_time_seconds(recorded->time);
    for (size_t i = 0; i < COUNT_OF(world); i++) {
        if (recorded->time != replayed->time || !ticks_agree_on(recorded, replayed, world[i])) {
            return bot_fail(
                error, BOT_ERROR_REFUSED,
                "the past does not repeat: at %.10g s the game differs from %s in \"%s\", "
                "though the bot has acted alike; the map, another bot or the game has changed",
                seconds, recorded->path, world[i]);
        }
    }
    const char *difference = find_difference(recorded, replayed, &(uint32_t){0});
    if (!difference && !ticks_agree_on(recorded, replayed, "command")) {
        difference = "movements";
    }
    return !difference || field_flag(recorded->tick, "over")
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_REFUSED,
                          "the past does not repeat: at %.10g s the bot's %s differ from those in "
                          "%s; the "
                          "bot or the map has changed, and `botwright diff` tells more",
                          seconds, difference, recorded->path);
}

static void take_line(const bot_line *line, void *cursor)
{
    tick_cursor_take(cursor, line);
}

static bot_status check_past(struct game *game, bot_error *error)
{
    static struct tick_cursor recorded,
        replayed; // The recorder may use one until the process ends.
    bot_recorder *recorder = NULL;
    bot_status status = tick_cursor_open(&recorded, game->question->recording, error);
    status = status
                 ? status
                 : bot_recorder_open(&(bot_recorder_options){.line = take_line, .user = &replayed},
                                     &recorder, error);
    status = status ? status : open_game(game, recorder, error);
    while (!status && (!recorded.tick || recorded.time < game->question->at)) {
        if (!tick_cursor_next(&recorded) || tick_cursor_is_damaged(&recorded)) {
            return bot_fail(error, BOT_ERROR_FORMAT,
                            "%s cannot be compared past the damage after %.10g s", recorded.path,
                            fsm_time_seconds(replayed.time));
        }
        status = await_own_turn(game, error);
        status = status ? status : take_own_turn(game, error);
        status = status ? status : compare_tick(&recorded, &replayed, error);
    }
    return status;
}

// One future

static int deciding_score(const bot_observation *seen, bot_team team, int own_score)
{
    return team ? seen->team_scores[team] : own_score;
}

static int lead_in(const bot_observation *seen)
{
    int best = INT_MIN;
    for (const bot_score *line = seen->scores; line < seen->scores + seen->score_count; line++) {
        bool is_enemy =
            line->team ? line->team != seen->self.team : !bot_id_equal(line->id, seen->self.id);
        int score = deciding_score(seen, line->team, line->score);
        best = is_enemy && score > best ? score : best;
    }
    return deciding_score(seen, seen->self.team, seen->self.score) - (best == INT_MIN ? 0 : best);
}

/// Answers the tick that waits, and tells how the bot stands with it.
static bot_status take_stock(struct game *game, long stakes[STAKES], bot_error *error)
{
    stakes[STAKE_LEAD] = lead_in(&game->own->next);
    bot_status status = take_own_turn(game, error);
    stakes[STAKE_KILLS] = game->own->tally.kills;
    stakes[STAKE_DEATHS] = game->own->tally.deaths;
    stakes[STAKE_DAMAGE_TAKEN] = game->own->tally.damage_taken;
    return status;
}

static bot_status draw_luck(struct game *game, int future, bot_error *error)
{
    const struct question *question = game->question;
    const uint64_t keys[] = {question->seed, (uint64_t)question->at, (uint64_t)future};
    struct rng rng = {question->game.seed};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        rng.state = rng_u64(&rng) ^ keys[i];
    }
    uint64_t seed = rng_u64(&rng) >> 1;
    for (size_t i = 0; i < question->seat_count; i++) {
        if (game->players[i].client) {
            player_reseed(&game->players[i], seed);
        }
    }
    return bot_game_reseed(game->shared.game, seed, error);
}

static bot_status play_future(struct game *game, int future, enum arm arm, bot_error *error)
{
    const struct question *question = game->question;
    struct course *course = &game->replies->futures[future].arms[arm];
    long before[STAKES];
    allow_processor_time(question->patience);
    bot_status status = draw_luck(game, future, error);
    status = status ? status : player_reload_for(game->own, question->at, error);
    game->own->options.reload_count = game->own->reloads_done; // Later edits were another future's.
    if (!status && arm == WITH_CHANGE) {
        status = bot_client_change(game->own->client, &question->change, error);
    }
    status = status ? status : take_stock(game, before, error);
    status = status ? status : play_until(game, question->at + question->length, error);
    status = status ? status : take_stock(game, course->gains, error);
    for (enum stake stake = 0; stake < STAKES && !status; stake++) {
        course->gains[stake] -= before[stake];
    }
    course->digest = game->digest;
    return status;
}

static bot_status reach_moment(struct game *game, bot_recorder *recorder, bot_error *error)
{
    bot_status status = open_game(game, recorder, error);
    status = status ? status : play_until(game, game->question->at, error);
    return status || !game->own->is_over
               ? status
               : bot_fail(error, BOT_ERROR_ARGUMENT,
                          "the game is over at %.10g s, and has no future",
                          fsm_time_seconds(game->own->time));
}

static bot_status record_future(struct game *game, bot_error *error)
{
    bot_recorder *recorder = NULL;
    bot_status status = bot_recorder_open(game->recording, &recorder, error);
    status = status ? status : reach_moment(game, recorder, error);
    status = status ? status : play_future(game, game->future, game->arm, error);
    if (!status) {
        player_close(game->own);
    }
    return status ? status : bot_recorder_close(recorder, error);
}

// Processes

static void become_child(pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    signal(SIGINT, SIG_IGN); // Ctrl-C is for the first process to deal with.
    signal(SIGTERM, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

/// No other status may mean success, since a bot could exit with it.
#define EXIT_ANSWERED 77

static _Noreturn void answer(struct replies *replies, bot_status status, const bot_error *error)
{
    if (status && !atomic_flag_test_and_set(&replies->has_failed)) {
        replies->failure = *error;
    }
    fflush(NULL);
    _exit(status ? EXIT_FAILURE : EXIT_ANSWERED);
}

/// `what` is the game that the process played.
static bot_status judge_exit(const struct replies *replies, int status, const char *what,
                             bot_error *error)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_ANSWERED) {
        return BOT_OK;
    }
    if (replies->failure.status) {
        return bot_fail(error, replies->failure.status, "%s", replies->failure.message);
    }
    return WIFEXITED(status)
               ? bot_fail(error, BOT_ERROR_MACHINE, "a bot ended the process in %s", what)
           : WTERMSIG(status) == SIGPROF
               ? bot_fail(error, BOT_ERROR_TIMEOUT, "a bot hung in %s", what)
               : bot_fail(error, BOT_ERROR_MACHINE, "a bot crashed in %s: %s", what,
                          strsignal(WTERMSIG(status)));
}

static bot_status await_future(struct game *game, bot_error *error)
{
    int status = 0;
    while (wait(&status) < 0 && errno == EINTR) {
    }
    game->replies->done++;
    return judge_exit(game->replies, status, "one of the futures", error);
}

static bot_status fork_futures(struct game *game, bot_error *error)
{
    const struct question *question = game->question;
    int total = ARMS * question->future_count;
    pid_t parent = getpid();
    bot_status status = reach_moment(game, NULL, error);
    fflush(NULL);
    for (int started = 0; !status && game->replies->done < total;) {
        long child = -1;
        if (started == total || started - game->replies->done == question->jobs) {
            status = await_future(game, error);
        } else if (!(status = bot_game_fork(game->shared.game, &child, error)) && child) {
            started++;
        } else if (!status) {
            become_child(parent);
            answer(game->replies,
                   play_future(game, started / ARMS, (enum arm)(started % ARMS), error), error);
        }
    }
    return status;
}

static bot_status await_job(const struct game *game, pid_t child, bot_error *error)
{
    const struct question *question = game->question;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (question->cancelled()) {
            kill(child, SIGKILL);
        } else if (game->replies->done) {
            question->progress(game->replies->done, ARMS * question->future_count, question->user);
        }
        poll(NULL, 0, POLL_MS);
    }
    return question->cancelled() ? bot_fail(error, BOT_ERROR_CANCELLED, "interrupted")
                                 : judge_exit(game->replies, status, "the recorded game", error);
}

/// Does a job in a new process. `futures` may be NULL.
static bot_status do_apart(bot_status (*job)(struct game *, bot_error *), struct game game,
                           struct future *futures, bot_error *error)
{
    size_t size = (size_t)game.question->future_count * sizeof *futures;
    game.replies = mmap(NULL, sizeof *game.replies + size, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (game.replies == MAP_FAILED) {
        return out_of_memory(error);
    }
    fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        become_child(parent);
        bot_status status = job(&game, error);
        for (size_t i = 0; game.players && i < game.question->seat_count; i++) {
            player_leave(&game.players[i]);
        }
        shared_game_close(&game.shared); // So that its server has gone when we have.
        answer(game.replies, status, error);
    }
    bot_status status = child > 0 ? await_job(&game, child, error)
                                  : bot_fail(error, BOT_ERROR_SYSTEM, "cannot start a process: %s",
                                             strerror(errno));
    if (futures) {
        memcpy(futures, game.replies->futures, size);
    }
    munmap(game.replies, sizeof *game.replies + size);
    return status;
}

bot_status whatif_check_past(const struct question *question, bot_error *error)
{
    return do_apart(check_past, (struct game){question}, NULL, error);
}

bot_status whatif_play(const struct question *question, struct future *futures, bot_error *error)
{
    return do_apart(fork_futures, (struct game){question}, futures, error);
}

bot_status whatif_record(const struct question *question, int future, enum arm arm,
                         const bot_recorder_options *options, bot_error *error)
{
    return do_apart(record_future, (struct game){question, .recording = options, future, arm}, NULL,
                    error);
}
