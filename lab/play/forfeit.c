#include "lab/play/forfeit.h"

#include "base/array.h"

#include <unistd.h>

// clang-format off
#define WIRE_STRUCT struct forfeit
const struct wire_layout wire_forfeit = WIRE_LAYOUT(
    {WIRE_MEMBER(WIRE_RAW, cause)},
    {WIRE_MEMBER(WIRE_INT, signal)},
    {WIRE_MEMBER(WIRE_TIME, time)},
    {WIRE_MEMBER(WIRE_TEXT, state)},
    {WIRE_MEMBER(WIRE_TEXT, hook)},
    {WIRE_MEMBER(WIRE_TEXT, message)});
// clang-format on

const char *forfeit_cause_name(enum forfeit_cause cause)
{
    static const char *const names[] = {NULL, "crash", "hang", "exit", "error"};
    return names[cause];
}

struct phrase forfeit_describe(const struct forfeit *forfeit)
{
    struct phrase words = {""};
    if (*forfeit->message) {
        phrase_add(&words, "%s", forfeit->message);
    } else if (forfeit->cause == FORFEIT_CRASH) {
        phrase_add(&words, "it crashed with signal %d, %s", forfeit->signal,
                   strsignal(forfeit->signal));
    } else {
        phrase_add(&words, forfeit->cause == FORFEIT_HANG ? "it hung" : "it ended the process");
    }
    if (*forfeit->hook) {
        phrase_add(&words, ", in %s%s%s", forfeit->state, *forfeit->state ? "." : "",
                   forfeit->hook);
    }
    return words;
}

static void (*teller)(void); // A signal handler has no other way to be told.

static void tell_and_end(int number)
{
    teller();
    raise(number);
}

static void tell_and_exit(void)
{
    teller();
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

void forfeit_catch(void (*tell)(void))
{
    static const int endings[] = {SIGSEGV, SIGBUS,  SIGFPE, SIGILL,
                                  SIGABRT, SIGTRAP, SIGSYS, SIGNAL_OF_HANG};
    static char spare_stack[1 << 16]; // for a bot that has used up the real one
    teller = tell;
    atexit(tell_and_exit);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_handler = tell_and_end,
                               .sa_flags = (int)SA_RESETHAND | SA_NODEFER | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        sigaction(endings[i], &action, NULL);
    }
}
