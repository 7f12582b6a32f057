// Chance, time and the console, as scripts see them.
#include "tests/fsm/runtime/rig.h"
#include "tests/support/text.h"

#include <stdlib.h>
#include <time.h>

#define LOGGING(expression) \
    SCXML("<state><onentry><log expr=\"" expression "\"/></onentry></state>")

static void keep_log(const char *label, const char *text, void *user)
{
    (void)label;
    *(const char **)user = text_format("%s", text);
}

/// What the last of so many sessions on one host draws.
static const char *drawn(uint64_t seed, int session_count)
{
    const char *log = NULL;
    fsm_scxml_host *host =
        fsm_scxml_host_create(&(fsm_scxml_host_options){keep_log, .user = &log, .seed = seed});
    fsm_machine *machine = rig_read(LOGGING("[Math.random(), Math.random()]"));
    for (int i = 0; i < session_count; i++) {
        fsm_exec_destroy(rig_start(machine, host));
    }
    fsm_machine_release(machine);
    fsm_scxml_host_destroy(host);
    return log;
}

FSM_TEST(random_numbers_follow_the_seed_and_the_session)
{
    ck_assert_str_eq(drawn(1, 1), drawn(1, 1));
    ck_assert_str_ne(drawn(1, 1), drawn(2, 1));
    ck_assert_str_ne(drawn(1, 1), drawn(1, 2));
    ck_assert_str_ne(drawn(2, 1), drawn(1, 2));
}

FSM_TEST(random_numbers_spread_from_0_to_1)
{
    ASSERT_LOGS(LOGGING("(function () { var bins = [0, 0, 0, 0];"
                        "  for (var i = 0; i != 40000; i++) bins[Math.floor(4 * Math.random())]++;"
                        "  return bins.map(function (n) { return Math.round(n / 1000) }) })()"),
                "[10,10,10,10]");
}

FSM_TEST(the_date_follows_the_clock_also_in_an_invoked_chart)
{
    scratch_write("kid.scxml", PROBE("<send event='e' delay='250ms'/>", "performance.now()"));
    ASSERT_LOGS(SCXML("<state><onentry><log expr='Date.now()'/><send event='e' delay='61.5s'/>"
                      "</onentry><transition event='e' target='later'/></state>"
                      "<state id='later'><onentry><log expr='new Date().toISOString() + Date()'/>"
                      "</onentry><invoke src='kid.scxml'/></state>"),
                "946684800000|2000-01-01T00:01:01.500Z2000-01-01 00:01:01.500Z|61750");
}

FSM_TEST(local_time_is_utc_in_any_zone)
{
    setenv("TZ", "FAR-9", 1);
    tzset();
    ASSERT_LOGS(LOGGING("[new Date().getHours(), new Date().getTimezoneOffset(), "
                        "new Date(2001, 1, 3, 4), new Date('2001-02-03T04:00').getHours(), "
                        "new Date(0).setHours(1), new Date(0).toLocaleTimeString(), "
                        "+new Date(new Date(5)), Date.parse(new Date(7)), "
                        "new Date(new Date().constructor.now()) instanceof Date]"),
                "[0,0,\"2001-02-03T04:00:00.000Z\",4,3600000,\"00:00:00.000Z\",5,7,true]");
}

FSM_TEST(sorting_keeps_the_order_of_equals)
{
    ASSERT_LOGS(LOGGING("'b1 a1 b2 a2 b3 a3 b4 a4 b5'.split(' ').sort(function (x, y) {"
                        "  return x.charCodeAt(0) - y.charCodeAt(0) }).join('')"),
                "a1a2a3a4b1b2b3b4b5");
    ASSERT_LOGS(LOGGING("(function (a) { return [a.sort(), Object.keys(a).length] })"
                        "([9, undefined, , 10, [1]])"),
                "[[[1],10,9,null,null],4]");
}

FSM_TEST(the_console_writes_to_the_log)
{
    ASSERT_LOGS(SCXML("<script>console.log('é', 1, {a: [2]}, undefined); console.warn();"
                      "console.error('bad')</script><state/>"),
                "é 1 {\"a\":[2]} undefined||bad");
}
