// An allocator that counts.
#ifndef TESTS_SUPPORT_METER_H
#define TESTS_SUPPORT_METER_H

#include <botwright/fsm/base.h>

struct meter {
    size_t calls;
    size_t in_use;  ///< Bytes.
    size_t fail_at; ///< The call that is to fail, from 1.
};

fsm_allocator metered_by(struct meter *meter);

#endif
