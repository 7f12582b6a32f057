// A bot's own measures.
#include "lab/common/json_fields.h"
#include "tests/support/process.h"
#include "tests/support/small_bot.h"

#include <botwright/fsm/check.h>

#include <string.h>

static struct process run(const char *statements)
{
    return process_run(
        ARGS(BOTWRIGHT, "run", write_bot("bot.c", statements), "--seconds=1", "--json"), NULL);
}

FSM_TEST_WITHIN(measures_add_up_into_the_summary, 20)
{
    json_t *summary = json_loads(
        run("bot_measure(me, \"ticks\", 1); bot_measure(me, \"debt\", -0.5);").out, 0, NULL);
    ck_assert_double_eq(field_number(json_object_get(summary, "measures"), "ticks"), 20);
    ck_assert_double_eq(field_number(json_object_get(summary, "measures"), "debt"), -10);
    json_decref(summary);
}

FSM_TEST_WITHIN(a_measure_that_cannot_be_kept_fails_the_bot, 20)
{
    ASSERT_CONTAINS(run("bot_measure(me, \"huge\", 1e308);").err,
                    "the measure \"huge\" is not finite");
    ASSERT_CONTAINS(run("bot_measure(me, NULL, 1);").err, "needs a name");
    struct process many =
        run("for (char name[] = \"a\"; *name < 'z'; ++*name) { bot_measure(me, name, 1); }");
    ck_assert_int_eq(many.status, 1);
    ASSERT_CONTAINS(many.err, "the measure \"q\" is one more than the 16");
}
