// Verdicts, and the values behind them.
#include "tests/fsm/stage.h"

#include <stdio.h>
#include <string.h>

static char told[1024];

static void note(const fsm_trace *trace, void *user)
{
    (void)user;
    size_t used = strlen(told);
    used += (size_t)snprintf(told + used, sizeof told - used, used ? " | " : "%s", "");
    fsm_trace_explain(trace, told + used, sizeof told - used);
}

static const char *why(void)
{
    *told = '\0';
    ck_assert_int_eq(fsm_exec_explain(exec(), &(fsm_observer){note}), FSM_OK);
    return told;
}

static void declare(void)
{
    PARAM("health", .initial = 35);
    PARAM("sees", FSM_PARAM_BOOL);
    PARAM("hit", FSM_PARAM_TRIGGER);
    SLOW("here");
    STATE("there");
}

FSM_TEST(a_false_guard_names_the_values_that_are_to_blame_and_no_others)
{
    declare();
    GO("here", "there", {"health", FSM_LESS, 20});
    GO("here", "there", .when.all = FSM_GUARDS({"health", FSM_LESS, 50}, {"sees"}, {"hit"}));
    GO("here", "there", .when.none = FSM_GUARDS({"health", FSM_GREATER, 1.5F}, {"sees"}));
    GO("here", "there", {.test = &is_a, .in_state_for = FSM_SECONDS(2)});
    step();
    step_for(0.25);
    ck_assert_str_eq(why(),
                     "false (health 35, needs < 20) | false (sees is false; hit is not set) | "
                     "false (health 35, needs not > 1.5) | false (not a; 0.25 of 2 s in state)");
}

FSM_TEST(a_value_is_rounded_unless_it_would_then_seem_to_pass)
{
    declare();
    GO("here", "there", {"health", FSM_LESS, 20});
    GO("here", "there", {"health", FSM_GREATER_OR_EQUAL, 450});
    set("health", 449.96F);
    step();
    ck_assert_str_eq(why(), "false (health 450, needs < 20) | false (health 449.96, needs >= 450)");
}

static void note_holding(const fsm_trace *trace, void *text)
{
    char words[100];
    fsm_trace_explain_holding(trace, words, sizeof words);
    snprintf((char *)text + strlen(text), sizeof words + 2, "[%s]", words);
}

FSM_TEST(a_guard_that_holds_names_the_values_by_which_it_does)
{
    declare();
    GO("here", "there", {"health", FSM_LESS, 20});
    GO("here", "there", .when.any = FSM_GUARDS({"sees"}, {"health", FSM_LESS, 50}, {"hit"}));
    GO("here", "there", .when.none = FSM_GUARDS({"health", FSM_LESS, 5}, {"sees"}));
    char text[400] = "";
    fsm_observer observer = {note_holding, text, FSM_TRACE_CANDIDATE};
    fsm_exec_add_observer(exec(), &observer);
    trigger("hit");
    step();
    fsm_exec_remove_observer(exec(), &observer);
    ck_assert_str_eq(text, "[][health 35; hit is set][health 35; sees is false]");
}

FSM_TEST(a_timer_tells_how_far_it_has_got_or_why_it_is_not_counting)
{
    declare();
    GO("here", "there", {"sees", .held_for = FSM_SECONDS(3)});
    step();
    ck_assert_str_eq(why(), "false (sees is false)");
    set("sees", 1);
    step();
    step_for(1.2);
    ck_assert_str_eq(why(), "held 1.2 of 3 s");
}

static void tell_distance(const fsm_tick *tick, const void *user, char *text, size_t size)
{
    (void)user;
    snprintf(text, size, "%g away", fsm_time_seconds(tick->now));
}

FSM_TEST(a_condition_may_explain_itself)
{
    fsm_condition near = is_a;
    near.explain = tell_distance;
    declare();
    GO("here", "there", {.test = &near});
    step_for(7);
    ck_assert_str_eq(why(), "false (not a: 7 away)");
}

FSM_TEST(asking_why_shows_the_coming_choice_and_changes_nothing)
{
    declare();
    GO("here", "there", {"hit"});
    GO("here", "here", {"sees"});
    GO("here", "there", .event = "go");
    GO("here", "there", .kind = FSM_NORMAL);
    step();
    set("sees", 1);
    trigger("hit");
    char before[512];
    char after[512];
    size_t size = fsm_exec_save(exec(), before, sizeof before);
    ck_assert_str_eq(why(), "chosen | outranked by here -> there | waits for its event | "
                            "waits for the state to finish");
    ck_assert_uint_eq(fsm_exec_save(exec(), after, sizeof after), size);
    ck_assert_mem_eq(before, after, size);
    ck_assert_str_eq(fsm_rig_hooks(rig()), "");
}
