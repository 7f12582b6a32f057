// The JSON that recordings are made of, read back by jansson.
#include "bot/recording/sheet.h"
#include "connectors/replay/decode.h"

#include <botwright/fsm/check.h>

#include <float.h>
#include <math.h>
#include <string.h>

static struct sheet sheet;

/// What has been written since the last call.
static const char *written(void)
{
    sheet.text[sheet.size] = '\0';
    sheet.size = 0;
    return sheet.text;
}

static void expect_round_trip(uint32_t bits)
{
    float value, read;
    memcpy(&value, &bits, sizeof value);
    sheet_float(&sheet, value);
    json_t *json = json_loads(written(), JSON_DECODE_ANY, NULL);
    if (!decode_float(json, &read) ||
        (isnan(value) ? !isnan(read) : read != value || !signbit(read) != !signbit(value))) {
        ck_abort_msg("%a was written as %s", value, sheet.text);
    }
    json_decref(json);
}

FSM_TEST(floats_of_every_size_read_back_exactly)
{
    for (uint32_t top = 0; top < 512; top++) {
        expect_round_trip(top << 23);
        expect_round_trip(top << 23 | 1);
        expect_round_trip(top << 23 | 0x7fffff);
    }
    for (uint32_t i = 0; i < 100000; i++) {
        expect_round_trip(i * 2654435761U);
    }
}

FSM_TEST(numbers_are_as_short_as_they_can_be)
{
    const float floats[] = {0.1F, -150, 1698.6274F, 0, -0.0F, -INFINITY};
    for (size_t i = 0; i < sizeof floats / sizeof *floats; i++) {
        sheet_float(&sheet, floats[i]);
    }
    sheet_time(&sheet, 1);
    sheet_time(&sheet, FSM_MS(3600050));
    sheet_int(&sheet, INT64_MIN);
    const char *text = written();
    ck_assert_str_eq(text, "0.1,-150,1698.6274,0,-0.0,\"-inf\",0.000001,3600.05,"
                           "-9223372036854775808");
}

FSM_TEST(any_text_becomes_a_valid_string)
{
    sheet_text(&sheet, "\"\\\"\"é\n\xff\"");
    const char *text = written();
    ck_assert_str_eq(text, "\"\\\"\\\\\\\"\\\"é??\\\"\"");
}

FSM_TEST(base64_is_padded)
{
    sheet_base64(&sheet, "\xff\xfe", 2);
    sheet_base64(&sheet, "foob", 4);
    const char *text = written();
    ck_assert_str_eq(text, "\"//4=\",\"Zm9vYg==\"");
}
