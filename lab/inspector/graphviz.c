// Having Graphviz draw a recorded machine. It runs as a program of its own, so that it can be given
// up on, and its crash is not ours.
#include "base/base64.h"
#include "base/c_locale.h"
#include "bot/errors.h"
#include "lab/inspector/inspector.h"
#include "lab/machine/dump.h"
#include "os/clock.h"
#include "os/subprocess.h"

#include <botwright/fsm/image.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define GRAPH "machine.dot"
#define PICTURE "machine.svg"
#define POLL_INTERVAL FSM_MS(50)

static bot_status load_machine(const json_t *image, fsm_machine **machine, bot_error *error)
{
    size_t size;
    void *bytes = json_is_string(image) ? base64_decode(json_string_value(image), &size) : NULL;
    fsm_load_options options = {.bindings = &(fsm_bindings){.partial = true}, .copy = true};
    fsm_error failure = {.message = "its image is missing or not base64"};
    bool is_loaded = bytes && fsm_machine_load(bytes, size, &options, machine, &failure) == FSM_OK;
    free(bytes);
    return is_loaded ? BOT_OK
                     : bot_fail(error, BOT_ERROR_FORMAT, "cannot load the recorded machine: %s",
                                failure.message);
}

static bot_status write_graph(const struct subprocess *subprocess, const fsm_machine *machine,
                              bot_error *error)
{
    FILE *file = subprocess_open_file(subprocess, GRAPH, "w");
    bool is_written = file && dump_dot(machine, file) && !ferror(file);
    if (!file || fclose(file) != 0 || !is_written) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot write the graph in %s", subprocess->path);
    }
    return BOT_OK;
}

/// All of a file in the subprocess's folder, for the caller to free; or NULL.
static char *read_text(const struct subprocess *subprocess, const char *name)
{
    FILE *file = subprocess_open_file(subprocess, name, "r");
    if (!file) {
        return NULL;
    }
    char *text = NULL;
    if (getdelim(&text, &(size_t){0}, '\0', file) < 0) {
        free(text);
        text = NULL;
    }
    fclose(file);
    return text;
}

static bot_status await_graphviz(const struct subprocess *subprocess,
                                 const struct layout_options *options, fsm_time patience,
                                 bot_error *error)
{
    fsm_time deadline = clock_now() + patience;
    while (!subprocess_await_end(subprocess, POLL_INTERVAL)) {
        if (options->cancelled && options->cancelled(options->user)) {
            return bot_fail(error, BOT_ERROR_CANCELLED, "the layout was cancelled");
        }
        if (clock_now() > deadline) {
            return bot_fail(error, BOT_ERROR_TIMEOUT,
                            "Graphviz did not lay the machine out in the time that it is given");
        }
    }
    return BOT_OK;
}

/// Graphviz may complain and still draw, so it is the picture that tells whether it succeeded.
static bot_status take_picture(const struct subprocess *subprocess, json_t **svg, bot_error *error)
{
    char *text = read_text(subprocess, PICTURE);
    *svg = text && strstr(text, "</svg>") ? json_string(strstr(text, "<svg")) : NULL;
    free(text);
    if (*svg) {
        return BOT_OK;
    }
    char *complaint = read_text(subprocess, SUBPROCESS_OUTPUT);
    bot_fail(error, BOT_ERROR_SYSTEM, "Graphviz failed: %s",
             complaint ? complaint : "it gave no reason");
    free(complaint);
    return BOT_ERROR_SYSTEM;
}

static bot_status run_graphviz(const char *const *args, const fsm_machine *machine,
                               const struct layout_options *options, fsm_time patience,
                               json_t **svg, bot_error *error)
{
    struct subprocess subprocess;
    bot_status status =
        from_os(subprocess_open(&subprocess, &(struct subprocess_plan){"graphviz", args}), error);
    status = status ? status : write_graph(&subprocess, machine, error);
    status = status ? status : from_os(subprocess_start(&subprocess), error);
    status = status ? status : await_graphviz(&subprocess, options, patience, error);
    status = status ? status : take_picture(&subprocess, svg, error);
    subprocess_close(&subprocess);
    return status;
}

/// Ranks read best, but a tangled machine takes too long in them, and gets springs instead.
static bot_status draw(const fsm_machine *machine, const struct layout_options *options,
                       json_t **svg, bot_error *error)
{
    char dot[PATH_MAX];
    if (!program_find("dot", dot)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "drawing the machine takes Graphviz's dot; install the package graphviz");
    }
    // Graphviz would take the engine from its own name, which a link has hidden.
    const char *const ranks[] = {dot, "-Kdot", "-Tsvg", "-o", PICTURE, GRAPH, NULL};
    const char *const springs[] = {dot,   "-Kfdp", "-Gsplines=line", "-Tsvg", "-o", PICTURE,
                                   GRAPH, NULL};
    fsm_time patience = options->patience ? options->patience : FSM_SECONDS(LAYOUT_SECONDS);
    bot_status status = run_graphviz(ranks, machine, options, patience / 4, svg, error);
    if (status != BOT_OK && status != BOT_ERROR_CANCELLED) {
        status = run_graphviz(springs, machine, options, patience - patience / 4, svg, error);
    }
    return status;
}

