#include "fsm/image.h"

size_t image_size(const struct image_header *header)
{
    return sizeof *header + header->guard_count * sizeof(struct image_guard) +
           header->state_count * sizeof(struct image_state) +
           header->transition_count * sizeof(struct image_transition) + header->names_size;
}

struct image image_open(struct image_header *header)
{
    struct image image = {.header = header, .guards = (struct image_guard *)(header + 1)};
    image.states = (struct image_state *)(image.guards + header->guard_count);
    image.transitions = (struct image_transition *)(image.states + header->state_count);
    image.names = (char *)(image.transitions + header->transition_count);
    return image;
}
