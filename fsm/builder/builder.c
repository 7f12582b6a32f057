// Taking down what the caller declares.
#include "fsm/builder/builder.h"

#include "base/numeral.h"

#include <string.h>

fsm_builder *fsm_builder_create(const fsm_builder_options *options)
{
    struct heap heap = {.allocator = options ? options->allocator : (fsm_allocator){0}};
    fsm_builder *builder = heap_take(&heap, 1, sizeof *builder);
    if (!builder) {
        return NULL;
    }
    builder->heap = heap;
    if (!ARRAY_GROW(&builder->heap, &builder->states, 1)) {
        fsm_builder_destroy(builder);
        return NULL;
    }
    return builder;
}

void fsm_builder_destroy(fsm_builder *builder)
{
    if (!builder) {
        return;
    }
    struct heap heap = builder->heap;
    for (uint32_t i = 0; i < builder->states.count; i++) {
        heap_free(&heap, builder->states.items[i].data);
    }
    names_free(&builder->names, &heap);
    names_free(&builder->notes, &heap);
    heap_free(&heap, builder->states.items);
    heap_free(&heap, builder->transitions.items);
    heap_free(&heap, builder->guards.items);
    heap_free(&heap, builder->params.items);
    heap_free(&heap, builder->constants.items);
    heap_free(&heap, builder->extras.items);
    heap_free(&heap, builder->requests.items);
    heap_free(&heap, builder->subsets.items);
    heap_free(&heap, builder->rules.items);
    heap_free(&heap, builder->switches.items);
    heap_free(&heap, builder->document_order);
    heap_free(&heap, builder->faults.items);
    heap_free(&heap, builder->report);
    heap_free(&heap, builder);
}

uint32_t builder_name(fsm_builder *builder, struct place place, const char *what, const char *name)
{
    const char *flaw = name_flaw(name);
    if (!flaw) {
        return names_add(&builder->names, &builder->heap, name);
    }
    if (name && *name) {
        builder_fault(builder, place, FSM_ERROR_NAME, "the name of %s, \"%.40s\", %s", what, name,
                      flaw);
    } else {
        builder_fault(builder, place, FSM_ERROR_NAME, "the name of %s %s", what, flaw);
    }
    return 0;
}

bool builder_is_open(const fsm_builder *builder)
{
    return builder && !builder->finished && !builder->given_up;
}

bool builder_has_room(fsm_builder *builder, fsm_place place, uint32_t count, uint32_t limit,
                      const char *things)
{
    if (count >= limit) {
        builder->given_up = true;
        builder_fault(builder, builder_place(builder, place), FSM_ERROR_LIMIT,
                      "a machine can have at most %u %s", limit, things);
    }
    return !builder->given_up;
}

/// Does nothing for no text.
static void add_extra(fsm_builder *builder, enum extra_kind kind, uint32_t owner, const char *text)
{
    uint32_t value = names_add(&builder->names, &builder->heap, text);
    struct image_extra *extra = value ? ARRAY_GROW(&builder->heap, &builder->extras, 1) : NULL;
    if (extra) {
        *extra = (struct image_extra){kind, owner, value};
    }
}

static void add_extras(fsm_builder *builder, enum extra_kind kind, uint32_t owner,
                       const char *const *texts)
{
    for (; texts && *texts; texts++) {
        add_extra(builder, kind, owner, *texts);
    }
}

static void add_labels(fsm_builder *builder, enum extra_kind kind, const char *what,
                       const char *const *names)
{
    uint32_t owner = builder->states.count - 1;
    for (; names && *names; names++) {
        if (builder_name(builder, builder->states.items[owner].place, what, *names)) {
            add_extra(builder, kind, owner, *names);
        }
    }
}

static const char *value_flaw(const fsm_value_def *values, const fsm_value_def *value)
{
    for (const fsm_value_def *earlier = values; earlier < value; earlier++) {
        if (strcmp(earlier->field, value->field) == 0) {
            return "is given twice";
        }
    }
    return name_flaw(value->field) || strchr(value->field, '=') ? "has no proper name"
           : (unsigned)value->type > FSM_VALUE_CONSTANT         ? "has a value of no known type"
           : value->type < FSM_VALUE_TEXT                       ? NULL
           : !value->text                                       ? "has no text"
           : strlen(value->text) > FSM_MAX_NAME                 ? "has a text of over 255 bytes"
                                                                : NULL;
}

