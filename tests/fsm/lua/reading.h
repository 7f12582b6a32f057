// Reading .fsm text in a test. C that it names is left unbound.
#ifndef TESTS_FSM_LUA_READING_H
#define TESTS_FSM_LUA_READING_H

#include <botwright/fsm/check.h>
#include <botwright/fsm/formats.h>

/// A machine with a parameter of each type, whose one state "A" has these transitions, from line 2.
#define WITH_TRANSITIONS(transitions)                                               \
    "return { initialState = 'A', parameters = { { name = 'hp', type = 'float' }, " \
    "{ name = 'sees', type = 'bool' }, { name = 'hit', type = 'trigger' } }, "      \
    "states = { { name = 'A', transitions = {\n" transitions "\n} } } }"

#define WITH_CONDITIONS(conditions) \
    WITH_TRANSITIONS("{ to = 'A', conditions = { " conditions " } }")

/// A machine that starts in "A" and has these states, from line 2.
#define WITH_STATES(states) "return { initialState = 'A', states = {\n" states "\n} }"

/// A machine with these parameters, from line 2.
#define WITH_PARAMS(params) \
    "return { initialState = 'A', states = { { name = 'A' } }, parameters = {\n" params "\n} }"

struct reading {
    fsm_status status;
    fsm_machine *machine; ///< The caller releases it.
    char errors[4096];    ///< "LINE: text", one to a line.
};

struct reading read_bytes(const char *text, size_t size);

/// The machine of a text that must have no errors.
fsm_machine *read_machine(const char *text);

/// Asserts that there are just these errors, in this order. Each is "LINE: part of its text".
#define EXPECT_ERRORS(text, ...) expect_errors(text, (const char *const[]){__VA_ARGS__, NULL})
fsm_status expect_errors(const char *text, const char *const *expected);

/// Asserts that two texts build into the same bytes.
void expect_same_image(const char *text, const char *other);

/// Asserts that the body of a Lua function returns this string.
void expect_result(const char *code, const char *expected);

#endif
