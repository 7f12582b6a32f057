// Having Graphviz draw a recorded machine. It runs as a program of its own, so that it can be given
// up on, and its crash is not ours.
#include "base/base64.h"
#include "base/c_locale.h"
#include "bot/errors.h"
#include "lab/inspector/inspector.h"
#include "os/clock.h"
#include "os/subprocess.h"

#include <botwright/fsm/image.h>
#include <botwright/fsm/requests.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define GRAPH "machine.dot"
#define POLL_INTERVAL FSM_MS(50)
#define MOST_FOLDED 200 // pictures of one machine

/// Writes one graph or several. Returns false when out of memory.
typedef bool graph_writer(const fsm_machine *machine, FILE *out);

static bool write_whole(const fsm_machine *machine, FILE *out)
{
    return pane_graph_write(machine, PANE_GRAPH_WHOLE, out);
}

/// A graph for the top level, and one for each parent.
static bool write_folded(const fsm_machine *machine, FILE *out)
{
    bool ok = true;
    for (uint32_t state = 0, count = 0;
         ok && state <= fsm_machine_state_count(machine) && count < MOST_FOLDED; state++) {
        if (pane_graph_can_open(machine, state)) {
            ok = pane_graph_write(machine, state, out);
            count++;
        }
    }
    return ok;
}

static bool has_parents(const fsm_machine *machine)
{
    for (uint32_t state = 1; state <= fsm_machine_state_count(machine); state++) {
        if (pane_graph_can_open(machine, state)) {
            return true;
        }
    }
    return false;
}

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
                              graph_writer *write, bot_error *error)
{
    FILE *file = subprocess_open_file(subprocess, GRAPH, "w");
    bool is_written = file && write(machine, file) && !ferror(file);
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

/// Adds each picture that Graphviz has finished to `pictures`.
static void take_pictures(const struct subprocess *subprocess, json_t *pictures)
{
    char *text = read_text(subprocess, SUBPROCESS_OUTPUT);
    for (const char *start = text, *end;
         start && (start = strstr(start, "<svg")) && (end = strstr(start, "</svg>")); start = end) {
        json_array_append_new(pictures,
                              json_stringn(start, (size_t)(end - start) + strlen("</svg>")));
    }
    free(text);
}

static bot_status report_complaint(const struct subprocess *subprocess, bot_error *error)
{
    char *complaint = read_text(subprocess, SUBPROCESS_OUTPUT);
    bot_fail(error, BOT_ERROR_SYSTEM, "Graphviz failed: %s",
             complaint ? complaint : "it gave no reason");
    free(complaint);
    return BOT_ERROR_SYSTEM;
}

/// Graphviz may complain and still draw, so it is the pictures that tell whether it succeeded.
static bot_status run_graphviz(const char *const *args, const fsm_machine *machine,
                               graph_writer *write, const struct layout_options *options,
                               fsm_time patience, json_t *pictures, bot_error *error)
{
    struct subprocess subprocess;
    bot_status status =
        from_os(subprocess_open(&subprocess, &(struct subprocess_plan){"graphviz", args}), error);
    status = status ? status : write_graph(&subprocess, machine, write, error);
    status = status ? status : from_os(subprocess_start(&subprocess), error);
    if (status == BOT_OK) {
        status = await_graphviz(&subprocess, options, patience, error);
        take_pictures(&subprocess, pictures);
    }
    if (status == BOT_OK && !json_array_size(pictures)) {
        status = report_complaint(&subprocess, error);
    }
    subprocess_close(&subprocess);
    return status;
}

/// Ranks read best, but a tangled machine takes too long in them, and gets springs instead. The
/// page does without the folded pictures that there is no time for.
static bot_status draw(const fsm_machine *machine, const struct layout_options *options,
                       json_t *whole, json_t *folded, bot_error *error)
{
    char dot[PATH_MAX];
    if (!program_find("dot", dot)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "drawing the machine takes Graphviz's dot; install the package graphviz");
    }
    // Graphviz would take the engine from its own name, which a link has hidden. With -o it would
    // write only the first of several pictures.
    const char *const ranks[] = {dot, "-Kdot", "-q", "-Tsvg", GRAPH, NULL};
    const char *const springs[] = {dot, "-Kfdp", "-Gsplines=line", "-q", "-Tsvg", GRAPH, NULL};
    fsm_time quarter = (options->patience ? options->patience : FSM_SECONDS(LAYOUT_SECONDS)) / 4;
    bot_status status = run_graphviz(ranks, machine, write_whole, options, quarter, whole, error);
    if (status != BOT_OK && status != BOT_ERROR_CANCELLED) {
        status = run_graphviz(springs, machine, write_whole, options, 2 * quarter, whole, error);
    }
    if (status == BOT_OK && has_parents(machine)) {
        run_graphviz(ranks, machine, write_folded, options, quarter, folded, &(bot_error){0});
    }
    return status;
}

static json_t *safe_text(const char *text)
{
    char safe[sizeof(bot_error){0}.message];
    bot_text_copy(safe, sizeof safe, text);
    return json_string(safe);
}

/// For each state, its behaviour or "", and then its tags.
static json_t *describe_states(const fsm_machine *machine)
{
    json_t *all = json_array();
    for (fsm_state_id id = {1}; id.index <= fsm_machine_state_count(machine); id.index++) {
        json_t *words = json_array();
        const char *behaviour = fsm_machine_state(machine, id).behaviour;
        json_array_append_new(words, safe_text(behaviour ? behaviour : ""));
        fsm_tag_id tag;
        for (uint32_t n = 0; (tag = fsm_machine_state_tag(machine, id, n)).index; n++) {
            json_array_append_new(words, safe_text(fsm_machine_tag_name(machine, tag)));
        }
        json_array_append_new(all, words);
    }
    return all;
}

json_t *layout_line(const char *machine_line, size_t number, const struct layout_options *options)
{
    json_t *recorded = json_loads(machine_line, 0, NULL);
    const char *of = json_string_value(json_object_get(recorded, "of"));
    json_t *line = json_pack("{ss ss sI}", "type", "layout", "of", of ? of : "bot", "machine",
                             (json_int_t)number);
    fsm_machine *machine = NULL;
    json_t *whole = json_array(), *folded = json_array();
    bot_error error;
    if (load_machine(json_object_get(recorded, "image"), &machine, &error) == BOT_OK &&
        draw(machine, options, whole, folded, &error) == BOT_OK) {
        json_object_set(line, "svg", json_array_get(whole, 0));
        json_object_set(line, "folded", folded);
        json_object_set_new(line, "about", describe_states(machine));
    } else {
        json_object_set_new(line, "error", safe_text(error.message));
    }
    json_decref(folded);
    json_decref(whole);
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
