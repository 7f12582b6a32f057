// Requests, and what bears on their routes: subsets and switch tables.
#include "fsm/formats/gem/machine.h"

static const char *declared_name(const struct gem_table *table, const char *name)
{
    const struct gem_declaration *declaration = gem_table_find(table, name);
    return declaration ? declaration->name->text : NULL;
}

/// Warns if it is not.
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
    exit = exit ? exit : gem_state_name(machine, name->text);
    if (!exit) {
        gem_tell_unknown(machine, name, FSM_WARNING_SOURCE, &machine->requests, "request or state",
                         ", so the exit is dropped");
    }
    return exit;
}

static const char *next_table(struct gem_machine *machine, struct gem_values *values)
{
    const struct gem_node *name = gem_next_name(values);
    const char *table = name ? declared_name(&machine->tables, name->text) : NULL;
    if (name && !table) {
        gem_tell_unknown(machine, name, FSM_WARNING_SOURCE, &machine->tables, "switch table",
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
        gem_tell_repeated(machine, block);
    }
    *seen |= 1U << key;
}

void gem_describe_request(struct gem_machine *machine, const struct gem_node *block)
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
        gem_tell_unknown(machine, name, FSM_ERROR_UNKNOWN, &machine->subsets, "subset",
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
        tags[i] = gem_spelling(machine, &machine->spellings, name->text);
    }
    return (fsm_subset_rule){.enable = key == 1, .tags = tags};
}

void gem_describe_subset(struct gem_machine *machine, const struct gem_node *block)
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
        return name ? gem_spelling(machine, &machine->parts, name->text) : NULL;
    }
    const char *state = gem_state_name(machine, name->text);
    if (!state) {
        gem_tell_unknown(machine, name, FSM_WARNING_SOURCE, &machine->states, "state",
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

void gem_describe_switch(struct gem_machine *machine, const struct gem_node *block)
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
