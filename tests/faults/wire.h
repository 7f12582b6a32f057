// Bare connections on 127.0.0.1. Any failure here fails the test.
#ifndef TESTS_FAULTS_WIRE_H
#define TESTS_FAULTS_WIRE_H

#include <stdbool.h>
#include <stddef.h>

/// Connects to the port of a URL such as "http://127.0.0.1:80/", and sends `text`.
int wire_call(const char *url, const char *text);

/// False if the other end has closed.
bool wire_send(int socket, const void *bytes, size_t size);

/// Reads until `text` has come, or with NULL until the other end closes. Returns what came, or the
/// start of that, which lasts until the next call.
const char *wire_await(int socket, const char *text);

/// Sends `byte` every few milliseconds until the other end has closed.
void wire_dribble(int socket, char byte);

#endif
