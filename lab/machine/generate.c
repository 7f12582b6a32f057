// Writing a machine as one C file, for `botwright gen`.
#include "lab/machine/generate.h"

#include "bot/errors.h"
#include "fsm/formats/scxml/c_literal.h"
#include "lab/common/write_file.h"

#include <botwright/fsm/image.h>

#include <stdlib.h>

#define BYTES_IN_A_ROW 24

static const char support[] = {
#include "lab/machine/chart_support.h.inc"
    0};

/// The function that a script becomes, and the one that picks among those of its use.
static const struct shape {
    const char *verb;
    const char *type;
    const char *more_parameters;
    const char *opening; ///< Of the one that picks, around its switch.
    const char *call;
    const char *closing;
} shapes[] = {
    [FSM_SCRIPT_ACT] = {"act", "void ", "", "", "chart_act_%u(tick, session);\n        break;", ""},
    [FSM_SCRIPT_TEST] = {"test", "bool ", "", "", "return chart_test_%u(tick, session);",
                         "    return false;\n"},
    [FSM_SCRIPT_RESULT] = {"result", "const char *", ", struct chart_text *chart_text",
                           "    static _Thread_local struct chart_text text;\n"
                           "    text.length = 0;\n",
                           "return chart_result_%u(tick, session, &text);",
                           "    return chart_payload(tick, &text);\n"},
};

struct entry {
    fsm_script script;
    fsm_script_use use;
};

struct generator {
    const fsm_machine *machine;
    const char *name;
    const char *path;
    struct entry *entries; ///< Each script once for each of its uses, the prologue first.
    size_t entry_count;
    FILE *out;
    char *text;
    size_t size;
    size_t counted; ///< How much of the text...
    size_t lines;   ///< ...has this many lines.
};

static int by_use(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    if (a->use != b->use) {
        return a->use > b->use ? -1 : 1;
    }
    return a->script.id < b->script.id ? -1 : a->script.id > b->script.id;
}

static bool list_scripts(struct generator *generator)
{
    struct entry entry;
    size_t count = 0;
    for (uint32_t at = 0;
         fsm_machine_next_script(generator->machine, &at, &entry.script, &entry.use);) {
        count++;
    }
    struct entry *entries = generator->entries = calloc(count + 1, sizeof *entries);
    if (!entries) {
        return false;
    }
    uint32_t at = 0;
    for (size_t i = 0; i < count; i++) {
        fsm_machine_next_script(generator->machine, &at, &entries[i].script, &entries[i].use);
    }
    qsort(entries, count, sizeof *entries, by_use);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || by_use(&entries[i], &entries[generator->entry_count - 1]) != 0) {
            entries[generator->entry_count++] = entries[i];
        }
    }
    return true;
}

/// After a script, whose lines are the chart's, the lines are the file's own again.
static void resume_lines(struct generator *generator)
{
    fputc('\n', generator->out);
    fflush(generator->out);
    for (; generator->counted < generator->size; generator->counted++) {
        generator->lines += generator->text[generator->counted] == '\n';
    }
    fprintf(generator->out, "#line %zu ", generator->lines + 2);
    write_c_literal(generator->out, generator->path);
    fputc('\n', generator->out);
}

static void write_function(struct generator *generator, const struct entry *entry)
{
    FILE *out = generator->out;
    if (entry->use == FSM_SCRIPT_PROLOGUE) {
        fputs(entry->script.text, out);
        resume_lines(generator);
        return;
    }
    const struct shape *shape = &shapes[entry->use];
    fprintf(out, "\nstatic %schart_%s_%u(CHART_PARAMETERS%s)\n{\n    CHART_LOCALS;%s", shape->type,
            shape->verb, entry->script.id, shape->more_parameters, entry->script.text);
    resume_lines(generator);
    fputs(entry->use == FSM_SCRIPT_RESULT ? "    return chart_payload(tick, chart_text);\n}\n"
                                          : "}\n",
          out);
}

static void write_dispatcher(const struct generator *generator, fsm_script_use use)
{
    FILE *out = generator->out;
    const struct shape *shape = &shapes[use];
    fprintf(out,
            "\nstatic %schart_%s(CHART_UNUSED const fsm_tick *tick, CHART_UNUSED void *session,\n"
            "    fsm_script script)\n{\n%s    switch (script.id) {\n",
            shape->type, shape->verb, shape->opening);
    for (size_t i = 0; i < generator->entry_count; i++) {
        const struct entry *entry = &generator->entries[i];
        if (entry->use == FSM_SCRIPT_PROLOGUE && use == FSM_SCRIPT_ACT) {
            fprintf(out, "    case %u:\n        chart_start(tick, session);\n        break;\n",
                    entry->script.id);
        } else if (entry->use == use) {
            fprintf(out, "    case %u:\n        ", entry->script.id);
            fprintf(out, shape->call, entry->script.id);
            fputc('\n', out);
        }
    }
    fprintf(out, "    default:\n        break;\n    }\n%s}\n", shape->closing);
}

