// What the command prints, and its exit status, kept safe from a bot that prints or exits.
#include "cli/cli.h"
#include "cli/crash_report.h"
#include "lab/common/json_fields.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Atomic pid_t
    unfinished_process; // Not a worker, which inherits the exit handler but has its heartbeat.
static FILE *real_output;

int fail(const char *format, ...)
{
    char text[2 * FSM_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    bot_text_copy(text, sizeof text, text);
    fprintf(stderr, "botwright: %s\n", text);
    return EXIT_FAILED;
}

_Noreturn void exit_with(int status)
{
    unfinished_process = 0;
    exit(status);
}

static void note_exit(void)
{
    if (unfinished_process == getpid()) {
        fflush(NULL);
        crash_report_print("ended by a call of exit()");
        _exit(EXIT_FAILED);
    }
}

void catch_exits(void)
{
    unfinished_process = getpid();
    atexit(note_exit);
    at_quick_exit(note_exit);
}

FILE *reserve_output(void)
{
    fflush(stdout);
    if (!real_output && (real_output = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w"))) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    return real_output ? real_output : stdout;
}

void release_output(void)
{
    if (!real_output) {
        return;
    }
    fflush(stdout);
    clearerr(stdout);
    dup2(fileno(real_output), STDOUT_FILENO);
    bool has_failed = ferror(real_output);
    has_failed |= fclose(real_output) != 0;
    real_output = NULL;
    if (has_failed && errno != EPIPE) {
        exit_with(fail("cannot write the output: %s", strerror(errno)));
    }
}

void print_json(const json_t *json)
{
    show_json(reserve_output(), json);
    fflush(reserve_output());
}

void print_fault(const fsm_fault *fault, const char *file, bool msvc, FILE *out)
{
    fputs(fault->place.file ? fault->place.file : file, out);
    if (fault->place.line) {
        fprintf(out, msvc ? "(%u)" : ":%u", fault->place.line);
    }
    fprintf(out, msvc ? " : %s : %s\n" : ": %s: %s\n", fault->is_warning ? "warning" : "error",
            fault->text);
}
