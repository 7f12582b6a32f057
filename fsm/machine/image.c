// Finding an image's sections, and checking every index and value in them.
#include "fsm/machine/image.h"

#include "fsm/base/name_pool.h"
#include "fsm/base/text.h"

#include <string.h>

static uint64_t end_of_names(const struct image_header *header)
{
    return sizeof *header + (uint64_t)header->guard_count * sizeof(struct image_guard) +
           (uint64_t)header->param_count * sizeof(struct image_param) +
           (uint64_t)header->state_count * sizeof(struct image_state) +
           (uint64_t)header->transition_count * sizeof(struct image_transition) +
           (uint64_t)header->extra_count * sizeof(struct image_extra) +
           (uint64_t)header->request_count * sizeof(struct image_request) +
           (uint64_t)header->subset_count * sizeof(struct image_subset) +
           (uint64_t)header->rule_count * sizeof(struct image_rule) +
           (uint64_t)header->switch_count * sizeof(struct image_switch) + header->names_size;
}

static uint64_t start_of_constants(const struct image_header *header)
{
    return (end_of_names(header) + 3) / 4 * 4;
}

uint64_t image_size(const struct image_header *header, uint32_t constant_count)
{
    return constant_count
               ? start_of_constants(header) + constant_count * sizeof(struct image_constant)
               : end_of_names(header);
}

static uint32_t count_constants(const struct image_header *header)
{
    uint64_t start = start_of_constants(header), size = header->block_header.size;
    return size > start ? (uint32_t)((size - start) / sizeof(struct image_constant)) : 0;
}

struct image image_open(struct image_header *header)
{
    struct image image = {.header = header, .guards = (struct image_guard *)(header + 1)};
    image.params = (struct image_param *)(image.guards + header->guard_count);
    image.states = (struct image_state *)(image.params + header->param_count);
    image.transitions = (struct image_transition *)(image.states + header->state_count);
    image.extras = (struct image_extra *)(image.transitions + header->transition_count);
    image.requests = (struct image_request *)(image.extras + header->extra_count);
    image.subsets = (struct image_subset *)(image.requests + header->request_count);
    image.rules = (struct image_rule *)(image.subsets + header->subset_count);
    image.switches = (struct image_switch *)(image.rules + header->rule_count);
    image.names = (char *)(image.switches + header->switch_count);
    if ((image.constant_count = count_constants(header))) {
        image.constants = (struct image_constant *)((char *)header + start_of_constants(header));
    }
    return image;
}

/// The lowest that can hold it, so that it runs on as many engines as it can.
static uint32_t version_for(const struct image *image)
{
    for (uint32_t i = 0; i < image->header->guard_count; i++) {
        if (image->guards[i].op >= GUARD_TWO_PARAMS) {
            return 2;
        }
    }
    for (uint32_t i = 0; i < image->header->extra_count; i++) {
        if (extra_is_value(image->extras[i].kind)) {
            return 2;
        }
    }
    return image->constant_count ? 2 : 1;
}

void image_seal(const struct image *image)
{
    block_header_seal(image->header, image->header->block_header.size, IMAGE_MAGIC,
                      version_for(image));
}

float image_constant_at(const struct image *image, uint32_t index, float root)
{
    const struct image_constant *constant = &image->constants[index - 1];
    if (!constant->of) {
        return root;
    }
    float product = constant->times * image_constant_at(image, constant->of, root);
    return product + constant->value;
}

const struct image_constant *image_constant_root(const struct image *image, uint32_t index)
{
    const struct image_constant *constant = &image->constants[index - 1];
    return constant->of ? image_constant_root(image, constant->of) : constant;
}

static bool is_text(const struct image *image, int64_t offset)
{
    return offset > 0 && offset < image->header->names_size;
}

static bool is_name(const struct image *image, int64_t offset)
{
    return is_text(image, offset) && !name_flaw(image->names + offset);
}

static bool is_value(const struct image *image, const struct image_extra *extra)
{
    const char *words = is_text(image, extra->value) ? image->names + extra->value : "";
    size_t length = strcspn(words, "=");
    return extra->owner && words[length] && length <= FSM_MAX_NAME;
}

static bool are_extras_sound(const struct image *image)
{
    const struct image_header *header = image->header;
    for (const struct image_extra *extra = image->extras;
         extra < image->extras + header->extra_count; extra++) {
        bool has_owner = extra_is_of_transition(extra->kind)
                             ? extra->owner - 1 < header->transition_count
                             : extra->owner < header->state_count;
        bool has_value = extra_is_state(extra->kind) ? extra->value - 1 < header->state_count - 1
                         : extra->kind == EXTRA_LANGUAGE || extra_is_label(extra->kind)
                             ? is_name(image, extra->value)
                         : extra_is_value(extra->kind) ? is_value(image, extra)
                                                       : is_text(image, extra->value);
        if (extra->kind == EXTRA_NONE || extra->kind > EXTRA_CONSTANT || !has_owner || !has_value) {
            return false;
        }
    }
    return true;
}

