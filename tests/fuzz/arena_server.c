#include "tests/fuzz/arena_server.h"

#include "connectors/gamebots/guest.h"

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

static void hear(struct gb_guest *guest, struct fuzz_input lines)
{
    while (lines.size && !guest->is_done) {
        size_t size;
        char *room = gb_reader_room(&guest->in, &size);
        struct fuzz_input part = fuzz_take(&lines, size);
        memcpy(room, part.bytes, part.size);
        gb_reader_fill(&guest->in, part.size);
        for (struct gb_message message; !guest->is_done && gb_reader_next(&guest->in, &message);) {
            gb_guest_hear(guest, &message);
        }
    }
}

bool gamebots_converse(struct fuzz_input input, FILE *out)
{
    bot_server *server = arena_server_create();
    struct gb_house house = {server->host, server->session, .lockstep = true, "sesame"};
    gb_name_level(&house);
    struct gb_guest *guest = calloc(1, sizeof *guest);
    FUZZ_REQUIRE(guest);
    guest->house = &house;
    gb_guest_greet(guest);
    bool was_seated = false;
    while (input.size && !guest->is_done) {
        hear(guest, fuzz_take_until(&input, "\f"));
        was_seated |= guest->is_seated;
        gb_guest_answer(guest);
        gb_guest_wake(guest);
    }
    gb_guest_dismiss(guest);
    fwrite(guest->out.bytes, 1, guest->out.size, out);
    gb_writer_release(&guest->out);
    free(guest);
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
