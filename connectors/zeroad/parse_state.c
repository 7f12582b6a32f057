// Reading the JSON state with which the game answers a step.
#include "base/array.h"
#include "bot/errors.h"
#include "connectors/zeroad/world.h"

#include <stdlib.h>
#include <string.h>

/// Far beyond any length or amount in a game, and well within a float and an int.
#define MAX_AMOUNT 1e9
#define MAX_TIME_MS 1e12

float za_bounded(double number)
{
    return (float)fmax(-MAX_AMOUNT, fmin(number, MAX_AMOUNT));
}

float za_amount(const json_t *value)
{
    return za_bounded(json_number_value(value));
}

static uint32_t entity_number(const json_t *value)
{
    json_int_t number = json_integer_value(value);
    return number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bot_activity read_activity(const json_t *entity)
{
    static const struct {
        const char *part;
        bot_activity activity;
    } states[] = {
        {".COMBAT", BOT_ACTIVITY_FIGHTING},
        {".GATHER", BOT_ACTIVITY_GATHERING},
        {".RETURNRESOURCE", BOT_ACTIVITY_GATHERING},
        {".REPAIR", BOT_ACTIVITY_BUILDING},
        {".IDLE", BOT_ACTIVITY_IDLE},
        {".WALKING", BOT_ACTIVITY_WALKING},
        {".APPROACHING", BOT_ACTIVITY_WALKING},
        {".PATROL", BOT_ACTIVITY_WALKING},
        {".FLEEING", BOT_ACTIVITY_WALKING},
    };
    const char *state = text_at(entity, "unitAIState");
    if (!*state) {
        bool is_busy = json_array_size(json_object_get(entity, "trainingQueue")) > 0;
        return is_busy ? BOT_ACTIVITY_TRAINING : BOT_ACTIVITY_IDLE;
    }
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        if (strstr(state, states[i].part)) {
            return states[i].activity;
        }
    }
    return BOT_ACTIVITY_OTHER;
}

static bot_unit_kind read_kind(const json_t *entity)
{
    const char *type = text_at(entity, "template");
    return json_object_get(entity, "unitAIState") ? BOT_UNIT_MOBILE
           : starts_with(type, ZA_SITE)           ? BOT_UNIT_SITE
           : starts_with(type, "structures/")     ? BOT_UNIT_BUILDING
                                                  : BOT_UNIT_OTHER;
}

static bool regards(const json_t *player, const char *relation, int other)
{
    return json_is_true(json_array_get(json_object_get(player, relation), (size_t)other));
}

/// The game counts nature as everyone's enemy, and gives it the units of the defeated.
static bot_side read_side(const json_t *us, int player, int owner)
{
    return owner <= 0                      ? BOT_SIDE_NEUTRAL
           : owner == player               ? BOT_SIDE_OWN
           : regards(us, "isEnemy", owner) ? BOT_SIDE_ENEMY
           : regards(us, "isAlly", owner)  ? BOT_SIDE_ALLY
                                           : BOT_SIDE_NEUTRAL;
}

/// An alliance shares no sight until the player has the technology for that, and then only if the
/// ally returns it.
static bool sees_by_ally(const json_t *us, int ally)
{
    return json_is_true(json_object_get(us, "hasSharedLos")) && regards(us, "isMutualAlly", ally);
}

static struct za_entity read_entity(const json_t *json, const json_t *us, int player)
{
    const json_t *position = json_object_get(json, "position");
    const json_t *order = json_array_get(json_object_get(json, "unitAIOrderData"), 0);
    int owner = (int)za_amount(json_object_get(json, "owner"));
    const json_t *queue = json_object_get(json, "trainingQueue");
    const json_t *newest = json_array_get(queue, json_array_size(queue) - 1);
    float heading = za_amount(json_object_get(json, "angle")) / BOT_RADIANS_PER_DEGREE;
    struct za_entity entity = {
        .number = entity_number(json_object_get(json, "id")),
        .target = entity_number(json_object_get(order, "target")),
        .holder = entity_number(json_object_get(json, "garrisonHolderID")),
        .owner = owner,
        .idle = json_is_true(json_object_get(json, "idle")),
        .last_batch = entity_number(json_object_get(newest, "id")),
        .unit =
            {
                .kind = read_kind(json),
                .side = read_side(us, player, owner),
                .position = {za_amount(json_array_get(position, 0)),
                             za_amount(json_array_get(position, 1))},
                .yaw = bot_angle_wrap(90 - heading),
                .health = fmaxf(0, za_amount(json_object_get(json, "hitpoints"))),
                .activity = read_activity(json),
            },
    };
    entity.unit.withholds_sight = entity.unit.side == BOT_SIDE_ALLY && !sees_by_ally(us, owner);
    bot_text_copy(entity.unit.type, sizeof entity.unit.type, text_at(json, "template"));
    return entity;
}

