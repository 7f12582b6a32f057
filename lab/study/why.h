// Why a recorded bot did what it did at one moment.
#ifndef LAB_STUDY_WHY_H
#define LAB_STUDY_WHY_H

#include "lab/study/playhead.h"

#include <stdio.h>

/// Moves the playhead to `time`, and gives the decision there of the bot or, unless that is 0, of
/// the unit with that index. The caller releases `answer`. Past the end of the recording it fails,
/// and answers for the last tick all the same.
bot_status why_ask(struct playhead *playhead, fsm_time time, uint32_t unit, json_t **answer,
                   bot_error *error);

void why_print(const json_t *answer, FILE *out);

#endif
