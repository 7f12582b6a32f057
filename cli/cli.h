// What the subcommands share: their table entry, option parsing, messages and Ctrl-C.
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "connectors/pace.h"

#include <botwright/bot/client.h>
#include <botwright/connectors.h>
#include <botwright/fsm/builder.h>

#include <jansson.h>
#include <stdio.h>

enum {
    EXIT_FAILED = 1, ///< The input or the run failed.
    EXIT_USAGE = 2,
};

#define MAX_OPTIONS 40

struct option_def {
    const char *name;
    const char *value; ///< What to call its value in the help; NULL if it takes none.
    const char *help;
    char letter; ///< A short form, if it has one.
    /// What it means to give it again with another value.
    enum {
        OPTION_ONCE,      ///< Wrong usage.
        OPTION_LIST,      ///< Each value counts.
        OPTION_LAST_WINS, ///< The earlier value was a default, as in the Makefile from `new`.
    } repeats;
};

struct arguments;

struct command {
    const char *name;
    const char *operands; ///< For the help: "BOT".
    int least_operands, most_operands;
    const char *summary;
    const char *example;
    const struct option_def *options; ///< Ends with one of all zeros.
    int (*run)(const struct arguments *arguments);
};

extern const struct command new_command;
extern const struct command run_command;
extern const struct command play_command;
extern const struct command serve_command;
extern const struct command check_command;
extern const struct command build_command;
extern const struct command gen_command;
extern const struct command dump_command;
extern const struct command step_command;
extern const struct command import_command;
extern const struct command why_command;
extern const struct command diff_command;
extern const struct command whatif_command;
extern const struct command extract_command;
extern const struct command report_command;
extern const struct command inspect_command;
extern const struct command match_command;
extern const struct command tune_command;
extern const struct command merge_command;
extern const struct command rematch_command;

// arguments.c

struct arguments {
    const struct command *command;
    char **operands;
    int operand_count;
    struct given {
        const char *name;
        const char *value;
    } * options; ///< In the order given.
    int option_count;
};

/// Parses what follows the subcommand's name, which is `argv[0]`, and runs it.
int command_run(const struct command *command, int argc, char **argv);

void command_print_help(const struct command *command, FILE *out);

/// Says what is wrong with the command line, and exits.
_Noreturn void usage_error(const struct command *command, const char *format, ...) FSM_PRINTF(2, 3);

/// The value given for an option ("" for one that takes none), or NULL.
const char *option_text(const struct arguments *arguments, const char *name);

/// The same for one that must be given: exits if it is not. `form` is as in "-o OUT.c".
const char *option_required(const struct arguments *arguments, const char *name, const char *form);

/// Every value given for an option, and then NULL. The caller frees the list. Exits when out of
/// memory.
const char **option_list(const struct arguments *arguments, const char *name);

/// These give `otherwise` for an option that is absent, and exit on a bad value.
double option_number(const struct arguments *arguments, const char *name, double min, double max,
                     double otherwise);
uint64_t option_integer(const struct arguments *arguments, const char *name, uint64_t min,
                        uint64_t max, uint64_t otherwise);
/// `words` is "red|blue"; the result is the index of the one given.
int option_choice(const struct arguments *arguments, const char *name, const char *words,
                  int otherwise);

/// Adds each --set to the `count` settings that there are. Exits on a bad one, or too many.
void option_settings(const struct arguments *arguments, bot_setting *settings, size_t *count,
                     size_t capacity);

/// The options with which `run` and `serve` set up a game.
#define GAME_OPTIONS                                                                              \
    {"seed", "N", "for all that is random; the same seed gives the same game (0)"},               \
        {"mode", "dm|tdm|ctf", "deathmatch, team deathmatch or capture the flag (dm)"},           \
        {"opponents", "LIST", "none; arena: idle,wander,fight (wander); OpenArena: Sarge:3,Liz"}, \
    {                                                                                             \
        "score-limit", "N", "end the game when someone reaches this score"                        \
    }

