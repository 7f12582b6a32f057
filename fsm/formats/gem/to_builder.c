// Describing a Gem machine's states, edges and requests to the builder. Gem's names ignore case and
// the builder's do not, so each is looked up here for its one spelling.
#include "fsm/formats/gem/to_builder.h"

#include "fsm/formats/gem/context.h"
#include "fsm/formats/gem/tree.h"

struct gem_machine {
    struct gem_reader *reader;
    struct gem_table states, tags;              ///< Of the records defined with the states below.
    struct gem_table requests, tables, subsets; ///< Of struct gem_declaration.
    struct gem_table spellings;                 ///< Of tags, conditions and requests.
    struct gem_table parts;
    uint32_t part_count; ///< Zero until {Split}.
    uint32_t edge_count;
    uint32_t suggestions;
    uint32_t search; ///< Counts those for tagged states.
};

struct gem_declaration {
    const struct gem_node *name; ///< In the first block that has it.
};

#define MAX_SUGGESTIONS 25 // Each looks at every name.

/// The first spelling of a name that `spellings` was given.
static const char *first_spelling(struct gem_machine *machine, struct gem_table *spellings,
                                  const char *name)
{
    const char **first = gem_table_add(machine->reader, spellings, name, sizeof *first);
    if (first && !*first) {
        *first = name;
    }
    return first ? *first : name;
}

/// Tells that `name` is not in `known`, and what it may have been meant to be. `what` is "state";
/// `outcome` is ", so the edge is dropped".
static void report_unknown(struct gem_machine *machine, const struct gem_node *name,
                           fsm_status status, const struct gem_table *known, const char *what,
                           const char *outcome)
{
    const char *meant = machine->suggestions++ < MAX_SUGGESTIONS
                            ? fsm_suggest(name->text, known->names, known->count)
                            : NULL;
    gem_fault(machine->reader, name->place, status, "unknown %s \"%s\"%s%s%s%s", what, name->text,
              outcome, meant ? "; did you mean \"" : "", meant ? meant : "", meant ? "\"?" : "");
}

/// Warns of a second block where there is room for one.
static void warn_repeated(struct gem_machine *machine, const struct gem_node *block)
{
    gem_fault(machine->reader, block->place, FSM_WARNING_SOURCE,
              "{%s} is given more than once; the last counts", block->text);
}

// States, their tags and their edges.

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

static void declare_state(struct gem_machine *machine, const struct gem_node *name)
{
    struct state *state =
        gem_table_add(machine->reader, &machine->states, name->text, sizeof *state);
    if (state && !state->name) {
        state->name = name;
    }
}

/// The name of a state as it was declared, or NULL.
static const char *declared_state_name(const struct gem_machine *machine, const char *name)
{
    const struct state *state = gem_table_find(&machine->states, name);
    return state ? state->name->text : NULL;
}

