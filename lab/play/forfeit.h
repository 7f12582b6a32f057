// How a bot came to lose its game by its own code, and where.
#ifndef LAB_PLAY_FORFEIT_H
#define LAB_PLAY_FORFEIT_H

#include "bot/wire/wire.h"
#include "lab/common/json_fields.h"

#include <botwright/fsm/builder.h>

#include <signal.h>

/// Asks a bot's process to say where it is, and end.
#define SIGNAL_OF_HANG SIGXCPU

/// All zeros is none.
struct forfeit {
    enum forfeit_cause {
        FORFEIT_NONE,
        FORFEIT_CRASH,
        FORFEIT_HANG,
        FORFEIT_EXIT,  ///< The bot ended the process.
        FORFEIT_ERROR, ///< Its machine could not go on, or it broke the rules of its confinement.
    } cause;
    int signal; ///< Of a crash.
    fsm_time time;
    char state[FSM_MAX_NAME + 1], hook[BOT_NAME_SIZE]; ///< Each "" if there is none, or unknown.
    char message[FSM_MESSAGE_SIZE]; ///< Of an error; or why a hang counts as one.
};

extern const struct wire_layout wire_forfeit;

/// "crash", "hang", "exit" or "error"; NULL for none.
const char *forfeit_cause_name(enum forfeit_cause cause);

/// "it crashed with signal 11, Segmentation fault, in attack.run"
struct phrase forfeit_describe(const struct forfeit *forfeit);

/// Has `tell` called before this process ends by a crash, by exit() or by SIGNAL_OF_HANG. It must
/// be safe in a signal handler.
void forfeit_catch(void (*tell)(void));

#endif
