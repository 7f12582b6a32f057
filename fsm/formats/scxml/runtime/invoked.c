#include "fsm/formats/scxml/runtime/invoked.h"

#include "fsm/base/c_locale.h"
#include "fsm/formats/scxml/runtime/model.h"
#include "fsm/formats/scxml/runtime/values.h"

#include <botwright/fsm/builder.h>
#include <botwright/fsm/formats.h>

#include <errno.h>
#include <libxml/uri.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *push_unescaped(duk_context *js, const char *text)
{
    return xmlURIUnescapeString(text, 0, duk_push_fixed_buffer(js, strlen(text) + 1));
}

/// The path in a plain name or a file: URI. Throws for any other URI.
static const char *path_in(duk_context *js, const char *uri)
{
    static const char *const prefixes[] = {"file://localhost/", "file:///"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        if (c_strncasecmp(uri, prefixes[i], strlen(prefixes[i])) == 0) {
            return push_unescaped(js, uri + strlen(prefixes[i]) - 1);
        }
    }
    if (strstr(uri, "://")) {
        heap_throw(js, "cannot invoke \"%.200s\": only local files are read", uri);
    }
    return c_strncasecmp(uri, "file:", 5) == 0 ? push_unescaped(js, uri + 5) : uri;
}

/// Where a relative path leads: into the host's folder if it is there, else beside the source.
static const char *locate(struct run *run, const char *path)
{
    if (*path == '/') {
        return path;
    }
    const char *first = run->session->host->options.folder;
    const char *beside = session_header(run->session, "folder");
    if (first) {
        struct stat status;
        const char *found = duk_push_sprintf(run->js, "%s/%s", *first ? first : ".", path);
        if (!beside || stat(found, &status) == 0) {
            return found;
        }
    }
    return beside ? duk_push_sprintf(run->js, "%s/%s", push_unescaped(run->js, beside), path)
                  : path;
}

static _Noreturn void throw_unreadable(duk_context *js, const char *path, const char *cause)
{
    heap_throw(js, "cannot invoke \"%.300s\": %s", path, cause);
}

static struct chart_source read_file(duk_context *js, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        throw_unreadable(js, path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode) || status.st_size > FSM_MAX_SOURCE) {
        throw_unreadable(js, path, "it is not an ordinary file of at most 64 MiB");
    }
    char *text = duk_push_fixed_buffer(js, (size_t)status.st_size + 1);
    FILE *file = fopen(path, "rb");
    if (!file) {
        throw_unreadable(js, path, strerror(errno));
    }
    size_t size = fread(text, 1, (size_t)status.st_size, file);
    fclose(file);
    return (struct chart_source){path, text, size};
}

static struct chart_source read_content(struct run *run, xmlNode *content)
{
    xmlAttr *expression = markup_attribute(content, "expr");
    const char *text = markup_text(content);
    if (expression) {
        model_evaluate(run, expression);
        text = value_to_plain(run->js);
    }
    text += strspn(text, XML_SPACE);

    // It has no file, but the files that it names are looked for beside its parent's.
    const char *folder = session_header(run->session, "folder");
    folder = folder ? push_unescaped(run->js, folder) : run->session->host->options.folder;
    const char *file = folder ? duk_push_sprintf(run->js, "%s/<content>", folder) : "<content>";
    return (struct chart_source){file, text, strlen(text)};
}

static struct program *build(struct run *run, struct chart_source source)
{
    const fsm_bindings bindings = {.language = fsm_scxml_language()};
    fsm_machine *machine = NULL;
    fsm_error error;
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_bind(builder, &bindings);
    // Even a chart with no scripts needs a session, for its parent to send to.
    fsm_builder_set_language(builder, bindings.language->name, NULL);
    fsm_builder_read_scxml(builder, source.file, source.text, source.size);
    fsm_status status = fsm_builder_finish(builder, &machine, &error);
    fsm_builder_destroy(builder);
    if (status != FSM_OK) {
        heap_throw(run->js, "cannot invoke %s", error.message);
    }
    struct program *program = program_acquire(&run->session->host->programs, machine);
    fsm_machine_release(machine);
    program_set_source(heap_require(run->js, program), source);
    return program;
}

struct program *invoked_acquire(struct run *run, xmlNode *invoke)
{
    const char *uri = model_text(run, invoke, "src");
    xmlNode *content = element_child(invoke, "content");
    if (!uri && !content) {
        heap_throw(run->js, "<invoke> needs src, srcexpr or <content>");
    }
    struct chart_source source =
        uri ? read_file(run->js, locate(run, path_in(run->js, uri))) : read_content(run, content);
    struct program *program = program_acquire_source(run->session->host->programs, source);
    return program ? program : build(run, source);
}
