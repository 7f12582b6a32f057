#include "lab/common/csv_text.h"

#include "base/array.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

/// As "Mar-1" and "SEPT2" do.
static bool looks_like_date(const char *text)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    size_t letters = strcspn(text, "0123456789 -/.,");
    const char *rest = text + letters + strspn(text + letters, " -/.,");
    for (size_t i = 0; i < COUNT_OF(months); i++) {
        if (letters >= 3 && strncasecmp(text, months[i], letters) == 0) {
            return isdigit((unsigned char)*rest);
        }
    }
    return false;
}

/// Formulas and numbers begin in too many ways to list, so this lists what is safe instead.
static bool stays_text(const char *text)
{
    unsigned char first = (unsigned char)*text;
    bool begins_safely = !first || isalpha(first) || first == '{' || first >= 0x80;
    return begins_safely && !looks_like_date(text) && strcasecmp(text, "true") != 0 &&
           strcasecmp(text, "false") != 0;
}

/// Quotes alone do not keep a spreadsheet from interpreting a cell. An apostrophe does.
void csv_print_text(const char *text, FILE *out)
{
    fputs(stays_text(text) ? "\"" : "\"'", out);
    for (; *text; text++) {
        if (*text == '"') {
            fputc('"', out);
        }
        fputc(*text, out);
    }
    fputc('"', out);
}
