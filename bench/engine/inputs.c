#include "bench/engine/inputs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *take(size_t count, size_t size)
{
    size_t rounded = (count * size + 63) / 64 * 64;
    void *block = aligned_alloc(64, rounded);
    if (!block) {
        perror("aligned_alloc");
        exit(EXIT_FAILURE);
    }
    return memset(block, 0, rounded);
}

static float uniform(uint64_t *seed, float low, float high)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(*seed >> 40) * 0x1p-24F;
}

static bool chance(uint64_t *seed, float probability)
{
    return uniform(seed, 0, 1) < probability;
}

struct inputs inputs_create(size_t agents, size_t width)
{
    struct inputs inputs = {
        .seed = 1,
        .width = width,
        .rows = take(agents * width, sizeof(float)),
        .floats = take(agents * (width + 1), sizeof(float)), // and the guards' distances unjittered
        .bools = take(agents * width, sizeof(bool)),
    };
    inputs.frame = (struct frame){agents, inputs.rows};
    for (size_t i = 0; i < width; i++) {
        if (width == GUARD_INPUTS && (i == CAN_SEE || i == WAS_HIT)) {
            inputs.frame.bools[i] = inputs.bools + i * agents;
        } else {
            inputs.frame.floats[i] = inputs.floats + i * agents;
        }
    }
    for (size_t agent = 0; width == GUARD_INPUTS && agent < agents; agent++) {
        inputs.floats[width * agents + agent] = uniform(&inputs.seed, 0, 10);
        inputs.rows[agent * width + HEALTH] = uniform(&inputs.seed, 10, 100);
    }
    return inputs;
}

void inputs_destroy(struct inputs *inputs)
{
    free(inputs->rows);
    free(inputs->floats);
    free(inputs->bools);
}

static void draw_guard(uint64_t *seed, float *row, float *distance)
{
    *distance = chance(seed, 0.10F) ? uniform(seed, 0, 10) : *distance;
    row[DISTANCE] = *distance + uniform(seed, 0, 0.2F);
    row[HEALTH] = chance(seed, 0.04F) ? uniform(seed, 10, 100) : row[HEALTH];
    row[CAN_SEE] = chance(seed, 0.10F) ? (float)chance(seed, 0.25F) : row[CAN_SEE];
    row[WAS_HIT] = chance(seed, 0.01F);
}

void inputs_draw_frame(struct inputs *inputs)
{
    size_t agents = inputs->frame.agents;
    size_t width = inputs->width;
    for (size_t agent = 0; agent < agents; agent++) {
        float *row = inputs->rows + agent * width;
        if (width == GUARD_INPUTS) {
            draw_guard(&inputs->seed, row, &inputs->floats[width * agents + agent]);
        }
        for (size_t i = 0; i < width; i++) {
            row[i] = width == GUARD_INPUTS ? row[i] : uniform(&inputs->seed, 0, 1);
            if (inputs->frame.bools[i]) {
                inputs->bools[i * agents + agent] = row[i] != 0;
            } else {
                inputs->floats[i * agents + agent] = row[i];
            }
        }
    }
}

static void touch(const volatile void *memory, size_t size)
{
    for (size_t i = 0; memory && i < size; i += 64) {
        (void)((const volatile char *)memory)[i];
    }
}

void inputs_touch(const struct inputs *inputs, bool columns)
{
    const struct frame *frame = &inputs->frame;
    touch(columns ? NULL : frame->rows, frame->agents * inputs->width * sizeof(float));
    for (size_t i = 0; columns && i < inputs->width; i++) {
        touch(frame->floats[i], frame->agents * sizeof(float));
        touch(frame->bools[i], frame->agents);
    }
}

void draw_events(uint8_t *events, size_t count)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++) {
        float roll = uniform(&seed, 0, 100);
        events[i] = roll < 40 ? SPEED_UP : roll < 65 ? STOP : roll < 85 ? DAMAGE : RESPAWN;
    }
}

void player_enter(struct player *player, unsigned state)
{
    player->health = state == ALIVE ? 100 : player->health;
    player_note(player, state);
}

void player_exit(struct player *player, unsigned state)
{
    player_note(player, 10 + state);
}

void player_hurt(struct player *player)
{
    player->health -= 25;
    player_note(player, 20);
}
