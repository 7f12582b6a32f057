// Writing a struct as JSON, by its layout.
#include "bot/wire/wire.h"

#include <math.h>
#include <string.h>

/// A recording leaves out a field that is zero, unless it is a word.
static bool is_worth_recording(const struct wire_field *field, const char *member)
{
    size_t size = field->type == WIRE_TEXT ? 1 : field->size;
    while (size && !member[size - 1]) {
        size--;
    }
    return size || field->type == WIRE_WORD;
}

/// HTTP leaves out a field with a float that JSON has no number for.
static bool can_be_sent(const struct wire_field *field, const char *member)
{
    bool is_finite = true;
    for (size_t i = 0; field->type == WIRE_FLOAT && i < wire_value_count(field, WIRE_HTTP); i++) {
        is_finite = is_finite && isfinite(((const float *)member)[i]);
    }
    return is_finite;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the structs nest

static void encode_value(struct json_writer *out, const struct wire_field *field,
                         enum wire_form form, const char *record, const void *value)
{
    switch (field->type) {
    case WIRE_BOOL:
        json_write_bool(out, *(const bool *)value);
        break;
    case WIRE_INT:
    case WIRE_WEAPON:
        json_write_int(out, *(const int *)value);
        break;
    case WIRE_UINT:
        json_write_int(out, *(const uint32_t *)value);
        break;
    case WIRE_FLOAT:
        (form == WIRE_HTTP ? json_write_nine_digits : json_write_float)(out, *(const float *)value);
        break;
    case WIRE_TIME:
        if (form == WIRE_HTTP) {
            json_write_int(out, *(const fsm_time *)value / FSM_MS(1));
        } else {
            json_write_time(out, *(const fsm_time *)value);
        }
        break;
    case WIRE_WORD:
        json_write_text(out, field->word(*(const int *)value));
        break;
    case WIRE_TEXT:
        // The bot fills in the text of a unit's command, and may leave out its terminator.
        json_write_text(out, memchr(value, '\0', field->size) ? value : "?");
        break;
    case WIRE_STRING:
        json_write_text(out, *(const char *const *)value);
        break;
    case WIRE_RECORD:
        wire_encode(out, field->layout, form, value);
        break;
    case WIRE_LIST:
        wire_encode_list(out, field->layout, form, *(const void *const *)value,
                         *(const size_t *)(record + field->count_offset));
        break;
    case WIRE_RAW:
    case WIRE_BYTES:
        break;
    }
}

size_t wire_encode_field(struct json_writer *out, const struct wire_field *field,
                         enum wire_form form, const void *record)
{
    size_t mark = json_write_key(out, field->name);
    const char *member = (const char *)record + field->offset;
    size_t step = wire_value_size(field);
    if (step == field->size) {
        encode_value(out, field, form, record, member);
        return mark;
    }
    json_write_open(out, '[');
    for (size_t i = 0, count = wire_value_count(field, form); i < count; i++) {
        encode_value(out, field, form, record, member + i * step);
    }
    json_write_close(out, ']');
    return mark;
}

void wire_encode_fields(struct json_writer *out, const struct wire_layout *layout,
                        enum wire_form form, const void *record)
{
    for (const struct wire_field *field = layout->fields; field->name; field++) {
        const char *member = (const char *)record + field->offset;
        if (field->forms & form &&
            (form == WIRE_HTTP ? can_be_sent(field, member) : is_worth_recording(field, member))) {
            wire_encode_field(out, field, form, record);
        }
    }
}

void wire_encode(struct json_writer *out, const struct wire_layout *layout, enum wire_form form,
                 const void *record)
{
    json_write_open(out, '{');
    wire_encode_fields(out, layout, form, record);
    json_write_close(out, '}');
}

void wire_encode_list(struct json_writer *out, const struct wire_layout *layout,
                      enum wire_form form, const void *records, size_t count)
{
    json_write_open(out, '[');
    for (size_t i = 0; i < count; i++) {
        wire_encode(out, layout, form, (const char *)records + i * layout->size);
    }
    json_write_close(out, ']');
}

// NOLINTEND(misc-no-recursion)
