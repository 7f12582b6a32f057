// The engine and its readers, in a host program that has adopted a locale with decimal commas.
#include "base/numeral.h"
#include "lab/play/loader.h"
#include "tests/support/locale.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm.h>
#include <botwright/fsm/check.h>
#include <botwright/fsm/formats.h>

#include <locale.h>
#include <string.h>

#define CHART(model, body) \
    "<scxml xmlns='http://www.w3.org/2005/07/scxml' datamodel='" model "'>" body "</scxml>"

static fsm_machine *must_read(const char *path)
{
    fsm_bindings bindings =
        loader_complete_bindings(BUILD_DIR, path, (fsm_bindings){.partial = true});
    fsm_machine *machine;
    fsm_error error;
    ck_assert_msg(!fsm_machine_read(path, &(fsm_load_options){&bindings}, &machine, &error), "%s",
                  error.message);
    return machine;
}

FSM_TEST(every_format_builds_into_the_same_bytes)
{
    const char *paths[] = {
        "tests/samples/version-1.fsm",
        "tests/samples/version-1.def",
        "examples/01-guard/guard.fsm",
        scratch_write("delay.scxml",
                      CHART("ecmascript", "<state id='a'><onentry><send event='e' delay='1.5s'/>"
                                          "</onentry></state>")),
        scratch_write("capitals.def", "{FSM \"f\" {START \"idle\"} {STATE \"IDLE\" {TRANSIT \"I\"}}"
                                      "{STATE \"i\" {TO \"idle\"}} {REQUEST \"r\" {PRIORITY 2}}}"),
    };
    enum {
        COUNT = sizeof paths / sizeof *paths
    };
    fsm_machine *plain[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        plain[i] = must_read(paths[i]);
    }
    for (size_t i = 0; i < COUNT; i++) {
        for (const char *const *name = ARGS(GERMAN, TURKISH); *name; name++) {
            locale_adopt(*name);
            fsm_machine *foreign = must_read(paths[i]);
            size_t size, plain_size;
            const void *image = fsm_machine_image(foreign, &size);
            const void *plain_image = fsm_machine_image(plain[i], &plain_size);
            ck_assert_msg(size == plain_size && memcmp(image, plain_image, size) == 0,
                          "%s differs in %s", paths[i], *name);
            expect_commas();
            fsm_machine_release(foreign);
        }
        fsm_machine_release(plain[i]);
    }
}

/// The chart answers the event "ask" with "answer" after 1.5 s, and finishes if that is right.
static void expect_right_answer(const char *chart)
{
    fsm_machine *machine = must_read(scratch_write("quiz.scxml", chart));
    fsm_exec *exec;
    ck_assert_int_eq(fsm_exec_create(machine, NULL, &exec, NULL), FSM_OK);
    fsm_exec_post(exec, &(fsm_event){"ask", "{\"x\": 0.25, \"half\": 50.0E-2}"});
    fsm_exec_step(exec, 0);
    ck_assert_int_eq(fsm_exec_time_to_timer(exec), FSM_MS(1500));
    fsm_exec_step(exec, FSM_MS(1500));
    ck_assert_uint_ne(fsm_exec_final_state(exec).index, 0);
    fsm_exec_destroy(exec);
    fsm_machine_release(machine);
}

FSM_TEST(ecmascript_reads_and_writes_points)
{
    locale_adopt(GERMAN);
    expect_right_answer(
        CHART("ecmascript",
              "<state id='a'><transition event='ask'><send event='answer' delayexpr=\"1.5 + 's'\">"
              "<param name='y' expr=\"_event.data.x + parseFloat('0.5')\"/></send></transition>"
              "<transition event='answer' target='right' cond=\"[_event.data.y, (0.5).toFixed(2)]"
              ".join(' ') === '0.75 0.50'\"/></state><final id='right'/>"));
    expect_commas();
}

FSM_TEST_WITHIN(generated_c_reads_and_writes_points, 60)
{
    const char *chart = CHART(
        "c", "<state id='a'><transition event='ask'><send event='answer' delay='1.5s'>"
             "<param name='y' expr='EventNumber(\"x\") + EventNumber(\"half\")'/></send>"
             "</transition>"
             "<transition event='answer' target='right' cond='strstr(_event->data, \":0.75}\")'/>"
             "</state><final id='right'/>");
    locale_adopt(GERMAN);
    expect_right_answer(chart);
    expect_commas();
    // Pashto's decimal mark has two bytes.
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "ps_AF.UTF-8"));
    expect_right_answer(chart);
}

FSM_TEST(a_numeral_has_a_point_whatever_the_locales_mark)
{
    for (const char *const *name = ARGS(GERMAN, "ps_AF.UTF-8"); *name; name++) {
        double number;
        locale_adopt(GERMAN);
        ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, *name));
        ck_assert_str_eq(c_numeral(-0.1F).text, "-0.1");
        ck_assert_str_eq(c_numeral(1e20F).text, "1e+20");
        ck_assert_str_eq(c_numeral_of_double(0.1 + 0.2).text, "0.30000000000000004");
        ck_assert(shortest_decimal(2.5e-7F) == 2.5e-7);
        ck_assert(numeral_read("-1.25e2", &number) && number == -125);
        ck_assert(!numeral_read("1.5x", &number) && !numeral_read("", &number));
    }
}
