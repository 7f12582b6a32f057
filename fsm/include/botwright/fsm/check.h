/// Check tests that need no list and no main(). Link libbotwright-check, which supplies one.
///
///     FSM_TEST(two_and_two_make_four)
///     {
///         ck_assert_int_eq(2 + 2, 4);
///     }
///
/// Each file is a suite and each test a test case, so that CK_RUN_SUITE=collect_test.c or
/// CK_RUN_CASE=two_and_two_make_four runs just that. The test kits work as well with START_TEST
/// and a runner of your own.
#ifndef BOTWRIGHT_FSM_CHECK_H
#define BOTWRIGHT_FSM_CHECK_H

#include <botwright/fsm/base.h>

#include <check.h>

/// Defines a test that may take 20 seconds.
#define FSM_TEST(name) FSM_TEST_WITHIN(name, 20)

/// Defines a test that may take `seconds`.
#define FSM_TEST_WITHIN(name, seconds)                           \
    static void name##_body(void);                               \
    START_TEST(name)                                             \
    {                                                            \
        name##_body();                                           \
    }                                                            \
    END_TEST                                                     \
    __attribute__((constructor)) static void name##_enlist(void) \
    {                                                            \
        fsm_check_add(name, seconds);                            \
    }                                                            \
    static void name##_body(void)

/// Adds a test to those that the supplied main() runs. FSM_TEST calls it.
FSM_API void fsm_check_add(const TTest *test, double timeout_s);

#endif
