#include "tests/connectors/gamebots/strict.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define ID_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-." DIGITS
#define POSE " Location:v Rotation:r Velocity:v"
#define DAMAGE " DamageType:n Flaming:b CausedByWorld:b DirectDamage:b BulletHit:b VehicleHit:b"
#define AMMO " PrimaryAmmo:i SecondaryAmmo:i"
#define RAY " Id:t From:v To:v Result:b"
#define HIT " HitLocation:v HitNormal:v"
#define FIRE(mode)                                                                          \
    " " mode "FireRate:f " mode "Spread:f " mode "AmmoPerFire:i " mode "InstantHit:b " mode \
    "SplashDamage:b " mode "AmmoType:n " mode "DamageType:n " mode "InitialAmount:i " mode  \
    "MaxAmount:i " mode "MaxRange:f " mode "DamageMin:f " mode "DamageMax:f " mode          \
    "ProjType:n " mode "Damage:f " mode "Speed:f " mode "DamageRadius:f"

/// Messages with their keys, which are ints, floats, bools, vectors, rotations, names or text.
static const struct {
    const char *name, *keys;
} forms[] = {
    {"NFO", " Gametype:t Level:t WeaponStay:b GamePaused:b BotsPaused:b FragLimit:i TimeLimit:i "
            "GoalTeamScore:i MaxTeams:i MaxTeamSize:i RedBaseLocation:v BlueBaseLocation:v"},
    {"ITC", " InventoryType:n PickupType:n ItemCategory:t Amount:i SuperHeal:b Melee:b Sniping:b "
            "UsesAltAmmo:b" FIRE("Pri") FIRE("Sec")},
    {"NAV", " Id:n Location:v Visible:b InvSpot:b Item:n ItemClass:n ItemSpawned:b PlayerStart:b "
            "TeamNumber:i"},
    {"INGP", " Id:n Flags:i CollisionR:i CollisionH:i"},
    {"INV", " Id:n NavPointId:n Location:v Amount:i Type:n Dropped:b Visible:b"},
    {"PLR", " Id:n Name:t Team:i Spectator:b Firing:i Weapon:n Crouched:b" POSE},
    {"CONFCH",
     " Id:n BotId:n Name:t SpeedMultiplier:f VisionTime:f VisionFOV:f LocUpdateMultiplier:i "
     "RotationRate:r ManualSpawn:b AutoTrace:b Invulnerable:b ShowDebug:b ShowFocalPoint:b "
     "DrawTraceLines:b SynchronousOff:b AutoPickupOff:b SyncNavpoints:b"},
    {"INITED", " BotId:n HealthStart:i HealthFull:i HealthMax:i AdrenalineStart:i AdrenalineMax:i "
               "ShieldStrengthStart:i ShieldStrengthMax:i MaxMultiJump:i MultiJumpBoost:i "
               "DamageScaling:f GroundSpeed:f WaterSpeed:f AirSpeed:f LadderSpeed:f AccelRate:f "
               "JumpZ:f MaxFallSpeed:f DodgeSpeedFactor:f DodgeSpeedZ:f AirControl:f"},
    {"SLF", " Id:n BotId:n Weapon:n Name:t FloorLocation:v FloorNormal:v Team:i Health:i Armor:i "
            "SmallArmor:i Adrenaline:i Vehicle:b Shooting:b AltFiring:b Crouched:b Walking:b "
            "Combo:t UDamageTime:f" POSE AMMO},
    {"PRJ",
     " Id:n Type:n Location:v Velocity:v Direction:v Origin:v Speed:f DamageRadius:f ImpactTime:f"},
    {"FLG", " Id:n Team:i State:t Visible:b Location:v Holder:n"},
    {"PLS", " Id:n Score:i Deaths:i"},
    {"TES", " Id:i Team:i Score:i"},
    {"ATR", RAY HIT " HitId:n FastTrace:b FloorCorrection:b TraceActors:b"},
    {"TRC", RAY HIT " HitID:n"},
    {"FTR", RAY},
    {"RCH", " Id:t Reachable:b From:v"},
    {"HRN HRP", " Source:n Type:n Rotation:r Distance:f"},
    {"MUT", " Id:n Name:t"},
    {"UPD", " Loc:v Vel:v Rot:r"},
    {"DIE", " Killer:n" DAMAGE},
    {"KIL", " Id:n Killer:n"},
    {"DAM", " Damage:i Instigator:n" DAMAGE},
    {"HIT", " Id:n Damage:i" DAMAGE},
    {"IPK", " Id:n InventoryId:n Type:n Location:v Amount:i AmountSec:i Dropped:b"},
    {"AIN", " Id:n Type:n PickupType:n"},
    {"CWP", " Id:n Type:n" AMMO},
    {"WUP", " Id:n InventoryType:n" AMMO},
    {"WAL", " Id:n Normal:v Location:v"},
    {"VMS VMT", " Id:n Name:t Text:t ControlServer:b"},
    {"JOIN LEFT", " Id:n Name:t"},
    {"TEAMCHANGE", " Success:b DesiredTeam:i"},
    {"BEG END PONG", " Time:f"},
    {"SPTH", " MessageId:t"},
    {"IPTH", " RouteId:n Location:v"},
    {"HELLO_BOT SHS EHS SMUT EMUT SITC EITC SNAV ENAV SNGP ENGP SMOV EMOV SINV EINV SPLR EPLR EPTH "
     "SPW FIN",
     ""},
};

