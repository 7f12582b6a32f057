// Threads that wait to share a job. With FSM_NO_THREADS, a pool has only the caller's.
#ifndef FSM_CROWD_THREAD_POOL_H
#define FSM_CROWD_THREAD_POOL_H

#include "fsm/base/allocation.h"

struct pool;

/// `size` counts the caller's own thread. NULL if memory or the threads cannot be had.
struct pool *pool_create(struct heap *heap, uint32_t size);
void pool_destroy(struct pool *pool, const struct heap *heap);
uint32_t pool_size(const struct pool *pool);

/// Does the shares from 0 to below `shares`, each on a thread, and returns when all are done. For a
/// single share the pool may be NULL.
void pool_run(struct pool *pool, uint32_t shares, void (*work)(void *job, uint32_t share),
              void *job);

#endif
