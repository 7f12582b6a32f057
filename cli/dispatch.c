// The botwright command: finds the subcommand and hands over to it.
#include "base/c_locale.h"
#include "cli/cli.h"
#include "lab/common/version.h"
#include "lab/confine/jobs.h"
#include "lab/confine/messages.h"

#include <botwright/lab.h>

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char *home;

static const struct command *const commands[] = {
    &new_command,    &run_command,     &play_command,
    &serve_command,  &check_command,   &build_command,
    &gen_command,    &dump_command,    &step_command,
    &import_command, &why_command,     &diff_command,
    &whatif_command, &extract_command, &inspect_command,
    &report_command, &match_command,   &tune_command,
    &merge_command,  &rematch_command, NULL};

static void print_overview(FILE *out)
{
    fputs("Usage: botwright COMMAND [OPTIONS]\n\nGame bots built from state machines.\n\n", out);
    for (const struct command *const *command = commands; *command; command++) {
        fprintf(out, "  %-8s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n  --help     this list, or a command's options and an example\n"
          "  --version  the release\n"
          "  --home     the folder that holds bots/, include/ and pkgconfig/\n"
          "\nTry `botwright run follower --watch`, or `botwright COMMAND --help`.\n",
          out);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    bool wants_version = !strcmp(argv[1], "--version");
    bool wants_home = !strcmp(argv[1], "--home");
    bool wants_help =
        !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    int most_words = wants_version || wants_home ? 2 : wants_help ? 3 : argc;
    if (argc > most_words) {
        fail("unexpected \"%s\" after %s", argv[most_words], argv[most_words - 1]);
        return EXIT_USAGE;
    }
    if (wants_version || wants_home) {
        puts(wants_home ? home_folder() : "botwright " BOTWRIGHT_VERSION);
        return EXIT_SUCCESS;
    }
    if (wants_help && argc == 2) {
        print_overview(stdout);
        return EXIT_SUCCESS;
    }
    const char *name = argv[wants_help ? 2 : 1];
    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp(name, (*command)->name) != 0) {
            continue;
        }
        if (!wants_help) {
            return command_run(*command, argc - 1, argv + 1);
        }
        command_print_help(*command, stdout);
        return EXIT_SUCCESS;
    }
    fail("unknown command \"%s\"; `botwright --help` lists them", name);
    return EXIT_USAGE;
}

const char *home_folder(void)
{
    return home;
}

void botwright_main(int argc, char **argv, const char *home_path)
{
    home = home_path;
    // A closed pipe or a file that is too big must not end us before states are cleaned up and
    // servers stopped.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    // A bot may call setlocale(). Like every thread that the command starts, this one pays no heed.
    locale_t process_wide = c_locale_enter();
    if (argc == 2 && strcmp(argv[1], BOT_PROCESS_WORD) == 0) {
        do_job_for_referee();
    }
    catch_exits();
    int status = dispatch(argc, argv);
    release_output();
    c_locale_leave(process_wide);
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE) {
        status = fail("cannot write the output: %s", strerror(errno));
    }
    exit_with(status);
}
