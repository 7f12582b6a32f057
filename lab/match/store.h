// The results of one experiment, in SQLite. docs/results-format.md has the tables.
#ifndef LAB_MATCH_STORE_H
#define LAB_MATCH_STORE_H

#include "lab/match/outcome.h"

#include <sqlite3.h>

#define RESULTS_VERSION 1
#define HASH_SIZE 17 ///< 64 bits in hexadecimal, and a terminator.

struct store {
    sqlite3 *db;
    const char *path;
    int lock; ///< While it is open for writing, a descriptor that keeps other writers out. Or -1.
    bool is_new;  ///< It has no experiment yet.
    bool was_new; ///< It had none when it was opened.
    sqlite3_stmt *add_game, *add_side, *add_state, *find_game;
};

/// What tells whether results may be mixed, besides the experiment itself.
struct fingerprints {
    char version[BOT_NAME_SIZE];
    char maps[HASH_SIZE];               ///< Of those that are files.
    char bots[MAX_ENTRANTS][HASH_SIZE]; ///< "" for the game's own.
    json_t *parameters;                 ///< For each entrant, an object with every one by name.
};

/// Whether the file begins as an SQLite database does.
bool store_is_database(const char *path);

/// Opens results to read, also while they are being written. Close the store in any case.
bot_status store_open(struct store *store, const char *path, bot_error *error);

/// Opens or makes them for this process alone to write. A file that holds anything else is refused
/// and left as it is. Close the store in any case; one that is still new is then removed.
bot_status store_open_to_write(struct store *store, const char *path, bot_error *error);

/// Has a store that this process made, and that holds no game, removed when it is closed:
/// an experiment that cannot be played should not keep a corrected one out.
void store_disown(struct store *store);

void store_close(struct store *store);

/// Fails with SQLite's last error.
bot_status store_fail(const struct store *store, bot_error *error);

/// Runs statements that give no rows.
bot_status store_run(const struct store *store, const char *sql, bot_error *error);

/// The first column of the first row, or 0. `argument` is ?1, if there is one.
int64_t store_number(const struct store *store, const char *sql, int64_t argument);

/// For store_claim().
bot_status store_make_tables(const struct store *store, bot_error *error);

bool store_has_game(struct store *store, int64_t game);

/// Writes all of a game or none of it.
bot_status store_add(struct store *store, const struct outcome *outcome, bot_error *error);

// store_identity.c

/// Fills in an experiment of all zeros. The caller releases the fingerprints' parameters.
bot_status store_read_identity(const struct store *store, struct experiment *experiment,
                               struct fingerprints *fingerprints, bot_error *error);

/// Gives a new store its experiment. Of any other it makes sure that it holds the same one, played
/// by the same bots, and notes the number of games if that is now greater.
bot_status store_claim(struct store *store, const struct experiment *experiment,
                       const struct fingerprints *fingerprints, bot_error *error);

/// Lowers the number of games of a store that has been claimed to the experiment's, or as far as
/// the games that it holds allow.
bot_status store_shorten(const struct store *store, const struct experiment *experiment,
                         bot_error *error);

/// Only makes sure.
bot_status store_check_identity(const struct store *store, const struct experiment *experiment,
                                const struct fingerprints *fingerprints, bot_error *error);

#endif
