// Faults in ECMAScript, found as the chart is read.
#include "tests/fsm/scxml/reading.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/formats.h>

FSM_TEST(a_bad_script_is_an_error_at_its_line)
{
    ASSERT_FAULTS(CHART("<state/><script\n>var a;<!-- one\ntwo -->\nlet b = 1;\n</script>"),
                  "4: error: syntax error in <script>: unterminated statement; scripts are "
                  "ECMAScript 5, which has no let, class, => or `template`\n");
}

FSM_TEST(that_line_may_be_in_another_file)
{
    static const char *const charts[] = {
        CHART("\n\n\n<script src='a.js'/><state/>"),
        CHART("<script>\n<xi:include href='a.js' parse='text'/>\n</script><state/>"),
        CHART("<state><invoke><content><scxml><script src='a.js'/><state/></scxml></content>"
              "</invoke></state>"),
    };
    scratch_write("a.js", "while (a) {}\r\nvar f = x => x;\r\n");
    for (size_t i = 0; i < sizeof charts / sizeof *charts; i++) {
        fsm_machine *machine;
        fsm_error error;
        ck_assert_int_eq(
            fsm_machine_read(scratch_write("chart.scxml", charts[i]), NULL, &machine, &error),
            FSM_ERROR_SOURCE);
        ASSERT_CONTAINS(error.message, "a.js:2: syntax error");
    }
}

FSM_TEST(a_bad_expression_is_a_warning)
{
    ASSERT_FAULTS(
        CHART("<state><transition event='e'\ncond='a and b'>\n<assign location='a b' "
              "expr='1;'/></transition></state>"),
        "2: warning: \"a and b\" is not an expression in ECMAScript 5, so it raises "
        "error.execution\n"
        "3: warning: \"a b\" is not a location in ECMAScript 5, so it raises error.execution\n");
}
