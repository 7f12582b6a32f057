// Flattening an fsm_guard into the image's nodes.
#include "fsm/builder/builder.h"

#define MAX_NODES 100000 // of one transition; a list that holds itself would have no end of them

struct writer {
    fsm_builder *builder;
    const fsm_transition_def *transition;
    uint32_t first;  ///< The guard's first node.
    fsm_place place; ///< Of the part being written.
    unsigned depth;
    bool failed;
};

static void refuse(struct writer *writer, fsm_status status, const char *fault)
{
    const fsm_transition_def *def = writer->transition;
    if (!writer->failed) {
        builder_fault(writer->builder, builder_place(writer->builder, writer->place), status,
                      "the guard of \"%.255s\" -> \"%.255s\" %s", def->from ? def->from : "",
                      def->to ? def->to : "", fault);
    }
    writer->failed = true;
}

/// Starts a node and returns its index, which close_node() takes once its operands are written.
static uint32_t open_node(struct writer *writer, enum guard_op op, int64_t value)
{
    fsm_builder *builder = writer->builder;
    if (++writer->depth > FSM_MAX_DEPTH) {
        refuse(writer, FSM_ERROR_LIMIT, "is nested more than 100 deep");
    } else if (builder->guards.count - writer->first >= MAX_NODES) {
        refuse(writer, FSM_ERROR_LIMIT, "has more than 100000 parts");
    }
    struct draft_guard *node = ARRAY_GROW(&builder->heap, &builder->guards, 1);
    if (!node) {
        writer->failed = true;
        return 0;
    }
    node->image = (struct image_guard){.op = (uint16_t)op, .value = value};
    node->place = builder_place(builder, writer->place);
    return builder->guards.count - 1;
}

static void close_node(struct writer *writer, uint32_t node)
{
    writer->depth--;
    if (!writer->failed) {
        writer->builder->guards.items[node].image.span = writer->builder->guards.count - node;
    }
}

/// Notes the name, unless it is NULL, that is to stand for a node's operand or time.
static void name_value(struct writer *writer, uint32_t node, const char *name, bool has_number)
{
    fsm_builder *builder = writer->builder;
    if (name && (name_flaw(name) || has_number)) {
        refuse(writer, FSM_ERROR_GUARD,
               has_number ? "has both a number and a name for it"
                          : "has a value without a proper name");
    }
    if (!writer->failed) {
        builder->guards.items[node].value_name = names_add(&builder->names, &builder->heap, name);
    }
}

static uint32_t open_timed(struct writer *writer, enum guard_op op, fsm_time time, const char *name)
{
    if (time < 0 || time > FSM_MAX_TIME) {
        refuse(writer, FSM_ERROR_GUARD,
               time < 0 ? "has a negative time" : "has a time of over 1000000000 s");
    }
    uint32_t node = open_node(writer, op, time);
    name_value(writer, node, name, time);
    return node;
}

static void write_test(struct writer *writer, const fsm_condition *condition)
{
    if (name_flaw(condition->name)) {
        refuse(writer, FSM_ERROR_NAME, "has a condition without a proper name");
    }
    fsm_builder *builder = writer->builder;
    uint32_t name = names_add(&builder->names, &builder->heap, condition->name);
    uint32_t node = open_node(writer, GUARD_TEST, name);
    close_node(writer, node);
    if (!writer->failed) {
        builder->guards.items[node].condition = *condition;
    }
}

static void write_condition(struct writer *writer, const fsm_condition *condition)
{
    if (!condition->test) {
        refuse(writer, FSM_ERROR_GUARD, "has a condition without a test function");
    }
    write_test(writer, condition);
}

static void write_script(struct writer *writer, const fsm_guard *guard)
{
    fsm_builder *builder = writer->builder;
    if (!*guard->script) {
        refuse(writer, FSM_ERROR_GUARD, "has an empty script");
    }
    uint32_t node = open_node(writer, GUARD_SCRIPT, 0);
    close_node(writer, node);
    if (!writer->failed) {
        struct image_guard *image = &builder->guards.items[node].image;
        uint32_t label = names_add(&builder->names, &builder->heap, guard->script_label);
        image->script = names_add(&builder->names, &builder->heap, guard->script);
        image->label = label ? label : image->script;
    }
}

static void write_comparison(struct writer *writer, const fsm_guard *guard)
{
    if (name_flaw(guard->param)) {
        refuse(writer, FSM_ERROR_NAME, "has a parameter without a proper name");
    } else if ((unsigned)guard->comparison > FSM_NOT_EQUAL) {
        refuse(writer, FSM_ERROR_GUARD, "has a comparison of no known kind");
    }
    fsm_builder *builder = writer->builder;
    uint32_t node = open_node(writer, GUARD_PARAM, 0);
    close_node(writer, node);
    if (!writer->failed) {
        struct image_guard *image = &builder->guards.items[node].image;
        image->comparison = (uint8_t)guard->comparison;
        image->param = names_add(&builder->names, &builder->heap, guard->param);
        image->operand = guard->value;
    }
    name_value(writer, node, guard->value_name, guard->value != 0);
}

static void write_guard(struct writer *writer, const fsm_guard *guard);

static void write_list(struct writer *writer, enum guard_op op, fsm_guard_list list)
{
    // A list of one needs no node of its own, but still counts as a level.
    uint32_t node = list.count > 1 ? open_node(writer, op, 0) : writer->depth++;
    if (writer->depth > FSM_MAX_DEPTH) {
        refuse(writer, FSM_ERROR_LIMIT, "is nested more than 100 deep");
    }
    for (size_t i = 0; i < list.count && !writer->failed; i++) {
        write_guard(writer, &list.items[i]);
    }
    if (list.count > 1) {
        close_node(writer, node);
    } else {
        writer->depth--;
    }
}

