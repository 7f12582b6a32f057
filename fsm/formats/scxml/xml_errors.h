// Trapping the errors of calls to libxml2. Out of memory, it often goes on with a part of the tree
// or the text left out, and tells only this thread's error handler, which by default prints.
// Since 2.13 it tells nobody outside the parser, and only returns NULL: see xml_checked().
#ifndef FSM_FORMATS_SCXML_XML_ERRORS_H
#define FSM_FORMATS_SCXML_XML_ERRORS_H

#include <libxml/xmlerror.h>

#include <stdbool.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError reported_error;
#else
typedef xmlError reported_error;
#endif

struct xml_trap {
    xmlStructuredErrorFunc listener; ///< Is told of all other errors, unless it is NULL.
    void *user;
    bool is_exhausted;

    // What the thread had before.
    xmlStructuredErrorFunc structured;
    xmlGenericErrorFunc generic;
    void *structured_user, *generic_user;
};

/// Borrows the thread's handlers. Traps can nest, but nothing may be thrown past one.
void xml_trap_begin(struct xml_trap *trap);

/// Gives the handlers back. False if memory ran out meanwhile, so that no result can be trusted.
bool xml_trap_end(struct xml_trap *trap);

/// Passes on the result of a call that returns NULL only for lack of memory, and tells the
/// innermost trap if it did.
void *xml_checked(void *result);

#endif
