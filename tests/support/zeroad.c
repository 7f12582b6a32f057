#include "tests/support/zeroad.h"

/// Long enough for a machine that is busy with other things.
#define TIMEOUT FSM_SECONDS(20)

struct general general_join(const char *url, bot_join_options options)
{
    struct general general = {0};
    options.timeout = options.timeout ? options.timeout : TIMEOUT;
    bot_status status = bot_connect(url, &options, &general.connector, &general.error);
    status = status
                 ? status
                 : general.connector.sense(general.connector.user, &general.seen, &general.error);
    ck_assert_msg(!status, "%s", general.error.message);
    return general;
}

bot_status general_try_turn(struct general *general, const bot_unit_command *orders, size_t count)
{
    const bot_connector *connector = &general->connector;
    bot_command command = {.units = orders, .unit_count = count};
    bot_status status = connector->act(connector->user, &command, &general->error);
    return status ? status : connector->sense(connector->user, &general->seen, &general->error);
}

void general_turn(struct general *general, const bot_unit_command *orders, size_t count)
{
    ck_assert_msg(!general_try_turn(general, orders, count), "%s", general->error.message);
}

const bot_unit *general_unit(const struct general *general, bot_id id)
{
    for (size_t i = 0; i < general->seen.unit_count; i++) {
        if (bot_id_equal(general->seen.units[i].id, id)) {
            return &general->seen.units[i];
        }
    }
    ck_abort_msg("there is no unit %u", id.index);
}

bot_id general_find(const struct general *general, bot_side side, const char *part, int nth)
{
    for (size_t i = 0; i < general->seen.unit_count; i++) {
        const bot_unit *unit = &general->seen.units[i];
        if (unit->side == side && strstr(unit->type, part) && nth-- == 0) {
            return unit->id;
        }
    }
    return (bot_id){0};
}

const bot_event *general_event(const struct general *general, bot_event_kind kind, bot_id id)
{
    for (size_t i = 0; i < general->seen.event_count; i++) {
        const bot_event *event = &general->seen.events[i];
        if (event->kind == kind && bot_id_equal(event->other, id)) {
            return event;
        }
    }
    return NULL;
}

float general_stock(const struct general *general, const char *name)
{
    for (size_t i = 0; i < general->seen.stock_count; i++) {
        if (strcmp(general->seen.stocks[i].name, name) == 0) {
            return general->seen.stocks[i].amount;
        }
    }
    ck_abort_msg("there is no stock of %s", name);
}

void general_leave(struct general *general)
{
    general->connector.close(general->connector.user);
}

struct running_game running_game_start(void)
{
    struct running_game game = {.rl.options.timeout = TIMEOUT};
    struct za_setup setup;
    bot_error error;
    bot_status status = za_setup_make("combat_demo", &game.rl.options, &setup, &error);
    status = status ? status : za_server_start(&setup, &game.rl.options, &game.server, &error);
    ck_assert_msg(!status, "%s", error.message);
    struct address address = {"127.0.0.1", za_server_port(game.server)};
    game.rl.http = http_client_create(&address, "the game");
    return game;
}

void running_game_call(const struct running_game *game, uint32_t entity, const char *component,
                       const char *call)
{
    char function[256];
    snprintf(function, sizeof function, "id=>{Engine.QueryInterface(id,IID_%s).%s;return id}",
             component, call);
    json_t *entities = json_pack("[I]", (json_int_t)entity), *results;
    bot_error error;
    ck_assert_msg(!za_rl_map(&game->rl, function, entities, &results, &error), "%s: %s", function,
                  error.message);
    json_decref(results);
    json_decref(entities);
}

void running_game_stop(struct running_game *game)
{
    http_client_destroy(game->rl.http);
    za_server_stop(game->server);
}
