// The game of a run: seating the players, giving them their turns, and the summary.
#include "bot/errors.h"
#include "cli/rescue.h"
#include "cli/run/run.h"
#include "lab/live/party.h"

#include <botwright/bot/team.h>

#include <stdlib.h>
#include <string.h>

/// Where the players sit. One that plays alone needs neither a shared game nor a radio.
struct table {
    bot_game *game;
    bot_radio *radio;
    char title[BOT_NAME_SIZE]; ///< "OpenArena", or "" until all are seated.
};

static bot_status seat(const struct table *table, struct player *player, bot_error *error)
{
    bot_error fault;
    bot_status status = bot_game_join(table->game, &player->join, &player->connector, &fault);
    status = status ? status : bot_radio_attach(table->radio, &player->connector, &fault);
    return status ? bot_fail(error, status, "%s: %s", player->join.name, fault.message) : BOT_OK;
}

static bot_status seat_all(struct run *run, struct table *table, bot_error *error)
{
    if (run->player_count == 1) {
        return bot_connect(run->url, &run->players->join, &run->players->connector, error);
    }
    table->radio = bot_radio_create();
    bot_status status = table->radio ? bot_game_open(run->url, &run->join, &table->game, error)
                                     : out_of_memory(error);
    for (size_t i = 0; status == BOT_OK && i < run->player_count; i++) {
        status = seat(table, &run->players[i], error);
    }
    return status ? status : bot_game_begin(table->game, error);
}

static void leave(struct player *player)
{
    if (player->connector.close) {
        player->connector.close(player->connector.user);
    }
    player->connector = (bot_connector){0};
}

static void clear_table(struct run *run, const struct table *table)
{
    for (size_t i = 0; i < run->player_count; i++) {
        leave(&run->players[i]);
    }
    bot_radio_destroy(table->radio);
    bot_game_close(table->game);
}

static bool has_failed(const struct player *player)
{
    return player->status != BOT_OK && player->status != BOT_ERROR_CANCELLED;
}

/// A player that is through gives up its seat, or the game would wait for it. The last keeps its
/// own until the summary is out, since leaving may mean waiting for a server to stop.
static bool give_turn(size_t member, void *user)
{
    struct run *run = user;
    struct player *player = &run->players[member];
    if (player_take_turn(player)) {
        return true;
    }
    player_stop(player);
    pthread_mutex_lock(&run->lock);
    if (--run->playing) {
        if (has_failed(player) && !run->quiet) {
            narrator_tell(&player->narrator, LINE_ALARM, "drops out: %s", player->error.message);
        }
        leave(player);
    }
    pthread_mutex_unlock(&run->lock);
    return false;
}

static json_t *summarise(struct player *player, const char *game)
{
    char name[BOT_NAME_SIZE];
    bot_text_copy(name, sizeof name, player->join.name);
    if (!player->tally.ticks) {
        player->tally.is_strategy = player->def->units; // No level has told it.
    }
    json_t *summary = json_pack("{ss ss sI}", "name", name, "game", game, "seed",
                                (json_int_t)player->options.seed);
    json_object_update_new(summary, tally_json(&player->tally));
    if (player->run->player_count > 1) {
        bot_team team = bot_client_agent(player->client)->view->self.team;
        const char *colour = team == BOT_TEAM_RED ? "red" : "blue";
        json_object_set_new(summary, "team", team ? json_string(colour) : json_null());
    }
    if (has_failed(player)) {
        json_object_set_new(summary, "error", json_string(player->error.message));
    }
    return summary;
}

static void print_summary_as_json(const struct run *run, const char *game)
{
    json_t *summary = summarise(run->players, game);
    if (run->player_count > 1) {
        json_t *bots = json_array();
        for (size_t i = 0; i < run->player_count; i++) {
            json_array_append_new(bots, summarise(&run->players[i], game));
        }
        json_object_set_new(summary, "bots", bots);
    }
    print_json(summary);
    json_decref(summary);
}

static void print_summary(const struct run *run, const char *game)
{
    bool any_played = false;
    bool any_failed = false;
    for (size_t i = 0; i < run->player_count; i++) {
        any_played |= run->players[i].tally.ticks > 0;
        any_failed |= has_failed(&run->players[i]);
    }
    if (!any_played && any_failed) {
        return;
    }
    if (!any_played) {
        fprintf(stderr, "Cancelled before the game at %s began.\n", run->url);
    }
    if (option_text(run->arguments, "json")) {
        print_summary_as_json(run, game);
        return;
    }
    for (size_t i = 0; i < run->player_count; i++) {
        char name[BOT_NAME_SIZE];
        bot_text_copy(name, sizeof name, run->players[i].join.name);
        if (run->players[i].tally.ticks) {
            tally_print(&run->players[i].tally, name, stdout);
        }
    }
}

static void warn_of_missed_ticks(const struct run *run)
{
    for (size_t i = 0; i < run->player_count; i++) {
        const struct tally *tally = &run->players[i].tally;
        if (tally_has_missed_many(tally)) {
            fail("warning: %s %s, which may have changed the result; slow the server down, lighten "
                 "the load, or play arena:MAP or openarena:MAP, which wait for the bot",
                 run->players[i].join.name,
                 describe_missed_ticks((double)tally->missed_ticks, (double)tally->ticks).text);
        }
    }
}

static int tell_failures(const struct run *run)
{
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < run->player_count; i++) {
        const struct player *player = &run->players[i];
        if (has_failed(player)) {
            status = run->player_count == 1
                         ? fail("%s", player->error.message)
                         : fail("%s: %s", player->join.name, player->error.message);
        }
    }
    return status;
}

static bot_status play_at(struct run *run, struct table *table, bot_error *error)
{
    bot_text_copy(table->title, sizeof table->title, run->players->connector.game);
    if (!run->quiet && run->is_guest) {
        fprintf(stderr, "Joined %s; waiting for the first tick.\n", table->title);
    }
    run->playing = run->player_count;
    bool in_turn = !table->game || bot_game_is_lockstep(table->game);
    return party_play(run->player_count, in_turn, give_turn, run, error);
}

static int join_and_play(struct run *run)
{
    struct table table = {0};
    bot_error error;
    bot_status status = seat_all(run, &table, &error);
    status = status ? status : play_at(run, &table, &error);
    bool is_off = status != BOT_OK && status != BOT_ERROR_CANCELLED;
    if (!is_off) {
        print_summary(run, table.title);
        fflush(stdout);
        warn_of_missed_ticks(run);
    }
    clear_table(run, &table);
    return is_off ? fail("%s", error.message) : tell_failures(run);
}

int play(struct run *run)
{
    screen_begin(&run->screen, option_text(run->arguments, "watch"));
    catch_interrupts();
    rescue_catch_crashes();
    bool ok = true;
    for (size_t i = 0; ok && i < run->player_count; i++) {
        ok = player_begin(&run->players[i]);
    }
    int status = ok ? join_and_play(run) : EXIT_FAILED;
    for (size_t i = 0; i < run->player_count; i++) {
        player_end(&run->players[i]);
    }
    return status;
}
