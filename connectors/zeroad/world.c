#include "connectors/zeroad/world.h"

#include "bot/errors.h"
#include "connectors/zeroad/lineage.h"

#include <stdlib.h>
#include <string.h>

#define MAX_HEALTH_OF "id=>Engine.QueryInterface(id,IID_Health).GetMaxHitpoints()"

/// Less than this is rounding, not a wound.
#define SCRATCH 0.001F

static bot_status describe(struct za_world *world, const struct za_remote *remote,
                           struct za_entity *entity, bot_error *error)
{
    bot_unit *unit = &entity->unit;
    struct za_type type;
    bot_status status = za_catalog_look_up(&world->catalog, remote, unit->type, &type, error);
    const struct za_entity *was = za_state_find(&world->state, entity->number);
    unit->max_health = fmaxf(was ? was->unit.max_health : type.max_health, unit->health);
    unit->speed = type.speed;
    unit->sight = type.sight;
    unit->range = type.range;
    unit->ranged = type.ranged;
    if (unit->kind == BOT_UNIT_OTHER && type.is_resource) {
        unit->kind = BOT_UNIT_RESOURCE;
    }
    return status;
}

/// Rank and civilisation add to a template's health, so the game is asked for each newcomer's.
static bot_status ask_max_health(const struct za_state *before, struct za_state *now,
                                 const struct za_remote *remote, bot_error *error)
{
    json_t *numbers = json_array(), *answers = NULL;
    bot_status status = BOT_OK;
    for (size_t i = 0; !status && i < now->count; i++) {
        const struct za_entity *entity = &now->entities[i];
        if (entity->unit.health > 0 && !za_state_find(before, entity->number) &&
            json_array_append_new(numbers, json_integer(entity->number))) {
            status = out_of_memory(error);
        }
    }
    if (!status && json_array_size(numbers) > 0) {
        status = za_remote_map(remote, MAX_HEALTH_OF, numbers, &answers, error);
    }
    for (size_t i = 0; i < json_array_size(answers); i++) {
        uint32_t number = (uint32_t)json_integer_value(json_array_get(numbers, i));
        bot_unit *unit = &za_state_find(now, number)->unit;
        unit->max_health = fmaxf(unit->health, za_amount(json_array_get(answers, i)));
    }
    json_decref(answers);
    json_decref(numbers);
    return status;
}

static int by_index(const void *left, const void *right)
{
    const bot_unit *a = left, *b = right;
    return (a->id.index > b->id.index) - (a->id.index < b->id.index);
}

/// NULL if memory is short.
static bot_unit *list_units(const struct za_state *state)
{
    bot_unit *units = malloc((state->count + 1) * sizeof *units);
    if (units) {
        for (size_t i = 0; i < state->count; i++) {
            units[i] = state->entities[i].unit;
        }
        qsort(units, state->count, sizeof *units, by_index);
    }
    return units;
}

static void announce(struct za_world *world, bot_event_kind kind, const bot_unit *unit, int amount)
{
    bot_event *event = &world->events[world->event_count++];
    *event = (bot_event){.kind = kind, .other = unit->id, .amount = amount};
    bot_text_copy(event->name, sizeof event->name, unit->type);
}

/// Makes two events at most. `is` is NULL for a unit that has gone.
static void compare(struct za_world *world, const bot_unit *was, const bot_unit *is)
{
    if (!is) {
        announce(world, BOT_EVENT_UNIT_DIED, was, 0);
        return;
    }
    float unharmed = was->health;
    if (za_is_promotion(was->type, is->type)) {
        announce(world, BOT_EVENT_UNIT_PROMOTED, is, 0);
        unharmed = was->max_health > 0 ? was->health / was->max_health * is->max_health : 0;
    }
    // What passes to nature loses its owner's bonuses, which is no wound.
    if (is->side == was->side && unharmed - is->health > SCRATCH) {
        announce(world, BOT_EVENT_UNIT_DAMAGED, is, (int)ceilf(unharmed - is->health - SCRATCH));
    }
}

/// Makes `now` the world's state, and leaves the former one in its place.
static bool turn_to(struct za_world *world, struct za_state *now)
{
    free(world->events);
    world->event_count = 0;
    world->events =
        malloc((world->drop_count + 2 * world->state.count + 1) * sizeof *world->events);
    bot_unit *units = world->events ? list_units(now) : NULL;
    if (!units) {
        return false;
    }
    for (size_t i = 0; i < world->drop_count; i++) {
        world->events[world->event_count++] = world->drops[i];
    }
    world->drop_count = 0;
    for (size_t i = 0; i < world->state.count; i++) {
        const struct za_entity *was = &world->state.entities[i];
        const bot_unit *is = bsearch(&was->unit, units, now->count, sizeof *units, by_index);
        compare(world, &was->unit, is);
        if (!is && was->unit.kind == BOT_UNIT_MOBILE && was->owner >= 1 &&
            was->owner <= ZA_PLAYERS) {
            world->losses[was->owner - 1]++;
        }
    }
    free(world->units);
    world->units = units;
    struct za_state before = world->state;
    world->state = *now;
    *now = before;
    return true;
}

bot_status za_world_advance(struct za_world *world, const struct za_remote *remote,
                            const json_t *reply, int player, bot_error *error)
{
    struct za_state now;
    bot_status status = za_state_read(reply, player, &now, error);
    if (!status && world->units && now.time <= world->state.time) {
        status = bot_fail(error, BOT_ERROR_CLOSED,
                          "its clock went from %g s to %g s in a step; the match has been %s",
                          fsm_time_seconds(world->state.time), fsm_time_seconds(now.time),
                          now.time == world->state.time ? "paused" : "reset");
    }
    for (size_t i = 0; !status && i < now.count; i++) {
        status = describe(world, remote, &now.entities[i], error);
    }
    status = status ? status : ask_max_health(&world->state, &now, remote, error);
    if (!status && !(za_lineage_trace(&world->state, &now) && turn_to(world, &now))) {
        status = out_of_memory(error);
    }
    za_state_clear(&now);
    return status;
}

bot_status za_world_note_drop(struct za_world *world, const bot_unit *unit, const char *text,
                              bot_error *error)
{
    bot_event *drops = realloc(world->drops, (world->drop_count + 1) * sizeof *drops);
    if (!drops) {
        return out_of_memory(error);
    }
    world->drops = drops;
    bot_event *event = &drops[world->drop_count++];
    *event = (bot_event){.kind = BOT_EVENT_ORDER_DROPPED, .other = unit->id};
    bot_text_copy(event->name, sizeof event->name, unit->type);
    bot_text_copy(event->text, sizeof event->text, text);
    return BOT_OK;
}

void za_world_clear(struct za_world *world)
{
    za_catalog_clear(&world->catalog);
    za_state_clear(&world->state);
    free(world->units);
    free(world->events);
    free(world->drops);
    *world = (struct za_world){0};
}
