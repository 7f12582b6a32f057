// botwright step: a console on one executor.
#include "base/utf8.h"
#include "cli/cli.h"
#include "cli/crash_report.h"
#include "fsm/formats/confusables.h"
#include "lab/machine/console.h"
#include "lab/play/loader.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_LINE 65536
#define MAX_FAILURES 1000
#define MAX_FINISH_LOGS 10000

static const struct option_def options[] = {
    {"trace", NULL,
     "tell every event, microstep, exit, transition and entry, and why the others did not fire"},
    {"finish", NULL, "read nothing: run to a top-level final state and print its name"},
    {"http", NULL,
     "let a chart send and receive over HTTP, on loopback; --finish then keeps real time"},
    {"seed", "N", "for chances, random durations and a chart's Math.random() (0)"},
    GEM_OPTIONS,
    MSVC_OPTION,
    {0},
};

/// A loop can fail a million times before it is cut off, so a command tells each cause once.
static struct {
    char recent[MAX_FAILURES][FSM_MESSAGE_SIZE]; ///< Since the last command began.
    size_t recent_count;
    size_t count;
    bool has_looped; ///< A loop goes on through later commands, so nothing is told again.
} warnings;

static void print_trace(const fsm_trace *trace, void *user)
{
    (void)user;
    char line[2048];
    fsm_trace_describe(trace, line, sizeof line);
    fprintf(stderr, "%8.3f  %s%s\n", fsm_time_seconds(trace->now),
            trace->kind == FSM_TRACE_TRANSITION ? "" : "  ", line);
}

/// The standard input, a line at a time.
struct script {
    char line[MAX_LINE + 1];
    size_t length; ///< Beyond MAX_LINE if it did not fit.
    long number;
    int ending; ///< The line's last byte, or EOF.
};

/// Requests are queued while the console waits, and take effect at the next `step`.
static int await_byte(const struct console *console)
{
    while (console->http && !http_processor_wait(console->http, -1, STDIN_FILENO)) {
    }
    return getchar();
}

/// A line ends in LF, CRLF or CR. The LF of a CRLF is passed only when the next line is wanted,
/// since a program that sends a bare CR may be waiting for the answer.
static bool read_line(const struct console *console, struct script *script)
{
    int c = await_byte(console);
    if (c == '\n' && script->ending == '\r') {
        c = await_byte(console);
    }
    for (script->length = 0; c != EOF && c != '\n' && c != '\r'; c = getchar()) {
        script->line[script->length++] = (char)c;
        if (script->length > MAX_LINE) {
            break;
        }
    }
    script->ending = c;
    script->number++;
    return c != EOF || script->length;
}

static bot_status run_line(const struct console *console, struct script *script, bot_error *error)
{
    if (script->length > MAX_LINE) {
        return bot_fail(error, BOT_ERROR_FORMAT, "a line can have at most %d bytes", MAX_LINE);
    }
    char *line = script->line;
    line[script->length] = '\0';
    if (strlen(line) != script->length) {
        return bot_fail(error, BOT_ERROR_FORMAT,
                        "this is not plain text; if it is UTF-16, save it as UTF-8");
    }
    line += script->number == 1 ? utf8_mark_length(line, script->length) : 0;
    const char *hint = lookalike_hint(line, strlen(line));
    bot_status status = console_obey(console, line, error);
    return status ? bot_fail(error, status, "%s%s", error->message, hint) : BOT_OK;
}