/// What alone may come after a message. The others allow anything but what belongs in a list.
static const struct {
    const char *names, *next;
    bool only_in_handshake;
} sequels[] = {
    {"HELLO_BOT", "SHS"},
    {"SHS", "NFO"},
    {"SMUT MUT", "MUT EMUT"},
    {"SITC ITC", "ITC EITC", true},
    {"SNAV ENGP", "NAV ENAV"},
    {"NAV", "SNGP", true},
    {"SNGP INGP", "INGP ENGP"},
    {"SMOV", "EMOV"},
    {"SINV INV", "INV EINV", true},
    {"SPLR PLR", "PLR EPLR", true},
    {"EHS", "CONFCH"},
    {"SPTH IPTH", "IPTH EPTH"},
};

struct checker {
    const char *stream;
    char line[8192];
    char name[32], previous[32];
    bool has_handshake, is_inited, is_alive, is_in_batch;
    char *points;  ///< The id of each NAV, between braces.
    char *classes; ///< The pickup class of each ITC so far, likewise.
};

static bool is_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length])) {
            return true;
        }
    }
    return false;
}

static bool are_numbers(const char *text, int count, bool are_real)
{
    for (int i = 1; i <= count; i++) {
        text += *text == '-';
        size_t digits = strspn(text, DIGITS);
        text += digits;
        text += are_real && *text == '.' ? 1 + strspn(text + 1, DIGITS) : 0;
        if (!digits || *text++ != (i < count ? ',' : '\0')) {
            return false;
        }
    }
    return true;
}

static bool is_of_type(const char *value, char type)
{
    return type == 't'   ? !strchr(value, '{')
           : type == 'n' ? *value && !value[strspn(value, ID_LETTERS)]
           : type == 'b' ? is_among(value, "True False true false")
                         : are_numbers(value, strchr("vr", type) ? 3 : 1, strchr("fv", type));
}

static const char *check_attributes(const char *rest, const char *keys)
{
    while (*rest) {
        char key[64];
        char value[1024] = "";
        char entry[80];
        const char *end = strchr(rest, '}');
        if (!end || strncmp(rest, " {", 2) != 0 ||
            sscanf(rest, " {%63[A-Za-z]%*1[ ]%1023[^}]", key, value) < 1) {
            return "a malformed attribute";
        }
        snprintf(entry, sizeof entry, " %s:", key);
        const char *type = strstr(keys, entry);
        if (!type || !is_of_type(value, type[strlen(entry)])) {
            return type ? "a value of the wrong type" : "an unknown key";
        }
        rest = end + 1;
    }
    return NULL;
}

