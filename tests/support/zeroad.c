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

void general_expect_drop(const struct general *us, bot_id unit, const char *words)
{
    for (size_t i = 0; i < us->seen.event_count; i++) {
        const bot_event *event = &us->seen.events[i];
        if (event->kind == BOT_EVENT_ORDER_DROPPED && bot_id_equal(event->other, unit) &&
            strstr(event->text, words)) {
            return;
        }
    }
    ck_abort_msg("no event says: %s", words);
}

void general_try_purchases(struct general *us)
{
    bot_id centre = general_find(us, BOT_SIDE_OWN, "civil_centre", 0), workers[4];
    for (int i = 0; i < 4; i++) {
        workers[i] = general_find(us, BOT_SIDE_OWN, "support", i);
    }
    bot_unit_command train = {centre, BOT_TASK_TRAIN, .count = 1};
    bot_text_copy(train.type, sizeof train.type, general_unit(us, workers[0])->type);
    bot_unit_command too_many = train;
    too_many.count = 50;
    bot_vec point = bot_vec_add(general_unit(us, centre)->position, (bot_vec){42, 0});
    GENERAL_ORDER(
        us, train, too_many,
        {centre, BOT_TASK_TRAIN, .type = "units/pers/infantry_archer_b", .count = 1}, train,
        {workers[0], BOT_TASK_CONSTRUCT, .point = point, .type = "structures/athen/house"},
        {workers[1], BOT_TASK_CONSTRUCT, .point = point, .type = "structures/athen/house"},
        {workers[2], BOT_TASK_CONSTRUCT, .point = {point.x - 42, point.y + 60},
         .type = "structures/athen/fortress"});
    ck_assert(general_stock(us, "food") == 200 && general_stock(us, "wood") < 300);
    general_expect_drop(us, centre, "it costs too much");
    general_expect_drop(us, centre,
                        "cannot train \"units/pers/infantry_archer_b\": the unit makes only other "
                        "types, such as units/athen/support_");
    general_expect_drop(us, workers[1], "cannot stand there");
    general_expect_drop(us, workers[2], "it needs a later phase");
    ck_assert_uint_eq(us->seen.event_count, 4);

    // The batches of the turn before vouch for no later order.
    too_many.count = 4;
    GENERAL_ORDER(us, too_many, train);
    ck_assert(general_stock(us, "food") == 0 && us->seen.event_count == 1);
    general_expect_drop(us, centre, "it costs too much");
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
