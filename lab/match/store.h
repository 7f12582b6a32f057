// The results of one experiment, in SQLite. docs/results-format.md has the tables.
#ifndef LAB_MATCH_STORE_H
#define LAB_MATCH_STORE_H

#include "lab/match/outcome.h"
#include "lab/play/compiled_bot.h"

#include <sqlite3.h>

#define RESULTS_VERSION 2
#define HASH_SIZE 17 ///< 64 bits in hexadecimal, and a terminator.

struct store {
    sqlite3 *db;
    const char *path;
    int lock; ///< While it is open for writing, a descriptor that keeps other writers out. Or -1.
    bool is_new;  ///< It has no experiment yet.
    bool was_new; ///< It had none when it was opened.
    sqlite3_stmt *add_game, *add_side, *add_state, *add_measure, *add_forfeit, *add_output,
        *find_game;
};

/// What tells whether results may be mixed, besides the experiment itself.
struct fingerprints {
    char version[BOT_NAME_SIZE];
    char maps[HASH_SIZE];               ///< Of those that are files.
    char bots[MAX_ENTRANTS][HASH_SIZE]; ///< "" for the game's own.
    json_t *parameters;                 ///< For each entrant, an object with every one by name.
};

/// All that the games are played with, but for Botwright and the installed games.
struct inputs {
    struct compiled_bot bots[MAX_ENTRANTS]; ///< All zeros for the game's own.
    struct input_file {
        char *name; ///< "FOLDER/NAME"
        struct blob content;
    } * files;
    size_t file_count, file_capacity;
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

/// Ends a transaction: commits it if all `is_written`, and otherwise undoes it and fails.
bot_status store_commit(const struct store *store, bool is_written, bot_error *error);

/// The first column of the first row, or 0. `argument` is ?1, if there is one.
int64_t store_number(const struct store *store, const char *sql, int64_t argument);

/// A column of a row; "" for NULL.
const char *store_text(sqlite3_stmt *row, int column);

/// For store_claim().
bot_status store_make_tables(const struct store *store, bot_error *error);

/// Gives results that are open to write the tables that they lack. Those that are open to read have
/// empty ones in their place.
bot_status store_upgrade(const struct store *store, bot_error *error);

/// The tables that have rows for each game besides `games`, and then NULL.
extern const char *const store_detail_tables[];

/// `which` is a condition on `game`, in SQL. All of those games go, or none.
bot_status store_delete_games(const struct store *store, const char *which, bot_error *error);

/// Whether the file holds results whose bots are to be confined.
bool store_is_confined(const char *path);

bool store_is_search(const struct store *store);

bool store_has_game(struct store *store, int64_t game);

/// Whether a game that was played again went as the store has it.
bool store_has_outcome(const struct store *store, const struct outcome *outcome);

/// Writes all of a game or none of it.
bot_status store_add(struct store *store, const struct outcome *outcome, bot_error *error);

/// Picks rows of `games` by ?1, which is a server or a game's scheme.
#define IS_PLAYED_THERE "?1 IN (server, lower(substr(server, 1, instr(server, ':') - 1)))"

struct query {
    const char *sql;
    const char *argument; ///< For ?1, if there is one. May be NULL.
};

/// Gives each row as a JSON object with a key for each column. It is released after the visit,
/// which answers false when out of memory.
bot_status store_visit_rows(const struct store *store, struct query query,
                            bool (*visit)(json_t *row, void *user), void *user, bot_error *error);

/// Appends those objects to an array.
bot_status store_collect_rows(const struct store *store, struct query query, json_t *rows,
                              bot_error *error);

/// The sequential test over a store's pairs, taken in their order and not as they happened to end.
/// Starts as zeros.
struct sprt_progress {
    int64_t pair_count; ///< Those that have been counted.
    struct pairs pairs;
    struct sprt_state state;
};

/// Counts on, up to the verdict or the first pair that is not whole. True if there is a verdict.
bool sprt_progress_advance(struct sprt_progress *progress, const struct sprt *sprt,
                           const struct store *store);

// store_experiment.c

/// Fills in an experiment of all zeros. The caller releases the fingerprints' parameters.
bot_status store_read_identity(const struct store *store, struct experiment *experiment,
                               struct fingerprints *fingerprints, bot_error *error);

bot_status store_read_fingerprints(const struct store *store, struct fingerprints *fingerprints,
                                   bot_error *error);

/// For an experiment that was read from the store: where a file has moved along with the store,
/// its path becomes the new one.
void store_locate_files(const struct store *store, struct experiment *experiment);

/// For one that was given anew: where its files lie elsewhere than they did, it takes the store's
/// names for its servers and entrants, so that only the hashes tell whether it is the same.
void store_adopt_names(const struct store *store, struct experiment *experiment);

/// Gives a new store its experiment, and its inputs unless they are NULL. Of any other it makes
/// sure that it holds the same one, played by the same bots, and notes the number of games if that
/// is now greater, or a search's new candidates.
bot_status store_claim(struct store *store, const struct experiment *experiment,
                       const struct fingerprints *fingerprints, const struct inputs *inputs,
                       bot_error *error);

/// Gives a store that has been claimed the experiment's new entrants and bots, and deletes the
/// games of those that were replaced.
bot_status store_revise(struct store *store, const struct experiment *experiment,
                        const struct fingerprints *fingerprints, const struct inputs *inputs,
                        const bool is_replaced[static MAX_ENTRANTS], bot_error *error);

/// Lowers the number of games of a store that has been claimed to the experiment's, or as far as
/// the games that it holds allow.
bot_status store_shorten(const struct store *store, const struct experiment *experiment,
                         bot_error *error);

/// Fails, as store_claim() would, unless the store holds this experiment, played by the same bots.
bot_status store_check_identity(const struct store *store, const struct experiment *experiment,
                                const struct fingerprints *fingerprints, bot_error *error);

// store_candidates.c, for store_read_identity() and store_claim()

bot_status store_read_candidates(const struct store *store, struct search *search,
                                 bot_error *error);

/// Adds those that the store lacks.
bool store_write_candidates(const struct store *store, const struct search *search);

// store_set_aside.c. The entrants that are set aside are an object, as in a roster.

/// Adds the store's.
bot_status store_read_set_aside(const struct store *store, json_t *set_aside, bot_error *error);

/// In place of the store's.
bot_status store_write_set_aside(const struct store *store, json_t *set_aside, bot_error *error);

// store_inputs.c

const struct input_file *inputs_find_file(const struct inputs *inputs, const char *name);

/// Takes over the content, also on failure.
bot_status inputs_add_file(struct inputs *inputs, const char *name, struct blob content,
                           bot_error *error);
void inputs_free(struct inputs *inputs);

/// Results of version 1 have none.
bool store_has_inputs(const struct store *store);

/// Fills in inputs of all zeros, which are to be freed in any case.
bot_status store_read_inputs(const struct store *store, struct inputs *inputs, bot_error *error);

/// For store_claim().
bool store_write_inputs(const struct store *store, const struct inputs *inputs);

// store_merge.c

/// Numbers of games. Starts as zeros.
struct merge_counts {
    int64_t added;
    int64_t repeated;  ///< Those that the store had already. It keeps its own.
    int64_t differing; ///< Those of the repeated that went otherwise in the source.
};

/// Adds the sources' games to a store that is open to write, and may be new. Nothing changes unless
/// every source is sound and of the one experiment; after that each goes in whole or not at all.
/// None may be the store's own file.
bot_status store_merge(struct store *store, const char *const *paths, size_t count,
                       struct merge_counts *counts, bot_error *error);

/// How many games the store's experiment still lacks. None, once a sequential test has its verdict.
bot_status store_count_missing(const struct store *store, int64_t *missing, bot_error *error);

/// Copies only the table of games, which is enough to tell what has been played.
bot_status store_copy_game_list(const struct store *store, const char *path, bot_error *error);

#endif
