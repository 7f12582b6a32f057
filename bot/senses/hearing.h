// What ears make of a sound. This is the referee's side of hearing.
#ifndef BOT_SENSES_HEARING_H
#define BOT_SENSES_HEARING_H

#include <botwright/bot/connector.h>

/// Whether the bot hears one of an observation's sounds. If so, `heard` has its direction and
/// distance in coarse steps, from which no repeating of the sound can recover the place.
bool hear(const bot_observation *observation, const bot_sound *sound, bot_sound *heard);

#endif