static void add_values(fsm_builder *builder, const fsm_state_def *def)
{
    uint32_t owner = builder->states.count - 1;
    for (const fsm_value_def *value = def->values;
         value && value->field &&
         builder_has_room(builder, def->place, (uint32_t)(value - def->values), FSM_MAX_VALUES,
                          "values for one state");
         value++) {
        const struct draft_state *state = &builder->states.items[owner];
        const char *flaw = value_flaw(def->values, value);
        if (flaw) {
            builder_fault(builder, state->place, FSM_ERROR_ARGUMENT,
                          "the field \"%.255s\" of state \"%s\" %s", value->field,
                          names_at(&builder->names, state->image.name), flaw);
            continue;
        }
        char words[2 * FSM_MAX_NAME + 2];
        struct text text = text_begin(words, sizeof words);
        text_add(&text, "%s=%s", value->field,
                 value->type == FSM_VALUE_NUMBER ? c_numeral_of_double(value->number).text
                 : value->type != FSM_VALUE_BOOL ? value->text
                 : value->number != 0            ? "true"
                                                 : "false");
        add_extra(builder, (enum extra_kind)(EXTRA_NUMBER + value->type), owner, words);
    }
}

static void copy_behaviour(fsm_builder *builder, struct draft_state *state,
                           const fsm_state_def *def)
{
    const char *name = names_at(&builder->names, state->image.name);
    size_t size = def->behaviour ? def->behaviour->data_size : 0;
    if (size > FSM_MAX_DATA) {
        builder_fault(builder, state->place, FSM_ERROR_LIMIT,
                      "state \"%s\" wants %zu bytes of data; the most is %ld", name, size,
                      FSM_MAX_DATA);
    } else if (def->behaviour && def->behaviour_name) {
        builder_fault(builder, state->place, FSM_ERROR_STRUCTURE,
                      "state \"%s\" is given both a behaviour and the name of one", name);
    } else if (def->data && size == 0) {
        builder_fault(builder, state->place, FSM_ERROR_STRUCTURE,
                      "state \"%s\" is given data, but no behaviour with a data_size", name);
    } else if (def->data && (state->data = heap_take(&builder->heap, 1, size))) {
        memcpy(state->data, def->data, size);
    }
    if (def->behaviour) {
        // A behaviour with no name of its own goes by its state's.
        state->behaviour = *def->behaviour;
        state->image.behaviour =
            def->behaviour->name
                ? builder_name(builder, state->place, "a behaviour", def->behaviour->name)
                : state->image.name;
    } else if (def->behaviour_name) {
        state->image.behaviour =
            builder_name(builder, state->place, "a behaviour", def->behaviour_name);
        state->behaviour_place =
            def->behaviour_place.line ? builder_place(builder, def->behaviour_place) : state->place;
        state->by_name = true;
    }
}

void fsm_builder_add_state(fsm_builder *builder, const fsm_state_def *def)
{
    if (!builder_is_open(builder) ||
        !builder_has_room(builder, def->place, builder->states.count - 1, FSM_MAX_STATES,
                          "states")) {
        return;
    }
    struct draft_state *state = ARRAY_GROW(&builder->heap, &builder->states, 1);
    if (!state) {
        return;
    }
    state->place = builder_place(builder, def->place);
    state->initial_place =
        def->initial_place.line ? builder_place(builder, def->initial_place) : state->place;
    state->callbacks = def->callbacks;
    state->image.name = builder_name(builder, state->place, "a state", def->name);
    state->image.parent = names_add(&builder->names, &builder->heap, def->parent);
    state->image.initial = names_add(&builder->names, &builder->heap, def->initial);
    state->image.flags = def->fails ? STATE_FAILS : 0;
    state->faulty = !state->image.name;
    if ((unsigned)def->kind <= FSM_STATE_DEEP_HISTORY) {
        state->image.kind = (uint16_t)def->kind;
    } else {
        builder_fault(builder, state->place, FSM_ERROR_ARGUMENT, "state \"%s\" is of no known kind",
                      names_at(&builder->names, state->image.name));
    }
    copy_behaviour(builder, state, def);
    uint32_t owner = builder->states.count - 1;
    add_extras(builder, EXTRA_INITIAL, owner, def->also_initial);
    add_extra(builder, EXTRA_ENTRY_SCRIPT, owner, def->entry_script);
    add_extra(builder, EXTRA_EXIT_SCRIPT, owner, def->exit_script);
    add_extra(builder, EXTRA_INITIAL_SCRIPT, owner, def->initial_script);
    add_extra(builder, EXTRA_RESULT_SCRIPT, owner, def->result_script);
    add_labels(builder, EXTRA_TAG, "a tag", def->tags);
    add_labels(builder, EXTRA_ONLY_FOR, "a request that a state admits", def->only_for);
    add_labels(builder, EXTRA_PART, "what a part does", def->parts);
    add_values(builder, def);
}

