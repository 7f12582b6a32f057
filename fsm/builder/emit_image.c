// From the builder's drafts to an image: names become indices, and states take document order.
#include "fsm/builder/builder.h"

#include <botwright/fsm/image.h>

#include <string.h>

/// A draft state's place in the tree. All but `index` are places in the builder's `states`.
struct node {
    uint32_t parent, first_child, next_sibling;
    uint32_t index; ///< In the image.
};

struct emitter {
    fsm_builder *builder;
    uint32_t *named;  ///< By name: the draft state that has it.
    uint32_t *params; ///< By name: the parameter that has it.
    struct node *nodes;
    uint32_t placed; ///< The number of states that have an index.
    size_t effort;   ///< Spent on suggestions.
};

static const char *name_of(const struct emitter *emitter, uint32_t name)
{
    return names_at(&emitter->builder->names, name);
}

/// Finds the draft state called `name`, or reports that `user` (or `top`) `verb` an unknown one.
static uint32_t look_up(struct emitter *emitter, uint32_t name, struct place place, uint32_t user,
                        const char *top, const char *verb)
{
    if (!name || emitter->named[name]) {
        return emitter->named[name];
    }
    fsm_builder *builder = emitter->builder;
    struct suggestion suggestion = {.wrong = name_of(emitter, name), .effort = emitter->effort};
    for (uint32_t i = 1; suggestion.effort < MAX_SUGGESTION_EFFORT && i < builder->states.count;
         i++) {
        suggestion_consider(&suggestion, name_of(emitter, builder->states.items[i].image.name));
    }
    emitter->effort = suggestion.effort;
    char message[4 * FSM_MAX_NAME];
    struct text text = text_begin(message, sizeof message);
    text_add(&text, user ? "state \"%s\"" : "%s", user ? name_of(emitter, user) : top);
    text_add(&text, " %s unknown state ", verb);
    text_add_suggestion(&text, &suggestion);
    builder_fault(builder, place, FSM_ERROR_UNKNOWN, "%s", message);
    return 0;
}

/// The first of the `count` earliest constants to have the name, from 1; or 0.
static uint32_t find_constant(const struct emitter *emitter, uint32_t name, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (emitter->builder->constants.items[i].image.name == name) {
            return i + 1;
        }
    }
    return 0;
}

/// It could have been one of the first so many parameters or constants.
static void refuse_unknown(struct emitter *emitter, const char *what, uint32_t name,
                           struct place place, uint32_t params, uint32_t constants)
{
    fsm_builder *builder = emitter->builder;
    struct suggestion suggestion = {.wrong = name_of(emitter, name), .effort = emitter->effort};
    for (uint32_t i = 0; suggestion.effort < MAX_SUGGESTION_EFFORT && i < params + constants; i++) {
        suggestion_consider(
            &suggestion,
            name_of(emitter, i < params ? builder->params.items[i].image.name
                                        : builder->constants.items[i - params].image.name));
    }
    emitter->effort = suggestion.effort;
    char message[4 * FSM_MAX_NAME];
    struct text text = text_begin(message, sizeof message);
    text_add_suggestion(&text, &suggestion);
    builder_fault(builder, place, FSM_ERROR_UNKNOWN, "unknown %s %s", what, message);
}

static void refuse_duplicate(struct emitter *emitter, const char *what, uint32_t name,
                             struct place place, struct place first)
{
    builder_fault(emitter->builder, place, FSM_ERROR_DUPLICATE,
                  first.line ? "duplicate %s \"%s\"; the first is on line %u"
                             : "duplicate %s \"%s\"",
                  what, name_of(emitter, name), first.line);
}

static void index_names(struct emitter *emitter)
{
    fsm_builder *builder = emitter->builder;
    for (uint32_t i = 1; i < builder->states.count; i++) {
        struct draft_state *state = &builder->states.items[i];
        const char *name = name_of(emitter, state->image.name);
        uint32_t first = emitter->named[state->image.name];
        if (strcmp(name, FSM_ANY_STATE) == 0) {
            builder_fault(builder, state->place, FSM_ERROR_NAME,
                          "a state cannot be called \"*\", which stands for any state");
        } else if (first) {
            refuse_duplicate(emitter, "state", state->image.name, state->place,
                             builder->states.items[first].place);
            state->faulty = true;
        } else if (state->image.name) {
            emitter->named[state->image.name] = i;
        }
    }
}

static void link_tree(struct emitter *emitter)
{
    fsm_builder *builder = emitter->builder;
    struct node *nodes = emitter->nodes;
    for (uint32_t i = 1; i < builder->states.count; i++) {
        struct draft_state *state = &builder->states.items[i];
        nodes[i].parent = look_up(emitter, state->image.parent, state->place, state->image.name,
                                  "a state", "is nested in");
        state->faulty |= state->image.parent && !nodes[i].parent;
    }
    for (uint32_t i = builder->states.count; i-- > 1;) {
        nodes[i].next_sibling = nodes[nodes[i].parent].first_child;
        nodes[nodes[i].parent].first_child = i;
    }
}

