// The beginning of a recording, as a recording of its own.
#ifndef LAB_STUDY_CLIP_H
#define LAB_STUDY_CLIP_H

#include "os/new_file.h"

#include <botwright/bot/base.h>

/// It ends with the first tick that is not earlier than `time`. The caller commits the new_file of
/// `path`, and closes it in any case.
bot_status clip_write(const char *recording, fsm_time time, const char *path,
                      struct new_file *new_file, bot_error *error);

#endif