void fsm_builder_add_transition(fsm_builder *builder, const fsm_transition_def *def)
{
    if (!builder_is_open(builder) ||
        !builder_has_room(builder, def->place, builder->transitions.count, FSM_MAX_TRANSITIONS,
                          "transitions")) {
        return;
    }
    struct draft_transition *transition = ARRAY_GROW(&builder->heap, &builder->transitions, 1);
    if (!transition) {
        return;
    }
    struct place place = transition->place = builder_place(builder, def->place);
    struct image_transition *image = &transition->image;
    if (!def->from || strcmp(def->from, FSM_ANY_STATE) != 0) {
        image->source = builder_name(builder, place, "a transition's source", def->from);
        transition->faulty = !image->source;
    }
    if (def->to || !(def->event || def->always)) {
        image->target = builder_name(builder, place, "a transition's target", def->to);
        transition->faulty |= !image->target;
    }
    if (def->event && !def->event[strspn(def->event, EVENT_SEPARATORS)]) {
        builder_fault(builder, place, FSM_ERROR_NAME,
                      "the name of a transition's event is missing");
        transition->faulty = true;
    }
    transition->action = def->action;
    transition->user = def->user;
    image->priority = def->priority;
    image->flags = (def->kind == FSM_NORMAL ? TRANSITION_NORMAL : 0U) |
                   (def->reenter ? TRANSITION_REENTER : 0U) | (def->local ? TRANSITION_LOCAL : 0U) |
                   (def->always ? TRANSITION_ALWAYS : 0U) |
                   (def->on_request || def->transit ? TRANSITION_EDGE : 0U) |
                   (def->transit ? TRANSITION_TRANSIT : 0U);
    image->guard_span = builder_add_guard(builder, def);
    add_extras(builder, EXTRA_TARGET, builder->transitions.count, def->also_to);
    add_extra(builder, EXTRA_EVENT, builder->transitions.count, def->event);
    add_extra(builder, EXTRA_ACTION_SCRIPT, builder->transitions.count, def->script);
}

void fsm_builder_add_param(fsm_builder *builder, const fsm_param_def *def)
{
    if (!builder_is_open(builder) || !builder_has_room(builder, def->place, builder->params.count,
                                                       FSM_MAX_PARAMS, "parameters")) {
        return;
    }
    struct place place = builder_place(builder, def->place);
    uint32_t name = builder_name(builder, place, "a parameter", def->name);
    if (name && (unsigned)def->type > FSM_PARAM_TRIGGER) {
        builder_fault(builder, place, FSM_ERROR_ARGUMENT, "parameter \"%s\" is of no known type",
                      def->name);
        return;
    }
    struct draft_param *param = name ? ARRAY_GROW(&builder->heap, &builder->params, 1) : NULL;
    if (param) {
        *param = (struct draft_param){{name, def->type, def->initial}, place};
    }
}

void fsm_builder_add_constant(fsm_builder *builder, const fsm_constant_def *def)
{
    if (!builder_is_open(builder) ||
        !builder_has_room(builder, def->place, builder->constants.count, FSM_MAX_CONSTANTS,
                          "constants")) {
        return;
    }
    struct place place = builder_place(builder, def->place);
    struct image_constant image = {builder_name(builder, place, "a constant", def->name),
                                   names_add(&builder->names, &builder->heap, def->help),
                                   .value = def->value, .min = def->min, .max = def->max};
    bool has_own_value = def->value != 0 || constant_has_range(&image);
    if (image.name && (def->of ? has_own_value : def->times != 0 || def->plus != 0)) {
        builder_fault(
            builder, place, FSM_ERROR_ARGUMENT,
            "constant \"%s\" takes either a value and a range, or `of` with `times` and `plus`",
            def->name);
    }
    if (def->of) {
        image = (struct image_constant){image.name, image.help,
                                        builder_name(builder, place, "a constant", def->of),
                                        def->plus, def->times != 0 ? def->times : 1};
    }
    struct draft_constant *constant =
        image.name ? ARRAY_GROW(&builder->heap, &builder->constants, 1) : NULL;
    if (constant) {
        *constant = (struct draft_constant){image, place};
    }
}

void fsm_builder_set_initial_at(fsm_builder *builder, const char *name, fsm_place place)
{
    if (builder_is_open(builder)) {
        struct draft_state *top = &builder->states.items[0];
        top->image.initial = names_add(&builder->names, &builder->heap, name);
        top->place = top->initial_place = builder_place(builder, place);
    }
}

void fsm_builder_set_initial(fsm_builder *builder, const char *name)
{
    fsm_builder_set_initial_at(builder, name, (fsm_place){0});
}

void fsm_builder_add_initial(fsm_builder *builder, const char *name)
{
    if (builder_is_open(builder)) {
        add_extra(builder, EXTRA_INITIAL, 0, name);
    }
}

void fsm_builder_set_language(fsm_builder *builder, const char *name, const char *prologue)
{
    if (builder_is_open(builder) &&
        builder_name(builder, (struct place){0}, "the script language", name)) {
        add_extra(builder, EXTRA_LANGUAGE, 0, name);
        add_extra(builder, EXTRA_ENTRY_SCRIPT, 0, prologue);
    }
}

