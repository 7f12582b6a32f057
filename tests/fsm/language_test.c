// When the engine calls on a script language.
#include "tests/fsm/stage.h"

#include <stdio.h>
#include <string.h>

static char told[512];

static void tell(const char *text)
{
    snprintf(told + strlen(told), sizeof told - strlen(told), *told ? " %s" : "%s", text);
}

static void act(const fsm_tick *tick, void *session, fsm_script script)
{
    (void)tick;
    ++*(int *)session;
    tell(script.text);
}

static bool test(const fsm_tick *tick, void *session, fsm_script script)
{
    act(tick, session, script);
    return true;
}

static const char *result(const fsm_tick *tick, void *session, fsm_script script)
{
    act(tick, session, script);
    return "42";
}

static bool take(const fsm_tick *tick, void *session)
{
    (void)session;
    tell(tick->event->data ? tick->event->data : tick->event->name);
    return !tick->event->note;
}

static const fsm_language teller = {"teller",     sizeof(int),      .act = act,
                                    .test = test, .result = result, .take = take};
static const fsm_bindings bindings = {.language = &teller};

FSM_TEST(scripts_run_in_the_order_of_a_statechart)
{
    fsm_builder_bind(builder(), &bindings);
    fsm_builder_set_language(builder(), "teller", "prologue");
    STATE("job", .initial = "past", .entry_script = "job+", .exit_script = "job-",
          .initial_script = "initial");
    STATE("past", "job", FSM_STATE_HISTORY, .initial = "work", .initial_script = "default");
    STATE("work", "job", .entry_script = "work+", .exit_script = "work-");
    STATE("over", "job", FSM_STATE_FINAL, .entry_script = "over+", .result_script = "result");
    STATE("end", .kind = FSM_STATE_FINAL, .exit_script = "end-", .result_script = "last");
    GO("work", "over", {.script = "guard"}, .event = "go", .script = "action");
    GO("job", "end", .event = "done");
    fsm_exec_post(exec(), &(fsm_event){"go.elsewhere", .note = "forward"});
    fsm_exec_post(exec(), &(fsm_event){"go"});
    step();
    ck_assert_str_eq(told, "prologue job+ initial default work+ go.elsewhere go guard work- action "
                           "over+ result 42 job- end- last");
}

FSM_TEST(scripts_need_their_language)
{
    STATE("s", .entry_script = "x");
    EXPECT_FAULTS("error: the machine has scripts, but names no language");
    fsm_builder_bind(builder(), &bindings);
    fsm_builder_set_language(builder(), "basic", NULL);
    STATE("s", .entry_script = "x");
    EXPECT_FAULTS("error: no C is bound to the script language \"basic\"");
}

FSM_TEST(compiled_scripts_fit_only_the_machine_that_they_were_made_for)
{
    fsm_language compiled = teller;
    const fsm_bindings own = {.language = &compiled};
    for (int round = 0; round < 3; round++) {
        fsm_builder_bind(builder(), &own);
        fsm_builder_set_language(builder(), "teller", round < 2 ? "original" : "edited");
        STATE("s");
        if (round == 0) {
            compiled.digest = fsm_machine_script_digest(fsm_exec_machine(exec()));
        } else {
            EXPECT_FAULTS(round == 1 ? ""
                                     : "error: the machine has other scripts than those that were "
                                       "compiled; run `botwright gen` again");
        }
    }
}
