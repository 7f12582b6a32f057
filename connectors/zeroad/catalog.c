#include "connectors/zeroad/catalog.h"

#include "bot/errors.h"
#include "connectors/zeroad/state.h"

#include <stdlib.h>
#include <string.h>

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

/// Zero if there is none. Unlike strtod(), jansson reads a point whatever the locale.
static float number(const char *parent, const char *name)
{
    const char *text = child(parent, name);
    json_t *value = text ? json_loadb(text, strcspn(text, "<"), JSON_DECODE_ANY, NULL) : NULL;
    float amount = za_amount(value);
    json_decref(value);
    return amount;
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
    struct za_type *types = realloc(catalog->types, (catalog->count + 1) * sizeof *types);
    if (!types) {
        return out_of_memory(error);
    }
    types[catalog->count++] = *type;
    catalog->types = types;
    return BOT_OK;
}

bot_status za_catalog_look_up(struct za_catalog *catalog, const struct za_remote *remote,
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
    bot_status status = za_remote_template(remote, name, &xml, error);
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
