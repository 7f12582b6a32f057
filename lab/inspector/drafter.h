// A thread that lays out a running bot's machines, so that the bot does not wait for Graphviz.
#ifndef LAB_INSPECTOR_DRAFTER_H
#define LAB_INSPECTOR_DRAFTER_H

#include "lab/inspector/feed.h"

struct drafter;

/// Layouts go to `feed`, which must outlast the drafter. NULL if there is no memory or no thread.
struct drafter *drafter_create(struct feed *feed);

/// Gives up on whatever is not laid out yet.
void drafter_destroy(struct drafter *drafter);

/// Give it every machine line, in order, once that is in the feed.
void drafter_add(struct drafter *drafter, const bot_line *machine);

bool drafter_is_idle(struct drafter *drafter);

#endif
