// When a signal ends or suspends the process: giving the terminal back, and saying where a bot was.
#ifndef CLI_CRASH_REPORT_H
#define CLI_CRASH_REPORT_H

#include <botwright/fsm/trace.h>

/// From now on a crash names the hook that was called last, of the executors that are followed.
void crash_report_install(void);

/// The observer must stay in place for as long as the executor lasts.
void crash_report_follow(fsm_exec *exec, fsm_observer *observer);

/// Both, for a process with one executor.
void crash_report_begin(fsm_exec *exec);

/// This thread now works for the bot in that seat. Its name must last, and may be NULL.
void crash_report_attend(size_t seat, const char *name);

/// Switches standard error's terminal to the screen for pictures, or back. Safe in a signal
/// handler.
void crash_report_set_picture(bool showing);

/// Writes on the ordinary screen. Safe in a signal handler.
void crash_report_say(const char *text);

/// Tells where the bot was, and puts the terminal right. Safe in a signal handler.
void crash_report_print(const char *fate);

#endif
