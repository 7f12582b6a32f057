// The numbered lines that the page reads. Any thread may add and read; the lock is held for one
// line at a time.
#ifndef LAB_INSPECTOR_FEED_H
#define LAB_INSPECTOR_FEED_H

#include <botwright/bot/recording.h>

#include <jansson.h>
#include <stdio.h>

#define FEED_LIMIT ((size_t)512 * 1024 * 1024) ///< In bytes.

struct feed;

/// Beyond `limit` bytes the oldest ticks go, up to a key tick. NULL when out of memory.
struct feed *feed_create(size_t limit);
void feed_destroy(struct feed *feed);

/// Adds what the page reads of a recording's line. A line that finds no room closes the feed to
/// the rest, with a flaw that says so; from then on the result is false.
bool feed_add(struct feed *feed, const bot_line *line);

/// Adds a line of the inspector's own, and releases `object`, which may be NULL.
void feed_add_json(struct feed *feed, json_t *object);
void feed_add_flaw(struct feed *feed, const char *text);

/// Writes the lines from number `*next` on, until `enough` bytes are out, and advances `*next`.
/// Returns whether more is ready.
bool feed_read(struct feed *feed, uint64_t *next, size_t enough, FILE *out);

bool feed_has_dropped(struct feed *feed);

#endif
