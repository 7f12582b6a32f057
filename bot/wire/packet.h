// Structs as bytes, for a pipe between two processes of the same program.
//
// A packet is a copy of the struct, followed by all that it points to. It has every field of the
// layout, whatever its forms, and nothing else: padding and what lies beyond a text's end are zero.
#ifndef BOT_WIRE_PACKET_H
#define BOT_WIRE_PACKET_H

#include "bot/wire/wire.h"

#define WIRE_ALIGNMENT 8 ///< Of a packet's start and size.

/// Starts as zeros. Free `bytes` with free().
struct packet {
    char *bytes;
    size_t size, room;
};

/// Adds to the end. False when out of memory.
bool wire_pack(struct packet *packet, const struct wire_layout *layout, const void *record);

/// Turns the bytes into the struct, in place. NULL unless they are just one such struct, with sound
/// bools, words, weapons, texts and lists; they may come from anyone. A member that the layout
/// lacks holds whatever the sender put there.
void *wire_unpack(void *bytes, size_t size, const struct wire_layout *layout);

#endif
