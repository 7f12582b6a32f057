// What a host has parsed and compiled of a machine's scripts, shared by all its sessions there.
#ifndef FSM_FORMATS_SCXML_RUNTIME_PROGRAM_CACHE_H
#define FSM_FORMATS_SCXML_RUNTIME_PROGRAM_CACHE_H

#include "fsm/formats/scxml/runtime/heap.h"

#include <botwright/fsm/language.h>

#include <libxml/tree.h>

struct chart_source {
    const char *file;
    const char *text;
    size_t size;
    fsm_machine *carrier; ///< Whose image has the files that it names; NULL for the disk.
};

struct program {
    struct program *next;
    fsm_machine *machine;
    size_t user_count;
    struct parsed_script *scripts; ///< By id.
    size_t script_count;
    void *compiled;      ///< An array that keeps alive the code to which their nodes point.
    char *file, *source; ///< Of an invoked chart, so that it is built only once; else NULL.
    size_t source_size;
    fsm_machine *carrier; ///< Retained, so that no other gets its address.
};

/// Finds or adds the machine's program, and counts one more user. NULL when out of memory.
struct program *program_acquire(struct program **list, fsm_machine *machine);

/// The same for a chart that was built from this text before; else NULL.
struct program *program_acquire_source(struct program *list, struct chart_source source);

/// Lets program_acquire_source() find the program, if there is memory for a copy.
void program_set_source(struct program *program, struct chart_source source);

/// A few programs that nothing uses stay in the list, in case they are wanted again.
void program_release(struct program **list, struct program *program, duk_context *js);

void program_destroy_all(struct program **list, duk_context *js);

/// The root of a script. Throws if it is not in the stored form.
xmlNode *program_script(struct program *program, duk_context *js, fsm_script script);

/// Pops compiled code, and returns a pointer to it that lasts as long as the program.
void *program_keep(struct program *program, duk_context *js);

#endif
