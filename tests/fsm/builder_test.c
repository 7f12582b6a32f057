#include "tests/fsm/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FSM_TEST(all_errors_are_reported_at_once_in_the_order_of_their_lines)
{
    GO("Chase", "Atack", .place = {"guard.c", 14});
    GO("Nowhere", "Chase", .place = {"guard.c", 15});
    STATE("Chase", .place = {"guard.c", 3});
    STATE("Attack", .place = {"guard.c", 4});
    STATE("Chase", .place = {"guard.c", 9});
    STATE("Aim", "attack", .place = {"guard.c", 10});
    EXPECT_FAULTS(
        "9: error: duplicate state \"Chase\"; the first is on line 3\n"
        "10: error: state \"Aim\" is nested in unknown state \"attack\"; did you mean \"Attack\"?\n"
        "14: error: state \"Chase\" leads to unknown state \"Atack\"; did you mean \"Attack\"?\n"
        "15: error: a transition leaves unknown state \"Nowhere\"");
}

FSM_TEST(one_mistake_is_told_once_and_a_flood_is_cut_off)
{
    STATE("s");
    GO("s", "x", .place.line = 1);
    GO("s", "x", .place.line = 1);
    EXPECT_FAULTS("1: error: state \"s\" leads to unknown state \"x\"");
    for (uint32_t line = 1; line < 20000; line++) {
        GO("s", "x", .place.line = line);
    }
    fsm_machine *machine;
    size_t count;
    ck_assert_int_ne(fsm_builder_finish(builder(), &machine, NULL), FSM_OK);
    const fsm_fault *all = fsm_builder_faults(builder(), &count);
    ck_assert_uint_eq(count, 10001);
    ck_assert_str_eq(all[10000].text, "there are more faults than the 10000 listed");
}

FSM_TEST(the_error_tells_of_the_first_fault_and_counts_the_rest)
{
    fsm_builder_add_state(builder(), &(fsm_state_def){.name = "idle"});
    fsm_builder_set_initial(builder(), "idle");
    GO("idle", "x", .place = {"bot.c", 7});
    GO("idle", "y", .place = {"bot.c", 8});
    fsm_machine *machine;
    fsm_error error;
    ck_assert_int_eq(fsm_builder_finish(builder(), &machine, &error), FSM_ERROR_UNKNOWN);
    ck_assert_str_eq(error.message,
                     "bot.c:7: state \"idle\" leads to unknown state \"x\" (and 1 more error)");
    ck_assert_int_eq(fsm_builder_finish(builder(), &machine, &error), FSM_ERROR_ARGUMENT);
}

FSM_TEST(a_machine_and_each_compound_state_need_an_initial_state)
{
    EXPECT_FAULTS("error: the machine has no states");
    fsm_builder_add_state(builder(), &(fsm_state_def){.name = "job"});
    fsm_builder_add_state(builder(), &(fsm_state_def){.name = "work", .parent = "job"});
    EXPECT_FAULTS("error: the machine has no initial state\n"
                  "error: state \"job\" has children but no initial state");
    fsm_builder_add_state(builder(), &(fsm_state_def){.name = "patrol"});
    fsm_builder_set_initial(builder(), "partol");
    EXPECT_FAULTS(
        "error: the machine starts in unknown state \"partol\"; did you mean \"patrol\"?");
    STATE("one", .initial = "two");
    STATE("two");
    EXPECT_FAULTS("error: state \"one\" starts in \"two\", which is not inside it");
}

FSM_TEST(names_are_checked)
{
    STATE("fine");
    STATE(NULL);
    STATE("two\nlines");
    STATE("*");
    GO(NULL, "fine");
    EXPECT_FAULTS("error: the name of a transition's source is missing\n"
                  "error: the name of a state is missing\n"
                  "error: the name of a state, \"two?lines\", holds a control character\n"
                  "error: a state cannot be called \"*\", which stands for any state");
}

FSM_TEST(a_name_may_have_255_bytes)
{
    char name[FSM_MAX_NAME + 2] = "";
    memset(name, 'n', FSM_MAX_NAME);
    STATE(name);
    EXPECT_FAULTS("");
    name[FSM_MAX_NAME] = 'n';
    STATE(name);
    ck_assert_ptr_nonnull(strstr(faults(), "is longer than 255 bytes"));
}