void fsm_builder_bind(fsm_builder *builder, const fsm_bindings *bindings)
{
    if (builder_is_open(builder)) {
        builder->bindings = bindings;
    }
}

void fsm_builder_give_up(fsm_builder *builder)
{
    if (builder && builder->has_errors) {
        builder->given_up = true;
    }
}

// Taking down requests, subsets and switch tables. They refer to one another by name, in the image
// too, so routing_tables.c is where those names are looked up.

static uint32_t optional_name(fsm_builder *builder, struct place place, const char *what,
                              const char *name)
{
    return name ? builder_name(builder, place, what, name) : 0;
}

void fsm_builder_add_request(fsm_builder *builder, const fsm_request_def *def)
{
    if (!builder_is_open(builder) || !builder_has_room(builder, def->place, builder->requests.count,
                                                       FSM_MAX_REQUESTS, "requests")) {
        return;
    }
    struct place place = builder_place(builder, def->place);
    struct image_request image = {
        .name = builder_name(builder, place, "a request", def->name),
        .priority = def->priority,
        .duration = def->duration,
        .flags = (def->interrupt ? REQUEST_INTERRUPT : 0U) |
                 (def->switch_back ? REQUEST_SWITCH_BACK : 0U),
    };
    // Apart, since their order decides where in the image the names lie.
    image.exit = optional_name(builder, place, "a request's exit", def->exit);
    image.table = optional_name(builder, place, "a switch table", def->switch_table);
    if (image.name && def->duration > FSM_MAX_DURATION) {
        builder_fault(builder, place, FSM_ERROR_LIMIT,
                      "request \"%s\" lasts %u steps; the most is %d", def->name, def->duration,
                      FSM_MAX_DURATION);
    }
    struct draft_request *request =
        image.name ? ARRAY_GROW(&builder->heap, &builder->requests, 1) : NULL;
    if (request) {
        *request = (struct draft_request){image, place};
    }
}

static void add_rule(fsm_builder *builder, struct place place, const fsm_subset_rule *rule)
{
    const char *const *tag = rule->tags && *rule->tags ? rule->tags : NULL;
    uint32_t flags = rule->enable ? RULE_ENABLES : 0;
    do {
        uint32_t name = tag ? builder_name(builder, place, "a tag", *tag) : 0;
        struct image_rule *term = ARRAY_GROW(&builder->heap, &builder->rules, 1);
        if (term) {
            *term = (struct image_rule){name, flags};
        }
        flags |= RULE_CONTINUES;
    } while (tag && *++tag);
}

void fsm_builder_add_subset(fsm_builder *builder, const fsm_subset_def *def)
{
    if (!builder_is_open(builder) || !builder_has_room(builder, def->place, builder->subsets.count,
                                                       FSM_MAX_SUBSETS, "subsets")) {
        return;
    }
    struct place place = builder_place(builder, def->place);
    uint32_t name = builder_name(builder, place, "a subset", def->name);
    uint32_t parent = optional_name(builder, place, "a subset's parent", def->parent);
    struct draft_subset *subset = name ? ARRAY_GROW(&builder->heap, &builder->subsets, 1) : NULL;
    if (!subset) {
        return;
    }
    uint32_t first = builder->rules.count;
    for (size_t i = 0; i < def->rule_count; i++) {
        add_rule(builder, place, &def->rules[i]);
    }
    *subset = (struct draft_subset){
        {name, parent, builder->rules.count - first, def->initial ? SUBSET_INITIAL : 0}, place};
}

void fsm_builder_add_switch(fsm_builder *builder, const fsm_switch_def *def)
{
    if (!builder_is_open(builder) ||
        !builder_has_room(builder, def->place, builder->switches.count, FSM_MAX_TRANSITIONS,
                          "entries in switch tables")) {
        return;
    }
    struct place place = builder_place(builder, def->place);
    struct image_switch image = {builder_name(builder, place, "a switch table", def->table)};
    bool is_pair = def->left || def->right || def->by_part;
    if (is_pair) {
        image.left = builder_name(builder, place, "the left of a switch", def->left);
        image.right = builder_name(builder, place, "the right of a switch", def->right);
    }
    if (def->by_part && def->part >= FSM_MAX_PARTS) {
        builder_fault(builder, place, FSM_ERROR_LIMIT, "there is no part %u; the last can be %d",
                      def->part, FSM_MAX_PARTS - 1);
    } else if (def->by_part) {
        image.part = def->part + 1;
    }
    bool is_sound = image.left && image.right && def->by_part == (image.part != 0);
    struct draft_switch *entry = ARRAY_GROW(&builder->heap, &builder->switches, 1);
    if (entry) {
        *entry =
            (struct draft_switch){is_sound ? image : (struct image_switch){image.table}, place};
    }
}
