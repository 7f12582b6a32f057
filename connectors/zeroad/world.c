// Completing each turn's state from the units' types and the turn before, and finding its events.
#include "connectors/zeroad/world.h"

#include "base/array.h"
#include "base/c_locale.h"
#include "bot/errors.h"

#include <stdlib.h>
#include <string.h>

// The catalog of types

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-/|"

// A template is not an XML document, but the game's print-out of a tree: elements with no root,
// each with an end tag, and nothing else.

/// Returns the content of the child called `name`, given its parent's content. NULL gives NULL.
static const char *child(const char *parent, const char *name)
{
    size_t length = strlen(name);
    int depth = 0;
    for (const char *tag = parent; tag && depth >= 0 && (tag = strchr(tag, '<'));) {
        tag++;
        if (depth == 0 && strcspn(tag, " >") == length && strncmp(tag, name, length) == 0) {
            const char *end = strchr(tag, '>');
            return end ? end + 1 : NULL;
        }
        depth += *tag == '/' ? -1 : 1;
    }
    return NULL;
}

/// Zero if there is none.
static float number(const char *parent, const char *name)
{
    const char *text = child(parent, name);
    double value = text ? c_strtod(text, NULL) : 0;
    return isfinite(value) ? za_bounded(value) : 0;
}

static void read_template(const char *xml, struct za_type *type)
{
    const char *attack = child(xml, "Attack");
    const char *ranged = child(attack, "Ranged");
    type->exists = *xml == '<';
    type->is_resource = child(xml, "ResourceSupply") != NULL;
    type->ranged = ranged != NULL;
    type->max_health = number(child(xml, "Health"), "Max");
    type->speed = number(child(xml, "UnitMotion"), "WalkSpeed");
    type->sight = number(child(xml, "Vision"), "Range");
    type->range = number(ranged ? ranged : child(attack, "Melee"), "MaxRange");
}

static bot_status remember(struct za_catalog *catalog, const struct za_type *type, bot_error *error)
{
    if (catalog->count == ZA_MAX_TYPES) {
        return bot_fail(error, BOT_ERROR_FORMAT, "more than %d types of unit have been named",
                        ZA_MAX_TYPES);
    }
    if (!ARRAY_RESERVE(catalog->types, catalog->capacity, catalog->count + 1)) {
        return out_of_memory(error);
    }
    catalog->types[catalog->count++] = *type;
    return BOT_OK;
}

bot_status za_catalog_look_up(struct za_catalog *catalog, const struct za_rl_client *rl,
                              const char *name, struct za_type *type, bot_error *error)
{
    for (size_t i = 0; i < catalog->count; i++) {
        if (strcmp(catalog->types[i].name, name) == 0) {
            *type = catalog->types[i];
            return BOT_OK;
        }
    }
    *type = (struct za_type){0};
    if (!*name || name[strspn(name, NAME_CHARACTERS)]) {
        return BOT_OK;
    }
    const char *xml;
    bot_status status = za_rl_template(rl, name, &xml, error);
    if (status) {
        return status;
    }
    bot_text_copy(type->name, sizeof type->name, name);
    read_template(xml, type);
    return remember(catalog, type, error);
}

void za_catalog_clear(struct za_catalog *catalog)
{
    free(catalog->types);
    *catalog = (struct za_catalog){0};
}

// Which entity is which from one turn to the next. The game replaces one that is promoted or
// finished with a new one, and does not say so.

/// A unit that runs is less than twice as fast as one that walks, and may be pushed a little too.
#define RUN_FACTOR 2.0F
#define PUSH_METRES 2.0F

/// A promotion keeps the share of health, so a whole bar's difference counts as so many metres.
#define HEALTH_METRES 10.0F

/// An entity that has gone, and a new one that may be the same.
struct pairing {
    size_t gone, successor;
    float mismatch;
};

struct pairings {
    struct pairing *list;
    size_t count, capacity;
};

/// Whether the two are the same but for these endings.
static bool changes_ending(const char *from, const char *to, const char *was, const char *is)
{
    size_t stem = strlen(from) - strlen(was);
    return strlen(from) > strlen(was) && strcmp(from + stem, was) == 0 &&
           strncmp(from, to, stem) == 0 && strcmp(to + stem, is) == 0;
}

// The ranks are basic, advanced and elite.
bool za_is_promotion(const char *from, const char *to)
{
    return changes_ending(from, to, "_b", "_a") || changes_ending(from, to, "_a", "_e") ||
           changes_ending(from, to, "_b", "_e");
}

static bool can_become(const struct za_entity *gone, const struct za_entity *successor)
{
    const char *from = gone->unit.type, *to = successor->unit.type;
    // In the turn of its owner's defeat, it passes to nature as well.
    if (successor->owner != gone->owner && successor->owner != 0) {
        return false;
    }
    return gone->unit.kind == BOT_UNIT_SITE ? strcmp(from + strlen(ZA_SITE), to) == 0
                                            : za_is_promotion(from, to);
}

static float health_share(const bot_unit *unit)
{
    return unit->max_health > 0 ? unit->health / unit->max_health : 0;
}

/// How far the successor is from where the other would be, had it stood still or kept going.
static float mismatch(const struct za_entity *gone, const struct za_entity *successor)
{
    const bot_unit *was = &gone->unit, *is = &successor->unit;
    float metres = fminf(bot_distance(was->position, is->position),
                         bot_distance(bot_vec_add(was->position, gone->stride), is->position));
    return metres + HEALTH_METRES * fabsf(health_share(was) - health_share(is));
}

