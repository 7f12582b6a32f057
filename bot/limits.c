#include "bot/limits.h"

#include <string.h>

#define MAX_REACTION 2 // seconds
#define MAX_AIM_ERROR 90
#define TREMOR_SECONDS 0.3F // in which an error of aim fades to a third, as others take its place

bool bot_setting_is_limit(const char *name)
{
    return strncmp(name, "limit.", strlen("limit.")) == 0;
}

static bot_status apply(bot_client_options *options, bot_setting setting, bot_error *error)
{
    float reaction = 0;
    const struct {
        const char *name;
        float *field;
        double least, most;
    } limits[] = {
        {"limit.view", &options->field_of_view, 1, 360},
        {"limit.turn", &options->turn_rate, 1, 1e6},
        {"limit.reaction", &reaction, 0, MAX_REACTION},
        {"limit.aim_error", &options->aim_error, 0, MAX_AIM_ERROR},
    };
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        if (strcmp(setting.name, limits[i].name) != 0) {
            continue;
        }
        if (!(setting.value >= limits[i].least && setting.value <= limits[i].most)) {
            return bot_fail(error, BOT_ERROR_ARGUMENT, "%s must be from %g to %g, not %g",
                            setting.name, limits[i].least, limits[i].most, setting.value);
        }
        *limits[i].field = (float)setting.value;
        options->reaction =
            limits[i].field == &reaction ? FSM_SECONDS(setting.value) : options->reaction;
        return BOT_OK;
    }
    return bot_fail(error, BOT_ERROR_ARGUMENT,
                    "there is no \"%s\"; the limits are limit.view, limit.turn, limit.reaction and "
                    "limit.aim_error",
                    setting.name);
}

bot_status limits_settle(bot_client_options *options, bot_error *error)
{
    for (size_t i = 0; i < options->setting_count; i++) {
        if (bot_setting_is_limit(options->settings[i].name) &&
            apply(options, options->settings[i], error)) {
            return BOT_ERROR_ARGUMENT;
        }
    }
    if (!(options->field_of_view >= 0 && options->turn_rate >= 0 && options->memory >= 0 &&
          options->memory <= FSM_MAX_TIME && options->reaction >= 0 &&
          options->reaction <= FSM_SECONDS(MAX_REACTION) && options->aim_error >= 0 &&
          options->aim_error <= MAX_AIM_ERROR)) {
        return bot_fail(
            error, BOT_ERROR_ARGUMENT,
            "the field of view, turn rate, memory, reaction or aim error is negative or "
            "out of range");
    }
    options->field_of_view = options->field_of_view > 0 ? options->field_of_view : 120;
    options->turn_rate = options->turn_rate > 0 ? options->turn_rate : 720;
    options->memory = options->memory ? options->memory : FSM_SECONDS(10);
    return BOT_OK;
}

uint64_t random_bits(uint64_t *state)
{
    // SplitMix64, which does well from any seed.
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

float random_share(uint64_t *state)
{
    return (float)(random_bits(state) >> 40) * 0x1p-24F;
}

/// Keeps a standard deviation of 1, however long the ticks are.
static float wander(struct tremor *tremor, float offset, float kept)
{
    float noise = (random_share(&tremor->random) - 0.5F) * sqrtf(12);
    return kept * offset + sqrtf(1 - kept * kept) * noise;
}

bot_angles tremor_shake(struct tremor *tremor, bot_angles wanted, float degrees, fsm_time elapsed)
{
    if (degrees == 0) {
        return wanted;
    }
    float kept = TREMOR_SECONDS / (TREMOR_SECONDS + (float)fsm_time_seconds(elapsed));
    tremor->offset.yaw = wander(tremor, tremor->offset.yaw, kept);
    tremor->offset.pitch = wander(tremor, tremor->offset.pitch, kept);
    return (bot_angles){bot_angle_wrap(wanted.yaw + degrees * tremor->offset.yaw),
                        fmaxf(-90, fminf(90, wanted.pitch + degrees * tremor->offset.pitch))};
}
