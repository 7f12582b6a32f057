// `report --pages`: a folder for each entrant, which can be handed to its author.
#ifndef CLI_ENTRANT_PAGES_H
#define CLI_ENTRANT_PAGES_H

#include "cli/cli.h"
#include "lab/match/store.h"

/// `tournament` is the store's report. Says what goes wrong, and gives an exit status.
int write_entrant_pages(const struct arguments *arguments, const struct store *store,
                        const json_t *tournament);

#endif
