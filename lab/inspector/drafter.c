#include "lab/inspector/drafter.h"

#include "base/c_locale.h"
#include "lab/inspector/layout.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct job {
    struct job *next;
    size_t number;
    char line[];
};

struct drafter {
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
    const struct drafter *drafter = user;
    return drafter->is_stopping;
}

static void *work(void *user)
{
    struct drafter *drafter = user;
    struct layout_options options = {.cancelled = is_stopping, .user = drafter};
    locale_t process_wide = c_locale_enter(); // which a bot may set
    pthread_mutex_lock(&drafter->lock);
    while (!drafter->is_stopping) {
        struct job *job = drafter->jobs;
        if (!job) {
            pthread_cond_wait(&drafter->changed, &drafter->lock);
            continue;
        }
        pthread_mutex_unlock(&drafter->lock);
        feed_add_json(drafter->feed, layout_line(job->line, job->number, &options));
        pthread_mutex_lock(&drafter->lock);
        drafter->jobs = job->next;
        free(job);
    }
    pthread_mutex_unlock(&drafter->lock);
    c_locale_leave(process_wide);
    return NULL;
}

static void release(struct drafter *drafter)
{
    for (struct job *job = drafter->jobs, *next; job; job = next) {
        next = job->next;
        free(job);
    }
    pthread_cond_destroy(&drafter->changed);
    pthread_mutex_destroy(&drafter->lock);
    free(drafter);
}

struct drafter *drafter_create(struct feed *feed)
{
    struct drafter *drafter = calloc(1, sizeof *drafter);
    if (!drafter) {
        return NULL;
    }
    drafter->feed = feed;
    pthread_mutex_init(&drafter->lock, NULL);
    pthread_cond_init(&drafter->changed, NULL);
    if (pthread_create(&drafter->thread, NULL, work, drafter) != 0) {
        release(drafter);
        return NULL;
    }
    return drafter;
}

void drafter_destroy(struct drafter *drafter)
{
    if (!drafter) {
        return;
    }
    pthread_mutex_lock(&drafter->lock);
    drafter->is_stopping = true;
    pthread_cond_signal(&drafter->changed);
    pthread_mutex_unlock(&drafter->lock);
    pthread_join(drafter->thread, NULL);
    release(drafter);
}

void drafter_add(struct drafter *drafter, const bot_line *machine)
{
    size_t number = drafter->machine_count++;
    struct job *job = malloc(sizeof *job + machine->size + 1);
    if (!job) {
        return;
    }
    *job = (struct job){.number = number};
    memcpy(job->line, machine->text, machine->size + 1);
    pthread_mutex_lock(&drafter->lock);
    struct job **last = &drafter->jobs;
    while (*last) {
        last = &(*last)->next;
    }
    *last = job;
    pthread_cond_signal(&drafter->changed);
    pthread_mutex_unlock(&drafter->lock);
}

bool drafter_is_idle(struct drafter *drafter)
{
    pthread_mutex_lock(&drafter->lock);
    bool is_idle = !drafter->jobs;
    pthread_mutex_unlock(&drafter->lock);
    return is_idle;
}
