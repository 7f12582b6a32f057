#include "fsm/base/name_pool.h"

#include "base/hash.h"

#include <botwright/fsm/builder.h>

#include <string.h>

/// The place in the table where `name` is, or belongs.
static uint32_t *find(const struct names *names, const char *name)
{
    for (uint64_t hash = hash_bytes(HASH_START, name, strlen(name));; hash++) {
        uint32_t *entry = &names->table[hash & (names->table_size - 1)];
        if (!*entry || strcmp(names_at(names, *entry), name) == 0) {
            return entry;
        }
    }
}

static bool grow_table(struct names *names, struct heap *heap)
{
    struct names old = *names;
    uint32_t size = old.table_size ? 2 * old.table_size : 64;
    uint32_t *table = heap_take(heap, size, sizeof *table);
    if (!table) {
        return false;
    }
    names->table = table;
    names->table_size = size;
    for (uint32_t i = 0; i < old.table_size; i++) {
        if (old.table[i]) {
            *find(names, names_at(names, old.table[i])) = old.table[i];
        }
    }
    heap_free(heap, old.table);
    return true;
}

uint32_t names_add(struct names *names, struct heap *heap, const char *name)
{
    if (!name || !*name || (2 * names->count >= names->table_size && !grow_table(names, heap))) {
        return 0;
    }
    uint32_t *entry = find(names, name);
    if (!*entry) {
        size_t size = strlen(name) + 1;
        size_t skipped = names->text.count == 0;
        char *copy = ARRAY_GROW(heap, &names->text, skipped + size);
        if (!copy) {
            return 0;
        }
        memcpy(copy + skipped, name, size);
        *entry = names->text.count - (uint32_t)size;
        names->count++;
    }
    return *entry;
}

void names_free(struct names *names, const struct heap *heap)
{
    heap_free(heap, names->text.items);
    heap_free(heap, names->table);
}

const char *name_flaw(const char *name)
{
    if (!name || !*name) {
        return "is missing";
    }
    for (size_t i = 0; name[i]; i++) {
        if (i == FSM_MAX_NAME) {
            return "is longer than 255 bytes";
        }
        if ((unsigned char)name[i] < ' ' || name[i] == 0x7f) {
            return "holds a control character";
        }
    }
    return NULL;
}

static bool same_letter(char a, char b)
{
    return a == b || ((a ^ b) == ' ' && (a | ' ') >= 'a' && (a | ' ') <= 'z');
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/// Letters added, dropped, changed or swapped to get from one name to the other, ignoring case.
/// Gives up with a larger number once that passes `limit`.
static size_t edit_distance(const char *a, const char *b, size_t b_length, size_t limit)
{
    size_t rows[3][FSM_MAX_NAME + 1];
    size_t i = 0;
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (; a[i]; i++) {
        const size_t *before = rows[(i + 2) % 3];
        const size_t *above = rows[i % 3];
        size_t *row = rows[(i + 1) % 3];
        size_t best = row[0] = i + 1;
        for (size_t j = 0; j < b_length; j++) {
            size_t cost =
                least(least(above[j + 1], row[j]) + 1, above[j] + !same_letter(a[i], b[j]));
            if (i && j && same_letter(a[i], b[j - 1]) && same_letter(a[i - 1], b[j])) {
                cost = least(cost, before[j - 1] + 1);
            }
            row[j + 1] = cost;
            best = least(best, cost);
        }
        if (best > limit) {
            return best;
        }
    }
    return rows[i % 3][b_length];
}

void suggestion_consider(struct suggestion *suggestion, const char *known)
{
    size_t length = strlen(known);
    suggestion->effort += (length + 1) * (strlen(suggestion->wrong) + 1);
    if (length == 0 || length > FSM_MAX_NAME || (suggestion->best && !suggestion->distance)) {
        return;
    }
    size_t limit = suggestion->best ? suggestion->distance - 1 : least((length + 1) / 3, 4);
    size_t distance = edit_distance(suggestion->wrong, known, length, limit);
    if (distance <= limit) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

void text_add_suggestion(struct text *text, const struct suggestion *suggestion)
{
    text_add(text, "\"%.255s\"", suggestion->wrong);
    if (suggestion->best) {
        text_add(text, "; did you mean \"%s\"?", suggestion->best);
    }
}

const char *fsm_suggest(const char *wrong, const char *const *names, size_t count)
{
    struct suggestion suggestion = {.wrong = wrong};
    for (size_t i = 0; i < count; i++) {
        suggestion_consider(&suggestion, names[i]);
    }
    return suggestion.best;
}
