#include "connectors/net/connection_limits.h"

#include "os/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>

#define ROUNDS 10 // that the doorman makes in the time of its patience

struct visit {
    LIST_ENTRY(visit) link;
    struct doorman *doorman;
    int socket;
    fsm_time due_at;
    fsm_time held_at; ///< Zero unless it is held.
    bool is_shown_out;
};

struct doorman {
    size_t most_visits;
    fsm_time patience;
    pthread_t thread;

    pthread_mutex_t lock; ///< Over the visits and all below.
    pthread_cond_t relief;
    bool is_relieved;
    LIST_HEAD(, visit) visits;
    size_t count; ///< Of those not shown out.
};

static bool is_on_the_clock(const struct visit *visit)
{
    return !visit->held_at && !visit->is_shown_out;
}

static void show_out(struct visit *visit)
{
    shutdown(visit->socket, SHUT_RDWR);
    visit->is_shown_out = true;
    visit->doorman->count--;
}

static void *make_rounds(void *user)
{
    struct doorman *doorman = user;
    pthread_mutex_lock(&doorman->lock);
    while (!doorman->is_relieved) {
        fsm_time now = clock_now();
        for (struct visit *each = LIST_FIRST(&doorman->visits); each;
             each = LIST_NEXT(each, link)) {
            if (is_on_the_clock(each) && each->due_at <= now) {
                show_out(each);
            }
        }
        clock_wait_until(&doorman->relief, &doorman->lock, now + doorman->patience / ROUNDS);
    }
    pthread_mutex_unlock(&doorman->lock);
    return NULL;
}

static void free_doorman(struct doorman *doorman)
{
    pthread_cond_destroy(&doorman->relief);
    pthread_mutex_destroy(&doorman->lock);
    free(doorman);
}

struct doorman *doorman_create(size_t most_visits, fsm_time patience)
{
    struct doorman *doorman = calloc(1, sizeof *doorman);
    if (!doorman) {
        return NULL;
    }
    doorman->most_visits = most_visits;
    doorman->patience = patience;
    pthread_mutex_init(&doorman->lock, NULL);
    clock_init_condition(&doorman->relief);
    if (pthread_create(&doorman->thread, NULL, make_rounds, doorman) != 0) {
        free_doorman(doorman);
        return NULL;
    }
    return doorman;
}

void doorman_destroy(struct doorman *doorman)
{
    if (doorman) {
        pthread_mutex_lock(&doorman->lock);
        doorman->is_relieved = true;
        pthread_cond_signal(&doorman->relief);
        pthread_mutex_unlock(&doorman->lock);
        pthread_join(doorman->thread, NULL);
        free_doorman(doorman);
    }
}

/// The newcomer heads the list, and so loses only if all the others are held.
static struct visit *first_due(struct visit *newcomer)
{
    struct visit *first = newcomer;
    for (struct visit *each = newcomer; each; each = LIST_NEXT(each, link)) {
        first = is_on_the_clock(each) && each->due_at <= first->due_at ? each : first;
    }
    return first;
}

struct visit *visit_begin(struct doorman *doorman, int socket)
{
    struct visit *visit = malloc(sizeof *visit);
    if (!visit) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    pthread_mutex_lock(&doorman->lock);
    *visit = (struct visit){
        .doorman = doorman, .socket = socket, .due_at = clock_now() + doorman->patience};
    LIST_INSERT_HEAD(&doorman->visits, visit, link);
    if (++doorman->count > doorman->most_visits) {
        show_out(first_due(visit));
    }
    pthread_mutex_unlock(&doorman->lock);
    return visit;
}

void visit_end(struct visit *visit)
{
    struct doorman *doorman = visit->doorman;
    pthread_mutex_lock(&doorman->lock);
    LIST_REMOVE(visit, link);
    doorman->count -= !visit->is_shown_out;
    pthread_mutex_unlock(&doorman->lock);
    free(visit);
}

void visit_renew(struct visit *visit)
{
    pthread_mutex_lock(&visit->doorman->lock);
    visit->due_at = clock_now() + visit->doorman->patience;
    pthread_mutex_unlock(&visit->doorman->lock);
}

void visit_hold(struct visit *visit)
{
    pthread_mutex_lock(&visit->doorman->lock);
    visit->held_at = clock_now();
    pthread_mutex_unlock(&visit->doorman->lock);
}

void visit_resume(struct visit *visit)
{
    pthread_mutex_lock(&visit->doorman->lock);
    visit->due_at += clock_now() - visit->held_at;
    visit->held_at = 0;
    pthread_mutex_unlock(&visit->doorman->lock);
}
