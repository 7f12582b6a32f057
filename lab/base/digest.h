// Telling whether something has changed: FNV-1a, in 64 bits. It is no defence against forgery.
#ifndef LAB_BASE_DIGEST_H
#define LAB_BASE_DIGEST_H

#include "lab/base/blob.h"

#define DIGEST_START 0xcbf29ce484222325U

uint64_t digest_add(uint64_t digest, const void *bytes, size_t size);

/// Adds a plug-in's code and data. Comments in its source, and where that lay, make no difference.
uint64_t digest_add_plugin(uint64_t digest, struct blob plugin);

#endif
