// What a GameBots2004 server says to a bot. It pauses after each batch.
#include "tests/fuzz/arena_server.h"
#include "tests/fuzz/wire.h"

#include <stdlib.h>
#include <string.h>

static bool run(struct fuzz_input input)
{
    while (input.size) {
        const uint8_t *start = input.bytes;
        fuzz_take_until(&input, "\nEND");
        fuzz_take_until(&input, "\n");
        wire_add((struct fuzz_input){start, (size_t)(input.bytes - start)});
        wire_add((struct fuzz_input){0});
    }
    return wire_play("gamebots://127.0.0.1", 12);
}

/// What the arena has had no cause to say by the end of the script.
static const char sequel[] =
    "SPW\nJOIN {Id p} {Name Cy} {Team 0}\nVCH {WaterVolume True}\n"
    "AIN {Id gun} {Type XWeapons.RocketLauncher}\nWUP {Id gun} {PrimaryAmmo 5}\nBEG {Time 1}\n"
    "SLF {BotId me} {Team 1} {Location 660,-308,44} {Health 50} {Weapon gun} {PrimaryAmmo 5}\n"
    "PLR {Id p} {Team 0} {Location 500,-308,44} {Velocity 9,0,0} {Firing 1} {Visible True}\n"
    "PRJ {Id r} {Type XWeapons.RocketProj} {Location 550,-308,44} {Velocity 900,0,0} "
    "{Origin 500,-308,44} {Visible True}\n"
    "FLG {Team 1} {State Held} {Holder p} {Location 500,-308,44} {Visible True}\n"
    "PLS {Id p} {Score 2}\nTES {Team 0} {Score 1}\nEND {Time 1}\n"
    "DAM {Instigator p} {Damage 9}\nKIL {Id p} {Killer me}\nVMS {Id p} {Name Cy} {Text hi}\n"
    "THROWN {Id gun}\nLEFT {Id p}\nGAMERESTART {Finished True}\nBEG {Time 2}\nEND {Time 2}\n"
    "MAPCHANGE\nBEG {Time 3}\nEND {Time 3}\n"
    "HELLO_BOT\nSHS\nNFO {Gametype BotTeamGame} {Level DM-Next} {MaxTeams 2}\nEHS\n"
    "INITED {BotId me}\nSPW\nBEG {Time 0}\nSLF {BotId me} {Location 0,0,0}\nEND {Time 0}\n";

static void sow(void (*keep)(struct fuzz_input seed))
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    gamebots_converse(fuzz_text(gamebots_script), out);
    fseek(out, -(long)strlen("FIN\r\n"), SEEK_CUR);
    fputs(sequel, out);
    fclose(out);
    keep(fuzz_text(text));
    free(text);
}

FUZZ_TARGET(gamebots_client, run, sow, .extra = "gamebots/*.server.txt",
            .words = "\nMAPCHANGE\n \nPASSWORD\n \nPASSWDWRONG\n \nFIN\n \nPAUSED\n \nRESUMED\n "
                     "\nGAMERESTART \nPRJ \nDAM \nDIE \nKIL \nIPK \nAIN \nJOIN \nLEFT \nVMS \nMOV "
                     "True False None")
