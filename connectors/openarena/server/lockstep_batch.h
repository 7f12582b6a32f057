// What Botwright and the library in its private server send each other: one batch each way in each
// step, over the server's standard input.
#ifndef CONNECTORS_OPENARENA_SERVER_LOCKSTEP_BATCH_H
#define CONNECTORS_OPENARENA_SERVER_LOCKSTEP_BATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>

/// The game time of one step.
#define OA_STEP_MS 50

/// Clients are numbered from 1, and the server sees number N at the address 127.0.0.N.
#define OA_MAX_CLIENTS 32

/// People's clients come after those, and nobody waits for them.
#define OA_MAX_GUESTS 8
#define OA_LAST_GUEST (OA_MAX_CLIENTS + OA_MAX_GUESTS)

/// Whom a record concerns, if not a client whose datagram it is.
enum {
    OA_RECORD_CONSOLE = OA_LAST_GUEST + 1, ///< A line to type.
    OA_RECORD_SEED,                        ///< A uint64_t, for all chance from now on.
};

/// It is sent as it lies in memory, up to the end of its records.
struct oa_batch {
    uint32_t size; ///< Of the records.
    uint8_t records[OA_MAX_CLIENTS * 8192];
};

/// In place of a batch's size, and sent with a socket: the server is to fork, and its copy is to
/// take its batches from that socket. There is no answer.
#define OA_FORK_REQUEST UINT32_MAX

union oa_passed_line {
    struct cmsghdr header;
    char room[CMSG_SPACE(sizeof(int))];
};

/// Stands before each record's bytes.
struct oa_record {
    uint16_t party; ///< A client's number, or one of the above.
    uint16_t size;
};

static inline size_t oa_batch_bytes(const struct oa_batch *batch)
{
    return offsetof(struct oa_batch, records) + batch->size;
}

/// A record for which there is no room is lost, as a datagram is when a socket's queue is full.
static inline void oa_batch_add(struct oa_batch *batch, unsigned party, const void *bytes,
                                size_t size)
{
    struct oa_record record = {(uint16_t)party, (uint16_t)size};
    if (size <= UINT16_MAX && sizeof record + size <= sizeof batch->records - batch->size) {
        memcpy(batch->records + batch->size, &record, sizeof record);
        memcpy(batch->records + batch->size + sizeof record, bytes, size);
        batch->size += (uint32_t)(sizeof record + size);
    }
}

/// Finds the next record of a party from `first` to `last`, moves the cursor past it and returns
/// its bytes. NULL if there is none.
static inline const uint8_t *oa_batch_next(const struct oa_batch *batch, size_t *cursor,
                                           unsigned first, unsigned last, struct oa_record *record)
{
    while (*cursor + sizeof *record <= batch->size) {
        memcpy(record, batch->records + *cursor, sizeof *record);
        *cursor += sizeof *record + record->size;
        if (*cursor <= batch->size && record->party >= first && record->party <= last) {
            return batch->records + *cursor - record->size;
        }
    }
    return NULL;
}

#endif
