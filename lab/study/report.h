// How a bot behaved over a whole recording. States and transitions are known by name, so that they
// are counted across reloads.
#ifndef LAB_STUDY_REPORT_H
#define LAB_STUDY_REPORT_H

#include "lab/study/playhead.h"

#include <stdio.h>

/// Plays to the end, and gives what `report --json` prints, for the caller to release.
json_t *report_recording(struct playhead *playhead);

void report_print(const json_t *report, FILE *out);

#endif