static int by_number(const void *left, const void *right)
{
    const struct za_entity *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

/// A holder may be held itself, as a ram is on a ship.
static void place_garrisons(struct za_state *state)
{
    enum {
        MAX_DEPTH = 4
    };
    for (size_t i = 0; i < state->count; i++) {
        const struct za_entity *holder = &state->entities[i];
        for (int depth = 0; depth < MAX_DEPTH && (holder = za_state_find(state, holder->holder));
             depth++) {
            state->entities[i].unit.position = holder->unit.position;
        }
    }
}

static bot_status read_entities(json_t *entities, const json_t *us, int player,
                                struct za_state *state, bot_error *error)
{
    if (json_object_size(entities) > ZA_MAX_ENTITIES) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "its state has more than %d entities",
                        ZA_MAX_ENTITIES);
    }
    state->entities = calloc(json_object_size(entities) + 1, sizeof *state->entities);
    if (!state->entities) {
        return out_of_memory(error);
    }
    for (void *at = json_object_iter(entities); at; at = json_object_iter_next(entities, at)) {
        struct za_entity entity = read_entity(json_object_iter_value(at), us, player);
        if (!entity.number || !*entity.unit.type) {
            return bot_fail(error, BOT_ERROR_PROTOCOL,
                            "its entity \"%.20s\" lacks an id or a template",
                            json_object_iter_key(at));
        }
        state->entities[state->count++] = entity;
    }
    qsort(state->entities, state->count, sizeof *state->entities, by_number);
    place_garrisons(state);
    return BOT_OK;
}

/// When the last units of both sides fall in one turn, nobody has won.
static bot_result read_result(const json_t *players, const json_t *us)
{
    if (strcmp(text_at(us, "state"), "defeated") != 0) {
        return strcmp(text_at(us, "state"), "won") == 0 ? BOT_RESULT_WON : BOT_RESULT_UNFINISHED;
    }
    for (size_t i = 1; i < json_array_size(players); i++) {
        if (strcmp(text_at(json_array_get(players, i), "state"), "defeated") != 0) {
            return BOT_RESULT_LOST;
        }
    }
    return BOT_RESULT_DRAW;
}

static void read_stocks(const json_t *us, bot_stock stocks[static ZA_STOCKS])
{
    static const bot_stock kinds[ZA_STOCKS] = {{"food"}, {"wood"}, {"stone"}, {"metal"}};
    const json_t *counts = json_object_get(us, "resourceCounts");
    for (size_t i = 0; i < ZA_STOCKS; i++) {
        stocks[i] = kinds[i];
        stocks[i].amount = za_amount(json_object_get(counts, kinds[i].name));
    }
}

bot_status za_state_read(const json_t *reply, int player, struct za_state *state, bot_error *error)
{
    *state = (struct za_state){0};
    const json_t *time = json_object_get(reply, "timeElapsed");
    const json_t *size = json_object_get(reply, "mapSize");
    const json_t *players = json_object_get(reply, "players");
    json_t *entities = json_object_get(reply, "entities");
    double ms = json_number_value(time);
    const char *missing = !json_is_number(time) || ms < 0 || ms > MAX_TIME_MS ? "timeElapsed"
                          : za_amount(size) <= 0                              ? "mapSize"
                          : !json_is_array(players)                           ? "players"
                          : !json_is_object(entities)                         ? "entities"
                                                                              : NULL;
    if (missing) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "its state has no sound \"%s\"", missing);
    }
    const json_t *us = json_array_get(players, (size_t)player);
    if (!us) {
        return bot_fail(error, BOT_ERROR_REFUSED, "the match has no player %d", player);
    }
    state->time = (fsm_time)(ms * 1000);
    state->map_size = za_amount(size);
    state->result = read_result(players, us);
    read_stocks(us, state->stocks);
    return read_entities(entities, us, player, state, error);
}

struct za_batch za_next_batch(const json_t *reply, uint32_t number, uint32_t after)
{
    char key[16];
    snprintf(key, sizeof key, "%u", number);
    const json_t *entity = json_object_get(json_object_get(reply, "entities"), key);
    const json_t *queue = json_object_get(entity, "trainingQueue");
    for (size_t i = 0; i < json_array_size(queue); i++) {
        const json_t *item = json_array_get(queue, i);
        struct za_batch batch = {entity_number(json_object_get(item, "id")),
                                 text_at(item, "unitTemplate"),
                                 (int)za_amount(json_object_get(item, "count"))};
        if (batch.id > after && *batch.type) {
            return batch;
        }
    }
    return (struct za_batch){.type = ""};
}

void za_state_clear(struct za_state *state)
{
    free(state->entities);
    *state = (struct za_state){0};
}

struct za_entity *za_state_find(const struct za_state *state, uint32_t number)
{
    if (!number || !state->count) {
        return NULL;
    }
    struct za_entity key;
    key.number = number;
    return bsearch(&key, state->entities, state->count, sizeof key, by_number);
}

const struct za_entity *za_state_find_id(const struct za_state *state, bot_id id)
{
    // An id is the number that the entity first had, and most entities still have it.
    const struct za_entity *entity = za_state_find(state, id.index);
    if (entity && bot_id_equal(entity->unit.id, id)) {
        return entity;
    }
    for (size_t i = 0; i < state->count; i++) {
        if (bot_id_equal(state->entities[i].unit.id, id)) {
            return &state->entities[i];
        }
    }
    return NULL;
}
