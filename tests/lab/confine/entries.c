#include "tests/lab/confine/entries.h"

#include <stdlib.h>
#include <sys/stat.h>

static const char includes[] =
    "#define _GNU_SOURCE\n#include <botwright/bot.h>\n#include <fcntl.h>\n#include <signal.h>\n"
    "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <sys/mman.h>\n"
    "#include <sys/stat.h>\n#include <time.h>\n#include <unistd.h>\n"
    "#define TRY(what, succeeds) printf(\"%s: %s\\n\", what, (succeeds) ? \"done\" : "
    "\"refused\")\n";

// clang-format off
static const char helpers[] = CODE(
    static int knob, ticks;
    static inline bool can_read(const char *path) {
        return open(path, O_RDONLY) >= 0;
    }
    static inline double used(void) {
        struct timespec now;
        clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
        return now.tv_sec + now.tv_nsec / 1e9;
    }
    static inline void spin(double seconds) {
        for (double end = used() + seconds; used() < end;) {}
    }
    static inline void send_file(const char *path) {
        static char bytes[4096];
        ssize_t size = read(open(path, O_RDONLY), bytes, sizeof bytes);
        if (size <= 0 || write(4, bytes, size) != size) abort();
    });

static const char frame[] = CODE(
    struct context { float knob; };
    __attribute__((constructor)) static void load(void) { %s }
    __attribute__((destructor)) static void unload(void) { %s }
    static fsm_outcome run(const fsm_tick *tick, void *data) {
        bot_agent *me = tick->context;
        knob = ((struct context *)me->context)->knob;
        if (++ticks == 1) { %s }
        %s
        return FSM_CONTINUE;
    }
    static const fsm_behaviour only = {.name = "only", .run = run};
    void build(fsm_builder *builder, const void *context) {
        fsm_builder_add_state(builder, &(fsm_state_def){"only", .behaviour = &only});
        fsm_builder_set_initial(builder, "only");
    }
    static const bot_param params[] = {{BOT_FIELD(struct context, knob)}, {0}};
    static const bot_def bot = {"entry", sizeof(struct context), params, %s};
    BOT_EXPORT(bot););
// clang-format on

static const char *or_nothing(const char *text)
{
    return text ? text : "";
}

const char *write_entry(const char *file, struct entry entry)
{
    setenv("CFLAGS", "-O0 -g0", 1); // which compiles sooner
    if (strchr(file, '/')) {
        mkdir(scratch_path(text_format("%.*s", (int)strcspn(file, "/"), file)), 0700);
    }
    const char *machine = entry.machine_file
                              ? text_format(".machine_file = \"%s\"", entry.machine_file)
                              : ".build = build";
    const char *body = text_format(frame, or_nothing(entry.load), or_nothing(entry.unload),
                                   or_nothing(entry.first), or_nothing(entry.tick), machine);
    return scratch_write(
        file, text_format("%s%s\n%s\n%s\n", includes, helpers, or_nothing(entry.top), body));
}

const char *variant(const char *entry, const char *name, int knob)
{
    return text_format("%s:name=%s,knob=%d", entry, name, knob);
}

const char *printed_by(const char *const *args)
{
    return run_to_status(0, args).err;
}

const char *ask(const char *sql)
{
    return results_query(scratch_path("a.db"), sql);
}

const char *output_of(const char *name)
{
    return ask(text_format("SELECT DISTINCT rtrim(text, char(10)) FROM output JOIN sides USING "
                           "(game, side) JOIN bots USING (bot) WHERE name = '%s'",
                           name));
}

const char *errors_of(const char *name_set_aside)
{
    return ask(text_format("SELECT errors FROM set_aside WHERE name = '%s'", name_set_aside));
}

void expect_games(int count, const char *forfeits)
{
    ck_assert_str_eq(ask("SELECT count(*) FROM games; SELECT DISTINCT name, cause, message FROM "
                         "forfeits JOIN sides USING (game, side) JOIN bots USING (bot) ORDER BY 1"),
                     text_format("%d\n%s", count, forfeits));
}

void assert_has(const char *text, const char *part)
{
    ASSERT_CONTAINS(text, part);
}

void assert_lacks(const char *text, const char *part)
{
    ck_assert_msg(!strstr(text, part), "found \"%s\" in:\n%.1500s", part, text);
}