static bool are_params_sound(const struct image *image)
{
    for (uint32_t i = 0; i < image->header->param_count; i++) {
        if (!is_name(image, image->params[i].name) || image->params[i].type > FSM_PARAM_TRIGGER) {
            return false;
        }
    }
    return true;
}

static bool are_constants_sound(const struct image *image)
{
    for (uint32_t i = 0; i < image->constant_count; i++) {
        const struct image_constant *constant = &image->constants[i];
        if (!is_name(image, constant->name) || constant->of > i ||
            (constant->help && !is_text(image, constant->help))) {
            return false;
        }
    }
    return true;
}

static bool are_states_sound(const struct image *image)
{
    const struct image_state *top = image->states;
    uint32_t count = image->header->state_count;
    uint32_t path[FSM_MAX_DEPTH + 1] = {0}; // the previous state and its ancestors
    uint32_t depth = 0;
    for (uint32_t i = 1; i < count; i++) {
        const struct image_state *state = &image->states[i];
        while (depth > 0 && path[depth] != state->parent) {
            depth--;
        }
        if (path[depth] != state->parent || depth == FSM_MAX_DEPTH ||
            !is_name(image, state->name) ||
            (state->behaviour && !is_name(image, state->behaviour)) || state->initial >= count ||
            state->kind > FSM_STATE_DEEP_HISTORY || state->flags > STATE_FAILS) {
            return false;
        }
        path[++depth] = i;
    }
    return !top->name && !top->behaviour && !top->parent && top->initial < count && !top->kind &&
           !top->flags;
}

static bool is_node_sound(const struct image *image, const struct image_guard *node,
                          uint32_t operands)
{
    bool is_time = node->value >= 0 && node->value <= FSM_MAX_TIME;
    bool has_number = node->op == GUARD_HELD || node->op == GUARD_IN_STATE ||
                      node->op == GUARD_PARAM || node->op == GUARD_CHANCE;
    if (node->constant > (has_number ? image->constant_count : 0)) {
        return false;
    }
    switch (node->op) {
    case GUARD_ALL:
    case GUARD_ANY:
        return true;
    case GUARD_NOT:
        return operands == 1;
    case GUARD_HELD:
        return operands == 1 && is_time;
    case GUARD_IN_STATE:
        return operands == 0 && is_time;
    case GUARD_IN_STATE_RANGE:
        return node->span == 3 && node[1].op == GUARD_IN_STATE && node[2].op == GUARD_IN_STATE;
    case GUARD_CHANCE:
        return operands == 0 && node->operand >= 0 && node->operand <= 1;
    case GUARD_OUTCOME:
        return operands == 0 && (node->value == FSM_DONE || node->value == FSM_FAILED);
    case GUARD_TEST:
        return operands == 0 && is_name(image, node->value);
    case GUARD_PARAM:
        return operands == 0 && node->param - 1 < image->header->param_count &&
               node->comparison <= FSM_NOT_EQUAL;
    case GUARD_TWO_PARAMS:
        return operands == 0 && node->param - 1 < image->header->param_count &&
               node->other_param - 1 < image->header->param_count &&
               node->comparison <= FSM_NOT_EQUAL;
    case GUARD_SCRIPT:
        return operands == 0 && is_text(image, node->script) && is_text(image, node->label);
    default:
        return false;
    }
}

/// `room` is how many nodes it may span, at least one.
static bool is_guard_sound(const struct image *image, const struct image_guard *node, uint32_t room,
                           unsigned depth)
{
    if (node->span == 0 || node->span > room || depth > FSM_MAX_DEPTH) {
        return false;
    }
    uint32_t operands = 0;
    for (uint32_t at = 1; at < node->span; at += node[at].span, operands++) {
        if (!is_guard_sound(image, node + at, node->span - at, depth + 1)) {
            return false;
        }
    }
    return is_node_sound(image, node, operands);
}

static bool are_transitions_sound(const struct image *image)
{
    const struct image_header *header = image->header;
    uint32_t first = 0;
    for (uint32_t i = 0; i < header->transition_count; i++) {
        const struct image_transition *transition = &image->transitions[i];
        uint32_t span = transition->guard_span;
        if (transition->source >= header->state_count ||
            transition->target >= header->state_count ||
            transition->flags >= 2 * TRANSITION_TRANSIT ||
            (transition->flags & TRANSITION_TRANSIT && !(transition->flags & TRANSITION_EDGE)) ||
            span > header->guard_count - first ||
            (span && (image->guards[first].span != span ||
                      !is_guard_sound(image, &image->guards[first], span, 1)))) {
            return false;
        }
        first += span;
    }
    return first == header->guard_count;
}

static bool is_name_or_none(const struct image *image, uint32_t offset)
{
    return !offset || is_name(image, offset);
}

static bool are_requests_sound(const struct image *image)
{
    for (uint32_t i = 0; i < image->header->request_count; i++) {
        const struct image_request *request = &image->requests[i];
        if (!is_name(image, request->name) || !is_name_or_none(image, request->exit) ||
            !is_name_or_none(image, request->table) || request->duration > FSM_MAX_DURATION ||
            request->flags >= 2 * REQUEST_SWITCH_BACK) {
            return false;
        }
    }
    return true;
}