#define OFF_OPTION                                                                              \
    {                                                                                           \
        "off", "TRANSITIONS",                                                                   \
            "do without these: \"A -> B\", \"A ->\", or \"B\" for all into B; may be repeated", \
            .repeats = OPTION_LIST                                                              \
    }

bot_game_options game_options(const struct arguments *arguments);

#define DEMO_OPTION                                                                       \
    {                                                                                     \
        "demo", "FILE.dm_71",                                                             \
            "on OpenArena, keep the game from that bot's eyes, for `botwright play FILE`" \
    }

/// Its value, or NULL. Exits unless the game at `url` has demos.
const char *option_demo(const struct arguments *arguments, const char *url);

#define PASSWORD_OPTION                                                             \
    {                                                                               \
        "password", "WORD",                                                         \
            "for GameBots2004; $BOTWRIGHT_PASSWORD keeps it from other users' eyes" \
    }

/// From the option, or else the environment; or NULL.
const char *option_password(const struct arguments *arguments);

// dispatch.c, output.c, paths.c and interrupts.c

/// Prints "botwright: ..." on standard error, and returns EXIT_FAILED.
int fail(const char *format, ...) FSM_PRINTF(1, 2);

/// Ends the command from within. Any other exit() is a bot's, and counts as a failure.
_Noreturn void exit_with(int status);
void catch_exits(void);

/// From now on what anyone prints on `stdout`, as a bot may, goes to standard error. Returns the
/// stream that leads to the real standard output.
FILE *reserve_output(void);

/// Undoes that.
void release_output(void);

/// On the real standard output.
void print_json(const json_t *json);

/// Prints "file:line: error: text", or "file(line) : error : text". `file` is for a fault with no
/// place.
void print_fault(const fsm_fault *fault, const char *file, bool msvc, FILE *out);

/// The folder of this program, built or installed. It holds bots/, include/ and pkgconfig/.
const char *home_folder(void);

/// Whether two paths lead to one file, or would once it is made. Either may be NULL.
bool is_same_file(const char *path, const char *other_path);

/// From now on Ctrl-C, SIGTERM and SIGHUP only make is_interrupted() true. The second one kills,
/// and so does SIGTERM or SIGHUP if the command has not ended within some seconds.
void catch_interrupts(void);
bool is_interrupted(void);

/// The same, as a callback that cancels a wait.
bool cancel_if_interrupted(void *user);

/// Sleeps until clock_now() shows `time`, or an interrupt comes.
void sleep_until(fsm_time time);

// inspect.c

/// Writes a recording as one HTML file, and warns of its flaws. It catches interrupts.
bot_status write_inspector_page(const char *recording, const char *path, bot_error *error);

// report.c

/// Prints the report on a database of results on standard output, and gives an exit status.
int print_tournament_report(const char *path, bool as_json);

// machine_file.c

#define MSVC_OPTION                                                                         \
    {                                                                                       \
        "msvc", NULL, "print faults as Visual Studio reads them: file(line) : error : text" \
    }

#define GEM_OPTIONS                                                                           \
    {"root", "DIR", "for Gem files: a resource folder, which overlays those given before it", \
     .repeats = OPTION_LIST},                                                                 \
    {                                                                                         \
        "mode-flag", "NAME", "for Gem files: turn on a game mode that (mod ...) asks about",  \
            .repeats = OPTION_LIST                                                            \
    }

/// Exits if there are GEM_OPTIONS, and none of the machine files that the command reads is Gem. Any
/// of `paths` may be NULL.
void check_gem_options(const struct arguments *arguments, const char *const *paths, size_t count);

/// The same for a command whose operands are those files.
void check_gem_operands(const struct arguments *arguments);

/// Returns the machine, for the caller to release, or NULL once its errors are printed on `out`.
/// With no `bindings`, the C that it names is left unbound.
fsm_machine *read_machine_file(const struct arguments *arguments, const char *path,
                               const fsm_bindings *bindings, FILE *out);

struct reloader;

/// The same, and has `reloader`, unless it is NULL, watch the files of the sub-machines.
fsm_machine *read_watched_machine_file(const struct arguments *arguments, const char *path,
                                       const fsm_bindings *bindings, FILE *out,
                                       struct reloader *reloader);

#endif
