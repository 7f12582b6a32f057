// Setting a bot up as a recording says that it was: with the same transitions switched off, and the
// same machines and changes of parameters at the same times.
#ifndef LAB_STUDY_REPLAY_SETUP_H
#define LAB_STUDY_REPLAY_SETUP_H

#include "lab/play/player.h"

#include <jansson.h>

struct replay_setup {
    const char *path;
    const bot_def *bot;
    json_t *header;            ///< NULL if the recording is of another bot, and so says nothing.
    const char **switched_off; ///< Ends with NULL. NULL if none were.
    fsm_machine *first[OWNERS];
    struct reload *reloads;
    size_t reload_count, reload_room;
    json_t *changes; ///< [time, name, value] for each parameter that was set in mid-game.
};

/// Reads the header. Close the setup in any case.
bot_status replay_setup_open(struct replay_setup *setup, const char *path, const bot_def *bot,
                             bot_error *error);

/// Fills in the machines. `present` is what the bot would run now, or NULL if it builds one, and
/// `is_given` tells whether the user has just named its file.
///
/// A present machine that the recording has too changes nothing. Any other stands for an edit: one
/// that was named plays throughout, and the bot's own plays in place of its last recorded version.
bot_status replay_setup_choose(struct replay_setup *setup, const char *home,
                               fsm_machine *const present[OWNERS], const bool is_given[OWNERS],
                               bot_error *error);

/// The file whose machine ran in place of the bot's own; "" if none did.
const char *replay_setup_machine_file(const struct replay_setup *setup, enum owner owner);

void replay_setup_close(struct replay_setup *setup);

/// The image, in base64, that a machine's line was made from: with no transition switched off.
json_t *recorded_image(const json_t *line);

/// Binds such an image to a bot. The caller releases the machine.
bot_status recorded_machine_load(const json_t *image, const char *home,
                                 const fsm_bindings *bindings, fsm_machine **machine,
                                 bot_error *error);

#endif
