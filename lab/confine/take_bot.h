// Compiling a bot and reading its machines, with none of its code in this process unless it is
// in Python.
#ifndef LAB_CONFINE_TAKE_BOT_H
#define LAB_CONFINE_TAKE_BOT_H

#include "lab/confine/messages.h"
#include "lab/confine/permits.h"
#include "lab/play/compiled_bot.h"

struct take_request {
    const char *home;
    const char *bot;     ///< As bot_files_find() takes it.
    const char *machine; ///< A file in place of its own, or "".
    /// What it may read, or NULL if it is not confined.
    const struct permits *permits;
};

struct taken_bot {
    struct compiled_bot compiled;
    json_t *parameters; ///< Their starting values, by name.
    json_t *ranges;     ///< Each as [min, max], both zero unless it is closed at both ends.
    /// The paths that it was made of, which are never written. A confined bot could pass off any
    /// file as one, so its links and its machine files are left out.
    json_t *files;
    char *printed; ///< By its compiler and as it loaded, or NULL.
};

/// BOT_ERROR_FORMAT is the bot's own fault. Free what was taken in any case.
bot_status take_bot(const struct take_request *request, struct taken_bot *taken, bot_error *error);

/// Adds what a bot's process has claimed to `parameters` and `ranges`.
void taken_bot_note_tunables(struct taken_bot *taken, const struct tunable *tunables, size_t count);

void taken_bot_free(struct taken_bot *taken);

#endif