/// At a terminal a mistake is only told. A script stops at its first, since all that follows would
/// be answered for a state that was not meant.
static int read_commands(const struct console *console)
{
    static struct script script;
    bool is_terminal = isatty(STDIN_FILENO);
    if (is_terminal) {
        fputs(
            "Commands: set NAME VALUE, trigger NAME, event NAME [JSON], finish STATE done|failed,\n"
            "request switch|job|action|state NAME, cancel NAME, subset NAME, step [SECONDS],\n"
            "states, route NAME, why. Ctrl-D ends.\n> ",
            stderr);
    }
    while (read_line(console, &script)) {
        bot_error error;
        warnings.recent_count = warnings.has_looped ? warnings.recent_count : 0;
        bot_status status = run_line(console, &script, &error);
        if (status != BOT_OK && !is_terminal) {
            fprintf(stderr, "<stdin>:%ld: error: %s\n", script.number, error.message);
            return EXIT_FAILED;
        }
        if (is_terminal) {
            fprintf(stderr, status ? "%s\n> " : "%.0s> ", status ? error.message : "");
        }
    }
    fputs(is_terminal ? "\n" : "", stderr);
    return ferror(stdin) ? fail("cannot read the standard input") : EXIT_SUCCESS;
}

static void tell_of_stand_ins(const struct stand_ins *stand_ins)
{
    for (size_t i = 0; i < stand_ins->condition_count; i++) {
        fprintf(stderr, "No C is bound to condition \"%s\": it is false until you `set` it.\n",
                stand_ins->conditions[i].name);
    }
    for (size_t i = 0; i < stand_ins->behaviour_count; i++) {
        fprintf(stderr,
                "No C is bound to behaviour \"%s\": it runs until you `finish` its state.\n",
                stand_ins->behaviours[i].name);
    }
}

static void print_log(const char *label, const char *text, void *user)
{
    static long count; // --finish may go round an endless chart a million times
    if (option_text(user, "finish") && ++count > MAX_FINISH_LOGS) {
        fputs(count == MAX_FINISH_LOGS + 1 ? "Further lines of the log are not shown.\n" : "",
              stderr);
        return;
    }
    fprintf(stderr, "%s%s%s\n", label, *label && *text ? ": " : "", text);
}

static void print_failure(uint32_t line, const char *text, void *user)
{
    const struct arguments *arguments = user;
    for (size_t i = 0; i < warnings.recent_count; i++) {
        if (strncmp(warnings.recent[i], text, FSM_MESSAGE_SIZE - 1) == 0) {
            return;
        }
    }
    if (++warnings.count > MAX_FAILURES) {
        fputs(warnings.count == MAX_FAILURES + 1 ? "Further warnings are not shown.\n" : "",
              stderr);
        return;
    }
    snprintf(warnings.recent[warnings.recent_count++], FSM_MESSAGE_SIZE, "%s", text);
    print_fault(&(fsm_fault){.is_warning = true, .place.line = line, .text = text},
                arguments->operands[0], option_text(arguments, "msvc"), stderr);
}

static void print_loop(const fsm_trace *trace, void *user)
{
    char line[FSM_MESSAGE_SIZE];
    fsm_trace_describe(trace, line, sizeof line);
    print_failure(0, line, user);
    warnings.has_looped = true;
}

static int run_console(const struct arguments *arguments, const struct console *console)
{
    fsm_observer loops = {print_loop, (void *)arguments, FSM_TRACE_DEFERRED};
    fsm_observer tracer = {
        .notice = print_trace,
        .kinds = FSM_TRACE_EVENT | FSM_TRACE_MICROSTEP | FSM_TRACE_ENTER | FSM_TRACE_EXIT |
                 FSM_TRACE_TRANSITION | FSM_TRACE_CANDIDATE | FSM_TRACE_FINISH | FSM_TRACE_REQUEST |
                 FSM_TRACE_WAITING | FSM_TRACE_PART_EXIT | FSM_TRACE_PART_ENTER,
    };
    fsm_exec_add_observer(console->exec, &loops);
    crash_report_begin(console->exec);
    if (option_text(arguments, "trace")) {
        fsm_exec_add_observer(console->exec, &tracer);
    }
    tell_of_stand_ins(console->stand_ins);
    bot_error error;
    bool finishing = option_text(arguments, "finish");
    bool failed = console_start(console, &error) != BOT_OK ||
                  (finishing && console_finish(console, &error) != BOT_OK);
    int status = failed      ? fail("%s", error.message)
                 : finishing ? EXIT_SUCCESS
                             : read_commands(console);
    fsm_exec_remove_observer(console->exec, &tracer);
    fsm_exec_remove_observer(console->exec, &loops);
    return status;
}

