// The JSON that recordings are made of, read back by jansson.
#include "bot/wire/decode.h"
#include "bot/wire/json_writer.h"

#include <botwright/fsm/check.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct json_writer out;

/// What has been written since the last call.
static const char *written(void)
{
    out.text[out.size] = '\0';
    out.size = 0;
    return out.text;
}

static void expect_round_trip(uint32_t bits)
{
    float value, read;
    memcpy(&value, &bits, sizeof value);
    json_write_float(&out, value);
    json_t *json = json_loads(written(), JSON_DECODE_ANY, NULL);
    if (!wire_decode_float(json, &read) ||
        (isnan(value) ? !isnan(read) : read != value || !signbit(read) != !signbit(value))) {
        ck_abort_msg("%a was written as %s", value, out.text);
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

FSM_TEST(nine_digits_always_have_a_point_or_an_exponent)
{
    const float floats[] = {0, -0.0F, 2, 0.1F, -1698.6274F, 1e9F, 1e10F, 3e-7F, FLT_MAX, 1e-45F};
    for (size_t i = 0; i < sizeof floats / sizeof *floats; i++) {
        json_write_nine_digits(&out, floats[i]);
    }
    const char *text = written();
    ck_assert_str_eq(text, "0.0,-0.0,2.0,0.100000001,-1698.62744,1e9,1e10,3.00000011e-7,"
                           "3.40282347e38,1.40129846e-45");
}

FSM_TEST(numbers_are_as_short_as_they_can_be)
{
    const float floats[] = {0.1F, -150, 1698.6274F, 0, -0.0F, -INFINITY};
    for (size_t i = 0; i < sizeof floats / sizeof *floats; i++) {
        json_write_float(&out, floats[i]);
    }
    json_write_time(&out, 1);
    json_write_time(&out, FSM_MS(3600050));
    json_write_int(&out, INT64_MIN);
    const char *text = written();
    ck_assert_str_eq(text, "0.1,-150,1698.6274,0,-0.0,\"-inf\",0.000001,3600.05,"
                           "-9223372036854775808");
}

FSM_TEST(any_text_becomes_a_valid_string)
{
    json_write_text(&out, "\"\\\"\"é\n\xff\"");
    const char *text = written();
    ck_assert_str_eq(text, "\"\\\"\\\\\\\"\\\"é??\\\"\"");
}

FSM_TEST(base64_is_padded)
{
    json_write_base64(&out, "\xff\xfe", 2);
    json_write_base64(&out, "foob", 4);
    const char *text = written();
    ck_assert_str_eq(text, "\"//4=\",\"Zm9vYg==\"");
}