static bool are_subsets_sound(const struct image *image)
{
    uint64_t rules = 0;
    for (uint32_t i = 0; i < image->header->subset_count; i++) {
        const struct image_subset *subset = &image->subsets[i];
        if (!is_name(image, subset->name) || !is_name_or_none(image, subset->parent) ||
            subset->flags > SUBSET_INITIAL) {
            return false;
        }
        rules += subset->rule_count;
    }
    for (uint32_t i = 0; i < image->header->rule_count; i++) {
        const struct image_rule *rule = &image->rules[i];
        if (!is_name_or_none(image, rule->tag) || rule->flags >= 2 * RULE_CONTINUES) {
            return false;
        }
    }
    return rules == image->header->rule_count;
}

static bool are_switches_sound(const struct image *image)
{
    for (uint32_t i = 0; i < image->header->switch_count; i++) {
        const struct image_switch *entry = &image->switches[i];
        if (!is_name(image, entry->table) || !is_name_or_none(image, entry->left) ||
            !is_name_or_none(image, entry->right) || !entry->left != !entry->right ||
            entry->part > FSM_MAX_PARTS) {
            return false;
        }
    }
    return true;
}

const char *image_flaw(struct image_header *header)
{
    uint32_t constant_count = count_constants(header);
    if (constant_count > FSM_MAX_CONSTANTS ||
        image_size(header, constant_count) != header->block_header.size ||
        header->state_count - 1 > FSM_MAX_STATES ||
        header->transition_count > FSM_MAX_TRANSITIONS || header->param_count > FSM_MAX_PARAMS ||
        header->request_count > FSM_MAX_REQUESTS || header->subset_count > FSM_MAX_SUBSETS ||
        header->names_size == 0) {
        return "header";
    }
    struct image image = image_open(header);
    return image.names[0] || image.names[header->names_size - 1] ? "names"
           : header->block_header.version != version_for(&image) ? "version"
           : !are_params_sound(&image)                           ? "parameters"
           : !are_constants_sound(&image)                        ? "constants"
           : !are_states_sound(&image)                           ? "states"
           : !are_transitions_sound(&image)                      ? "transitions"
           : !are_extras_sound(&image)                           ? "extras"
           : !are_requests_sound(&image)                         ? "requests"
           : !are_subsets_sound(&image)                          ? "subsets"
           : !are_switches_sound(&image)                         ? "switch tables"
                                                                 : NULL;
}

// What tells a whole image or snapshot of a known version from anything else.

uint32_t crc32_add(uint32_t crc, const void *bytes, size_t size)
{
    // A nibble at a time, with a table cheap enough to make on the spot.
    uint32_t table[16];
    for (uint32_t i = 0; i < 16; i++) {
        table[i] = i;
        for (int bit = 0; bit < 4; bit++) {
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320U : 0);
        }
    }
    crc = ~crc;
    for (const unsigned char *byte = bytes; size--; byte++) {
        crc ^= *byte;
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return ~crc;
}

static uint32_t checksum_of(const void *block, size_t size)
{
    return crc32_add(0, (const char *)block + sizeof(struct block_header),
                     size - sizeof(struct block_header));
}

void block_header_seal(void *block, size_t size, const char *magic, uint32_t version)
{
    struct block_header block_header = {{0}, version, (uint32_t)size, checksum_of(block, size)};
    memcpy(block_header.magic, magic, sizeof block_header.magic);
    memcpy(block, &block_header, sizeof block_header);
}

fsm_status block_header_check(const void *block, size_t size, const struct block_header_kind *kind,
                              fsm_error *error)
{
    struct block_header block_header = {0};
    if (size) {
        memcpy(&block_header, block, size < sizeof block_header ? size : sizeof block_header);
    }
    if (memcmp(block_header.magic, kind->magic, size < 4 ? size : 4) != 0) {
        return fsm_fail(error, FSM_ERROR_DAMAGED, "this is no %s, or its start is damaged; %s",
                        kind->noun, kind->remedy);
    }
    if (block_header.version > kind->version) {
        return fsm_fail(error, FSM_ERROR_VERSION,
                        "the %s has version %u, and this Botwright reads up to version %u; use a "
                        "newer Botwright, or %s",
                        kind->noun, block_header.version, kind->version, kind->remedy);
    }
    if (size < kind->least_size || size < block_header.size) {
        return fsm_fail(error, FSM_ERROR_DAMAGED, "the %s is truncated, at %zu bytes; %s",
                        kind->noun, size, kind->remedy);
    }
    if (block_header.version == 0 || size != block_header.size ||
        checksum_of(block, size) != block_header.checksum) {
        return fsm_fail(error, FSM_ERROR_DAMAGED, "the %s is damaged: its %s is wrong; %s",
                        kind->noun,
                        !block_header.version       ? "version"
                        : size != block_header.size ? "size"
                                                    : "checksum",
                        kind->remedy);
    }
    return FSM_OK;
}
