#include "tests/games/openarena/game.h"

#include "connectors/openarena/server/server.h"
#include "tests/support/scratch.h"

#include <stdio.h>

const char *game_log(void)
{
    return scratch_read(scratch_path("games.log"), NULL);
}

int count_in(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

struct game *game_start(const char *map, bot_mode mode, const char *settings)
{
    static struct game game;
    bot_join_options options = {.timeout = GAME_TIMEOUT,
                                .game = {mode, .log_path = scratch_path("games.log")}};
    struct oa_archives *archives;
    bot_error error;
    game = (struct game){.shared.has_begun = true};
    ck_assert_msg(!oa_archives_open(&archives, &error) &&
                      !oa_server_start(archives, &options, &game.shared.server, &error),
                  "%s", error.message);
    oa_archives_close(archives);

    char line[BOT_TEXT_SIZE];
    snprintf(line, sizeof line, "%s; devmap %s", settings, map);
    oa_setup_rules(oa_server_lockstep(game.shared.server), &options.game);
    game_command(&game, line);
    ck_assert_msg(!oa_server_run_commands(game.shared.server, &error), "%s", error.message);
    return &game;
}

void game_command(struct game *game, const char *line)
{
    oa_lockstep_command(oa_server_lockstep(game->shared.server), line);
}

static void build_idle(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){.name = "idle"});
    fsm_builder_set_initial(builder, "idle");
}

void game_give_senses(struct player *player, const bot_client_options *options)
{
    static const bot_def onlooker = {"onlooker", .build = build_idle};
    ck_assert_msg(!bot_client_create(&onlooker, options, &player->client, &player->error), "%s",
                  player->error.message);
    player->view = bot_client_agent(player->client)->view;
}

static void perceive(struct player *player)
{
    ck_assert_msg(!bot_client_observe(player->client, &player->seen, &player->error), "%s",
                  player->error.message);
    for (size_t i = 0; i < player->view->sound_count; i++) {
        const bot_sound *sound = &player->view->sounds[i];
        player->heard[sound->kind]++;
        player->last_heard[sound->kind] = *sound;
    }
}

static void sense(struct player *player)
{
    player->status = player->connector.sense(player->connector.user, &player->seen, &player->error);
    for (size_t i = 0; !player->status && i < player->seen.event_count; i++) {
        const bot_event *event = &player->seen.events[i];
        player->counts[event->kind]++;
        player->latest[event->kind] = *event;
    }
    if (!player->status && player->client) {
        perceive(player);
    }
}

struct player *game_try_join(struct game *game, const char *name, bot_team team)
{
    struct player *player = &game->players[game->player_count++];
    bot_join_options options = {
        .name = name ? name : "Botwright", .team = team, .timeout = GAME_TIMEOUT};
    player->status = oa_connector_join(&game->shared, &options, &player->connector, &player->error);
    // Joining took some steps, the last of which the others have yet to see too.
    for (struct player *each = game->players; !player->status && each <= player; each++) {
        sense(each);
    }
    return player;
}

struct player *game_join(struct game *game, const char *name, bot_team team)
{
    struct player *player = game_try_join(game, name, team);
    ck_assert_msg(!player->status, "%s", player->error.message);
    return player;
}

void game_tick(struct game *game)
{
    for (struct player *player = game->players; player < game->players + game->player_count;
         player++) {
        if (!player->status) {
            player->status =
                player->connector.act(player->connector.user, &player->command, &player->error);
            player->command.say = NULL;
        }
    }
    for (struct player *player = game->players; player < game->players + game->player_count;
         player++) {
        if (!player->status) {
            sense(player);
        }
    }
}

void game_play(struct game *game, double seconds)
{
    for (long ticks = lround(seconds * 20); ticks > 0; ticks--) {
        game_tick(game);
    }
}

void game_cheat(struct game *game, struct player *player, const char *command)
{
    struct oa_client *client = oa_connector_client(&player->connector);
    GAME_PLAY_UNTIL(game, oa_client_command(client, command));
    GAME_PLAY_UNTIL(game, client->commands_acknowledged == client->command_count);
}

void game_place(struct game *game, struct player *player, bot_vec position)
{
    char command[64];
    snprintf(command, sizeof command, "setviewpos %.0f %.0f %.0f 0", position.x, position.y,
             position.z);
    game_tick(game); // A move makes up for all the time since the last, which must not be long.
    game_cheat(game, player, command);
    bot_vec before;
    do {
        before = player->seen.self.position;
        game_play(game, 0.2);
    } while (bot_distance(before, player->seen.self.position) > 1);
}