static void write_scripts(struct generator *generator)
{
    fprintf(generator->out, "\n%s", support);
    for (size_t i = 0; i < generator->entry_count; i++) {
        write_function(generator, &generator->entries[i]);
    }
    write_dispatcher(generator, FSM_SCRIPT_ACT);
    write_dispatcher(generator, FSM_SCRIPT_TEST);
    write_dispatcher(generator, FSM_SCRIPT_RESULT);
    fprintf(generator->out,
            "\nconst fsm_language %s_language = {\n"
            "    .name = \"c\",\n"
            "    .data_size = sizeof(struct chart_data),\n"
            "    .act = chart_act,\n"
            "    .test = chart_test,\n"
            "    .result = chart_result,\n"
            "    .digest = %uU,\n"
            "};\n",
            generator->name, fsm_machine_script_digest(generator->machine));
}

static void write_signature(const struct generator *generator)
{
    fprintf(generator->out,
            "fsm_status %s_load(const fsm_load_options *options, fsm_machine **machine,\n"
            "    fsm_error *error)",
            generator->name);
}

static void write_heading(const struct generator *generator)
{
    FILE *out = generator->out;
    fputs("// Written by `botwright gen`. Link libbotwright-fsm.\n"
          "#include <botwright/fsm.h>\n\n"
          "/// Makes the machine, which the caller releases. `options` may be NULL; its bindings\n"
          "/// supply the behaviours and conditions that the machine names.\n",
          out);
    write_signature(generator);
    fputs(";\n", out);
    if (generator->entry_count) {
        fprintf(out,
                "\n/// The scripts of this very machine, which that function binds.\n"
                "FSM_VISIBLE const fsm_language %s_language;\n",
                generator->name);
    }
}

static void write_image(const struct generator *generator)
{
    size_t size;
    const unsigned char *image = fsm_machine_image(generator->machine, &size);
    fputs("\nstatic _Alignas(8) const unsigned char chart_image[] = {", generator->out);
    for (size_t i = 0; i < size; i++) {
        fprintf(generator->out, i % BYTES_IN_A_ROW ? "%u," : "\n    %u,", image[i]);
    }
    fputs("\n};\n\n", generator->out);
}

static void write_load(const struct generator *generator)
{
    FILE *out = generator->out;
    write_signature(generator);
    fputs("\n{\n", out);
    if (generator->entry_count) {
        fprintf(
            out,
            "    fsm_load_options given = options ? *options : (fsm_load_options){0};\n"
            "    fsm_bindings bindings = given.bindings ? *given.bindings : (fsm_bindings){0};\n"
            "    bindings.language = &%s_language;\n"
            "    given.bindings = &bindings;\n"
            "    options = &given;\n",
            generator->name);
    }
    fputs("    return fsm_machine_load(chart_image, sizeof chart_image, options, machine, "
          "error);\n}\n",
          out);
}

static bot_status write_file(struct generator *generator, bot_error *error)
{
    generator->out = open_memstream(&generator->text, &generator->size);
    if (!generator->out) {
        return out_of_memory(error);
    }
    write_heading(generator);
    if (generator->entry_count) {
        write_scripts(generator);
    }
    write_image(generator);
    write_load(generator);
    if (ferror(generator->out) | fclose(generator->out)) {
        return out_of_memory(error);
    }
    return write_sealed_file(generator->path, generator->text, generator->size, error);
}

bot_status generate_c_file(const fsm_machine *machine, const char *name, const char *path,
                           bot_error *error)
{
    const char *language = fsm_machine_language(machine);
    if (language && strcmp(language, "c") != 0) {
        return bot_fail(
            error, BOT_ERROR_ARGUMENT,
            "only a chart with datamodel=\"c\" becomes C; this one has the ECMAScript or "
            "null data model, and runs from its image with libbotwright-formats");
    }
    struct generator generator = {.machine = machine, .name = name, .path = path};
    bot_status status =
        list_scripts(&generator) ? write_file(&generator, error) : out_of_memory(error);
    free(generator.entries);
    free(generator.text);
    return status;
}
