#include "fsm/formats/gem/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct gem_values gem_values_of(struct gem_reader *reader, const struct gem_node *block)
{
    return (struct gem_values){reader, block, block->first};
}

static const char *spell(const struct gem_node *node, char *text, size_t size)
{
    snprintf(text, size,
             node->kind == GEM_BLOCK         ? "the block {%.80s}"
             : node->kind == GEM_STRING      ? "\"%.80s\""
             : node->kind == GEM_DECIMAL     ? "the decimal %.80s"
             : node->kind == GEM_PLACEHOLDER ? "%.80s, which no argument fills"
                                             : "%.80s",
             node->text);
    return text;
}

static void refuse(struct gem_values *values, const char *expected)
{
    const struct gem_node *node = values->next;
    char text[128];
    if (!values->failed) {
        gem_fault(values->reader, (node ? node : values->block)->place, FSM_ERROR_TYPE,
                  "{%s} takes %s%s%s", values->block->text, expected, node ? ", not " : "",
                  node ? spell(node, text, sizeof text) : "");
    }
    values->failed = true;
    values->next = NULL;
}

static bool is_name(const char *text)
{
    size_t size = 0;
    while ((unsigned char)text[size] >= ' ' && text[size] != '\x7F') {
        size++;
    }
    return !text[size] && size > 0 && size <= FSM_MAX_NAME;
}

const struct gem_node *gem_next_name(struct gem_values *values)
{
    const struct gem_node *node = values->next;
    if (!node || (node->kind != GEM_STRING && node->kind != GEM_WORD)) {
        refuse(values, "a name");
        return NULL;
    }
    if (!is_name(node->text)) {
        refuse(values, "a name of 1 to 255 bytes with no control character");
        return NULL;
    }
    values->next = node->next;
    return node;
}

int32_t gem_next_integer(struct gem_values *values, int32_t least, int32_t most)
{
    const struct gem_node *node = values->next;
    if (node && node->kind == GEM_INTEGER) {
        long long number = strtoll(node->text, NULL, strpbrk(node->text, "xX") ? 16 : 10);
        if (number >= least && number <= most) {
            values->next = node->next;
            return (int32_t)number;
        }
    }
    char expected[64] = "an integer";
    if (least > INT32_MIN || (node && node->kind == GEM_INTEGER)) {
        snprintf(expected, sizeof expected, "an integer from %d to %d", least, most);
    }
    refuse(values, expected);
    return least;
}

bool gem_values_end(struct gem_values *values)
{
    if (values->next) {
        refuse(values, "a } here");
    }
    return !values->failed;
}

const struct gem_node *gem_only_name(struct gem_reader *reader, const struct gem_node *block)
{
    struct gem_values values = gem_values_of(reader, block);
    const struct gem_node *name = gem_next_name(&values);
    return gem_values_end(&values) ? name : NULL;
}

size_t gem_count_names(struct gem_reader *reader, const struct gem_node *block)
{
    struct gem_values values = gem_values_of(reader, block);
    size_t count = 0;
    do {
        gem_next_name(&values);
        count++;
    } while (values.next);
    return values.failed ? 0 : count;
}

int gem_find_key(struct gem_reader *reader, const struct gem_node *node, const char *const *keys,
                 const char *within)
{
    char list[128] = "";
    int count = 0;
    for (; keys[count]; count++) {
        if (gem_is_block(node, keys[count])) {
            return count;
        }
    }
    if (node->kind != GEM_BLOCK || !*node->text) {
        gem_fault(reader, node->place, FSM_ERROR_SOURCE, "expected {key ...} in %s, not %s", within,
                  node->kind == GEM_BLOCK ? "a block with no key" : spell(node, list, sizeof list));
        return -1;
    }
    const char *meant = fsm_suggest(node->text, keys, (size_t)count);
    for (int i = 0; i < count; i++) {
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", keys[i]);
    }
    gem_fault(reader, node->place, FSM_ERROR_UNKNOWN,
              meant ? "unknown key \"%.80s\" in %s; did you mean \"%s\"?"
                    : "unknown key \"%.80s\" in %s, which takes %s",
              node->text, within, meant ? meant : list);
    return -1;
}