static bool compares(const fsm_guard *guard)
{
    return guard->param || guard->comparison || guard->value_name;
}

static bool is_held(const fsm_guard *guard)
{
    return guard->held_for || guard->held_for_name;
}

static bool has_range(const fsm_guard *guard)
{
    return guard->in_state_up_to || guard->in_state_up_to_name;
}

static bool waits(const fsm_guard *guard)
{
    return guard->in_state_for || guard->in_state_for_name || has_range(guard);
}

static bool has_chance(const fsm_guard *guard)
{
    return guard->chance != 0 || guard->chance_name;
}

/// The number of parts to which `held_for` applies.
static int count_parts(const fsm_guard *guard)
{
    return compares(guard) + !!guard->script + !!guard->test_name + !!guard->test +
           !!guard->unless + !!guard->all.count + !!guard->any.count + !!guard->none.count +
           !!guard->outcome;
}

static void write_parts(struct writer *writer, const fsm_guard *guard)
{
    if (guard->outcome) {
        if ((unsigned)guard->outcome > FSM_FAILED) {
            refuse(writer, FSM_ERROR_GUARD, "has an outcome other than FSM_DONE and FSM_FAILED");
        }
        close_node(writer, open_node(writer, GUARD_OUTCOME, guard->outcome));
    }
    if (compares(guard)) {
        write_comparison(writer, guard);
    }
    if (guard->test) {
        write_condition(writer, guard->test);
    }
    if (guard->script) {
        write_script(writer, guard);
    }
    if (guard->test_name) {
        write_test(writer, &(fsm_condition){.name = guard->test_name});
    }
    if (guard->unless) {
        uint32_t node = open_node(writer, GUARD_NOT, 0);
        write_condition(writer, guard->unless);
        close_node(writer, node);
    }
    if (guard->all.count) {
        write_list(writer, GUARD_ALL, guard->all);
    }
    if (guard->any.count) {
        write_list(writer, GUARD_ANY, guard->any);
    }
    if (guard->none.count) {
        uint32_t node = open_node(writer, GUARD_NOT, 0);
        write_list(writer, GUARD_ANY, guard->none);
        close_node(writer, node);
    }
}

static void write_held(struct writer *writer, const fsm_guard *guard)
{
    if (count_parts(guard) == 0) {
        refuse(writer, FSM_ERROR_GUARD,
               "has held_for but nothing that could hold; did you mean in_state_for?");
    }
    uint32_t node = open_timed(writer, GUARD_HELD, guard->held_for, guard->held_for_name);
    fsm_guard parts = *guard;
    parts.held_for = parts.in_state_for = parts.in_state_up_to = 0;
    parts.chance = 0;
    parts.held_for_name = parts.in_state_for_name = parts.in_state_up_to_name = parts.chance_name =
        NULL;
    write_guard(writer, &parts);
    close_node(writer, node);
}

static void write_chance(struct writer *writer, const fsm_guard *guard)
{
    if (!(guard->chance >= 0 && guard->chance <= 1)) {
        refuse(writer, FSM_ERROR_GUARD, "has a chance that is not from 0 to 1");
    }
    uint32_t node = open_node(writer, GUARD_CHANCE, 0);
    close_node(writer, node);
    name_value(writer, node, guard->chance_name, guard->chance != 0);
    if (!writer->failed) {
        writer->builder->guards.items[node].image.operand = guard->chance;
    }
}

static void write_wait(struct writer *writer, const fsm_guard *guard)
{
    if (guard->in_state_up_to && guard->in_state_up_to < guard->in_state_for) {
        refuse(writer, FSM_ERROR_GUARD, "has a range of times that ends before it starts");
    }
    uint32_t range = has_range(guard) ? open_node(writer, GUARD_IN_STATE_RANGE, 0) : 0;
    close_node(writer,
               open_timed(writer, GUARD_IN_STATE, guard->in_state_for, guard->in_state_for_name));
    if (has_range(guard)) {
        close_node(writer, open_timed(writer, GUARD_IN_STATE, guard->in_state_up_to,
                                      guard->in_state_up_to_name));
        close_node(writer, range);
    }
}

/// Writes exactly one node, with its operands.
static void write_guard(struct writer *writer, const fsm_guard *guard)
{
    fsm_place around = writer->place;
    writer->place = guard->place.line ? guard->place : around;
    int count = (is_held(guard) ? 1 : count_parts(guard)) + has_chance(guard) + waits(guard);
    uint32_t all = count != 1 ? open_node(writer, GUARD_ALL, 0) : 0;
    if (is_held(guard)) {
        write_held(writer, guard);
    } else {
        write_parts(writer, guard);
    }
    if (has_chance(guard)) {
        write_chance(writer, guard);
    }
    if (waits(guard)) {
        write_wait(writer, guard);
    }
    if (count != 1) {
        close_node(writer, all);
    }
    writer->place = around;
}

uint32_t builder_add_guard(fsm_builder *builder, const fsm_transition_def *transition)
{
    const fsm_guard *guard = &transition->when;
    struct writer writer = {builder, transition, builder->guards.count, transition->place};
    if (count_parts(guard) || is_held(guard) || has_chance(guard) || waits(guard)) {
        write_guard(&writer, guard);
    }
    if (writer.failed) {
        builder->guards.count = writer.first;
    }
    return builder->guards.count - writer.first;
}
