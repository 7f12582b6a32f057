#include "tests/support/locale.h"

#include <check.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

void locale_adopt(const char *name)
{
    char folder[PATH_MAX];
    const char *given = getenv("LOCALES");
    ck_assert_ptr_nonnull(realpath(given ? given : BUILD_DIR "/locales", folder));
    setenv("LOCPATH", folder, 1);
    setenv("LC_ALL", name, 1);
    // glibc's newlocale() leaks a copy of LOCPATH, and a library of libcurl's calls it at the
    // start.
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    ck_assert_msg(setlocale(LC_ALL, ""), "%s has no locale %s", folder, name);
    expect_commas();
}

void expect_commas(void)
{
    char half[8];
    snprintf(half, sizeof half, "%g", 0.5);
    ck_assert_str_eq(half, "0,5");
}
