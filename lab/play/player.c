#include "lab/play/player.h"

#include "base/c_locale.h"
#include "bot/errors.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define SEAT_SEED_SHIFT 48 // far from the seeds of the runs that a script would try next

static void mark_bot_code(struct player *player, bool is_entering)
{
    if (player->options.on_bot_code) {
        player->options.on_bot_code(player, is_entering);
    }
}

struct unit_watcher {
    struct tally_watch tally;
    max_align_t data[];
};

static void watch_unit(bot_unit_agent *unit, void *user)
{
    struct player *player = user;
    struct unit_watcher *watcher = unit->watcher =
        calloc(1, sizeof *watcher + player->options.unit_data_size);
    if (!watcher) {
        player->is_out_of_memory = true;
        return;
    }
    tally_follow(&player->tally, unit, &watcher->tally);
    if (player->options.on_unit_joined) {
        player->options.on_unit_joined(player, unit, watcher->data);
    }
}

static void forget_unit(bot_unit_agent *unit, void *user)
{
    struct player *player = user;
    struct unit_watcher *watcher = unit->watcher;
    if (!watcher) {
        return;
    }
    if (player->options.on_unit_left) {
        player->options.on_unit_left(player, unit, watcher->data);
    }
    fsm_exec_remove_observer(unit->exec, &watcher->tally.observer);
    free(watcher);
}

static void log_for_chart(const char *label, const char *text, void *user)
{
    const struct player *player = user;
    bot_log(bot_client_agent(player->client), BOT_LOG_INFO, "%s%s%s", label,
            *label && *text ? ": " : "", text);
}

static void warn_for_chart(uint32_t line, const char *text, void *user)
{
    const struct player *player = user;
    bot_log(bot_client_agent(player->client), BOT_LOG_WARNING, "line %u of the chart: %s", line,
            text);
}

static bool has_scripts(const fsm_machine *machine)
{
    return machine && fsm_machine_language(machine);
}

/// A host has a whole ECMAScript heap, so a bot that can have no use for one gets none.
static bool needs_script_host(const struct player_options *options)
{
    const bot_client_options *client = &options->client;
    return has_scripts(client->machine) || has_scripts(client->unit_machine) ||
           options->reload_count || (options->may_be_edited && client->machine);
}

static bot_status make_client(struct player *player, bot_error *error)
{
    struct player_options *options = &player->options;
    bot_client_options *client = &options->client;
    if (options->compiled) {
        bot_status status =
            options->laid_out ? BOT_OK : bot_copy_lay_out(&player->copy, options->compiled, error);
        status =
            status ? status : bot_copy_load(&player->copy, options->compiled, options->name, error);
        if (status) {
            return status;
        }
        options->bot = player->copy.def;
        client->machine = player->copy.machines[OF_BOT];
        client->unit_machine = player->copy.machines[OF_UNITS];
    }
    if (needs_script_host(options)) {
        client->host = fsm_scxml_host_create(
            &(fsm_scxml_host_options){log_for_chart, warn_for_chart, player, .seed = client->seed});
    }
    return bot_client_create(options->bot, client, &player->client, error);
}

/// Luck belongs to the seat, so that the two games of a pair differ only in who sits where.
uint64_t player_seed(uint64_t game_seed, size_t seat)
{
    return seat > 0 ? (game_seed + ((uint64_t)seat << SEAT_SEED_SHIFT)) & INT64_MAX : game_seed;
}

void player_reseed(struct player *player, uint64_t seed)
{
    bot_client_options *client = &player->options.client;
    client->seed = player_seed(seed, player->options.seat);
    bot_client_reseed(player->client, client->seed);
    if (client->host) {
        fsm_scxml_host_reseed(client->host, client->seed);
    }
}

