#include "bot/recording/encode.h"

#include <botwright/fsm/image.h>

#include <string.h>

// Structs

// NOLINTBEGIN(misc-no-recursion): as deep as the structs nest

static void encode_value(struct sheet *sheet, const struct slot *slot, const char *record,
                         const void *value)
{
    switch (slot->type) {
    case SLOT_BOOL:
        sheet_bool(sheet, *(const bool *)value);
        break;
    case SLOT_INT:
        sheet_int(sheet, *(const int *)value);
        break;
    case SLOT_UINT:
        sheet_int(sheet, *(const uint32_t *)value);
        break;
    case SLOT_FLOAT:
        sheet_float(sheet, *(const float *)value);
        break;
    case SLOT_TIME:
        sheet_time(sheet, *(const fsm_time *)value);
        break;
    case SLOT_WORD:
        sheet_text(sheet, slot->word(*(const int *)value));
        break;
    case SLOT_TEXT:
        // That of a command is the bot's own, and may lack its terminator.
        sheet_text(sheet, memchr(value, '\0', slot->size) ? value : "?");
        break;
    case SLOT_STRING:
        sheet_text(sheet, *(const char *const *)value);
        break;
    case SLOT_RECORD:
        encode_record(sheet, slot->layout, value);
        break;
    case SLOT_LIST:
        encode_list(sheet, slot->layout, *(const void *const *)value,
                    *(const size_t *)(record + slot->count_offset));
        break;
    }
}

size_t encode_slot(struct sheet *sheet, const struct slot *slot, const void *record)
{
    size_t mark = sheet_key(sheet, slot->name);
    const char *field = (const char *)record + slot->offset;
    size_t step = slot_value_size(slot);
    if (step == slot->size) {
        encode_value(sheet, slot, record, field);
        return mark;
    }
    sheet_open(sheet, '[');
    for (size_t at = 0; at < slot->size; at += step) {
        encode_value(sheet, slot, record, field + at);
    }
    sheet_close(sheet, ']');
    return mark;
}

static bool is_worth_writing(const struct slot *slot, const char *record)
{
    const char *field = record + slot->offset;
    size_t size = slot->type == SLOT_TEXT ? 1 : slot->size;
    while (size && !field[size - 1]) {
        size--;
    }
    return size || slot->type == SLOT_WORD;
}

void encode_slot_if_any(struct sheet *sheet, const struct slot *slot, const void *record)
{
    if (slot->type == SLOT_LIST) {
        sheet_drop_if_empty(sheet, encode_slot(sheet, slot, record));
    } else if (is_worth_writing(slot, record)) {
        encode_slot(sheet, slot, record);
    }
}

static void encode_fields(struct sheet *sheet, const struct layout *layout, const void *record)
{
    for (const struct slot *slot = layout->slots; slot->name; slot++) {
        if (is_worth_writing(slot, record)) {
            encode_slot(sheet, slot, record);
        }
    }
}

void encode_record(struct sheet *sheet, const struct layout *layout, const void *record)
{
    sheet_open(sheet, '{');
    encode_fields(sheet, layout, record);
    sheet_close(sheet, '}');
}

void encode_list(struct sheet *sheet, const struct layout *layout, const void *records,
                 size_t count)
{
    sheet_open(sheet, '[');
    for (size_t i = 0; i < count; i++) {
        encode_record(sheet, layout, (const char *)records + i * layout->size);
    }
    sheet_close(sheet, ']');
}

// NOLINTEND(misc-no-recursion)

static void encode_floats(struct sheet *sheet, const float *values, size_t count)
{
    sheet_open(sheet, '[');
    for (size_t i = 0; i < count; i++) {
        sheet_float(sheet, values[i]);
    }
    sheet_close(sheet, ']');
}

void encode_point(struct sheet *sheet, bot_vec point)
{
    encode_floats(sheet, (float[]){point.x, point.y, point.z}, 3);
}

// Machines

static void encode_state(struct sheet *sheet, fsm_state_info state)
{
    static const char *const kinds[] = {"plain", "parallel", "final", "history", "deep_history"};
    sheet_open(sheet, '{');
    sheet_key(sheet, "name");
    sheet_text(sheet, state.name);
    sheet_key(sheet, "kind");
    sheet_text(sheet, kinds[state.kind]);
    sheet_key(sheet, "parent");
    sheet_int(sheet, state.parent.index);
    sheet_close(sheet, '}');
}

