// Little-endian numbers, as packets and map files hold them. The caller checks the bounds.
#ifndef CONNECTORS_OPENARENA_COMMON_LITTLE_ENDIAN_H
#define CONNECTORS_OPENARENA_COMMON_LITTLE_ENDIAN_H

#include <botwright/bot/geometry.h>

#include <string.h>

static inline uint32_t oa_u16_at(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

static inline uint32_t oa_u32_at(const uint8_t *at)
{
    return oa_u16_at(at) | oa_u16_at(at + 2) << 16;
}

static inline int32_t oa_s32_at(const uint8_t *at)
{
    return (int32_t)oa_u32_at(at);
}

static inline float oa_float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float oa_float_at(const uint8_t *at)
{
    return oa_float_from_bits(oa_u32_at(at));
}

static inline bot_vec oa_vec_at(const uint8_t *at)
{
    return (bot_vec){oa_float_at(at), oa_float_at(at + 4), oa_float_at(at + 8)};
}

/// Whether a number could belong to a level, which is far smaller than this. NaN could not.
static inline bool oa_float_is_sane(float value)
{
    return fabsf(value) <= 1e9F;
}

static inline bool oa_vec_is_sane(bot_vec v)
{
    return oa_float_is_sane(v.x) && oa_float_is_sane(v.y) && oa_float_is_sane(v.z);
}

static inline void oa_put_u16(uint8_t *at, uint32_t value)
{
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
}

static inline void oa_put_u32(uint8_t *at, uint32_t value)
{
    oa_put_u16(at, value);
    oa_put_u16(at + 2, value >> 16);
}

#endif
