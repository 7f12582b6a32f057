// The source of a bot that a test writes for itself.
#ifndef TESTS_SUPPORT_SMALL_BOT_H
#define TESTS_SUPPORT_SMALL_BOT_H

/// Writes a bot with one state, whose `run` has these statements, and returns its path. They see
/// `me`, and the parameter `knob`, which is 1.
const char *write_bot(const char *file, const char *statements);

#endif