/// Numbers the descendants of `draft`, as far down as states may be nested.
static void number_children(struct emitter *emitter, uint32_t draft, unsigned depth)
{
    struct node *nodes = emitter->nodes;
    for (uint32_t child = nodes[draft].first_child; child; child = nodes[child].next_sibling) {
        emitter->builder->document_order[emitter->placed] = child;
        nodes[child].index = emitter->placed++;
        if (depth < FSM_MAX_DEPTH) {
            number_children(emitter, child, depth + 1);
        }
    }
}

/// What is left without a number lies too deep, or in a ring of states nested in one another. Only
/// the first is reported, since the rest may just be its descendants. All are moved to the top.
static void number_strays(struct emitter *emitter)
{
    fsm_builder *builder = emitter->builder;
    struct node *nodes = emitter->nodes;
    bool reported = false;
    for (uint32_t i = 1; i < builder->states.count; i++) {
        struct draft_state *state = &builder->states.items[i];
        if (nodes[i].index) {
            continue;
        }
        if (!reported) {
            uint32_t above = i;
            for (uint32_t steps = builder->states.count; above && steps; steps--) {
                above = nodes[above].parent;
            }
            builder_fault(builder, state->place, above ? FSM_ERROR_STRUCTURE : FSM_ERROR_LIMIT,
                          above ? "state \"%s\" lies in a ring of states nested in one another"
                                : "state \"%s\" is nested more than 100 deep",
                          name_of(emitter, state->image.name));
            reported = true;
        }
        state->faulty = builder->states.items[nodes[i].parent].faulty = true;
        nodes[i].parent = 0;
        builder->document_order[emitter->placed] = i;
        nodes[i].index = emitter->placed++;
    }
}

static void write_states(struct emitter *emitter, const struct image *image)
{
    fsm_builder *builder = emitter->builder;
    const struct node *nodes = emitter->nodes;
    for (uint32_t i = 0; i < builder->states.count; i++) {
        struct draft_state *draft = &builder->states.items[i];
        struct image_state *state = &image->states[nodes[i].index];
        uint32_t initial = look_up(emitter, draft->image.initial, draft->initial_place,
                                   draft->image.name, "the machine", "starts in");
        *state = draft->image;
        state->parent = nodes[nodes[i].parent].index;
        state->initial = nodes[initial].index;
        draft->faulty |= draft->image.initial && !initial;
    }
}

static void write_transitions(struct emitter *emitter, const struct image *image)
{
    fsm_builder *builder = emitter->builder;
    for (uint32_t i = 0; i < builder->transitions.count; i++) {
        struct draft_transition *draft = &builder->transitions.items[i];
        struct image_transition *transition = &image->transitions[i];
        uint32_t source =
            look_up(emitter, draft->image.source, draft->place, 0, "a transition", "leaves");
        uint32_t target = look_up(emitter, draft->image.target, draft->place, draft->image.source,
                                  "a transition from any state", "leads to");
        *transition = draft->image;
        transition->source = emitter->nodes[source].index;
        transition->target = emitter->nodes[target].index;
        draft->faulty |= (draft->image.source && !source) || (draft->image.target && !target);
    }
}

static void write_extras(struct emitter *emitter, const struct image *image)
{
    fsm_builder *builder = emitter->builder;
    for (uint32_t i = 0; i < builder->extras.count; i++) {
        struct image_extra extra = builder->extras.items[i];
        if (extra.kind == EXTRA_TARGET) {
            const struct draft_transition *owner = &builder->transitions.items[extra.owner - 1];
            extra.value = look_up(emitter, extra.value, owner->place, owner->image.source,
                                  "a transition from any state", "leads to");
        } else if (extra.kind == EXTRA_INITIAL) {
            const struct draft_state *owner = &builder->states.items[extra.owner];
            extra.value = look_up(emitter, extra.value, owner->initial_place, owner->image.name,
                                  "the machine", "starts in");
        }
        extra.owner =
            extra_is_of_transition(extra.kind) ? extra.owner : emitter->nodes[extra.owner].index;
        extra.value = extra_is_state(extra.kind) ? emitter->nodes[extra.value].index : extra.value;
        image->extras[i] = extra.value ? extra : (struct image_extra){EXTRA_NONE};
    }
}

static void write_params(struct emitter *emitter, const struct image *image)
{
    const struct draft_param *drafts = emitter->builder->params.items;
    for (uint32_t i = 0; i < emitter->builder->params.count; i++) {
        uint32_t name = drafts[i].image.name;
        uint32_t first = emitter->params[name];
        if (first) {
            refuse_duplicate(emitter, "parameter", name, drafts[i].place, drafts[first - 1].place);
        } else {
            emitter->params[name] = i + 1;
        }
        image->params[i] = drafts[i].image;
    }
}

