// Outside test data, in the folder that CORPUS names.
#ifndef TESTS_SUPPORT_CORPUS_H
#define TESTS_SUPPORT_CORPUS_H

/// The path of one of its files. Without that file the test fails if CI is set; otherwise this says
/// that the test is skipped, and returns NULL.
const char *corpus_path(const char *name);

#endif
