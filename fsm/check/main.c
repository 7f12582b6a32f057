// The main() of a test program: runs every FSM_TEST linked into it.
#include <botwright/fsm/check.h>

#include <stdlib.h>
#include <string.h>

// Tests enlist before main() starts, so the list has nowhere to live but here.
static SRunner *runner;
static Suite *suite;
static const char *suite_file;

void fsm_check_add(const TTest *test, double timeout_s)
{
    if (!runner) {
        runner = srunner_create(NULL);
    }
    if (!suite_file || strcmp(suite_file, test->file) != 0) {
        const char *slash = strrchr(test->file, '/');
        suite_file = test->file;
        suite = suite_create(slash ? slash + 1 : test->file);
        srunner_add_suite(runner, suite);
    }
    TCase *test_case = tcase_create(test->name);
    tcase_set_timeout(test_case, timeout_s);
    tcase_add_test(test_case, test);
    suite_add_tcase(suite, test_case);
}

int main(void)
{
    if (!runner) {
        return EXIT_FAILURE;
    }
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
