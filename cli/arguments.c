// Reading a subcommand's options and operands, by its table.
#include "base/c_locale.h"
#include "cli/cli.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_LONG_OPTION 256 // getopt's value for our option 0, above any letter

void command_print_help(const struct command *command, FILE *out)
{
    fprintf(out, "Usage: botwright %s %s [OPTIONS]\n\n%s\n\n", command->name, command->operands,
            command->summary);
    for (const struct option_def *option = command->options; option->name; option++) {
        char letter[] = {'-', option->letter, ',', ' ', '\0'};
        char form[64];
        snprintf(form, sizeof form, "%s--%s %s", option->letter ? letter : "", option->name,
                 option->value ? option->value : "");
        fprintf(out, "  %-20s %s\n", form, option->help);
    }
    fprintf(out, "  %-20s %s\n", "-h, --help", "show this");
    fprintf(out, "\nExample: botwright %s %s\n", command->name, command->example);
}

_Noreturn void usage_error(const struct command *command, const char *format, ...)
{
    char text[FSM_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    fail("%s; see `botwright %s --help`", text, command->name);
    exit_with(EXIT_USAGE);
}

static void describe_to_getopt(const struct command *command, struct option *table, char *letters)
{
    int count = 0;
    *letters++ = ':';
    *letters++ = 'h';
    for (const struct option_def *def = command->options; def->name; def++, count++) {
        table[count] = (struct option){def->name, def->value ? required_argument : no_argument,
                                       NULL, def->letter ? def->letter : FIRST_LONG_OPTION + count};
        if (def->letter) {
            *letters++ = def->letter;
            *letters = def->value ? ':' : '\0';
            letters += def->value != NULL;
        }
    }
    table[count] = (struct option){"help", no_argument, NULL, 'h'};
}

static void add_option(struct arguments *arguments, const struct option_def *def, const char *value)
{
    const char *earlier = option_text(arguments, def->name);
    if (!earlier || def->repeats != OPTION_ONCE) {
        arguments->options[arguments->option_count++] = (struct given){def->name, value};
    } else if (strcmp(earlier, value) != 0) {
        usage_error(arguments->command, "--%s takes one %s, and is given twice", def->name,
                    def->value);
    }
}

/// False if help is asked for.
static bool read_options(struct arguments *arguments, int argc, char **argv)
{
    const struct command *command = arguments->command;
    struct option table[MAX_OPTIONS + 2] = {0};
    char letters[2 * MAX_OPTIONS + 3] = "";
    describe_to_getopt(command, table, letters);
    for (int found; (found = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        const struct option *option = table;
        while (option->name && option->val != found) {
            option++;
        }
        if (found == 'h') {
            return false;
        }
        if (found == '?' && optopt > 0 && optopt < FIRST_LONG_OPTION && optopt != 'h') {
            usage_error(command, "unknown option -%c", optopt);
        }
        if (!option->name) {
            usage_error(command,
                        found == ':' ? "%s needs a value"
                        : optopt     ? "%s takes no value"
                                     : "unknown option %s",
                        argv[optind - 1]);
        }
        add_option(arguments, &command->options[option - table], optarg ? optarg : "");
    }
    return true;
}

int command_run(const struct command *command, int argc, char **argv)
{
    // Static, so that it is still in use when a usage error exits.
    static struct arguments arguments;
    size_t most = (size_t)argc + MAX_OPTIONS; // One word may hold several letters.
    arguments = (struct arguments){command, .options = calloc(most, sizeof(struct given))};
    if (!arguments.options) {
        return fail("out of memory");
    }
    if (!read_options(&arguments, argc, argv)) {
        command_print_help(command, stdout);
        return EXIT_SUCCESS;
    }
    arguments.operands = argv + optind;
    arguments.operand_count = argc - optind;
    if (arguments.operand_count < command->least_operands) {
        usage_error(command, "%s needs a %.*s", command->name, (int)strcspn(command->operands, "."),
                    command->operands);
    }
    if (arguments.operand_count > command->most_operands) {
        usage_error(command, "unexpected \"%s\"", arguments.operands[command->most_operands]);
    }
    return command->run(&arguments);
}

const char *option_text(const struct arguments *arguments, const char *name)
{
    for (int i = arguments->option_count; i-- > 0;) {
        if (strcmp(arguments->options[i].name, name) == 0) {
            return arguments->options[i].value;
        }
    }
    return NULL;
}

const char *option_required(const struct arguments *arguments, const char *name, const char *form)
{
    const char *text = option_text(arguments, name);
    if (!text || !*text) {
        usage_error(arguments->command, "%s needs %s", arguments->command->name, form);
    }
    return text;
}

const char **option_list(const struct arguments *arguments, const char *name)
{
    const char **values = calloc((size_t)arguments->option_count + 1, sizeof *values);
    if (!values) {
        exit_with(fail("out of memory"));
    }
    for (int i = 0, count = 0; i < arguments->option_count; i++) {
        if (strcmp(arguments->options[i].name, name) == 0) {
            values[count++] = arguments->options[i].value;
        }
    }
    return values;
}

double option_number(const struct arguments *arguments, const char *name, double min, double max,
                     double otherwise)
{
    const char *text = option_text(arguments, name);
    double number = otherwise;
    if (text && !(parse_number(text, &number) && number >= min && number <= max)) {
        usage_error(arguments->command, "--%s takes a number from %.10g to %.10g, not \"%s\"", name,
                    min, max, text);
    }
    return number;
}

uint64_t option_integer(const struct arguments *arguments, const char *name, uint64_t min,
                        uint64_t max, uint64_t otherwise)
{
    const char *text = option_text(arguments, name);
    if (!text) {
        return otherwise;
    }
    errno = 0;
    uint64_t number = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || errno || number < min || number > max) {
        usage_error(arguments->command,
                    "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", name,
                    min, max, text);
    }
    return number;
}

int option_choice(const struct arguments *arguments, const char *name, const char *words,
                  int otherwise)
{
    const char *text = option_text(arguments, name);
    if (!text) {
        return otherwise;
    }
    int index = 0;
    for (const char *word = words; *word; index++) {
        size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncmp(text, word, length) == 0) {
            return index;
        }
        word += length + (word[length] == '|');
    }
    usage_error(arguments->command, "--%s takes %s, not \"%s\"", name, words, text);
}

