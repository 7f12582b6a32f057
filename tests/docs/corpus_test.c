// What becomes of a check that needs outside data.
#include "tests/support/results.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <stdlib.h>
#include <string.h>

#define CHECK_WITH(file) ARGS("sh", "mk/with_corpus.sh", file, "sh", "-c", "exit 7")

FSM_TEST(a_check_without_its_data_is_skipped_but_fails_under_ci)
{
    setenv("CORPUS", scratch_path("."), 1);
    scratch_write("there", "");
    unsetenv("CI");
    run_to_status(7, CHECK_WITH("there"));
    ASSERT_CONTAINS(run_to_status(0, CHECK_WITH("missing")).out, "skipped");
    setenv("CI", "true", 1);
    run_to_status(7, CHECK_WITH("there"));
    ASSERT_CONTAINS(run_to_status(1, CHECK_WITH("missing")).err, "has no missing");
}