static fsm_scxml_host *create_host(const struct arguments *arguments, struct http_processor *http)
{
    char folder[PATH_MAX];
    const char *path = arguments->operands[0];
    const char *slash = strrchr(path, '/');
    snprintf(folder, PATH_MAX, "%.*s", slash ? (int)(slash - path) + 1 : 1, slash ? path : ".");
    fsm_scxml_host *host = fsm_scxml_host_create(&(fsm_scxml_host_options){
        .log = print_log,
        .failure = print_failure,
        .user = (void *)arguments,
        .processor = http ? http_processor_interface(http) : NULL,
        .folder = folder,
        .seed = option_integer(arguments, "seed", 0, UINT64_MAX, 0),
    });
    if (host && http) {
        http_processor_attach(http, host);
        setvbuf(stdin, NULL, _IONBF, 0); // A wait cannot see the lines in a buffer.
        fprintf(stderr, "Listening at %s1\n", http_processor_interface(http)->location);
    }
    return host;
}

static int open_console(const struct arguments *arguments, const fsm_machine *unbound,
                        const fsm_language *language)
{
    struct http_processor *http = NULL;
    bot_error failure;
    if (option_text(arguments, "http") && language != fsm_scxml_language()) {
        return fail("--http is not for charts with the C data model");
    }
    if (option_text(arguments, "http") && http_processor_create(&http, &failure) != BOT_OK) {
        return fail("%s", failure.message);
    }
    struct stand_ins stand_ins = {0};
    struct console console = {
        .stand_ins = &stand_ins, .out = stdout, .host = create_host(arguments, http), .http = http};
    fsm_exec_options roomy = {.host = console.host,
                              .request_capacity = UINT32_MAX,
                              .seed = option_integer(arguments, "seed", 0, UINT64_MAX, 0)};
    fsm_machine *machine = NULL;
    fsm_error error = {FSM_ERROR_MEMORY, "out of memory"};
    bool ready = console.host &&
                 stand_ins_bind(&stand_ins, unbound,
                                (fsm_bindings){.language = language, .always_language = http},
                                &machine, &error) == FSM_OK &&
                 fsm_exec_create(machine, &roomy, &console.exec, &error) == FSM_OK;
    int status = ready ? run_console(arguments, &console) : fail("%s", error.message);
    fsm_exec_destroy(console.exec);
    http_processor_destroy(http);
    fsm_scxml_host_destroy(console.host);
    fsm_machine_release(machine);
    stand_ins_free(&stand_ins);
    return status;
}

static int step_main(const struct arguments *arguments)
{
    check_gem_operands(arguments);
    fsm_machine *unbound = read_machine_file(arguments, arguments->operands[0], NULL, stderr);
    if (!unbound) {
        return EXIT_FAILED;
    }
    const char *name = fsm_machine_language(unbound);
    const fsm_language *language = fsm_scxml_language();
    void *compiled = NULL;
    bot_error error;
    bool ready =
        !name || strcmp(name, "c") != 0 ||
        loader_compile_scripts(home_folder(), unbound, &language, &compiled, &error) == BOT_OK;
    int status = ready ? open_console(arguments, unbound, language) : fail("%s", error.message);
    if (compiled) {
        dlclose(compiled);
    }
    fsm_machine_release(unbound);
    return status;
}

const struct command step_command = {
    .name = "step",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary =
        "Drive a machine by hand: set, trigger, event or request, then step, states and why.",
    .example = "examples/01-guard/guard.fsm --trace",
    .options = options,
    .run = step_main,
};