bot_status player_open(struct player *player, const struct player_options *options,
                       bot_error *error)
{
    struct bot_copy copy = options->laid_out ? *options->laid_out : (struct bot_copy){0};
    *player = (struct player){*options, .copy = copy};
    bot_client_options *client = &player->options.client;
    client->seed = player_seed(client->seed, options->seat);
    client->unit_joined = watch_unit;
    client->unit_left = forget_unit;
    client->user = player;
    mark_bot_code(player, true);
    bot_status status = make_client(player, error);
    mark_bot_code(player, false);
    return status || tally_begin(&player->tally, player->client) ? status : out_of_memory(error);
}

static bot_status wait_for_tick(struct player *player, bot_observation *observation,
                                bot_error *error)
{
    bot_status status = player->connector.sense(player->connector.user, observation, error);
    if (!status) {
        player->time = observation->time;
        player->is_over = observation->over;
    }
    return status;
}

bot_status player_await(struct player *player, bot_error *error)
{
    if (player->has_next) {
        return BOT_OK;
    }
    player->next = (bot_observation){0};
    bot_status status = wait_for_tick(player, &player->next, error);
    player->has_next = !status;
    return status;
}

// The player's connector as the client sees it: the waits for the game are not the bot's own time.

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct player *player = user;
    if (player->has_next) {
        *observation = player->next;
        player->has_next = false;
        return BOT_OK;
    }
    mark_bot_code(player, false);
    bot_status status = wait_for_tick(player, observation, error);
    mark_bot_code(player, true);
    return status;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    struct player *player = user;
    mark_bot_code(player, false);
    bot_status status = player->connector.act(player->connector.user, command, error);
    mark_bot_code(player, true);
    return status;
}

static bot_status make_reload(bot_client *client, const struct reload *reload, bot_error *error)
{
    if (reload->machine) {
        return bot_client_reload(client, reload->machine, error);
    }
    bot_error fault;
    bot_status status = bot_client_change(client, &(bot_change){&reload->setting, 1}, &fault);
    return status ? bot_fail(error, status, "cannot set %s after %.2f s, as the recording did: %s",
                             reload->setting.name, fsm_time_seconds(reload->time), fault.message)
                  : BOT_OK;
}

bot_status player_reload_for(struct player *player, fsm_time next_tick, bot_error *error)
{
    const struct player_options *options = &player->options;
    bot_status status = BOT_OK;
    while (!status && player->reloads_done < options->reload_count &&
           options->reloads[player->reloads_done].time <= next_tick) {
        status = make_reload(player->client, &options->reloads[player->reloads_done++], error);
    }
    return status;
}

static bot_status finish_tick(struct player *player, bot_error *error)
{
    const bot_client_options *client = &player->options.client;
    const fsm_error *breakdown = client->host ? fsm_scxml_host_breakdown(client->host) : NULL;
    if (breakdown) {
        return bot_fail(error, BOT_ERROR_MACHINE, "%s", breakdown->message);
    }
    tally_count(&player->tally);
    return player->is_out_of_memory ? out_of_memory(error)
           : client->recorder       ? bot_recorder_check(client->recorder, error)
                                    : BOT_OK;
}

bot_status player_tick(struct player *player, bot_error *error)
{
    bot_connector connector = {player->connector.game, sense, act, .user = player};
    mark_bot_code(player, true);
    bot_status status = player_reload_for(
        player, player->tally.ticks ? player->time + !player->has_next : 0, error);
    status = status ? status : bot_client_tick(player->client, &connector, error);
    mark_bot_code(player, false);
    return status ? status : finish_tick(player, error);
}

bot_status player_answer(struct player *player, const bot_observation *observation,
                         const bot_view *view, struct wish *wish, bot_error *error)
{
    bot_status status = client_take_view(player->client, observation, view, error);
    if (!status && !observation->over) {
        *wish = client_wish(player->client);
        status = bot_client_check(player->client, error);
    }
    if (status || observation->over) {
        bot_client_stop(player->client);
    }
    return status ? status : finish_tick(player, error);
}

