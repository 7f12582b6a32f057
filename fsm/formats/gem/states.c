// States, their tags and their edges.
#include "fsm/formats/gem/machine.h"

#define LINK_COST 4 // Of following one link of a list, in bytes of the reader's budget.

/// Lists have their latest entry first.
struct list {
    struct link {
        void *item;
        const struct gem_node *node; ///< What put it there.
        struct link *next;
    } * head;
    size_t count;
};

struct state {
    const struct gem_node *name;
    struct list edges;      ///< Of states.
    struct list tags;       ///< Of tags.
    struct list conditions; ///< Of tags too, which share their names with requests.
    const struct gem_node *split;
    const struct state *transit;
    const struct state *source; ///< The last whose edge to this one was described.
    uint32_t search;            ///< The last that met it,
    size_t matches;             ///< and how many of the tags sought it had.
};

struct tag {
    const char *name;
    struct list states;
    const struct state *holder;   ///< Is the state being read if that has this tag.
    const struct state *admitter; ///< The same for its conditions.
};

static void push(struct gem_machine *machine, struct list *list, void *item,
                 const struct gem_node *node)
{
    struct link *link = gem_take(machine->reader, sizeof *link);
    if (link) {
        *link = (struct link){item, node, list->head};
        *list = (struct list){link, list->count + 1};
    }
}

void gem_declare_state(struct gem_machine *machine, const struct gem_node *name)
{
    struct state *state =
        gem_table_add(machine->reader, &machine->states, name->text, sizeof *state);
    if (state && !state->name) {
        state->name = name;
    }
}

const char *gem_state_name(const struct gem_machine *machine, const char *name)
{
    const struct state *state = gem_table_find(&machine->states, name);
    return state ? state->name->text : NULL;
}

static struct state *find_neighbour(struct gem_machine *machine, const struct gem_node *name)
{
    struct state *state = gem_table_find(&machine->states, name->text);
    if (!state) {
        gem_tell_unknown(machine, name, FSM_WARNING_SOURCE, &machine->states, "state",
                         ", so the edge is dropped");
    }
    return state;
}

static void add_edge(struct gem_machine *machine, struct state *from, struct state *to,
                     const struct gem_node *node)
{
    if (!from || !to) {
        return;
    }
    if (++machine->edge_count > GEM_MAX_EDGES) {
        gem_stop(machine->reader, node->place, FSM_ERROR_LIMIT,
                 "the machine declares more than %d edges", GEM_MAX_EDGES);
        return;
    }
    push(machine, &from->edges, to, node);
}

/// From the states that have, so far, all of the block's tags.
static void add_tagged_edges(struct gem_machine *machine, struct state *to,
                             const struct gem_node *block, size_t tag_count)
{
    machine->search++;
    FOR_EACH_CHILD(name, block) {
        const struct tag *tag = gem_table_find(&machine->tags, name->text);
        if (!tag || !gem_spend(machine->reader, name->place, LINK_COST * tag->states.count)) {
            return;
        }
        for (const struct link *link = tag->states.head; link; link = link->next) {
            struct state *from = link->item;
            from->matches = from->search == machine->search ? from->matches + 1 : 1;
            from->search = machine->search;
            if (from->matches == tag_count) {
                add_edge(machine, from, to, block);
            }
        }
    }
}

static void add_tag(struct gem_machine *machine, struct state *state, const struct gem_node *name,
                    bool is_condition)
{
    struct tag *tag = gem_table_add(machine->reader, &machine->tags, name->text, sizeof *tag);
    if (!tag) {
        return;
    }
    tag->name = gem_spelling(machine, &machine->spellings, name->text);
    if (is_condition && tag->admitter != state) {
        tag->admitter = state;
        push(machine, &state->conditions, tag, name);
    } else if (!is_condition && tag->holder != state) {
        tag->holder = state;
        push(machine, &state->tags, tag, name);
        push(machine, &tag->states, state, name);
    }
}

static void set_transit(struct gem_machine *machine, struct state *state,
                        const struct gem_node *block)
{
    const struct gem_node *name = gem_only_name(machine->reader, block);
    struct state *target = name ? find_neighbour(machine, name) : NULL;
    if (target && state->transit && state->transit != target) {
        gem_tell_repeated(machine, block);
    }
    state->transit = target ? target : state->transit;
    add_edge(machine, state, target, block);
}

static void set_split(struct gem_machine *machine, struct state *state,
                      const struct gem_node *block, size_t count)
{
    if (machine->part_count == 0) {
        gem_fault(machine->reader, block->place, FSM_ERROR_STRUCTURE,
                  "a state's {split} needs the machine's {Split %zu} before it", count);
    } else if (count != machine->part_count) {
        gem_fault(machine->reader, block->place, FSM_ERROR_STRUCTURE,
                  "{split} takes a name for each of the machine's %u parts, but has %zu",
                  machine->part_count, count);
    } else if (state->split) {
        gem_tell_repeated(machine, block);
    }
    state->split = block;
}

