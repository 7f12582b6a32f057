// Taking down requests, subsets and switch tables. They refer to one another by name, in the image
// too, so routing.c is where those names are looked up.
#include "fsm/builder/builder.h"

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
