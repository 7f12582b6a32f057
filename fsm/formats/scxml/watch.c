#include "fsm/formats/scxml/watch.h"

#include <libxml/globals.h>

#include <errno.h>

/// The code will not do: some limits on size share it, and some failures come under others.
static void note_error(void *user, reported_error *error)
{
    struct watch *watch = user;
    watch->is_exhausted |= errno == ENOMEM;
    if (watch->listener && !watch->is_exhausted) {
        watch->listener(watch->user, error);
    }
}

static void note_message(void *user, const char *format, ...)
{
    (void)format;
    ((struct watch *)user)->is_exhausted |= errno == ENOMEM;
}

void watch_begin(struct watch *watch)
{
    watch->structured = xmlStructuredError;
    watch->structured_user = xmlStructuredErrorContext;
    watch->generic = xmlGenericError;
    watch->generic_user = xmlGenericErrorContext;
    xmlSetStructuredErrorFunc(watch, note_error);
    xmlSetGenericErrorFunc(watch, note_message);
    errno = 0;
}

bool watch_end(struct watch *watch)
{
    xmlSetGenericErrorFunc(watch->generic_user, watch->generic);
    xmlSetStructuredErrorFunc(watch->structured_user, watch->structured);
    return !watch->is_exhausted;
}