void player_locate(const struct player *player, struct forfeit *forfeit)
{
    struct whereabouts place = player->client        ? client_whereabouts(player->client)
                               : player->is_closing  ? (struct whereabouts){"", "unloading"}
                               : player->options.bot ? (struct whereabouts){"", "build"}
                                                     : (struct whereabouts){"", "loading"};
    bot_text_copy(forfeit->state, sizeof forfeit->state, place.state);
    bot_text_copy(forfeit->hook, sizeof forfeit->hook, place.hook);
}

void player_stop(struct player *player)
{
    mark_bot_code(player, true);
    bot_client_stop(player->client);
    mark_bot_code(player, false);
}

void player_leave(struct player *player)
{
    if (player->connector.close) {
        player->connector.close(player->connector.user);
    }
    player->connector = (bot_connector){0};
}

void player_close(struct player *player)
{
    mark_bot_code(player, true);
    bot_client_destroy(player->client);
    player->client = NULL;
    player->is_closing = true;
    tally_free(&player->tally);
    fsm_scxml_host_destroy(player->options.client.host);
    bot_copy_close(&player->copy);
    mark_bot_code(player, false);
    player_leave(player);
}

bot_status shared_game_seat(struct shared_game *shared, struct player *player,
                            const bot_join_options *options, bot_error *error)
{
    if (!shared->radio && !(shared->radio = bot_radio_create())) {
        return out_of_memory(error);
    }
    bot_status status = bot_game_join(shared->game, options, &player->connector, error);
    return status ? status : bot_radio_attach(shared->radio, &player->connector, error);
}

void shared_game_close(struct shared_game *shared)
{
    bot_radio_destroy(shared->radio);
    bot_game_close(shared->game);
}

// Taking turns

struct turn_threads {
    turn_function *turn;
    void *user;
    pthread_mutex_t gate; ///< Held until all the threads are there, or cannot be.
    bool is_off;
};

struct turn_thread {
    struct turn_threads *shared;
    size_t index;
    pthread_t thread;
};

static void play_in_order(size_t count, turn_function *turn, void *user)
{
    bool has_left[BOT_MAX_SEATS] = {0};
    for (size_t playing = count; playing;) {
        for (size_t i = 0; i < count; i++) {
            if (!has_left[i] && !turn(i, user)) {
                has_left[i] = true;
                playing--;
            }
        }
    }
}

static void *play_alone(void *user)
{
    const struct turn_thread *own = user;
    struct turn_threads *shared = own->shared;
    pthread_mutex_lock(&shared->gate);
    bool plays = !shared->is_off;
    pthread_mutex_unlock(&shared->gate);
    locale_t process_wide = c_locale_enter(); // which a bot may set
    while (plays) {
        plays = shared->turn(own->index, shared->user);
    }
    c_locale_leave(process_wide);
    return NULL;
}

bot_status take_turns(size_t count, bool is_in_order, turn_function *turn, void *user,
                      bot_error *error)
{
    if (count > BOT_MAX_SEATS) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a game has at most %d players", BOT_MAX_SEATS);
    }
    if (is_in_order || count == 1) {
        play_in_order(count, turn, user);
        return BOT_OK;
    }
    struct turn_threads shared = {turn, user, PTHREAD_MUTEX_INITIALIZER};
    struct turn_thread threads[BOT_MAX_SEATS];
    size_t started = 0;
    int failure = 0;
    pthread_mutex_lock(&shared.gate);
    while (started < count && !failure) {
        threads[started] = (struct turn_thread){&shared, started};
        failure = pthread_create(&threads[started].thread, NULL, play_alone, &threads[started]);
        started += !failure;
    }
    shared.is_off = failure;
    pthread_mutex_unlock(&shared.gate);
    for (size_t i = 0; i < started; i++) {
        pthread_join(threads[i].thread, NULL);
    }
    return failure ? bot_fail(error, BOT_ERROR_SYSTEM, "cannot start a thread for bot %zu: %s",
                              started + 1, strerror(failure))
                   : BOT_OK;
}
