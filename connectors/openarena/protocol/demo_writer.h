// Writing what a server sends as a demo, which the game's own client plays.
#ifndef CONNECTORS_OPENARENA_PROTOCOL_DEMO_WRITER_H
#define CONNECTORS_OPENARENA_PROTOCOL_DEMO_WRITER_H

#include "connectors/openarena/protocol/socket.h"
#include "connectors/openarena/protocol/stream.h"

/// A demo is a row of records: a message's sequence and size, in 32 bits each, and the message.
#define OA_RECORD_HEAD 8
#define OA_DEMO_END UINT32_MAX ///< As both numbers.

struct oa_demo_writer;

/// The file is left as it is until oa_demo_writer_commit().
bot_status oa_demo_writer_open(const char *path, struct oa_demo_writer **writer, bot_error *error);

/// Ends the demo. Accepts NULL.
void oa_demo_writer_close(struct oa_demo_writer *writer);

/// Lets the demo take an earlier file's place. Only the first call counts.
bot_status oa_demo_writer_commit(struct oa_demo_writer *writer, bot_error *error);

/// Adds the message that the stream has just read.
bot_status oa_demo_writer_add(struct oa_demo_writer *writer, const struct oa_inbox *inbox,
                              const struct oa_stream *stream, const struct oa_update *update,
                              bot_error *error);

/// Has the client print these lines as it shows the next snapshot.
void oa_demo_writer_caption(struct oa_demo_writer *writer, const char *lines);

/// Whether a file that begins with these bytes was written here, and not by the game.
bool oa_demo_is_ours(const uint8_t head[static 2 * OA_RECORD_HEAD]);

#endif