void option_settings(const struct arguments *arguments, bot_setting *settings, size_t *count,
                     size_t capacity)
{
    for (int i = 0; i < arguments->option_count; i++) {
        if (strcmp(arguments->options[i].name, "set") != 0) {
            continue;
        }
        char *text = (char *)arguments->options[i].value; // it lies in argv
        char *equals = strchr(text, '=');
        if (*count == capacity) {
            usage_error(arguments->command, "at most %zu parameters can be set", capacity);
        }
        if (!equals || !parse_number(equals + 1, &settings[*count].value)) {
            usage_error(arguments->command, "--set takes KEY=NUMBER, not \"%s\"", text);
        }
        *equals = '\0';
        settings[(*count)++].name = text;
    }
}

bot_game_options game_options(const struct arguments *arguments)
{
    return (bot_game_options){
        .mode = (bot_mode)option_choice(arguments, "mode", "dm|tdm|ctf", BOT_MODE_DEATHMATCH),
        .seed = option_integer(arguments, "seed", 0, INT64_MAX, 0),
        .opponents = option_text(arguments, "opponents"),
        .time_limit = FSM_SECONDS(option_number(arguments, "seconds", 0.001, 1e9, 0)),
        .score_limit = (int)option_integer(arguments, "score-limit", 1, 1000000, 0),
        .speed = option_number(arguments, "speed", 0.01, 100000, 0),
    };
}

const char *option_demo(const struct arguments *arguments, const char *url)
{
    const char *path = option_text(arguments, "demo");
    if (path && c_strncasecmp(url, "openarena:", strlen("openarena:")) != 0) {
        usage_error(arguments->command,
                    "--demo has no effect: only OpenArena has demos, and this game is on %s", url);
    }
    return path;
}

const char *option_password(const struct arguments *arguments)
{
    const char *password = option_text(arguments, "password");
    return password ? password : getenv("BOTWRIGHT_PASSWORD");
}
