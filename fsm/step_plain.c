// The step once more, compiled for plain machines: see step.h.
#define STEP_IS_PLAIN

#include "fsm/choose.c"
#include "fsm/dispatch.c"
#include "fsm/lifecycle.c"
#include "fsm/move.c"
#include "fsm/step.c"

__attribute__((flatten)) fsm_status step_whole_plain(fsm_exec *exec, fsm_time elapsed)
{
    return step_whole(exec, elapsed);
}

__attribute__((flatten)) fsm_status step_event_plain(fsm_exec *exec, uint32_t key)
{
    return step_event(exec, key);
}
