// Works out what has happened to the bot, and adds it to the match's events.
#ifndef CONNECTORS_OPENARENA_EVENTS_H
#define CONNECTORS_OPENARENA_EVENTS_H

#include "connectors/openarena/match.h"

/// Compares `next` with the match's snapshot, which it is about to replace.
void oa_events_from_snapshot(struct oa_match *match, const struct oa_snapshot *next,
                             bool new_round);

void oa_events_from_command(struct oa_match *match, const char *command);

/// Notes a line that we say, so that its echo is not taken for a namesake's.
void oa_events_note_said(struct oa_match *match, const char *text);

#endif
