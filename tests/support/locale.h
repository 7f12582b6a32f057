// Locales with a decimal comma, which `make check` compiles. Any failure here fails the test.
#ifndef TESTS_SUPPORT_LOCALE_H
#define TESTS_SUPPORT_LOCALE_H

#define GERMAN "de_DE.UTF-8"

/// It also has letters above 127, and its "I" is not the capital of "i".
#define TURKISH "tr_TR.ISO-8859-9"

/// Sets the locale as a host program would, for this test and the programs that it starts.
void locale_adopt(const char *name);

/// Asserts that this thread writes a decimal comma, as it still should after calling the libraries.
void expect_commas(void);

#endif