json_t *layout_line(const char *machine_line, size_t number, const struct layout_options *options)
{
    json_t *recorded = json_loads(machine_line, 0, NULL);
    const char *of = json_string_value(json_object_get(recorded, "of"));
    json_t *line = json_pack("{ss ss sI}", "type", "layout", "of", of ? of : "bot", "machine",
                             (json_int_t)number);
    fsm_machine *machine = NULL;
    json_t *svg = NULL;
    bot_error error;
    if (load_machine(json_object_get(recorded, "image"), &machine, &error) == BOT_OK &&
        draw(machine, options, &svg, &error) == BOT_OK) {
        json_object_set_new(line, "svg", svg);
    } else {
        bot_text_copy(error.message, sizeof error.message, error.message);
        json_object_set_new(line, "error", json_string(error.message));
    }
    fsm_machine_release(machine);
    json_decref(recorded);
    return line;
}

// The layout thread

struct job {
    struct job *next;
    size_t number;
    char line[];
};

struct layout_thread {
    struct feed *feed;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct job *jobs; ///< Oldest first. The one in hand stays here until it is done.
    size_t machine_count;
    atomic_bool is_stopping;
};

static bool is_stopping(void *user)
{
    const struct layout_thread *layouts = user;
    return layouts->is_stopping;
}

static void *work(void *user)
{
    struct layout_thread *layouts = user;
    struct layout_options options = {.cancelled = is_stopping, .user = layouts};
    locale_t process_wide = c_locale_enter(); // A bot may have set the process's locale.
    pthread_mutex_lock(&layouts->lock);
    while (!layouts->is_stopping) {
        struct job *job = layouts->jobs;
        if (!job) {
            pthread_cond_wait(&layouts->changed, &layouts->lock);
            continue;
        }
        pthread_mutex_unlock(&layouts->lock);
        feed_add_json(layouts->feed, layout_line(job->line, job->number, &options));
        pthread_mutex_lock(&layouts->lock);
        layouts->jobs = job->next;
        free(job);
    }
    pthread_mutex_unlock(&layouts->lock);
    c_locale_leave(process_wide);
    return NULL;
}

static void release(struct layout_thread *layouts)
{
    for (struct job *job = layouts->jobs, *next; job; job = next) {
        next = job->next;
        free(job);
    }
    pthread_cond_destroy(&layouts->changed);
    pthread_mutex_destroy(&layouts->lock);
    free(layouts);
}

struct layout_thread *layout_thread_create(struct feed *feed)
{
    struct layout_thread *layouts = calloc(1, sizeof *layouts);
    if (!layouts) {
        return NULL;
    }
    layouts->feed = feed;
    pthread_mutex_init(&layouts->lock, NULL);
    pthread_cond_init(&layouts->changed, NULL);
    if (pthread_create(&layouts->thread, NULL, work, layouts) != 0) {
        release(layouts);
        return NULL;
    }
    return layouts;
}

void layout_thread_destroy(struct layout_thread *layouts)
{
    if (!layouts) {
        return;
    }
    pthread_mutex_lock(&layouts->lock);
    layouts->is_stopping = true;
    pthread_cond_signal(&layouts->changed);
    pthread_mutex_unlock(&layouts->lock);
    pthread_join(layouts->thread, NULL);
    release(layouts);
}

void layout_thread_add(struct layout_thread *layouts, const bot_line *machine)
{
    size_t number = layouts->machine_count++;
    struct job *job = malloc(sizeof *job + machine->size + 1);
    if (!job) {
        return;
    }
    *job = (struct job){.number = number};
    memcpy(job->line, machine->text, machine->size + 1);
    pthread_mutex_lock(&layouts->lock);
    struct job **last = &layouts->jobs;
    while (*last) {
        last = &(*last)->next;
    }
    *last = job;
    pthread_cond_signal(&layouts->changed);
    pthread_mutex_unlock(&layouts->lock);
}

bool layout_thread_is_idle(struct layout_thread *layouts)
{
    pthread_mutex_lock(&layouts->lock);
    bool is_idle = !layouts->jobs;
    pthread_mutex_unlock(&layouts->lock);
    return is_idle;
}
