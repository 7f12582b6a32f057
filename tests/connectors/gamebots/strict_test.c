// The checker itself: each fault that is known to upset the Java client must be found.
#include "tests/connectors/gamebots/strict.h"

#include "tests/connectors/gamebots/rig.h"

#include <stdio.h>

static const char sound[] =
    "HELLO_BOT\r\nSHS\r\nNFO {Level DM-a}\r\n"
    "SITC\r\nITC {PickupType X.Gun}\r\nEITC\r\n"
    "SNAV\r\nNAV {Id a.1}\r\nSNGP\r\nINGP {Id a.2} {CollisionR 72}\r\nENGP\r\n"
    "NAV {Id a.2}\r\nSNGP\r\nENGP\r\nENAV\r\nEHS\r\n"
    "CONFCH {Name Al}\r\nINITED\r\nSPW\r\nAIN {PickupType X.Gun}\r\n"
    "BEG {Time 1.00}\r\nEND {Time 1.00}\r\nUPD\r\nSPTH\r\nEPTH\r\n";

FSM_TEST(the_checker_finds_each_fault)
{
    static const char *const faults[][3] = {
        {"HELLO_BOT\r", "HELLO_BOT", "no CR LF"},
        {"NFO {Level DM-a}\r\n", "", "out of order"},
        {"SNGP\r\nINGP", "INGP", "out of order"},
        {"INGP {Id a.2}", "INGP {Id a.3}", "a link to no point"},
        {"AIN {PickupType X.Gun", "AIN {PickupType X.Axe", "a class with no ITC"},
        {"CONFCH", "JOIN\r\nCONFCH", "out of order"},
        {"INITED", "CONFCH\r\nINITED", "out of order"},
        {"EITC", "JOIN\r\nEITC", "out of order"},
        {"EPTH", "PONG\r\nEPTH", "out of order"},
        {"72", "72.00", "the wrong type"},
        {"1.00", "1e0", "the wrong type"},
        {"1.00", "nan", "the wrong type"},
        {"a.1", "a 1", "the wrong type"},
        {"{Name", "{name", "an unknown key"},
        {"Al}", "A}l}", "a malformed attribute"},
        {"UPD", "upd", "an unknown message"},
        {"UPD", "DIE\r\nUPD", "no spawn"},
        {"END", "BEG", "a broken batch"},
    };
    ASSERT_STRICT(sound);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char stream[2 * sizeof sound];
        const char *at = strstr(sound, faults[i][0]);
        snprintf(stream, sizeof stream, "%.*s%s%s", (int)(at - sound), sound, faults[i][1],
                 at + strlen(faults[i][0]));
        ASSERT_CONTAINS(strict_fault(stream), faults[i][2]);
    }
}
