// Values that a machine gives to the fields of its states' data.
#include "base/numeral.h"
#include "fsm/base/name_pool.h"
#include "fsm/machine/checks.h"

#include <limits.h>
#include <string.h>

struct value {
    enum extra_kind kind;
    char field[FSM_MAX_NAME + 1];
    const char *text;
    uint32_t constant; ///< From 1, if the text names one.
};

/// For an extra that is a value.
static struct value value_of(const fsm_machine *machine, const struct image_extra *extra)
{
    const char *words = machine->image.names + extra->value;
    size_t length = strcspn(words, "=");
    struct value value = {(enum extra_kind)extra->kind, .text = words + length + 1};
    memcpy(value.field, words, length);
    if (extra->kind == EXTRA_CONSTANT) {
        value.constant = machine_find_constant(machine, value.text);
    }
    return value;
}

uint32_t constant_of_extra(const fsm_machine *machine, const struct image_extra *extra)
{
    return extra->kind == EXTRA_CONSTANT ? value_of(machine, extra).constant : 0;
}

const char *fsm_machine_next_value(const fsm_machine *machine, uint32_t *cursor,
                                   fsm_state_id *state)
{
    while (*cursor < machine->image.header->extra_count) {
        const struct image_extra *extra = &machine->image.extras[(*cursor)++];
        if (extra_is_value(extra->kind)) {
            state->index = extra->owner;
            return machine->image.names + extra->value;
        }
    }
    return NULL;
}

// Each of these returns what keeps it from writing the field, or NULL.

/// A constant may be tuned to anything, so it is brought within the field's range.
static const char *write_number(const fsm_field *field, double number, bool is_constant, void *at)
{
    static const struct range {
        double least, most;
        const char *words;
    } ranges[] = {
        [FSM_FIELD_FLOAT] = {-FLT_MAX, FLT_MAX, "takes a number that a float can hold"},
        [FSM_FIELD_DOUBLE] = {-DBL_MAX, DBL_MAX, "takes a finite number"},
        [FSM_FIELD_INT] = {INT_MIN, INT_MAX, "takes a whole number that an int can hold"},
        [FSM_FIELD_TIME] = {0, 1e9, "takes from 0 to 1000000000 seconds"},
    };
    struct range range = ranges[field->type];
    double within = number > range.most ? range.most : number >= range.least ? number : range.least;
    int whole = field->type == FSM_FIELD_INT ? (int)(within + (within < 0 ? -0.5 : 0.5)) : 0;
    if (!is_constant && number != (field->type == FSM_FIELD_INT ? whole : within)) {
        return range.words;
    }
    if (field->type == FSM_FIELD_FLOAT) {
        *(float *)at = (float)within;
    } else if (field->type == FSM_FIELD_DOUBLE) {
        *(double *)at = within;
    } else if (field->type == FSM_FIELD_INT) {
        *(int *)at = whole;
    } else {
        *(fsm_time *)at = FSM_SECONDS(within);
    }
    return NULL;
}

static const char *write_text(const fsm_field *field, const char *text, char *at)
{
    size_t length = strlen(text);
    if (length >= field->size) {
        return "has no room for so long a text";
    }
    memset(at, 0, field->size);
    memcpy(at, text, length + 1);
    return NULL;
}

static const char *write_field(const fsm_machine *machine, const fsm_field *field,
                               const struct value *value, char *data)
{
    char *at = data + field->offset;
    double number;
    if (field->type == FSM_FIELD_TEXT) {
        return value->kind == EXTRA_TEXT ? write_text(field, value->text, at) : "takes a text";
    }
    if (field->type == FSM_FIELD_BOOL) {
        if (value->kind != EXTRA_BOOL) {
            return "takes true or false";
        }
        *(bool *)at = strcmp(value->text, "true") == 0;
        return NULL;
    }
    if (value->constant) {
        number = shortest_decimal(image_constant_value(&machine->image, value->constant));
    } else if (value->kind != EXTRA_NUMBER || !numeral_read(value->text, &number)) {
        return "takes a number";
    }
    return write_number(field, number, value->constant, at);
}

// Applying them

static bool is_sound(const fsm_field *field, size_t data_size)
{
    static const size_t sizes[] = {
        [FSM_FIELD_FLOAT] = sizeof(float),   [FSM_FIELD_DOUBLE] = sizeof(double),
        [FSM_FIELD_INT] = sizeof(int),       [FSM_FIELD_BOOL] = sizeof(bool),
        [FSM_FIELD_TIME] = sizeof(fsm_time),
    };
    bool is_inside = field->offset <= data_size && field->size <= data_size - field->offset;
    return is_inside && (field->type == FSM_FIELD_TEXT ||
                         ((unsigned)field->type < COUNT_OF(sizes) &&
                          field->size == sizes[field->type] && field->offset % field->size == 0));
}

static void apply(fsm_machine *machine, struct state *state, const struct value *value,
                  const struct checker *checker)
{
    const fsm_behaviour *behaviour = &state->behaviour;
    const fsm_field *field = behaviour->fields;
    struct suggestion suggestion = {.wrong = value->field};
    for (; field && field->name && strcmp(field->name, value->field) != 0; field++) {
        suggestion_consider(&suggestion, field->name);
    }
    if (!field) {
        fault_state(checker, state, FSM_ERROR_UNKNOWN,
                    "sets \"%s\", but has no behaviour that lists its fields", value->field);
    } else if (!field->name) {
        char message[4 * FSM_MAX_NAME];
        struct text text = text_begin(message, sizeof message);
        text_add_suggestion(&text, &suggestion);
        fault_state(checker, state, FSM_ERROR_UNKNOWN, "sets the unknown field %s", message);
    } else if (!is_sound(field, behaviour->data_size)) {
        fault_state(checker, state, FSM_ERROR_TYPE,
                    "has a behaviour whose field \"%s\" is not of the type that it is listed with",
                    field->name);
    } else if (state->starting_data ||
               (state->starting_data = heap_take(&machine->heap, 1, behaviour->data_size))) {
        const char *flaw = write_field(machine, field, value, state->starting_data);
        if (flaw) {
            fault_state(checker, state, FSM_ERROR_TYPE, "sets \"%s\" to %.40s, but that %s",
                        field->name, value->text, flaw);
        }
        state->has_values = true;
    }
}

void machine_apply_values(fsm_machine *machine, const struct checker *checker)
{
    for (uint32_t i = 0; i < machine->image.header->extra_count; i++) {
        const struct image_extra *extra = &machine->image.extras[i];
        if (!extra_is_value(extra->kind)) {
            continue;
        }
        struct state *state = &machine->states[extra->owner];
        struct value value = value_of(machine, extra);
        if (value.kind == EXTRA_CONSTANT && !value.constant) {
            fault_state(checker, state, FSM_ERROR_UNKNOWN,
                        "sets \"%s\" to the unknown constant \"%.255s\"", value.field, value.text);
        } else if (state->is_bound && !state->lacks_behaviour) {
            apply(machine, state, &value, checker);
        }
    }
}
