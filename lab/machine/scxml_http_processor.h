// SCXML's Basic HTTP event I/O processor. docs/ecmascript.md describes its messages.
//
// Requests are served only while it waits and while it sends, so they reach the host on the
// executors' own thread, and a chart can post to itself.
#ifndef LAB_MACHINE_SCXML_HTTP_PROCESSOR_H
#define LAB_MACHINE_SCXML_HTTP_PROCESSOR_H

#include <botwright/bot/base.h>
#include <botwright/fsm/scxml.h>

struct http_processor;

/// Listens on a free port of 127.0.0.1.
bot_status http_processor_create(struct http_processor **processor, bot_error *error);
void http_processor_destroy(struct http_processor *processor);

/// For the host's options.
const fsm_scxml_processor *http_processor_interface(const struct http_processor *processor);

/// Names the host that gets the messages. It must be there before any wait or send.
void http_processor_attach(struct http_processor *processor, fsm_scxml_host *host);

/// Waits at most `timeout`, or without end if that is negative, until there are requests to serve
/// or the descriptor `input` (-1 for none) can be read. Answers whether it can.
bool http_processor_wait(struct http_processor *processor, fsm_time timeout, int input);

#endif