static void read_key(struct gem_machine *machine, struct state *state, const struct gem_node *block)
{
    enum {
        TAG,
        TO,
        FROM,
        FROM_TAGGED,
        TRANSIT,
        CONDITION,
        SPLIT
    };
    static const char *const keys[] = {"tag",     "to",        "from",  "fromTagged",
                                       "transit", "condition", "split", NULL};
    int key = gem_find_key(machine->reader, block, keys, "a state");
    size_t count = key < 0 ? 0 : gem_count_names(machine->reader, block);
    if (count == 0) {
        return;
    }
    if (key == FROM_TAGGED) {
        add_tagged_edges(machine, state, block, count);
    } else if (key == TRANSIT) {
        set_transit(machine, state, block);
    } else if (key == SPLIT) {
        set_split(machine, state, block, count);
    } else {
        FOR_EACH_CHILD(name, block) {
            if (key == TO) {
                add_edge(machine, state, find_neighbour(machine, name), name);
            } else if (key == FROM) {
                add_edge(machine, find_neighbour(machine, name), state, name);
            } else {
                add_tag(machine, state, name, key == CONDITION);
            }
        }
    }
}

static void reopen(struct gem_machine *machine, struct state *state, const struct gem_node *name)
{
    fsm_place first = gem_builder_place(machine->reader, state->name->place);
    gem_fault(machine->reader, name->place, FSM_WARNING_SOURCE,
              "state \"%s\" is declared twice, and is merged with the first at %s:%u", name->text,
              first.file, first.line);
    gem_spend(machine->reader, name->place,
              LINK_COST * (state->tags.count + state->conditions.count));
    for (const struct link *link = state->tags.head; link; link = link->next) {
        ((struct tag *)link->item)->holder = state;
    }
    for (const struct link *link = state->conditions.head; link; link = link->next) {
        ((struct tag *)link->item)->admitter = state;
    }
}

void gem_read_state(struct gem_machine *machine, const struct gem_node *block)
{
    struct gem_values values = gem_values_of(machine->reader, block);
    const struct gem_node *name = gem_next_name(&values);
    if (!name) {
        return;
    }
    struct state *state = gem_table_find(&machine->states, name->text);
    if (state->name != name) {
        reopen(machine, state, name);
    }
    for (const struct gem_node *key = name->next; key && !machine->reader->stopped;
         key = key->next) {
        read_key(machine, state, key);
    }
}

/// In the order written. NULL for none.
static const char *const *name_tags(struct gem_machine *machine, struct list tags)
{
    const char **names =
        tags.count ? gem_take(machine->reader, (tags.count + 1) * sizeof *names) : NULL;
    for (const struct link *link = tags.head; names && link; link = link->next) {
        names[--tags.count] = ((const struct tag *)link->item)->name;
    }
    return names;
}

static void describe_state(struct gem_machine *machine, const struct state *state)
{
    const char *parts[FSM_MAX_PARTS + 1] = {0};
    size_t count = 0;
    for (const struct gem_node *part = state->split ? state->split->first : NULL; part;
         part = part->next) {
        parts[count++] = gem_spelling(machine, &machine->parts, part->text);
    }
    fsm_builder_add_state(machine->reader->builder,
                          &(fsm_state_def){
                              .name = state->name->text,
                              .tags = name_tags(machine, state->tags),
                              .only_for = name_tags(machine, state->conditions),
                              .parts = count ? parts : NULL,
                              .place = gem_builder_place(machine->reader, state->name->place),
                          });
}

/// Gem tries the last edge declared first, and the engine the first added: the list's own order.
static void describe_edges(struct gem_machine *machine, const struct state *state)
{
    const char *name = state->name->text;
    bool has_way_out = false;
    for (const struct link *link = state->edges.head; link; link = link->next) {
        struct state *target = link->item;
        if (target->source != state) {
            target->source = state;
            has_way_out |= target != state;
            fsm_builder_add_transition(
                machine->reader->builder,
                &(fsm_transition_def){
                    .from = name,
                    .to = target->name->text,
                    .on_request = true,
                    .transit = target == state->transit,
                    .place = gem_builder_place(machine->reader, link->node->place),
                });
        }
    }
    // The games expect these two to be ends.
    if (!has_way_out && !gem_same(name, "dead") && !gem_same(name, "common")) {
        gem_fault(machine->reader, state->name->place, FSM_WARNING_SOURCE,
                  "state \"%s\" has no way out", name);
    }
}

void gem_describe_states(struct gem_machine *machine)
{
    for (uint32_t i = 0; i < machine->states.count; i++) {
        describe_state(machine, machine->states.records[i]);
        describe_edges(machine, machine->states.records[i]);
    }
}