FSM_TEST(states_cannot_be_nested_in_a_ring)
{
    STATE("top");
    STATE("egg", "hen");
    STATE("hen", "egg");
    EXPECT_FAULTS("error: state \"egg\" lies in a ring of states nested in one another");
}

static void nest(int depth)
{
    static char names[FSM_MAX_DEPTH + 1][16];
    for (int i = 0; i < depth; i++) {
        snprintf(names[i], sizeof names[i], "s%d", i + 1);
        STATE(names[i], i ? names[i - 1] : NULL);
    }
}

FSM_TEST(states_may_be_nested_100_deep)
{
    nest(FSM_MAX_DEPTH);
    EXPECT_FAULTS("");
    nest(FSM_MAX_DEPTH + 1);
    EXPECT_FAULTS("error: state \"s101\" is nested more than 100 deep");
}

FSM_TEST(final_and_history_states_have_their_places)
{
    STATE("both", .kind = FSM_STATE_PARALLEL);
    STATE("end", "both", FSM_STATE_FINAL);
    STATE("past", .kind = FSM_STATE_HISTORY);
    STATE("job", .initial = "resume");
    STATE("resume", "job", FSM_STATE_HISTORY);
    STATE("work", "job", .fails = true);
    GO("end", "job");
    GO("resume", "job");
    GO("work", "job", .local = true);
    EXPECT_FAULTS(
        "error: state \"end\" is final, so it belongs inside a region, not directly in a "
        "parallel state\n"
        "error: state \"past\" is a history state, so it needs a parent to remember\n"
        "error: state \"job\" starts in history state \"resume\", which then needs an "
        "initial state of its own\n"
        "error: state \"work\" is marked as failing but is not final\n"
        "error: transition end -> job leaves a final state; let it leave that state's "
        "parent instead\n"
        "error: transition resume -> job leaves a history state, which is never active\n"
        "error: transition work -> job is local (internal), so it must lead from a plain state to "
        "one inside it");
}

FSM_TEST(guards_are_checked)
{
    fsm_guard endless = {0};
    endless.all = (fsm_guard_list){&endless, 1};
    STATE("s");
    GO("s", "s", .when.in_state_for = -1);
    GO("s", "s", .when.held_for = 1);
    GO("s", "s", .when.test = &(fsm_condition){"hollow"});
    GO("s", "s", .when = endless);
    EXPECT_FAULTS("error: the guard of \"s\" -> \"s\" has a negative time\n"
                  "error: the guard of \"s\" -> \"s\" has held_for but nothing that could hold; "
                  "did you mean in_state_for?\n"
                  "error: the guard of \"s\" -> \"s\" has a condition without a test function\n"
                  "error: the guard of \"s\" -> \"s\" is nested more than 100 deep");
}

FSM_TEST(warns_of_the_outermost_unreachable_states)
{
    STATE("start");
    STATE("island");
    STATE("hut", "island");
    STATE("job");
    STATE("usual", "job");
    STATE("direct", "job");
    GO("island", "start");
    GO("start", "direct", .when.test = &is_a);
    EXPECT_FAULTS(
        "warning: state \"island\" is unreachable: nothing leads to it from the initial state\n"
        "warning: state \"usual\" is unreachable: nothing leads to it from the initial state");
}

FSM_TEST(warns_of_transitions_that_can_never_win)
{
    ACTOR("s");
    ACTOR("t");
    GO("s", "t", .when.test = &is_a);
    GO("s", "s", .when = {.test = &is_a, .unless = &is_b}, .place.line = 2);
    GO("t", "s", .kind = FSM_NORMAL, .place.line = 3);
    GO(FSM_ANY_STATE, "s", .priority = -1);
    EXPECT_FAULTS("2: warning: transition s -> s can never win: whenever it could fire, s -> t (a) "
                  "outranks it\n"
                  "3: warning: transition t -> s can never win: whenever it could fire, * -> s "
                  "(always) outranks it");
}

FSM_TEST(does_not_warn_of_transitions_that_can_win)
{
    ACTOR("s");
    ACTOR("t");
    GO("s", "t", .kind = FSM_NORMAL);
    GO("s", "t", .when = {.test = &is_a, .unless = &is_b});
    GO("s", "t", .when = {.test = &is_a, .held_for = FSM_MS(1)});
    GO("s", "s", .when.test = &is_a);
    GO("t", "s", .when.in_state_for = FSM_MS(2));
    GO("t", "t", .when.in_state_for = FSM_MS(1));
    EXPECT_FAULTS("");
}

