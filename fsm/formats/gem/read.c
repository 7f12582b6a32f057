// Reading a Gem file: expand it, find its one machine, and describe that to the builder.
#include "fsm/formats/gem/expand.h"
#include "fsm/formats/gem/to_builder.h"
#include "fsm/formats/path.h"
#include "fsm/formats/readers.h"

#include <string.h>

struct search {
    struct gem_roots *roots;
    const char *const *modes;
    const struct gem_node *machine;
};

bool gem_is_path(const char *path)
{
    return has_extension(path, ".def") || has_extension(path, ".ext") ||
           has_extension(path, ".inc");
}

bool gem_is_text(const char *text, size_t size)
{
    struct gem_text rest = gem_without_mark((struct gem_text){text, size});
    if (rest.size >= 4 && memcmp(rest.start, ";SDL", 4) == 0) {
        return true;
    }
    // A .fsm file that lacks its "return" begins with { and a word too, but = follows that.
    struct gem_scanner scanner = {rest.start, rest.start + rest.size};
    struct gem_token first = gem_scan(&scanner);
    struct gem_token key = gem_scan(&scanner);
    struct gem_token next = gem_scan(&scanner);
    if (first.kind == GEM_INSTRUCTION) {
        return (gem_token_is(key, "include") || gem_token_is(key, "define")) &&
               next.kind == GEM_STRING;
    }
    return first.kind == GEM_BLOCK && key.kind == GEM_WORD &&
           (next.kind == GEM_STRING || next.kind == GEM_BLOCK || next.kind == GEM_INSTRUCTION) &&
           !memchr(key.text.start, '=', (size_t)(next.text.start - key.text.start));
}

/// One with no blocks inside, as in an item's {fsm "belt"}, is something else.
static bool is_machine(const struct gem_node *node)
{
    if (gem_is_block(node, "fsm")) {
        FOR_EACH_CHILD(child, node) {
            if (child->kind == GEM_BLOCK) {
                return true;
            }
        }
    }
    return false;
}

/// The node after `node` in reading order, or NULL.
static const struct gem_node *next_node(const struct gem_node *node, bool descend)
{
    if (descend && node->first) {
        return node->first;
    }
    while (node && !node->next) {
        node = node->parent;
    }
    return node ? node->next : NULL;
}

static void search_tree(struct search *search, const struct gem_node *root);

/// Most name a model; one that names an .ext file brings in a template.
static void follow_extension(struct search *search, const struct gem_node *node)
{
    const struct gem_node *path = gem_is_block(node, "extension") ? node->first : NULL;
    if (path && path->kind == GEM_STRING && has_extension(path->text, ".ext")) {
        const struct gem_file *file = gem_file_named(search->roots, node->place, path->text);
        const struct gem_node *root =
            file ? gem_expand(search->roots, file, node->place, search->modes) : NULL;
        if (root) {
            search_tree(search, root);
        }
    }
}

static void search_tree(struct search *search, const struct gem_node *root)
{
    struct gem_reader *reader = search->roots->reader;
    for (const struct gem_node *node = root; node; node = next_node(node, !is_machine(node))) {
        if (is_machine(node) && search->machine) {
            fsm_place first = gem_builder_place(reader, search->machine->place);
            gem_stop(
                reader, node->place, FSM_ERROR_DUPLICATE,
                "a second machine begins here, and only one can be read; the first is at %s:%u",
                first.file, first.line);
        } else if (is_machine(node)) {
            search->machine = node;
        }
    }
    for (const struct gem_node *node = root; node && !search->machine && !reader->stopped;
         node = next_node(node, true)) {
        follow_extension(search, node);
    }
}

/// A file without an {FSM} block may be the inside of one, whole or in part.
static void describe_body(struct gem_reader *reader, const struct gem_file *file,
                          const struct gem_node *root)
{
    const struct gem_node *part = NULL;
    FOR_EACH_CHILD(node, root) {
        if (gem_is_block(node, "start")) {
            part = node;
            break;
        }
        if (!part && (gem_is_block(node, "state") || gem_is_block(node, "request") ||
                      gem_is_block(node, "subset") || gem_is_block(node, "switch"))) {
            part = node;
        }
    }
    struct gem_origin origin = {file};
    if (!part) {
        gem_stop(reader, (struct gem_place){&origin, 1}, FSM_ERROR_SOURCE,
                 "the file has no machine: no {FSM \"name\" ...} block with blocks inside it");
    } else if (gem_is_block(part, "start")) {
        gem_describe_machine(reader, root->first, part->place);
    } else {
        gem_stop(reader, part->place, FSM_ERROR_SOURCE,
                 "this is only a part of a machine, with no {FSM} block around it; read the file "
                 "that includes it, and give a mod's folder as a root (--root) after the game's");
    }
}

static void describe_file(struct gem_roots *roots, const struct gem_file *file,
                          const char *const *modes)
{
    struct search search = {roots, modes};
    const struct gem_node *root = gem_expand(roots, file, (struct gem_place){0}, modes);
    if (root) {
        search_tree(&search, root);
    }
    if (!root || roots->reader->stopped) {
        return;
    }
    if (search.machine) {
        const struct gem_node *first = search.machine->first;
        bool is_named = first->kind != GEM_BLOCK;
        gem_describe_machine(roots->reader, is_named ? first->next : first, search.machine->place);
    } else {
        describe_body(roots->reader, file, root);
    }
}

/// With no `text`, it is read from the file.
static void read_gem(fsm_builder *builder, const char *path, const struct gem_text *text,
                     const fsm_load_options *options)
{
    struct gem_reader reader = {builder, path, options ? options->allocator : (fsm_allocator){0}};
    struct gem_roots roots;
    if (builder && gem_roots_open(&roots, &reader, options ? options->roots : NULL)) {
        const struct gem_file *file =
            text ? gem_file_given(&roots, path, *text) : gem_file_first(&roots, path);
        if (file) {
            describe_file(&roots, file, options ? options->modes : NULL);
        }
    }
    if (reader.errors) {
        fsm_builder_give_up(builder);
    }
    gem_reader_close(&reader);
}

void gem_read_file(fsm_builder *builder, const char *path, const fsm_load_options *options)
{
    read_gem(builder, path, NULL, options);
}

void fsm_builder_read_gem(fsm_builder *builder, const char *file, const char *text, size_t size,
                          const fsm_load_options *options)
{
    read_gem(builder, file ? file : "", &(struct gem_text){size ? text : "", size}, options);
}
