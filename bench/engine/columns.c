// The guard by hand over the crowd's columns, with no branch, for the compiler to vectorise. This
// file alone is compiled with -O3.
#include "bench/engine/inputs.h"

#include <stdlib.h>
#include <string.h>

#define PATIENT_FRAMES (3000000 / FRAME_MICROSECONDS)

struct guards {
    uint8_t *states, *frames, *next; ///< The frames in the state count no further than is needed.
};

static void *open_guards(size_t count, struct player *player)
{
    (void)player;
    struct guards *guards = take(1, sizeof *guards);
    *guards =
        (struct guards){memset(take(count, 1), PATROL, count), take(count, 1), take(count, 1)};
    return guards;
}

static void close_guards(void *self)
{
    struct guards *guards = self;
    free(guards->states);
    free(guards->frames);
    free(guards->next);
    free(guards);
}

#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
static void
choose(size_t count, const uint8_t *restrict states, uint8_t *restrict frames,
       uint8_t *restrict next, const float *distance, const float *health, const uint8_t *sees,
       const uint8_t *was_hit)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t state = states[i], age = (uint8_t)(frames[i] + (frames[i] < PATIENT_FRAMES));
        uint8_t near = distance[i]<2, far = distance[i]> 2.5F, healed = health[i] >= 50;
        uint8_t flees = (state != FLEE) & (health[i] < 20),
                lost = (sees[i] == 0) & (age >= PATIENT_FRAMES);
        uint8_t chases = ((state == PATROL) & (sees[i] | was_hit[i])) | ((state == ATTACK) & far);
        uint8_t patrols = ((state == CHASE) & lost & !near) | ((state == FLEE) & healed);
        uint8_t own =
            (uint8_t)(chases * CHASE + patrols * PATROL + ((state == CHASE) & near) * ATTACK);
        uint8_t to = (uint8_t)((own & (flees - 1)) | flees * FLEE);
        frames[i] = (uint8_t)(age & ((to != 0) - 1));
        next[i] = to;
    }
}

static size_t step_guards(void *self, const struct frame *frame, struct change *changes)
{
    struct guards guards = *(struct guards *)self;
    choose(frame->agents, guards.states, guards.frames, guards.next, frame->floats[DISTANCE],
           frame->floats[HEALTH], (const uint8_t *)frame->bools[CAN_SEE],
           (const uint8_t *)frame->bools[WAS_HIT]);
    size_t count = 0;
    for (size_t first = 0; first < frame->agents; first += 64) { // take() pads to that
        uint64_t changed = 0, eight;
        for (size_t i = 0; i < 64; i += 8) { // The product gathers a bit from each byte.
            memcpy(&eight, guards.next + first + i, sizeof eight);
            changed |=
                ((eight + 0x7f7f7f7f7f7f7f7fU) >> 7 & 0x0101010101010101U) * 0x0102040810204080U >>
                56 << i;
        }
        for (; changed; changed &= changed - 1) {
            size_t i = first + (size_t)__builtin_ctzll(changed);
            changes[count++] = (struct change){(uint32_t)i, guards.states[i], guards.next[i]};
            guards.states[i] = guards.next[i];
        }
    }
    return count;
}

const struct contender guard_columns = {"columns_by_hand", open_guards, close_guards, step_guards,
                                        .reads_columns = true};
