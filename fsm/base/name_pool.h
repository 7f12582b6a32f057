// A pool of strings, each stored once and known by its offset. Offset 0 is "", and means none.
#ifndef FSM_BASE_NAME_POOL_H
#define FSM_BASE_NAME_POOL_H

#include "fsm/base/allocation.h"
#include "fsm/base/text.h"

struct names {
    ARRAY_OF(char) text;
    uint32_t *table; ///< Offsets, by hash.
    uint32_t table_size;
    uint32_t count;
};

/// Returns 0 for NULL and "", and when out of memory.
uint32_t names_add(struct names *names, struct heap *heap, const char *name);
void names_free(struct names *names, const struct heap *heap);

static inline const char *names_at(const struct names *names, uint32_t offset)
{
    return offset ? names->text.items + offset : "";
}

/// Says what keeps `name` from being a name ("is empty"), or returns NULL.
const char *name_flaw(const char *name);

/// Finds the known name that a wrong one was most likely meant to be.
struct suggestion {
    const char *wrong;
    const char *best; ///< NULL while nothing is close.
    size_t distance;
    size_t effort; ///< Spent so far, in pairs of letters compared.
};

void suggestion_consider(struct suggestion *suggestion, const char *known);

/// Each suggestion looks at every name, so all of a machine's together get only so much.
#define MAX_SUGGESTION_EFFORT 30000000

/// Adds `"wrong"`, and `; did you mean "best"?` if there is one.
void text_add_suggestion(struct text *text, const struct suggestion *suggestion);

#endif
