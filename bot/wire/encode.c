// Writing a struct as JSON, by its layout.
#include "bot/wire/wire.h"

#include <math.h>
#include <string.h>

/// A recording leaves out a field that is zero, unless it is a word.
static bool is_worth_recording(const struct wire_field *field, const char *member)
{
    size_t size = field->type == WIRE_TEXT ? 1 : field->size;
    // The bytes are all zeros if the first is, and each is like the next.
    return field->type == WIRE_WORD || *member ||
           (size > 1 && memcmp(member, member + 1, size - 1) != 0);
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

static inline void encode_value(struct json_writer *out, const struct wire_field *field,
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
    size_t mark = json_write_sized_key(out, field->name, field->name_length);
    const char *member = (const char *)record + field->offset;
    size_t step = wire_value_size(field);
    if (step == field->size) {
        encode_value(out, field, form, record, member);
        return mark;
    }
    json_write_open(out, '[');
    size_t size = form == WIRE_HTTP ? step * wire_value_count(field, form) : field->size;
    for (const char *value = member; value < member + size; value += step) {
        encode_value(out, field, form, record, value);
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

bool wire_lists_match(const struct wire_layout *layout, enum wire_form form, const void *these,
                      const void *those, size_t count)
{
    size_t size = count * layout->size;
    if (!size || memcmp(these, those, size) == 0) {
        return true;
    }
    for (const struct wire_field *field = layout->fields; field->name; field++) {
        for (size_t at = field->offset; field->forms & form && at < size; at += layout->size) {
            if (memcmp((const char *)these + at, (const char *)those + at, field->size) != 0) {
                return false;
            }
        }
    }
    return true;
}