static bool add_pairing(struct pairings *pairings, struct pairing pairing)
{
    if (!ARRAY_RESERVE(pairings->list, pairings->capacity, pairings->count + 1)) {
        return false;
    }
    pairings->list[pairings->count++] = pairing;
    return true;
}

static bool find_successors(const struct za_state *before, size_t index, const struct za_state *now,
                            struct pairings *pairings)
{
    const struct za_entity *gone = &before->entities[index];
    float seconds = (float)fsm_time_seconds(now->time - before->time);
    float reach = gone->unit.speed * RUN_FACTOR * seconds + PUSH_METRES;
    for (size_t i = 0; i < now->count; i++) {
        const struct za_entity *successor = &now->entities[i];
        if (!successor->former &&
            bot_distance(gone->unit.position, successor->unit.position) <= reach &&
            can_become(gone, successor) &&
            !add_pairing(pairings, (struct pairing){index, i, mismatch(gone, successor)})) {
            return false;
        }
    }
    return true;
}

static int by_mismatch(const void *left, const void *right)
{
    const struct pairing *a = left, *b = right;
    return a->mismatch != b->mismatch ? (a->mismatch > b->mismatch) - (a->mismatch < b->mismatch)
           : a->gone != b->gone       ? (a->gone > b->gone) - (a->gone < b->gone)
                                : (a->successor > b->successor) - (a->successor < b->successor);
}

static void inherit(struct za_entity *successor, const struct za_entity *was)
{
    successor->former = was->number;
    successor->claimed_batch = was->last_batch;
    successor->unit.id = was->unit.id;
    successor->stride = bot_vec_sub(successor->unit.position, was->unit.position);
}

/// The closest pairings are made first, so that a neighbour who died takes nobody's place.
static bool pair_off(const struct za_state *before, struct za_state *now)
{
    struct pairings pairings = {0};
    bool *taken = calloc(before->count + 1, sizeof *taken);
    bool fine = taken != NULL;
    for (size_t i = 0; fine && i < before->count; i++) {
        fine = za_state_find(now, before->entities[i].number) ||
               find_successors(before, i, now, &pairings);
    }
    if (fine && pairings.count) {
        qsort(pairings.list, pairings.count, sizeof *pairings.list, by_mismatch);
    }
    for (size_t i = 0; fine && i < pairings.count; i++) {
        struct pairing pairing = pairings.list[i];
        if (!taken[pairing.gone] && !now->entities[pairing.successor].former) {
            taken[pairing.gone] = true;
            inherit(&now->entities[pairing.successor], &before->entities[pairing.gone]);
        }
    }
    free(pairings.list);
    free(taken);
    return fine;
}

/// An order may still name the number that its target had a turn ago.
static bot_id id_of(const struct za_state *before, const struct za_state *now, uint32_t number)
{
    const struct za_entity *entity = za_state_find(now, number);
    if (!entity && (entity = za_state_find(before, number))) {
        entity = za_state_find_id(now, entity->unit.id);
    }
    return entity ? entity->unit.id : (bot_id){0};
}

bool za_identify_entities(const struct za_state *before, struct za_state *now)
{
    for (size_t i = 0; i < now->count; i++) {
        struct za_entity *entity = &now->entities[i];
        const struct za_entity *was = za_state_find(before, entity->number);
        entity->unit.id = (bot_id){.index = entity->number};
        if (was) {
            inherit(entity, was);
        }
    }
    if (!pair_off(before, now)) {
        return false;
    }
    for (size_t i = 0; i < now->count; i++) {
        struct za_entity *entity = &now->entities[i];
        entity->unit.target = id_of(before, now, entity->target);
        entity->unit.holder = id_of(before, now, entity->holder);
    }
    return true;
}

// Turns and their events

#define MAX_HEALTH_OF "id=>Engine.QueryInterface(id,IID_Health).GetMaxHitpoints()"

/// Less than this is rounding, not a wound.
#define SCRATCH 0.001F

static bot_status describe(struct za_world *world, const struct za_rl_client *rl,
                           struct za_entity *entity, bot_error *error)
{
    bot_unit *unit = &entity->unit;
    struct za_type type;
    bot_status status = za_catalog_look_up(&world->catalog, rl, unit->type, &type, error);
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
                                 const struct za_rl_client *rl, bot_error *error)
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
        status = za_rl_map(rl, MAX_HEALTH_OF, numbers, &answers, error);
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

bot_status za_world_advance(struct za_world *world, const struct za_rl_client *rl,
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
        status = describe(world, rl, &now.entities[i], error);
    }
    status = status ? status : ask_max_health(&world->state, &now, rl, error);
    if (!status && !za_identify_entities(&world->state, &now)) {
        status = out_of_memory(error);
    }
    status = status ? status : za_purchases_check(world, &now, reply, rl, player, error);
    if (!status && !turn_to(world, &now)) {
        status = out_of_memory(error);
    }
    za_state_clear(&now);
    return status;
}

bot_status za_world_note_drop(struct za_world *world, const bot_unit *unit, const char *text,
                              bot_error *error)
{
    if (!ARRAY_RESERVE(world->drops, world->drop_capacity, world->drop_count + 1)) {
        return out_of_memory(error);
    }
    bot_event *event = &world->drops[world->drop_count++];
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
    free(world->purchases);
    *world = (struct za_world){0};
}
