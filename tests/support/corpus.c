#include "tests/support/corpus.h"

#include "tests/support/results.h"
#include "tests/support/text.h"

#include <stdio.h>
#include <stdlib.h>

const char *corpus_path(const char *name)
{
    const char *excuse = run_to_status(0, ARGS("sh", "mk/with_corpus.sh", name)).out;
    fputs(excuse, stdout);
    fflush(stdout);
    return *excuse ? NULL : text_format("%s/%s", getenv("CORPUS"), name);
}
