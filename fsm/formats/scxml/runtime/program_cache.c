// A host's cache of each machine's parsed and compiled scripts.
#include "fsm/formats/scxml/runtime/program_cache.h"

#include "fsm/formats/scxml/runtime/xml.h"
#include "fsm/formats/scxml/scripts_in_image.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_IDLE_PROGRAMS = 16
};

struct parsed_script {
    uint32_t id;
    xmlDoc *document; ///< NULL until it is first run.
};

static int compare_ids(const void *left, const void *right)
{
    const struct parsed_script *a = left;
    const struct parsed_script *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

/// Counts the machine's scripts, and lists them unless `scripts` is NULL.
static size_t list_scripts(const fsm_machine *machine, struct parsed_script *scripts)
{
    size_t count = 0;
    fsm_script script;
    fsm_script_use use;
    for (uint32_t cursor = 0; fsm_machine_next_script(machine, &cursor, &script, &use); count++) {
        if (scripts) {
            scripts[count].id = script.id;
        }
    }
    return count;
}

static struct program *create(fsm_machine *machine)
{
    size_t count = list_scripts(machine, NULL);
    struct program *program = malloc(sizeof *program);
    struct parsed_script *scripts = calloc(count + 1, sizeof *scripts);
    if (!program || !scripts) {
        free(program);
        free(scripts);
        return NULL;
    }
    list_scripts(machine, scripts);
    qsort(scripts, count, sizeof *scripts, compare_ids);
    *program = (struct program){
        .machine = fsm_machine_retain(machine),
        .scripts = scripts,
        .script_count = count,
    };
    return program;
}

static void destroy_first(struct program **list, duk_context *js)
{
    struct program *program = *list;
    *list = program->next;
    for (size_t i = 0; i < program->script_count; i++) {
        xmlFreeDoc(program->scripts[i].document);
    }
    heap_release(js, program->compiled);
    fsm_machine_release(program->machine);
    fsm_machine_release(program->carrier);
    free(program->scripts);
    free(program->file);
    free(program->source);
    free(program);
}

struct program *program_acquire(struct program **list, fsm_machine *machine)
{
    struct program *program = *list;
    while (program && program->machine != machine) {
        program = program->next;
    }
    if (!program && (program = create(machine))) {
        program->next = *list;
        *list = program;
    }
    if (program) {
        program->user_count++;
    }
    return program;
}

struct program *program_acquire_source(struct program *list, struct chart_source source)
{
    for (struct program *program = list; program; program = program->next) {
        if (program->file && program->source && program->source_size == source.size &&
            program->carrier == source.carrier && strcmp(program->file, source.file) == 0 &&
            memcmp(program->source, source.text, source.size) == 0) {
            program->user_count++;
            return program;
        }
    }
    return NULL;
}

void program_set_source(struct program *program, struct chart_source source)
{
    program->file = strdup(source.file);
    program->source = malloc(source.size + 1);
    program->source_size = source.size;
    program->carrier = source.carrier ? fsm_machine_retain(source.carrier) : NULL;
    if (program->source) {
        memcpy(program->source, source.text, source.size);
    }
}

void program_release(struct program **list, struct program *program, duk_context *js)
{
    if (!program || --program->user_count > 0) {
        return;
    }
    for (int idle_count = 0; *list;) {
        if ((*list)->user_count == 0 && ++idle_count > MAX_IDLE_PROGRAMS) {
            destroy_first(list, js);
        } else {
            list = &(*list)->next;
        }
    }
}

void program_destroy_all(struct program **list, duk_context *js)
{
    while (*list) {
        destroy_first(list, js);
    }
}

xmlNode *program_script(struct program *program, duk_context *js, fsm_script script)
{
    struct parsed_script *parsed =
        bsearch(&(struct parsed_script){.id = script.id}, program->scripts, program->script_count,
                sizeof *parsed, compare_ids);
    if (parsed && !parsed->document) {
        parsed->document = xml_parse(js, script.text);
    }
    xmlNode *root = parsed ? xmlDocGetRootElement(parsed->document) : NULL;
    if (!root || !element_is(root, STORED_VERSION)) {
        heap_throw(js, "a script is damaged or comes from a later release; build the chart again");
    }
    return root;
}

void *program_keep(struct program *program, duk_context *js)
{
    void *code = duk_require_heapptr(js, -1);
    if (!program->compiled) {
        duk_push_bare_array(js);
        program->compiled = heap_keep(js);
    }
    duk_push_heapptr(js, program->compiled);
    duk_swap_top(js, -2);
    heap_append(js, -2);
    duk_pop(js);
    return code;
}