static struct state *find_neighbour(struct gem_machine *machine, const struct gem_node *name)
{
    struct state *state = gem_table_find(&machine->states, name->text);
    if (!state) {
        report_unknown(machine, name, FSM_WARNING_SOURCE, &machine->states, "state",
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
    tag->name = first_spelling(machine, &machine->spellings, name->text);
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
        warn_repeated(machine, block);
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
        warn_repeated(machine, block);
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

/// Once all are declared, and in order: takes in a state's block.
static void read_state(struct gem_machine *machine, const struct gem_node *block)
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
        parts[count++] = first_spelling(machine, &machine->parts, part->text);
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
    // The games expect these two states never to be left.
    if (!has_way_out && !gem_same(name, "dead") && !gem_same(name, "common")) {
        gem_fault(machine->reader, state->name->place, FSM_WARNING_SOURCE,
                  "state \"%s\" has no way out", name);
    }
}

/// Once all are read: describes them and their edges.
static void describe_states(struct gem_machine *machine)
{
    for (uint32_t i = 0; i < machine->states.count; i++) {
        describe_state(machine, machine->states.records[i]);
        describe_edges(machine, machine->states.records[i]);
    }
}

// Requests, and what bears on their routes: subsets and switch tables.

static const char *declared_name(const struct gem_table *table, const char *name)
{
    const struct gem_declaration *declaration = gem_table_find(table, name);
    return declaration ? declaration->name->text : NULL;
}

/// Whether this is the first block to declare the name. Warns if it is not.
static bool is_first(struct gem_machine *machine, const struct gem_declaration *declaration,
                     const struct gem_node *name, const char *what)
{
    if (declaration->name != name) {
        fsm_place first = gem_builder_place(machine->reader, declaration->name->place);
        gem_fault(machine->reader, name->place, FSM_WARNING_SOURCE,
                  "%s \"%s\" is declared twice; the first counts, at %s:%u", what, name->text,
                  first.file, first.line);
    }
    return declaration->name == name;
}

static const char *next_exit(struct gem_machine *machine, struct gem_values *values)
{
    const struct gem_node *name = gem_next_name(values);
    if (!name) {
        return NULL;
    }
    const char *exit = declared_name(&machine->requests, name->text);
    exit = exit ? exit : declared_state_name(machine, name->text);
    if (!exit) {
        report_unknown(machine, name, FSM_WARNING_SOURCE, &machine->requests, "request or state",
                       ", so the exit is dropped");
    }
    return exit;
}

static const char *next_table(struct gem_machine *machine, struct gem_values *values)
{
    const struct gem_node *name = gem_next_name(values);
    const char *table = name ? declared_name(&machine->tables, name->text) : NULL;
    if (name && !table) {
        report_unknown(machine, name, FSM_WARNING_SOURCE, &machine->tables, "switch table",
                       ", so the switch is dropped");
    }
    return table;
}

/// 0 or 1, and true if it is left out.
static bool next_flag(struct gem_values *values)
{
    return !values->next || gem_next_integer(values, 0, 1);
}

/// `seen` has a bit for each key that the request has had.
static void read_request_key(struct gem_machine *machine, const struct gem_node *block,
                             fsm_request_def *request, unsigned *seen)
{
    enum {
        PRIORITY,
        INTERRUPT,
        DURATION,
        EXIT,
        SWITCH
    };
    static const char *const keys[] = {"priority", "interrupt", "duration", "exit", "switch", NULL};
    struct gem_values values = gem_values_of(machine->reader, block);
    int key = gem_find_key(machine->reader, block, keys, "a request");
    switch (key) {
    case PRIORITY:
        request->priority = gem_next_integer(&values, INT32_MIN, INT32_MAX);
        break;
    case INTERRUPT:
        request->interrupt = next_flag(&values);
        break;
    case DURATION:
        request->duration = (uint32_t)gem_next_integer(&values, 0, FSM_MAX_DURATION);
        break;
    case EXIT:
        request->exit = next_exit(machine, &values);
        break;
    case SWITCH:
        request->switch_table = next_table(machine, &values);
        request->switch_back = !next_flag(&values) && request->switch_table;
        break;
    default:
        return;
    }
    if (gem_values_end(&values) && (*seen & 1U << key)) {
        warn_repeated(machine, block);
    }
    *seen |= 1U << key;
}

static void describe_request(struct gem_machine *machine, const struct gem_node *block)
{
    struct gem_values values = gem_values_of(machine->reader, block);
    const struct gem_node *name = gem_next_name(&values);
    if (!name) {
        return;
    }
    fsm_request_def request = {name->text};
    unsigned seen = 0;
    for (const struct gem_node *key = name->next; key; key = key->next) {
        read_request_key(machine, key, &request, &seen);
    }
    if (is_first(machine, gem_table_find(&machine->requests, name->text), name, "request")) {
        request.place = gem_builder_place(machine->reader, name->place);
        fsm_builder_add_request(machine->reader->builder, &request);
    }
}

static const char *next_parent(struct gem_machine *machine, struct gem_values *values)
{
    const struct gem_node *word = values->next;
    if (!word || word->kind != GEM_WORD || !gem_same(word->text, "from")) {
        return NULL;
    }
    values->next = word->next;
    const struct gem_node *name = gem_next_name(values);
    const char *parent = name ? declared_name(&machine->subsets, name->text) : NULL;
    if (name && !parent) {
        report_unknown(machine, name, FSM_ERROR_UNKNOWN, &machine->subsets, "subset",
                       ": a parent must be declared earlier");
    }
    return parent;
}

static fsm_subset_rule read_rule(struct gem_machine *machine, const struct gem_node *block)
{
    static const char *const keys[] = {"disable", "enable", NULL};
    int key = gem_find_key(machine->reader, block, keys, "a subset");
    size_t count = key < 0 ? 0 : gem_count_names(machine->reader, block);
    const char **tags = gem_take(machine->reader, (count + 1) * sizeof *tags);
    const struct gem_node *name = block->first;
    for (size_t i = 0; tags && i < count; i++, name = name->next) {
        tags[i] = first_spelling(machine, &machine->spellings, name->text);
    }
    return (fsm_subset_rule){.enable = key == 1, .tags = tags};
}

static void describe_subset(struct gem_machine *machine, const struct gem_node *block)
{
    struct gem_reader *reader = machine->reader;
    struct gem_values values = gem_values_of(reader, block);
    const struct gem_node *name = gem_next_name(&values);
    if (!name) {
        return;
    }
    fsm_subset_def subset = {
        .name = name->text,
        .parent = next_parent(machine, &values),
        .initial = gem_same(name->text, "default"),
    };
    for (const struct gem_node *key = values.next; key; key = key->next) {
        subset.rule_count++;
    }
    fsm_subset_rule *rules = gem_take(reader, subset.rule_count * sizeof *rules);
    struct gem_declaration *declaration =
        gem_table_add(reader, &machine->subsets, name->text, sizeof *declaration);
    if (!rules || !declaration) {
        return;
    }
    subset.rules = rules;
    for (const struct gem_node *key = values.next; key; key = key->next) {
        *rules++ = read_rule(machine, key);
    }
    declaration->name = declaration->name ? declaration->name : name;
    if (is_first(machine, declaration, name, "subset") && reader->errors == 0) {
        subset.place = gem_builder_place(reader, name->place);
        fsm_builder_add_subset(reader->builder, &subset);
    }
}

/// One side of a pair, or NULL.
static const char *next_side(struct gem_machine *machine, struct gem_values *values, bool by_part)
{
    const struct gem_node *name = gem_next_name(values);
    if (!name || by_part) {
        return name ? first_spelling(machine, &machine->parts, name->text) : NULL;
    }
    const char *state = declared_state_name(machine, name->text);
    if (!state) {
        report_unknown(machine, name, FSM_WARNING_SOURCE, &machine->states, "state",
                       ", so the link is dropped");
    }
    return state;
}

static void describe_pair(struct gem_machine *machine, const char *table,
                          const struct gem_node *block)
{
    static const char *const keys[] = {"link", "split", NULL};
    int key = gem_find_key(machine->reader, block, keys, "a switch table");
    if (key < 0) {
        return;
    }
    struct gem_values values = gem_values_of(machine->reader, block);
    fsm_switch_def entry = {table, .by_part = key == 1};
    if (entry.by_part && machine->part_count == 0) {
        gem_fault(machine->reader, block->place, FSM_ERROR_STRUCTURE,
                  "a table's {split} needs the machine's {Split N}");
        return;
    }
    if (entry.by_part) {
        entry.part = (uint32_t)gem_next_integer(&values, 0, (int32_t)machine->part_count - 1);
    }
    entry.left = next_side(machine, &values, entry.by_part);
    entry.right = next_side(machine, &values, entry.by_part);
    if (gem_values_end(&values) && entry.left && entry.right) {
        entry.place = gem_builder_place(machine->reader, block->place);
        fsm_builder_add_switch(machine->reader->builder, &entry);
    }
}

static void describe_switch(struct gem_machine *machine, const struct gem_node *block)
{
    struct gem_values values = gem_values_of(machine->reader, block);
    const struct gem_node *name = gem_next_name(&values);
    if (!name) {
        return;
    }
    const char *table = declared_name(&machine->tables, name->text);
    fsm_builder_add_switch(
        machine->reader->builder,
        &(fsm_switch_def){table, .place = gem_builder_place(machine->reader, name->place)});
    for (const struct gem_node *key = name->next; key; key = key->next) {
        describe_pair(machine, table, key);
    }
}

// The machine's own block.

static void declare(struct gem_machine *machine, struct gem_table *table,
                    const struct gem_node *name)
{
    struct gem_declaration *declaration =
        gem_table_add(machine->reader, table, name->text, sizeof *declaration);
    if (declaration && !declaration->name) {
        declaration->name = name;
    }
}

/// States, requests and tables may all be named before they are declared.
static void declare_all(struct gem_machine *machine, const struct gem_node *first)
{
    first_spelling(machine, &machine->parts, FSM_LINKED_PART);
    for (const struct gem_node *block = first; block; block = block->next) {
        const struct gem_node *name = block->first;
        if (!name || (name->kind != GEM_STRING && name->kind != GEM_WORD)) {
            continue;
        }
        if (gem_is_block(block, "state")) {
            declare_state(machine, name);
        } else if (gem_is_block(block, "request")) {
            declare(machine, &machine->requests, name);
            first_spelling(machine, &machine->spellings, name->text);
        } else if (gem_is_block(block, "switch")) {
            declare(machine, &machine->tables, name);
        }
    }
}

static void read_split(struct gem_machine *machine, const struct gem_node *block)
{
    struct gem_values values = gem_values_of(machine->reader, block);
    uint32_t count = (uint32_t)gem_next_integer(&values, 1, FSM_MAX_PARTS);
    if (gem_values_end(&values) && machine->part_count && count != machine->part_count) {
        gem_fault(machine->reader, block->place, FSM_ERROR_DUPLICATE,
                  "the machine is already split into %u parts", machine->part_count);
    } else {
        machine->part_count = count;
    }
}

static void describe_start(struct gem_machine *machine, const struct gem_node *block)
{
    const struct gem_node *name = gem_only_name(machine->reader, block);
    const char *state = name ? declared_state_name(machine, name->text) : NULL;
    if (state) {
        fsm_builder_set_initial_at(machine->reader->builder, state,
                                   gem_builder_place(machine->reader, name->place));
    } else if (name) {
        report_unknown(machine, name, FSM_ERROR_UNKNOWN, &machine->states, "start state", "");
    }
}

void gem_describe_machine(struct gem_reader *reader, const struct gem_node *first,
                          struct gem_place place)
{
    enum {
        STATE,
        REQUEST,
        START,
        SUBSET,
        SPLIT,
        SWITCH
    };
    static const char *const keys[] = {"state", "request", "start", "subset",
                                       "split", "switch",  NULL};
    struct gem_machine machine = {reader};
    const struct gem_node *start = NULL;
    declare_all(&machine, first);
    for (const struct gem_node *block = first; block && !reader->stopped; block = block->next) {
        switch (gem_find_key(reader, block, keys, "a machine")) {
        case STATE:
            read_state(&machine, block);
            break;
        case REQUEST:
            describe_request(&machine, block);
            break;
        case START:
            if (start) {
                warn_repeated(&machine, block);
            }
            start = block;
            break;
        case SUBSET:
            describe_subset(&machine, block);
            break;
        case SPLIT:
            read_split(&machine, block);
            break;
        default:
            break;
        }
    }
    for (const struct gem_node *block = first; block && !reader->stopped; block = block->next) {
        if (gem_is_block(block, keys[SWITCH])) { // Late, as it may come before {Split}.
            describe_switch(&machine, block);
        }
    }
    if (start) {
        describe_start(&machine, start);
    } else {
        gem_fault(reader, place, FSM_ERROR_INITIAL, "the machine has no {Start \"state\"}");
    }
    if (reader->errors == 0) {
        describe_states(&machine);
    }
}
