// Lines and values, read and written.
#include "tests/connectors/gamebots/rig.h"

#include <stdlib.h>

static struct gb_reader reader;

static struct gb_message parse(const char *text)
{
    struct gb_message message;
    reader = (struct gb_reader){0};
    reader_give(&reader, text, strlen(text));
    ck_assert(gb_reader_next(&reader, &message));
    return message;
}

static void expect_written(struct gb_writer *writer, const char *expected)
{
    char *text = strndup(writer->bytes, writer->size);
    ck_assert_str_eq(text, expected);
    free(text);
    gb_writer_release(writer);
}

FSM_TEST(names_and_keys_match_in_any_case_and_values_hold_spaces)
{
    struct gb_message message = parse("vms {TEXT a b  c} {Empty } {On tRue} {Off Falso}\n");
    ck_assert(gb_is(&message, "VMS"));
    ck_assert_str_eq(gb_text(&message, "Text"), "a b  c");
    ck_assert(!gb_has(&message, "Empty"));
    ck_assert(gb_bool(&message, "On", false) && !gb_bool(&message, "Off", true));
}

FSM_TEST(a_brace_in_a_name_spoils_only_that_name)
{
    struct gb_message message = parse("PLR {Id p} {Name a}b{} {Team 1} {Id q} {Cut off\r\n");
    ck_assert_str_eq(gb_text(&message, "Name"), "a");
    ck_assert_str_eq(gb_text(&message, "Id"), "p");
    ck_assert_int_eq(gb_team(&message, "Team"), BOT_TEAM_BLUE);
    ck_assert(!gb_has(&message, "Cut"));
}

FSM_TEST(numbers_may_have_exponents_and_bad_ones_are_absent)
{
    struct gb_message message = parse("X {A -1.5E2} {B 6.1e-17} {C 1e999} {D nan} {E 1,5} {F -} "
                                      "{G 2e} {H 3000000000} {V 1,2} {W 1,2,3,4}\r");
    ck_assert_double_eq_tol(gb_real(&message, "A", 0), -150, 1e-9);
    ck_assert_double_eq_tol(gb_real(&message, "B", 1), 6.1e-17, 1e-25);
    for (char key[] = "C"; *key <= 'H'; ++*key) {
        ck_assert_int_eq(gb_int(&message, key, 7), 7);
    }
    bot_vec vector;
    ck_assert(!gb_vector(&message, "V", &vector) && !gb_vector(&message, "W", &vector));
}

FSM_TEST(unreal_is_scaled_and_mirrored)
{
    struct gb_message message = parse("X {At 440,220,44} {Rot 63715,16384,0}\n");
    bot_vec point;
    bot_angles angles;
    ck_assert(gb_point(&message, "At", &point) && gb_angles(&message, "Rot", &angles));
    ASSERT_NEAR(point, 320, -160, 24);
    ck_assert_float_eq_tol(angles.yaw, -90, 0.01F);
    ck_assert_float_eq_tol(angles.pitch, -10, 0.01F);

    struct gb_writer writer = {0};
    gb_line(&writer, "X {At %p} {Rot %a}", point, angles);
    expect_written(&writer, "X {At 440.00,220.00,44.00} {Rot 63715,16384,0}\r\n");
}

FSM_TEST(no_text_or_number_can_break_a_line)
{
    struct gb_writer writer = {0};
    gb_line(&writer, "M {Text %s} {At %p} %f %f %f %a", "a} {b\r\nQUIT é%s", (bot_vec){0, 0, -8},
            NAN, -INFINITY, -0.004, (bot_angles){NAN, 1e30F});
    ck_assert(memchr(writer.bytes, '\n', writer.size) == writer.bytes + writer.size - 1);
    writer.size = strlen("M {Text a_ _b__QUIT é%s} {At 0.01,0.00,0.00} 0.00 -1000000000.00 0.00");
    expect_written(&writer,
                   "M {Text a_ _b__QUIT é%s} {At 0.01,0.00,0.00} 0.00 -1000000000.00 0.00");
}

FSM_TEST(a_line_past_the_limit_is_skipped_whole)
{
    static char stream[3 * GB_MAX_LINE];
    memset(stream, 'x', sizeof stream);
    memcpy(stream + sizeof stream - 7, "\r\nEND\r", 7);
    struct gb_message message;
    int count = 0;
    for (size_t at = 0; at < sizeof stream;) {
        at += reader_give(&reader, stream + at, sizeof stream - at);
        for (; gb_reader_next(&reader, &message); count++) {
            ck_assert_str_eq(message.name, "END");
        }
    }
    ck_assert_int_eq(count, 1);
}