static void encode_transition(struct sheet *sheet, const fsm_machine *machine, fsm_transition_id id)
{
    fsm_transition_info transition = fsm_machine_transition(machine, id);
    char when[FSM_MESSAGE_SIZE];
    fsm_machine_reason(machine, id, when, sizeof when);
    sheet_open(sheet, '{');
    sheet_key(sheet, "from");
    sheet_int(sheet, transition.from.index);
    sheet_key(sheet, "to");
    sheet_open(sheet, '[');
    fsm_state_id target;
    for (uint32_t n = 0; (target = fsm_machine_target(machine, id, n)).index; n++) {
        sheet_int(sheet, target.index);
    }
    sheet_close(sheet, ']');
    sheet_key(sheet, "when");
    sheet_text(sheet, when);
    sheet_key(sheet, "edge");
    sheet_bool(sheet, transition.on_request);
    sheet_close(sheet, '}');
}

void encode_machine(struct sheet *sheet, const char *of, const fsm_machine *machine)
{
    size_t size;
    const void *image = fsm_machine_image(machine, &size);
    sheet_key(sheet, "of");
    sheet_text(sheet, of);
    sheet_key(sheet, "image");
    sheet_base64(sheet, image, size);

    sheet_key(sheet, "parameters");
    sheet_open(sheet, '[');
    for (uint32_t id = 1; id <= fsm_machine_param_count(machine); id++) {
        sheet_text(sheet, fsm_machine_param(machine, id).name);
    }
    sheet_close(sheet, ']');

    static const char *const types[] = {
        [FSM_PARAM_FLOAT] = "float", [FSM_PARAM_BOOL] = "bool", [FSM_PARAM_TRIGGER] = "trigger"};
    sheet_key(sheet, "parameter_types");
    sheet_open(sheet, '[');
    for (uint32_t id = 1; id <= fsm_machine_param_count(machine); id++) {
        sheet_text(sheet, types[fsm_machine_param(machine, id).type]);
    }
    sheet_close(sheet, ']');

    sheet_key(sheet, "states");
    sheet_open(sheet, '[');
    for (uint32_t id = 1; id <= fsm_machine_state_count(machine); id++) {
        encode_state(sheet, fsm_machine_state(machine, (fsm_state_id){id}));
    }
    sheet_close(sheet, ']');

    sheet_key(sheet, "transitions");
    sheet_open(sheet, '[');
    for (uint32_t id = 1; id <= fsm_machine_transition_count(machine); id++) {
        encode_transition(sheet, machine, (fsm_transition_id){id});
    }
    sheet_close(sheet, ']');
}

// Levels

static bool is_floor(const bot_node *node)
{
    return node->has_floor && !node->harmful;
}

static bool continues_row(const bot_node *node, bot_vec min, bot_vec max)
{
    return is_floor(node) && node->min.x == max.x && node->min.y == min.y && node->max.y == max.y &&
           node->min.z == min.z;
}

static void encode_box(struct sheet *sheet, bot_vec min, bot_vec max)
{
    encode_floats(sheet, (float[]){min.x, min.y, max.x, max.y, min.z}, 5);
}

static void encode_outline(struct sheet *sheet, const bot_level *level)
{
    sheet_open(sheet, '[');
    if (level->mode == BOT_MODE_STRATEGY) {
        encode_box(sheet, level->min, level->max);
    }
    for (size_t i = 1; i < level->node_count; i++) {
        if (!is_floor(&level->nodes[i])) {
            continue;
        }
        bot_vec min = level->nodes[i].min;
        bot_vec max = level->nodes[i].max;
        while (i + 1 < level->node_count && continues_row(&level->nodes[i + 1], min, max)) {
            max = level->nodes[++i].max;
        }
        encode_box(sheet, min, max);
    }
    sheet_close(sheet, ']');
}

void encode_level(struct sheet *sheet, const bot_level *level)
{
    encode_fields(sheet, &level_layout, level);
    encode_fields(sheet, &graph_layout, level);
    sheet_key(sheet, "locate");
    sheet_bool(sheet, level->locate);
    sheet_key(sheet, "trace");
    sheet_bool(sheet, level->trace);
    sheet_key(sheet, "outline");
    encode_outline(sheet, level);
}
