// The report with which other subcommands end.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <stdbool.h>

/// Prints the standings in a database of results on standard output, and gives an exit status.
int report_standings(const char *path, bool as_json);

#endif
