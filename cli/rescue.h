// When a signal ends or suspends the process: giving the terminal back, and saying where a bot was.
#ifndef CLI_RESCUE_H
#define CLI_RESCUE_H

#include <botwright/fsm/trace.h>

/// From now on a crash names the hook that was called last, of the executors that are followed.
void rescue_catch_crashes(void);

/// The observer must stay in place for as long as the executor lasts.
void rescue_follow(fsm_exec *exec, fsm_observer *observer);

/// Both, for a process with one executor.
void rescue_begin(fsm_exec *exec);

/// This thread now works for the bot in that seat. Its name must last, and may be NULL.
void rescue_attend(size_t seat, const char *name);

/// Switches standard error's terminal to the screen for pictures, or back. Safe in a signal
/// handler.
void rescue_set_picture(bool showing);

/// Writes on the ordinary screen. Safe in a signal handler.
void rescue_say(const char *text);

/// Tells where the bot was, and puts the terminal right. Safe in a signal handler.
void rescue(const char *fate);

#endif