FSM_TEST(warns_of_a_normal_transition_from_a_state_that_cannot_finish)
{
    STATE("idle");
    STATE("job");
    ACTOR("work", .parent = "job");
    GO("idle", "job", .kind = FSM_NORMAL);
    GO("job", "idle", .kind = FSM_NORMAL);
    EXPECT_FAULTS("warning: transition idle -> job is a normal one, but \"idle\" cannot finish: it "
                  "has no run hook\n"
                  "warning: transition job -> idle is a normal one, but \"job\" cannot finish: it "
                  "has no final child");
}

FSM_TEST(warns_of_an_outcome_that_never_comes_and_of_a_time_without_its_unit)
{
    STATE("idle");
    GO("idle", "idle", .when = {.outcome = FSM_DONE, .in_state_for = 2});
    EXPECT_FAULTS("warning: transition idle -> idle needs an outcome, but \"idle\" cannot finish: "
                  "it has no run hook\n"
                  "warning: transition idle -> idle waits for only 2 microseconds; in C, write "
                  "times with FSM_SECONDS()");
}

FSM_TEST(states_are_numbered_in_document_order_however_they_were_added)
{
    STATE("late", "job");
    STATE("job");
    ACTOR("other");
    STATE("later", "job");
    GO("late", "other", .kind = FSM_NORMAL, .priority = 7);
    const fsm_machine *machine = fsm_exec_machine(exec());
    const char *order[] = {"", "job", "late", "later", "other", ""};
    for (uint32_t i = 0; i < 6; i++) {
        ck_assert_str_eq(fsm_machine_state_name(machine, (fsm_state_id){i}), order[i]);
    }
    ck_assert_uint_eq(fsm_machine_state(machine, id_of("job")).descendant_count, 2);
    ck_assert_str_eq(fsm_machine_state(machine, id_of("other")).behaviour, "actor");
    fsm_transition_info transition = fsm_machine_transition(machine, (fsm_transition_id){1});
    ck_assert(transition.from.index == 2 && transition.to.index == 4);
    ck_assert(transition.kind == FSM_NORMAL && transition.priority == 7);
}

struct budget {
    int left; ///< The allocation that is to fail.
    int held;
    int made;
};

static void *resize_on_budget(void *block, size_t size, void *user)
{
    struct budget *budget = user;
    if (size == 0) {
        budget->held--;
        free(block);
        return NULL;
    }
    if (budget->made++ == budget->left) {
        return NULL;
    }
    budget->held += !block;
    return realloc(block, size);
}

static fsm_status build_and_run(struct budget *budget)
{
    static const fsm_behaviour with_data = {"data", sizeof(int)};
    fsm_builder *own = fsm_builder_create(&(fsm_builder_options){{resize_on_budget, budget}});
    for (int i = 0; i < 40; i++) {
        char name[16];
        char next[16];
        snprintf(name, sizeof name, "s%d", i);
        snprintf(next, sizeof next, "s%d", (i + 1) % 39);
        fsm_builder_add_state(
            own, &(fsm_state_def){name, .behaviour = &with_data, .data = &i, .place = FSM_HERE});
        fsm_builder_add_transition(
            own, &(fsm_transition_def){name, next, {.unless = &is_a, .held_for = 1}});
    }
    fsm_builder_set_initial(own, "s0");
    fsm_machine *machine;
    fsm_exec *running = NULL;
    fsm_status status = fsm_builder_finish(own, &machine, NULL);
    fsm_builder_destroy(own);
    status = status ? status : fsm_exec_create(machine, NULL, &running, NULL);
    fsm_machine_release(machine);
    int made = budget->made;
    for (int i = 0; running && i < 100; i++) {
        fsm_exec_step(running, 1);
    }
    ck_assert_int_eq(budget->made, made);
    fsm_exec_destroy(running);
    return status;
}

FSM_TEST(any_allocation_may_fail_and_stepping_makes_none)
{
    for (int failing = 0;; failing++) {
        struct budget budget = {.left = failing};
        fsm_status status = build_and_run(&budget);
        ck_assert_int_eq(budget.held, 0);
        ck_assert_int_eq(status, budget.made > failing ? FSM_ERROR_MEMORY : FSM_OK);
        if (status == FSM_OK) {
            break;
        }
    }
}
