// The corpus's mods, each laid over the base in two ways: as a second root, and by copying.
#ifndef TESTS_CONFORMANCE_OVERLAYS_H
#define TESTS_CONFORMANCE_OVERLAYS_H

#include "tests/conformance/subject.h"

struct corpus {
    struct figures figures;
    const char *folder;
    const char *scratch; ///< A folder for copies.
    char base[2 * MAX_PHRASE];
    char entry[MAX_PHRASE]; ///< The human machine's file, from the base.
    struct subject *human, *animal;
};

void check_overlays(struct corpus *corpus);

#endif
