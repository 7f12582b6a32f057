// The botwright program. It cannot run a bot in Python, so when it meets one it begins the command
// anew within Python, whose package has all the rest of it as a library.
#include "cli/cli.h"

#include <botwright/lab.h>

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char **arguments;

static bot_status hand_over(const char *path, const char *source, size_t size, bot_policy **policy,
                            bot_error *error)
{
    (void)source, (void)size, (void)policy;
    static const char program[] =
        "import importlib.util, runpy, sys\n"
        "sys.path.remove('') if '' in sys.path else None\n"
        "if not importlib.util.find_spec('botwright'):\n"
        "    sys.exit(f'botwright: a .py bot needs the package botwright, which {sys.executable} "
        "'\n"
        "             'lacks; install it, or name another Python in BOTWRIGHT_PYTHON')\n"
        "runpy.run_module('botwright', run_name='__main__')\n";
    const char *python = getenv("BOTWRIGHT_PYTHON");
    python = python && *python ? python : "python3";
    size_t count = 0;
    while (arguments[count]) {
        count++;
    }
    const char **words = calloc(count + 3, sizeof *words);
    if (words) {
        memcpy(words, (const char *[]){python, "-c", program}, 3 * sizeof *words);
        memcpy(words + 3, arguments + 1, count * sizeof *words);
        release_output();
        execvp(python, (char *const *)words);
    }
    int cause = errno;
    free(words);
    return bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot run %s for %s: %s", python, path,
                    strerror(cause));
}

BOT_API const bot_policy_host botwright_policy_host;
const bot_policy_host botwright_policy_host = {hand_over};

/// Reading the options changes their text.
static char **copy_arguments(int argc, char **argv)
{
    char **copies = calloc((size_t)argc + 1, sizeof *copies);
    for (int i = 0; i < argc; i++) {
        if (!copies || !(copies[i] = strdup(argv[i]))) {
            exit(fail("out of memory"));
        }
    }
    return copies;
}

int main(int argc, char **argv)
{
    static char home[PATH_MAX] = "./";
    (void)!readlink("/proc/self/exe", home, sizeof home - 1);
    *strrchr(home, '/') = '\0';
    arguments = copy_arguments(argc, argv);
    botwright_main(argc, argv, home);
}