static const char *check_form(const struct checker *checker)
{
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        if (is_among(checker->name, forms[i].name)) {
            return check_attributes(checker->line + strlen(checker->name), forms[i].keys);
        }
    }
    return "an unknown message";
}

static const char *check_order(struct checker *checker)
{
    const char *name = checker->name;
    for (size_t i = 0; i < sizeof sequels / sizeof *sequels; i++) {
        if (is_among(checker->previous, sequels[i].names) && !is_among(name, sequels[i].next) &&
            !(sequels[i].only_in_handshake && checker->has_handshake)) {
            return "out of order";
        }
    }
    bool wants_inited = is_among(checker->previous, "CONFCH") && !checker->is_inited;
    if (is_among(name, "INITED") != wants_inited ||
        is_among(name, "HELLO_BOT") != !*checker->previous) {
        return "out of order";
    }
    if (is_among(name, checker->is_in_batch ? "BEG" : "END SLF HRN HRP")) {
        return "a broken batch";
    }
    if (is_among(name, "UPD") && !checker->is_alive) {
        return "a pose with no spawn";
    }
    checker->has_handshake |= is_among(name, "EHS");
    checker->is_inited |= is_among(name, "INITED");
    checker->is_alive = is_among(name, "SPW") || (checker->is_alive && !is_among(name, "DIE"));
    checker->is_in_batch =
        is_among(name, "BEG") || (checker->is_in_batch && !is_among(name, "END"));
    return NULL;
}

/// Writes the value after `key` between braces, and returns the end of that.
static char *quote(char *to, const char *line, const char *key)
{
    const char *value = strstr(line, key);
    value = value ? value + strlen(key) : "";
    return to + sprintf(to, "{%.*s}", (int)strcspn(value, "}"), value);
}

static const char *check_references(struct checker *checker)
{
    char quoted[sizeof checker->line];
    if (is_among(checker->name, "ITC")) {
        quote(strchr(checker->classes, '\0'), checker->line, "{PickupType ");
    } else if (is_among(checker->name, "INGP")) {
        quote(quoted, checker->line, "{Id ");
        return strstr(checker->points, quoted) ? NULL : "a link to no point";
    } else if (is_among(checker->name, "AIN IPK")) {
        quote(quoted, checker->line, *checker->name == 'A' ? "{PickupType " : "{Type ");
        return strstr(checker->classes, quoted) ? NULL : "a class with no ITC";
    }
    return NULL;
}

static const char *check_lines(struct checker *checker)
{
    const char *fault = NULL;
    for (const char *at = checker->stream; *at && !fault; at += 2) {
        size_t length = strcspn(at, "\r\n");
        snprintf(checker->line, sizeof checker->line, "%.*s", (int)length, at);
        memcpy(checker->previous, checker->name, sizeof checker->name);
        snprintf(checker->name, sizeof checker->name, "%.*s", (int)strcspn(at, " \r\n"), at);
        at += length;
        if (strncmp(at, "\r\n", 2) != 0) {
            return "no CR LF";
        }
        fault = check_form(checker);
        fault = fault ? fault : check_order(checker);
        fault = fault ? fault : check_references(checker);
    }
    return fault;
}

const char *strict_fault(const char *stream)
{
    static char verdict[300];
    struct checker checker = {.stream = stream,
                              .points = calloc(strlen(stream) + 1, 1),
                              .classes = calloc(strlen(stream) + 1, 1)};
    const char *fault = "out of memory";
    if (checker.points && checker.classes) {
        char *end = checker.points;
        for (const char *at = stream; (at = strstr(at, "\nNAV ")) && end; at++) {
            const char *line_end = strchr(at + 1, '\n');
            bool is_listed = line_end && strncmp(line_end, "\nSNGP", 5) == 0;
            end = is_listed ? quote(end, at, "{Id ") : end;
        }
        fault = check_lines(&checker);
    }
    snprintf(verdict, sizeof verdict, "%s: %.200s", fault ? fault : "", checker.line);
    free(checker.points);
    free(checker.classes);
    return fault ? verdict : "";
}
