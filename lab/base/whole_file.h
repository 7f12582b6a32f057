// Replacing a file so that it is at all times either the old one or the new, never part of one.
#ifndef LAB_BASE_WHOLE_FILE_H
#define LAB_BASE_WHOLE_FILE_H

#include <botwright/bot/base.h>

/// A link is followed, and a device or a pipe is simply written to.
bot_status write_whole_file(const char *path, const void *bytes, size_t size, bot_error *error);

#endif
