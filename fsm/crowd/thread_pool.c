#include "fsm/crowd/thread_pool.h"

#ifdef FSM_NO_THREADS

struct pool *pool_create(struct heap *heap, uint32_t size)
{
    (void)size;
    return heap_take(heap, 1, 1);
}

void pool_destroy(struct pool *pool, const struct heap *heap)
{
    heap_free(heap, pool);
}

uint32_t pool_size(const struct pool *pool)
{
    (void)pool;
    return 1;
}

void pool_run(struct pool *pool, uint32_t shares, void (*work)(void *job, uint32_t share),
              void *job)
{
    (void)pool, (void)shares;
    work(job, 0);
}

#else

#include <pthread.h>

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_done;
    void (*work)(void *job, uint32_t share);
    void *job;
    uint32_t untaken; ///< The shares from 1 to this.
    uint32_t unfinished;
    bool is_closing;
    uint32_t thread_count;
    pthread_t threads[];
};

/// With the lock held.
static void take_shares(struct pool *pool)
{
    while (pool->untaken) {
        uint32_t share = pool->untaken--;
        pthread_mutex_unlock(&pool->lock);
        pool->work(pool->job, share);
        pthread_mutex_lock(&pool->lock);
        if (--pool->unfinished == 0) {
            pthread_cond_signal(&pool->is_done);
        }
    }
}

static void *serve(void *argument)
{
    struct pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    for (take_shares(pool); !pool->is_closing; take_shares(pool)) {
        pthread_cond_wait(&pool->has_work, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct pool *pool_create(struct heap *heap, uint32_t size)
{
    struct pool *pool = heap_take(heap, 1, sizeof *pool + size * sizeof *pool->threads);
    if (!pool) {
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->is_done, NULL);
    for (; pool->thread_count < size - 1; pool->thread_count++) {
        if (pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) != 0) {
            pool_destroy(pool, heap);
            return NULL;
        }
    }
    return pool;
}

void pool_destroy(struct pool *pool, const struct heap *heap)
{
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i], NULL);
    }
    pthread_cond_destroy(&pool->is_done);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    heap_free(heap, pool);
}

uint32_t pool_size(const struct pool *pool)
{
    return pool->thread_count + 1;
}

void pool_run(struct pool *pool, uint32_t shares, void (*work)(void *job, uint32_t share),
              void *job)
{
    if (shares == 1) {
        work(job, 0);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->work = work;
    pool->job = job;
    pool->untaken = pool->unfinished = shares - 1;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    work(job, 0);
    pthread_mutex_lock(&pool->lock);
    take_shares(pool); // rather than wait for a thread that has not woken
    while (pool->unfinished) {
        pthread_cond_wait(&pool->is_done, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

#endif
