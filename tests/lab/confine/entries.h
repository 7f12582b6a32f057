// Small entries that break the rules, and tournaments among them. Each entry is bounded in itself
// and aims only at what its test has made, so a guard that fails does no harm.
#ifndef TESTS_LAB_CONFINE_ENTRIES_H
#define TESTS_LAB_CONFINE_ENTRIES_H

#include "tests/support/results.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <string.h>

/// C source, as a string.
#define CODE(...) #__VA_ARGS__

/// Any part may be NULL. All see these:
///
///     TRY(what, succeeds)    prints "what: done" or "what: refused"
///     can_read(path)
///     spin(seconds)          of processor time
///     send_file(path)        down the pipe to the referee
struct entry {
    const char *top;    ///< Before its functions.
    const char *load;   ///< Statements for when it is loaded.
    const char *first;  ///< For its first tick. They see `me` and the parameter `knob`.
    const char *tick;   ///< For every tick. They also see `ticks`, which counts from 1.
    const char *unload; ///< They see `knob`.
    const char *machine_file;
};

/// Returns the path. A folder in `file` is made.
const char *write_entry(const char *file, struct entry entry);

/// The same entry under another name, and with its knob set. It is compiled only once.
const char *variant(const char *entry, const char *name, int knob);

/// Each entry plays two short games against the arena's wanderer, which costs no process. Further
/// options may come among them.
#define MATCH_ARGS(db, ...)                                                                    \
    args_with_defaults(                                                                        \
        ARGS(BOTWRIGHT, "match", "--db", scratch_path(db), "--opponents=wander", __VA_ARGS__), \
        ARGS("--against=wander", "--games=2", "--seconds=0.5", "--jobs=2"))

/// The results go to a.db.
#define CONFINED(...) run_to_status(0, MATCH_ARGS("a.db", "--confine", __VA_ARGS__))

/// Returns what the entries printed.
#define UNCONFINED(...) printed_by(MATCH_ARGS("free.db", "--jobs=1", __VA_ARGS__))
const char *printed_by(const char *const *args);

// Questions to a.db

const char *ask(const char *sql);

/// What an entrant printed, once if it was the same in all its games.
const char *output_of(const char *name);

const char *errors_of(const char *name_set_aside);

/// Requires so many games, and these lines of "name|cause|message", in order of name.
void expect_games(int count, const char *forfeits);

/// Unlike ASSERT_CONTAINS, this evaluates `text` once, so that may play a tournament.
void assert_has(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

#endif
