// The command's dealings with the process and the terminal: messages, paths, signals and sleep.
#include "cli/cli.h"
#include "cli/crash_report.h"
#include "lab/common/json_fields.h"
#include "os/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SECONDS_TO_HINT 2
#define SECONDS_TO_OBEY 5

static atomic_bool interrupted, is_on_terminal;
static atomic_int unheeded_signal;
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

const char *home_folder(void)
{
    static char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
    if (length <= 0) {
        return ".";
    }
    path[length] = '\0';
    *strrchr(path, '/') = '\0';
    return path;
}

/// Where a file is, or would be once it is made.
struct location {
    struct stat found; ///< The file, or else its folder.
    const char *name;  ///< What is missing there, or "".
    char target[PATH_MAX];
};

static bool locate(const char *path, struct location *location)
{
    location->name = "";
    if (stat(path, &location->found) == 0) {
        return true;
    }
    char *target = location->target;
    if (!atomic_file_find_target(path, target)) {
        return false;
    }
    const char *slash = strrchr(target, '/');
    location->name = slash ? slash + 1 : target;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(location->name - target), target);
    return *location->name && stat(folder, &location->found) == 0;
}

bool is_same_file(const char *path, const char *other_path)
{
    struct location one;
    struct location other;
    return path && other_path && locate(path, &one) && locate(other_path, &other) &&
           strcmp(one.name, other.name) == 0 && one.found.st_dev == other.found.st_dev &&
           one.found.st_ino == other.found.st_ino;
}

static void tell_of_second_interrupt(int signal)
{
    (void)signal;
    int saved = errno;
    crash_report_say("botwright: still stopping; another Ctrl-C kills it\n");
    errno = saved;
}

static void die_of(int signal)
{
    crash_report_print("killed");
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(signal);
}

static void stop_waiting(int signal)
{
    (void)signal;
    die_of(unheeded_signal);
}

static void note_interrupt(int signal)
{
    // Two at once count as one: `timeout` signals both us and our process group.
    static _Atomic fsm_time first_at;
    if (!atomic_exchange(&interrupted, true)) {
        first_at = clock_now();
        if (signal == SIGINT && is_on_terminal) {
            struct sigaction hint = {.sa_handler = tell_of_second_interrupt,
                                     .sa_flags = SA_RESTART};
            sigaction(SIGALRM, &hint, NULL);
            alarm(SECONDS_TO_HINT);
        } else if (signal != SIGINT) { // Whatever sent it will hardly send another.
            unheeded_signal = signal;
            sigaction(SIGALRM, &(struct sigaction){.sa_handler = stop_waiting}, NULL);
            alarm(SECONDS_TO_OBEY);
        }
    } else if (clock_now() - first_at > FSM_MS(250)) {
        die_of(signal);
    }
}

void catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    struct sigaction hangup;
    is_on_terminal = isatty(STDERR_FILENO);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) { // as under nohup
        sigaction(SIGHUP, &action, NULL);
    }
}

bool is_interrupted(void)
{
    return interrupted;
}

void sleep_until(fsm_time time)
{
    // In short naps, since a signal may go to another thread.
    for (fsm_time left; !interrupted && (left = time - clock_now()) > 0;) {
        fsm_time nap = left < FSM_MS(50) ? left : FSM_MS(50);
        nanosleep(&(struct timespec){.tv_nsec = (long)nap * 1000}, NULL);
    }
}
