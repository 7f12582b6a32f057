#include "tests/fuzz/openarena_server.h"

#include "connectors/openarena/common/little_endian.h"
#include "lab/study/import.h"
#include "tests/connectors/openarena/mock.h"
#include "tests/fuzz/wire.h"

#include <stdlib.h>

static const char entities[] =
    "{ classname func_door model *1 angle 90 lip 4 team pair targetname gate spawnflags 0 }\n"
    "{ classname func_button model *2 angle -1 health 0 target relay }\n"
    "{ classname target_relay targetname relay target gate }\n"
    "{ classname func_plat model *3 height 200 targetname up }\n"
    "{ classname trigger_multiple model *4 origin \"-130 120 20\" target up }\n"
    "{ classname func_train model *5 target a }\n"
    "{ classname path_corner targetname a target b origin \"0 0 0\" }\n"
    "{ classname path_corner targetname b target a origin \"0 90 0\" }\n"
    "{ classname trigger_push model *4 target apex }\n"
    "{ classname target_position targetname apex origin \"80 0 90\" }\n";

static struct openarena_game game;
static FILE *demo;                 // If the script goes there, and not over the wire.
static struct fuzz_input demo_end; // The script's last datagram, as it is.

struct openarena_game openarena_usual_game(void)
{
    static struct openarena_game usual;
    if (!usual.script.bytes) {
        struct oa_file bsp = map_bsp_with(entities), aas = map_aas_for(&bsp);
        usual = (struct openarena_game){
            openarena_script(OA_GAME_FREE_FOR_ALL), {bsp.bytes, bsp.size}, {aas.bytes, aas.size}};
    }
    return usual;
}

STAND_IN(bot_status, oa_archives_open, (struct oa_archives * *archives, bot_error *error))
{
    (void)error;
    *archives = NULL;
    return BOT_OK;
}

STAND_IN(bot_status, oa_archives_read,
         (const struct oa_archives *archives, const char *name, struct oa_file *file,
          bot_error *error))
{
    (void)archives;
    bool is_bsp = strcmp(name, "maps/room.bsp") == 0 || strcmp(name, "maps/bare.bsp") == 0;
    *file = (struct oa_file){"fuzz"};
    if (!is_bsp && strcmp(name, "maps/room.aas") != 0) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "there is no %s", name);
    }
    file->bytes = (uint8_t *)fuzz_string(is_bsp ? game.bsp : game.aas);
    file->size = is_bsp ? game.bsp.size : game.aas.size;
    return BOT_OK;
}

/// What the script lacks is zeros.
static void *take(struct fuzz_input *script, void *value, size_t size)
{
    struct fuzz_input part = fuzz_take(script, size);
    return memcpy(memset(value, 0, size), part.bytes, part.size);
}

static uint32_t take_word(struct fuzz_input *script)
{
    return *(uint32_t *)take(script, &(uint32_t){0}, sizeof(uint32_t));
}

/// The caller frees it.
static char *take_string(struct fuzz_input *script)
{
    size_t length = strnlen((const char *)script->bytes, script->size);
    return fuzz_string(fuzz_take(script, length / 4 * 4 + 4));
}

static void send_text(const char *text)
{
    char datagram[OA_MAX_DATAGRAM];
    snprintf(datagram, sizeof datagram, "\xff\xff\xff\xff%s", text);
    wire_add(fuzz_text(datagram));
}

static void send_message(struct oa_writer *writer, uint32_t sequence)
{
    size_t size = oa_writer_finish(writer);
    writer->bit = 0;
    if (demo) {
        fwrite((uint32_t[]){sequence, (uint32_t)size}, OA_RECORD_HEAD, 1, demo);
        fwrite(writer->bytes, 1, size, demo);
        return;
    }
    oa_scramble(writer->bytes, size, OA_SERVER_PLAIN_BYTES, SCRIPT_CHALLENGE ^ sequence, "");
    bool is_split = size >= OA_FRAGMENT_SIZE;
    size_t header = is_split ? 8 : 4;
    for (size_t offset = 0; offset <= size; offset += OA_FRAGMENT_SIZE) {
        size_t length = size - offset < OA_FRAGMENT_SIZE ? size - offset : OA_FRAGMENT_SIZE;
        uint8_t packet[OA_MAX_DATAGRAM];
        oa_put_u32(packet, sequence | (is_split ? OA_FRAGMENT_BIT : 0));
        oa_put_u16(packet + 4, (uint32_t)offset);
        oa_put_u16(packet + 6, (uint32_t)length);
        memcpy(packet + header, writer->bytes + offset, length);
        wire_add((struct fuzz_input){packet, header + length});
    }
    wire_add((struct fuzz_input){0});
}

static void follow(struct fuzz_input script)
{
    static uint8_t message[OA_MAX_MESSAGE];
    struct oa_writer writer = {message, sizeof message};
    for (uint32_t sequence = 0; script.size;) {
        uint32_t step = take_word(&script);
        char *text = step == SCRIPT_STRING || step == SCRIPT_TEXT ? take_string(&script) : NULL;
        if (step >= 1 && step <= 32) {
            oa_write(&writer, take_word(&script), step);
        } else if (step == SCRIPT_STRING) {
            oa_write_string(&writer, text);
        } else if (step == SCRIPT_PLAYER) {
            struct oa_player player;
            mock_write_player(&writer, take(&script, &player, sizeof player));
        } else if (step == SCRIPT_ENTITY) {
            struct oa_entity entity;
            mock_write_entity(&writer, take(&script, &entity, sizeof entity));
        } else if (step == SCRIPT_SEND) {
            send_message(&writer, ++sequence);
        } else if (step == SCRIPT_TEXT && !demo) {
            send_text(text);
        } else if (step == SCRIPT_DATAGRAM) {
            struct fuzz_input bytes = fuzz_take(&script, take_word(&script));
            demo ? (void)(demo_end = bytes) : wire_add(bytes);
        }
        free(text);
    }
}

bool openarena_play(struct openarena_game given)
{
    game = given;
    follow(game.script);
    return wire_play("openarena://127.0.0.1", 12);
}

bool openarena_import(struct openarena_game given)
{
    struct blob_stream stream;
    FUZZ_REQUIRE(blob_stream_open(&stream));
    game = given;
    demo = stream.out;
    demo_end = fuzz_text("");
    follow(game.script);
    fwrite(demo_end.bytes, 1, demo_end.size, demo);
    demo = NULL;
    FUZZ_REQUIRE(blob_stream_close(&stream));
    struct import import = {
        {fuzz_copy((struct fuzz_input){(uint8_t *)stream.bytes, stream.size}), stream.size},
        "fuzz"};
    import_demo(&import, &(bot_error){0});
    free(import.demo.bytes);
    free(stream.bytes);
    return import.ticks > 0;
}
