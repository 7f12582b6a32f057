#include "connectors/zeroad/lineage.h"

#include <stdlib.h>
#include <string.h>

/// A unit that runs is less than twice as fast as one that walks, and may be pushed a little too.
#define RUN_FACTOR 2.0F
#define PUSH_METRES 2.0F

/// A promotion keeps the share of health, so a whole bar's difference counts as so many metres.
#define HEALTH_METRES 10.0F

/// An entity that has gone, and a new one that may be the same.
struct match {
    size_t gone, heir;
    float doubt;
};

struct matches {
    struct match *list;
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

static bool can_become(const struct za_entity *gone, const struct za_entity *heir)
{
    const char *from = gone->unit.type, *to = heir->unit.type;
    // In the turn of its owner's defeat, it passes to nature as well.
    if (heir->owner != gone->owner && heir->owner != 0) {
        return false;
    }
    return gone->unit.kind == BOT_UNIT_SITE ? strcmp(from + strlen(ZA_SITE), to) == 0
                                            : za_is_promotion(from, to);
}

static float health_share(const bot_unit *unit)
{
    return unit->max_health > 0 ? unit->health / unit->max_health : 0;
}

/// How far the heir is from where the other would be, had it stood still or kept going.
static float doubt(const struct za_entity *gone, const struct za_entity *heir)
{
    const bot_unit *was = &gone->unit, *is = &heir->unit;
    float metres = fminf(bot_distance(was->position, is->position),
                         bot_distance(bot_vec_add(was->position, gone->stride), is->position));
    return metres + HEALTH_METRES * fabsf(health_share(was) - health_share(is));
}

static bool add_match(struct matches *matches, struct match match)
{
    if (matches->count == matches->capacity) {
        size_t capacity = 2 * matches->capacity + 16;
        struct match *list = realloc(matches->list, capacity * sizeof *list);
        if (!list) {
            return false;
        }
        matches->list = list;
        matches->capacity = capacity;
    }
    matches->list[matches->count++] = match;
    return true;
}

static bool find_heirs(const struct za_state *before, size_t index, const struct za_state *now,
                       struct matches *matches)
{
    const struct za_entity *gone = &before->entities[index];
    float seconds = (float)fsm_time_seconds(now->time - before->time);
    float reach = gone->unit.speed * RUN_FACTOR * seconds + PUSH_METRES;
    for (size_t i = 0; i < now->count; i++) {
        const struct za_entity *heir = &now->entities[i];
        if (!heir->former && bot_distance(gone->unit.position, heir->unit.position) <= reach &&
            can_become(gone, heir) &&
            !add_match(matches, (struct match){index, i, doubt(gone, heir)})) {
            return false;
        }
    }
    return true;
}

static int by_doubt(const void *left, const void *right)
{
    const struct match *a = left, *b = right;
    return a->doubt != b->doubt ? (a->doubt > b->doubt) - (a->doubt < b->doubt)
           : a->gone != b->gone ? (a->gone > b->gone) - (a->gone < b->gone)
                                : (a->heir > b->heir) - (a->heir < b->heir);
}

static void inherit(struct za_entity *heir, const struct za_entity *was)
{
    heir->former = was->number;
    heir->unit.id = was->unit.id;
    heir->stride = bot_vec_sub(heir->unit.position, was->unit.position);
}

/// The surest matches are made first, so that a neighbour who died takes nobody's place.
static bool pair_off(const struct za_state *before, struct za_state *now)
{
    struct matches matches = {0};
    bool *taken = calloc(before->count + 1, sizeof *taken);
    bool fine = taken != NULL;
    for (size_t i = 0; fine && i < before->count; i++) {
        fine =
            za_state_find(now, before->entities[i].number) || find_heirs(before, i, now, &matches);
    }
    if (fine && matches.count) {
        qsort(matches.list, matches.count, sizeof *matches.list, by_doubt);
    }
    for (size_t i = 0; fine && i < matches.count; i++) {
        struct match match = matches.list[i];
        if (!taken[match.gone] && !now->entities[match.heir].former) {
            taken[match.gone] = true;
            inherit(&now->entities[match.heir], &before->entities[match.gone]);
        }
    }
    free(matches.list);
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

bool za_lineage_trace(const struct za_state *before, struct za_state *now)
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
