#include "bot/senses/hearing.h"

#include "bot/player_size.h"

#define YAW_STEP 22.5F // degrees
#define PITCH_STEP 30.0F
#define NEAREST 100.0F     // a sound seems at least so far away,
#define DISTANCE_STEP 1.5F // and then this many times farther at each step
#define UNCERTAINTY 0.42F  // of the distance: the most that half a step of each can add up to

/// Never -0 or -180, whose signs would tell on which side of the step the angle lay.
static float to_step(float degrees, float step)
{
    float rough = step * (float)lroundf(degrees / step);
    return rough == -180 ? 180 : rough;
}

static float rough_distance(float distance)
{
    float rough = NEAREST;
    while (rough * sqrtf(DISTANCE_STEP) < distance) {
        rough *= DISTANCE_STEP;
    }
    return rough;
}

bool hear(const bot_observation *observation, const bot_sound *sound, bot_sound *heard)
{
    const bot_self *self = &observation->self;
    bot_vec line = bot_vec_sub(sound->position, self->position);
    float distance = bot_vec_length(line), range = observation->level->hearing_range;
    bool carries = sound->is_everywhere || distance < (range > 0 ? range : INFINITY);
    if (!self->alive || !carries ||
        (sound->source.index && bot_id_equal(sound->source, self->id))) {
        return false;
    }
    *heard = (bot_sound){sound->kind,
                         sound->source,
                         sound->weapon,
                         .is_everywhere = sound->is_everywhere,
                         .uncertainty = INFINITY,
                         .made_at = observation->time};
    bot_text_copy(heard->name, sizeof heard->name, sound->name);
    if (!sound->is_everywhere) {
        bot_angles way = bot_angles_along(line);
        heard->direction = bot_angles_direction(
            (bot_angles){to_step(way.yaw, YAW_STEP), to_step(way.pitch, PITCH_STEP)});
        heard->distance = rough_distance(distance);
        heard->position = advanced(self->position, heard->direction, heard->distance);
        heard->uncertainty = heard->distance > NEAREST ? UNCERTAINTY * heard->distance : NEAREST;
    }
    return true;
}
