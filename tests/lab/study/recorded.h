// Recordings for a test to study. Each is made in the scratch folder, and its path returned.
#ifndef TESTS_LAB_STUDY_RECORDED_H
#define TESTS_LAB_STUDY_RECORDED_H

#include "lab/common/json_fields.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <string.h>

#define COMMAND(...) process_run(ARGS(BOTWRIGHT, __VA_ARGS__), NULL)

/// Of `botwright run` with these arguments.
#define RECORD(...) recorded_by(COMMAND("run", __VA_ARGS__, "--record", scratch_path("game.rec")))
const char *recorded_by(struct process run);

/// Of the guard, moved at 5 s from a machine that only patrols to its own.
const char *record_reloaded_guard(void);

/// Of the squad. At 0.55 s a rider comes near the first of two archers, which later dies.
const char *record_squad(void);

/// Written out, with ' for ". After the header comes a machine of the states a, b and c.
const char *record_lines(const char *ticks);

/// What a command that succeeded has printed. It lasts as long as the test.
const json_t *printed_json(struct process command);

/// The time of the first transition from one state to another, as an argument.
const char *time_of(const char *recording, const char *from, const char *to);

/// The same text with one part changed, in a scratch file.
const char *write_edited(const char *name, const char *text, const char *part, const char *changed);

/// A copy of an example's sources and machine, in a scratch folder called "bot".
const char *copy_example(const char *folder);
void edit_example(const char *file, const char *part, const char *changed);

#endif