static void write_constants(struct emitter *emitter, const struct image *image)
{
    const fsm_builder *builder = emitter->builder;
    for (uint32_t i = 0; i < builder->constants.count; i++) {
        const struct draft_constant *draft = &builder->constants.items[i];
        uint32_t name = draft->image.name, of = draft->image.of;
        uint32_t param = emitter->params[name], first = find_constant(emitter, name, i);
        if (param || first) {
            refuse_duplicate(emitter, param ? "name" : "constant", name, draft->place,
                             param ? builder->params.items[param - 1].place
                                   : builder->constants.items[first - 1].place);
        }
        image->constants[i] = draft->image;
        if (of && !(image->constants[i].of = find_constant(emitter, of, i))) {
            refuse_unknown(emitter, "earlier constant", of, draft->place, 0, i);
        }
    }
}

/// Gives a node the constant or the parameter that stands for its number. False if there is none.
static bool resolve_value(struct emitter *emitter, const struct draft_guard *draft,
                          struct image_guard *guard)
{
    const fsm_builder *builder = emitter->builder;
    uint32_t name = draft->value_name;
    bool compares = guard->op == GUARD_PARAM;
    guard->constant = (uint8_t)find_constant(emitter, name, builder->constants.count);
    if (!guard->constant && compares && emitter->params[name]) {
        guard->op = GUARD_TWO_PARAMS;
        guard->other_param = emitter->params[name];
    } else if (!guard->constant) {
        refuse_unknown(emitter, compares ? "constant or parameter" : "constant", name, draft->place,
                       compares ? builder->params.count : 0, builder->constants.count);
        return false;
    }
    return true;
}

static void write_guards(struct emitter *emitter, const struct image *image)
{
    const fsm_builder *builder = emitter->builder;
    for (uint32_t i = 0; i < builder->guards.count; i++) {
        const struct draft_guard *draft = &builder->guards.items[i];
        struct image_guard *guard = &image->guards[i];
        *guard = draft->image;
        bool compares = guard->op == GUARD_PARAM;
        bool is_sound = !draft->value_name || resolve_value(emitter, draft, guard);
        if (compares && !(guard->param = emitter->params[guard->param])) {
            refuse_unknown(emitter, "parameter", draft->image.param, draft->place,
                           builder->params.count, 0);
        }
        if (compares && !(is_sound && guard->param)) {
            *guard = (struct image_guard){.op = GUARD_ALL, .span = 1};
        }
    }
}

static void write_routing(const fsm_builder *builder, const struct image *image)
{
    for (uint32_t i = 0; i < builder->requests.count; i++) {
        image->requests[i] = builder->requests.items[i].image;
    }
    for (uint32_t i = 0; i < builder->subsets.count; i++) {
        image->subsets[i] = builder->subsets.items[i].image;
    }
    for (uint32_t i = 0; i < builder->rules.count; i++) {
        image->rules[i] = builder->rules.items[i];
    }
    for (uint32_t i = 0; i < builder->switches.count; i++) {
        image->switches[i] = builder->switches.items[i].image;
    }
}

static void write_image(struct emitter *emitter, const struct image *image)
{
    const fsm_builder *builder = emitter->builder;
    index_names(emitter);
    link_tree(emitter);
    number_children(emitter, 0, 1);
    number_strays(emitter);
    write_states(emitter, image);
    write_transitions(emitter, image);
    write_extras(emitter, image);
    write_params(emitter, image);
    write_constants(emitter, image);
    write_guards(emitter, image);
    write_routing(builder, image);
    memcpy(image->names, builder->names.text.count ? builder->names.text.items : "",
           image->header->names_size);
}

struct image_header *builder_emit(fsm_builder *builder)
{
    struct heap *heap = &builder->heap;
    struct image_header counts = {
        .guard_count = builder->guards.count,
        .param_count = builder->params.count,
        .extra_count = builder->extras.count,
        .state_count = builder->states.count,
        .transition_count = builder->transitions.count,
        .request_count = builder->requests.count,
        .subset_count = builder->subsets.count,
        .rule_count = builder->rules.count,
        .switch_count = builder->switches.count,
        .names_size = builder->names.text.count ? builder->names.text.count : 1,
    };
    uint64_t size = image_size(&counts, builder->constants.count);
    if (size > FSM_MAX_IMAGE) {
        builder_fault(builder, (struct place){0}, FSM_ERROR_LIMIT,
                      "the machine's image would pass 256 MiB");
        return NULL;
    }
    struct emitter emitter = {
        .builder = builder,
        .named = heap_take(heap, counts.names_size, sizeof *emitter.named),
        .params = heap_take(heap, counts.names_size, sizeof *emitter.params),
        .nodes = heap_take(heap, counts.state_count, sizeof *emitter.nodes),
        .placed = 1,
    };
    builder->document_order = heap_take(heap, counts.state_count, sizeof(uint32_t));
    struct image_header *header = heap->exhausted ? NULL : heap_take(heap, 1, (size_t)size);
    if (header) {
        *header = counts;
        header->block_header.size = (uint32_t)size;
        struct image image = image_open(header);
        write_image(&emitter, &image);
        image_seal(&image);
    }
    heap_free(heap, emitter.named);
    heap_free(heap, emitter.params);
    heap_free(heap, emitter.nodes);
    return header;
}
