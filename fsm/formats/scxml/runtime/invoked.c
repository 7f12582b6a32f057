#include "fsm/formats/scxml/runtime/invoked.h"

#include "fsm/formats/scxml/read.h"
#include "fsm/formats/scxml/runtime/model.h"
#include "fsm/formats/scxml/runtime/values.h"

#include <errno.h>
#include <libxml/uri.h>
#include <stdlib.h>
#include <string.h>

/// Where the files of a chart and of all that it invokes come from.
struct origin {
    xmlNode *carried;     ///< NULL for the disk.
    fsm_machine *carrier; ///< Whose image they lie in.
    /// Names within the folders in which a relative path is looked for, first and second, or NULL.
    const char *in_host_folder, *beside_source;
};

static const char *push_name_in(duk_context *js, const char *folder)
{
    return folder ? duk_push_sprintf(js, "%s/<content>", *folder ? folder : ".") : NULL;
}

static struct origin find_origin(struct run *run)
{
    const struct session *root = session_outermost(run->session);
    xmlNode *carried = root->header ? element_child(root->header, "files") : NULL;
    const char *folder = session_header(run->session, "folder");
    if (folder) {
        folder =
            xmlURIUnescapeString(folder, 0, duk_push_fixed_buffer(run->js, strlen(folder) + 1));
    }
    return (struct origin){
        .carried = carried,
        .carrier = carried ? root->program->machine : NULL,
        .in_host_folder = carried ? NULL : push_name_in(run->js, root->host->options.folder),
        .beside_source = push_name_in(run->js, folder),
    };
}

/// It does not throw, but returns NULL.
static struct program *acquire(fsm_scxml_host *host, const struct origin *origin,
                               struct chart_source source, fsm_error *error)
{
    source.carrier = origin->carrier;
    struct program *program = program_acquire_source(host->programs, source);
    if (program) {
        return program;
    }
    const fsm_bindings bindings = {.language = fsm_scxml_language()};
    struct files files = {.is_invoked = true, .carried = origin->carried};
    fsm_machine *machine = NULL;
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_bind(builder, &bindings);
    // Even a chart with no scripts needs a session, for its parent to send to.
    fsm_builder_set_language(builder, bindings.language->name, NULL);
    read_scxml(builder, &files, source.file, source.text, source.size);
    if (fsm_builder_finish(builder, &machine, error) == FSM_OK) {
        *error = (fsm_error){FSM_ERROR_MEMORY, "the chart: out of memory"};
        program = program_acquire(&host->programs, machine);
    }
    fsm_builder_destroy(builder);
    fsm_machine_release(machine);
    // What it includes from the disk may be different next time, though its own text is not.
    if (program && (files.carried || files.size == 0)) {
        program_set_source(program, source);
    }
    return program;
}

static struct program *acquire_file(struct run *run, const struct origin *origin, const char *src,
                                    fsm_error *error)
{
    struct files files = {.carried = origin->carried};
    struct file file;
    const char *first = origin->in_host_folder;
    const char *flaw = files_read(&files, first ? first : origin->beside_source, src, &file);
    if (flaw && errno != ENOMEM && first && origin->beside_source) {
        flaw = files_read(&files, origin->beside_source, src, &file);
    }
    if (flaw) {
        heap_throw(run->js, "cannot invoke \"%.300s\": %s", *file.path ? file.path : src, flaw);
    }
    struct program *program = acquire(
        run->session->host, origin, (struct chart_source){file.path, file.text, file.size}, error);
    free(file.text);
    return program;
}

static struct program *acquire_content(struct run *run, const struct origin *origin,
                                       xmlNode *content, fsm_error *error)
{
    xmlAttr *expression = markup_attribute(content, "expr");
    const char *text = markup_text(content);
    if (expression) {
        model_evaluate(run, expression);
        text = value_to_plain(run->js);
    }
    text += strspn(text, XML_SPACE);

    // It has no file, but the files that it names are looked for beside its parent's.
    const char *file = origin->beside_source ? origin->beside_source : origin->in_host_folder;
    return acquire(run->session->host, origin,
                   (struct chart_source){file ? file : "<content>", text, strlen(text)}, error);
}

struct program *invoked_acquire(struct run *run, xmlNode *invoke)
{
    const char *src = model_text(run, invoke, "src");
    xmlNode *content = element_child(invoke, "content");
    if (!src && !content) {
        heap_throw(run->js, "<invoke> needs src, srcexpr or <content>");
    }
    struct origin origin = find_origin(run);
    fsm_error error;
    struct program *program = src ? acquire_file(run, &origin, src, &error)
                                  : acquire_content(run, &origin, content, &error);
    if (!program) {
        heap_throw(run->js, "cannot invoke %s", error.message);
    }
    return program;
}
