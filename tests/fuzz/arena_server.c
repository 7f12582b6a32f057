#include "tests/fuzz/arena_server.h"

#include "connectors/gamebots/server/server.h"

#include <stdlib.h>
#include <string.h>

bot_server *arena_server_create(void)
{
    bot_server_options options = {
        .game = {BOT_MODE_CAPTURE_THE_FLAG, .opponents = "fight,fight",
                 .time_limit = FSM_SECONDS(2)},
        .patience = FSM_SECONDS(3600),
        .drop_after = FSM_SECONDS(3600),
    };
    bot_server *server;
    FUZZ_REQUIRE(bot_server_create("tests/arena/sample.map", &options, &server, NULL) == BOT_OK);
    return server;
}

static void hear(struct gb_client *client, struct fuzz_input lines)
{
    while (lines.size && !client->is_done) {
        size_t size;
        char *room = gb_reader_room(&client->in, &size);
        struct fuzz_input part = fuzz_take(&lines, size);
        memcpy(room, part.bytes, part.size);
        gb_reader_fill(&client->in, part.size);
        for (struct gb_message message;
             !client->is_done && gb_reader_next(&client->in, &message);) {
            gb_client_hear(client, &message);
        }
    }
}

bool gamebots_converse(struct fuzz_input input, FILE *out)
{
    bot_server *server = arena_server_create();
    struct gb_shared shared = {server->host, server->session, .lockstep = true, "sesame"};
    gb_name_level(&shared);
    struct gb_client *client = calloc(1, sizeof *client);
    FUZZ_REQUIRE(client);
    client->shared = &shared;
    gb_client_greet(client);
    bool was_seated = false;
    while (input.size && !client->is_done) {
        hear(client, fuzz_take_until(&input, "\f"));
        was_seated |= client->is_seated;
        gb_client_answer(client);
        gb_client_wake(client);
    }
    gb_client_drop(client);
    fwrite(client->out.bytes, 1, client->out.size, out);
    gb_writer_release(&client->out);
    free(client);
    bot_server_destroy(server);
    return was_seated;
}

const char gamebots_script[] =
    "PASSWORD {Password sesame}\r\n"
    "INIT {Name Ada} {Team 1} {AutoTrace True}\r\n"
    "CONF {VisionTime 0.05} {SynchronousOff False} {SyncNavPointsOff False}\r\n\f"
    "ADDRAY {Id a} {Direction 1,0,0} {Length 250} {FastTrace False} {FloorCorrection True} "
    "{TraceActors True}\r\n"
    "MOVE {FirstLocation 200,-200,50} {SecondLocation 300,-200,50} {FocusTarget sample.Player2}\r\n"
    "MESSAGE {Text hello} {Global True} {TeamIndex 1}\r\n\f"
    "TRACE {Id t} {From 150,-150,50} {To 900,-150,50} {TraceActors True}\r\n"
    "FTRACE {Id f} {To 400,-300,50}\r\n"
    "GETPATH {Id p} {Location 400,-200,50}\r\n"
    "CHECKREACH {Id r} {Location 400,-200,50} {From 150,-150,50}\r\n"
    "SHOOT {Location 300,-200,50} {Target sample.Player1} {Alt False}\r\n\f"
    "TURNTO {Rotation 0,16384,0}\r\nSETWALK {Walk True}\r\nSETCROUCH {Crouch True}\r\n\f"
    "ROTATE {Amount 1000} {Axis Vertical}\r\nCMOVE\r\nSTOPSHOOT\r\nCHANGEWEAPON {Id best}\r\n\f"
    "STOP\r\nREMOVERAY {Id All}\r\nSETNAME {Name Bea}\r\nCHANGETEAM {Team 0}\r\nRESPAWN\r\n\f"
    "PING\r\n\fPING\r\n\fDISCONNECT\r\n";
