// The page as one HTML document, put together from the embedded files of page/.
#ifndef LAB_INSPECTOR_DOCUMENT_H
#define LAB_INSPECTOR_DOCUMENT_H

#include "lab/inspector/feed.h"

/// The page that fetches its feed. Its script and style carry `nonce`, by which a content security
/// policy can tell them from any other.
void document_write(const char *nonce, FILE *out);

/// Writes a page that holds the whole feed, and needs no server.
bot_status document_save(struct feed *feed, const char *path, bot_error *error);

#endif
