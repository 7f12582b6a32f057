#include "fsm/formats/gem/machine.h"

#define MAX_SUGGESTIONS 25 // Each looks at every name.

const char *gem_spelling(struct gem_machine *machine, struct gem_table *spellings, const char *name)
{
    const char **first = gem_table_add(machine->reader, spellings, name, sizeof *first);
    if (first && !*first) {
        *first = name;
    }
    return first ? *first : name;
}

void gem_tell_unknown(struct gem_machine *machine, const struct gem_node *name, fsm_status status,
                      const struct gem_table *known, const char *what, const char *outcome)
{
    const char *meant = machine->suggestions++ < MAX_SUGGESTIONS
                            ? fsm_suggest(name->text, known->names, known->count)
                            : NULL;
    gem_fault(machine->reader, name->place, status, "unknown %s \"%s\"%s%s%s%s", what, name->text,
              outcome, meant ? "; did you mean \"" : "", meant ? meant : "", meant ? "\"?" : "");
}

void gem_tell_repeated(struct gem_machine *machine, const struct gem_node *block)
{
    gem_fault(machine->reader, block->place, FSM_WARNING_SOURCE,
              "{%s} is given more than once; the last counts", block->text);
}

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
    gem_spelling(machine, &machine->parts, FSM_LINKED_PART);
    for (const struct gem_node *block = first; block; block = block->next) {
        const struct gem_node *name = block->first;
        if (!name || (name->kind != GEM_STRING && name->kind != GEM_WORD)) {
            continue;
        }
        if (gem_is_block(block, "state")) {
            gem_declare_state(machine, name);
        } else if (gem_is_block(block, "request")) {
            declare(machine, &machine->requests, name);
            gem_spelling(machine, &machine->spellings, name->text);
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
    const char *state = name ? gem_state_name(machine, name->text) : NULL;
    if (state) {
        fsm_builder_set_initial_at(machine->reader->builder, state,
                                   gem_builder_place(machine->reader, name->place));
    } else if (name) {
        gem_tell_unknown(machine, name, FSM_ERROR_UNKNOWN, &machine->states, "start state", "");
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
            gem_read_state(&machine, block);
            break;
        case REQUEST:
            gem_describe_request(&machine, block);
            break;
        case START:
            if (start) {
                gem_tell_repeated(&machine, block);
            }
            start = block;
            break;
        case SUBSET:
            gem_describe_subset(&machine, block);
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
            gem_describe_switch(&machine, block);
        }
    }
    if (start) {
        describe_start(&machine, start);
    } else {
        gem_fault(reader, place, FSM_ERROR_INITIAL, "the machine has no {Start \"state\"}");
    }
    if (reader->errors == 0) {
        gem_describe_states(&machine);
    }
}
