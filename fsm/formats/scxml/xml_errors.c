// Borrowing libxml2's error handlers, to learn when its memory runs out.
#include "fsm/formats/scxml/xml_errors.h"

#include <libxml/globals.h>

#include <errno.h>

/// libxml2's error code cannot tell a lack of memory: some limits on size share it, and some
/// failures come under others.
static void on_error(void *user, reported_error *error)
{
    struct xml_trap *trap = user;
    trap->is_exhausted |= errno == ENOMEM;
    if (trap->listener && !trap->is_exhausted) {
        trap->listener(trap->user, error);
    }
}

static void on_message(void *user, const char *format, ...)
{
    (void)format;
    ((struct xml_trap *)user)->is_exhausted |= errno == ENOMEM;
}

void xml_trap_begin(struct xml_trap *trap)
{
    trap->structured = xmlStructuredError;
    trap->structured_user = xmlStructuredErrorContext;
    trap->generic = xmlGenericError;
    trap->generic_user = xmlGenericErrorContext;
    xmlSetStructuredErrorFunc(trap, on_error);
    xmlSetGenericErrorFunc(trap, on_message);
    errno = 0;
}

bool xml_trap_end(struct xml_trap *trap)
{
    xmlSetGenericErrorFunc(trap->generic_user, trap->generic);
    xmlSetStructuredErrorFunc(trap->structured_user, trap->structured);
    return !trap->is_exhausted;
}

void *xml_checked(void *result)
{
    if (!result) {
        errno = ENOMEM;
        xmlGenericError(xmlGenericErrorContext, "out of memory\n");
    }
    return result;
}
