// Laser tag: a whole game and its connector, as a plug-in. docs/connectors.md is the guide.
//
//     botwright run hunter duelist --server plugin:laser_tag.c --seconds 60
//
// Four hits put a player out and give the last shooter a point. The player is back at once,
// somewhere else. The game's own opponent, "dummy", just stands there.
#include <botwright/game_plugin.h>

#include <stdlib.h>
#include <string.h>

#define TICK FSM_MS(50)
#define CELL 96.0F   // a player is 30 wide
#define WAIST 24.0F  // the height of a player's position
#define RADIUS 20.0F // within which a beam hits, and a player takes a pack

enum {
    COLUMNS = 15,
    ROWS = 9,
    CELLS = COLUMNS * ROWS
};
enum {
    SEATS = 8,
    PACKS = 2,
    EVENTS = 4 * SEATS,
    LASER = 1,
    HEALTH = 100
};

// clang-format off
static const char map[CELLS + 1] = // '+' is a health pack
    "###############"
    "#.....#.......#"
    "#.##..#..###..#"
    "#.#+..........#"
    "#.....###.....#"
    "#..........+#.#"
    "#..###..#..##.#"
    "#.......#.....#"
    "###############";
// clang-format on

struct player {
    struct game *game;
    char name[BOT_NAME_SIZE];
    bot_self body; ///< Not alive once the player has left.
    bot_command command;
    bool has_acted;
    fsm_time loaded_at;
    int deaths;
    bot_event events[EVENTS]; ///< Of this tick.
    size_t event_count;

    struct { // What its observation points to, which must last until its own next sense().
        bot_player players[SEATS];
        bot_score scores[SEATS];
        bot_item packs[PACKS];
        bot_event events[EVENTS];
    } told;
};

struct game {
    bot_game_options rules;
    uint64_t chance;
    fsm_time time;
    struct player players[SEATS];
    size_t player_count;
    bot_item packs[PACKS];
    fsm_time pack_due[PACKS];
    bot_level level;
    bot_node nodes[1 + CELLS];
    bot_link links[4 * CELLS];
};

// The level. Cell N is node N + 1, since node 0 means "nowhere".

static bot_vec centre_of(int cell)
{
    int row = cell / COLUMNS, column = cell % COLUMNS;
    return (bot_vec){((float)column + 0.5F) * CELL, ((float)row + 0.5F) * CELL, WAIST};
}

static uint32_t locate(const void *user, bot_vec point)
{
    (void)user;
    if (!(point.x >= 0 && point.x < COLUMNS * CELL && point.y >= 0 && point.y < ROWS * CELL)) {
        return 0; // NaN too
    }
    int cell = (int)(point.y / CELL) * COLUMNS + (int)(point.x / CELL);
    return map[cell] == '#' ? 0 : (uint32_t)cell + 1;
}

static float trace(const void *user, bot_vec from, bot_vec to)
{
    bot_vec line = bot_vec_sub(to, from);
    float steps = ceilf(bot_vec_length(bot_vec_flat(line)) / 8);
    for (int step = 1; (float)step <= steps; step++) {
        if (!locate(user, bot_vec_add(from, bot_vec_scale(line, (float)step / steps)))) {
            return (float)(step - 1) / steps;
        }
    }
    return 1;
}

static void add_floor(struct game *game, int cell)
{
    bot_level *level = &game->level;
    bot_vec centre = centre_of(cell), half = {CELL / 2, CELL / 2, 0};
    bot_node *node = &game->nodes[cell + 1];
    *node = (bot_node){centre, bot_vec_sub(centre, half), bot_vec_add(centre, half),
                       (uint32_t)level->link_count, .has_floor = true};
    const int neighbours[] = {cell - 1, cell + 1, cell - COLUMNS, cell + COLUMNS};
    for (const int *next = neighbours; next < neighbours + 4; next++) {
        if (map[*next] != '#') {
            game->links[level->link_count++] =
                (bot_link){(uint32_t)*next + 1, BOT_LINK_WALK, centre, centre_of(*next),
                           CELL / level->run_speed};
            node->link_count++;
        }
    }
    if (map[cell] == '+') {
        game->packs[level->item_count++] = (bot_item){{(uint32_t)(SEATS + cell)},
                                                      "health",
                                                      BOT_ITEM_HEALTH,
                                                      centre,
                                                      .amount = 50,
                                                      .limit = HEALTH,
                                                      .respawn = FSM_SECONDS(15)};
    }
}

static void build_level(struct game *game)
{
    game->level = (bot_level){
        "the hall",
        .run_speed = 320,
        .weapons[LASER] = {BOT_WEAPON_HITSCAN, "laser", HEALTH / 4, FSM_MS(500), .range = 800},
        .items = game->packs,
        .nodes = game->nodes,
        .node_count = 1 + CELLS,
        .links = game->links,
        .locate = locate,
        .trace = trace,
    };
    for (int cell = 0; cell < CELLS; cell++) {
        if (map[cell] != '#') {
            add_floor(game, cell);
        }
    }
}

// The rules. All chance comes from the seed, so that a game can be played again.

static int draw(struct game *game, int count)
{
    game->chance = game->chance * 6364136223846793005U + 1442695040888963407U;
    return (int)(game->chance >> 33) % count;
}

static void tell(struct player *player, bot_event_kind kind, bot_id other, const char *name,
                 int amount)
{
    bot_event *event = &player->events[player->event_count++];
    *event = (bot_event){kind, other, amount};
    bot_text_copy(event->name, sizeof event->name, name);
}

static void spawn(struct player *player)
{
    int cell = 0;
    while (map[cell] != '.') {
        cell = draw(player->game, CELLS);
    }
    player->body.position = centre_of(cell);
    player->body.health = HEALTH;
    tell(player, BOT_EVENT_SPAWNED, (bot_id){0}, "", 0);
}

static void walk(struct game *game, struct player *player)
{
    bot_self *body = &player->body;
    bot_vec move = bot_vec_flat(player->command.move), from = body->position;
    float length = bot_vec_length(move), seconds = (float)fsm_time_seconds(TICK);
    if (isfinite(length)) { // A bot may send any numbers.
        bot_vec step = bot_vec_scale(move, game->level.run_speed * seconds / fmaxf(length, 1));
        bot_vec *at = &body->position;
        at->x += locate(NULL, (bot_vec){at->x + step.x, at->y}) ? step.x : 0;
        at->y += locate(NULL, (bot_vec){at->x, at->y + step.y}) ? step.y : 0;
    }
    body->velocity = bot_vec_scale(bot_vec_sub(body->position, from), 1 / seconds);
    if (isfinite(player->command.facing.yaw)) {
        body->facing.yaw = bot_angle_wrap(player->command.facing.yaw);
    }
}

static void take_packs(struct game *game, struct player *player)
{
    bot_self *body = &player->body;
    for (size_t i = 0; i < PACKS; i++) {
        const bot_item *pack = &game->packs[i];
        if (game->time >= game->pack_due[i] && body->health < HEALTH &&
            bot_distance(body->position, pack->position) < 2 * RADIUS) {
            body->health =
                body->health + pack->amount < HEALTH ? body->health + pack->amount : HEALTH;
            game->pack_due[i] = game->time + pack->respawn;
            tell(player, BOT_EVENT_PICKED_UP, pack->id, pack->name, pack->amount);
        }
    }
}

/// The nearest player in the beam, or NULL.
static struct player *find_target(struct game *game, const bot_self *shooter)
{
    bot_vec beam = bot_angles_direction(shooter->facing);
    float nearest = game->level.weapons[LASER].range;
    struct player *target = NULL;
    for (struct player *other = game->players; other < game->players + game->player_count;
         other++) {
        bot_vec offset = bot_vec_sub(other->body.position, shooter->position);
        float along = bot_vec_dot(offset, beam);
        if (other->body.alive && along > 0 && along < nearest &&
            bot_distance(offset, bot_vec_scale(beam, along)) < RADIUS &&
            trace(NULL, shooter->position, other->body.position) == 1) {
            nearest = along;
            target = other;
        }
    }
    return target;
}

static void shoot(struct game *game, struct player *player)
{
    const bot_weapon *laser = &game->level.weapons[LASER];
    if (!player->command.fire || game->time < player->loaded_at) {
        return;
    }
    player->loaded_at = game->time + laser->refire;
    struct player *target = find_target(game, &player->body);
    if (!target || target->body.health <= 0) {
        return;
    }
    target->body.health -= laser->damage;
    tell(target, BOT_EVENT_DAMAGED, player->body.id, player->name, laser->damage);
    if (target->body.health <= 0) {
        player->body.score++;
        target->deaths++;
        tell(player, BOT_EVENT_KILLED, target->body.id, target->name, 0);
        tell(target, BOT_EVENT_DIED, player->body.id, player->name, 0);
    }
}

/// Everyone shoots before anyone moves or is put out, so that no seat has the first shot.
static void play_tick(struct game *game)
{
    struct player *first = game->players, *end = first + game->player_count;
    game->time += TICK;
    for (struct player *player = first; player < end; player++) {
        player->event_count = 0;
        player->has_acted = false;
    }
    for (struct player *player = first; player < end; player++) {
        shoot(game, player);
    }
    for (struct player *player = first; player < end; player++) {
        if (player->body.health <= 0) {
            spawn(player);
        } else if (player->body.alive) {
            walk(game, player);
            take_packs(game, player);
        }
    }
}

static bot_result result_of(const struct player *player)
{
    const struct game *game = player->game;
    int own = player->body.score, best_other = 0, limit = game->rules.score_limit;
    for (const struct player *other = game->players; other < game->players + game->player_count;
         other++) {
        if (other != player && other->body.score > best_other) {
            best_other = other->body.score;
        }
    }
    bool is_over = (game->rules.time_limit && game->time >= game->rules.time_limit) ||
                   (limit && (own >= limit || best_other >= limit));
    return !is_over           ? BOT_RESULT_UNFINISHED
           : own > best_other ? BOT_RESULT_WON
           : own < best_other ? BOT_RESULT_LOST
                              : BOT_RESULT_DRAW;
}

// The connector: one for each bot. It tells of everything, and the library hides what the bot
// cannot see.

static void describe_players(struct player *own, bot_observation *seen)
{
    for (size_t seat = 0; seat < own->game->player_count; seat++) {
        const struct player *player = &own->game->players[seat];
        const bot_self *body = &player->body;
        bot_score *score = &own->told.scores[seen->score_count++];
        *score = (bot_score){body->id, .score = body->score};
        memcpy(score->name, player->name, sizeof score->name);
        if (player != own && body->alive) {
            bot_player *other = &own->told.players[seen->player_count++];
            *other =
                (bot_player){body->id, .position = body->position, body->velocity, body->facing,
                             LASER,    player->command.fire};
            memcpy(other->name, player->name, sizeof other->name);
        }
    }
}

static bot_status sense(void *user, bot_observation *seen, bot_error *error)
{
    (void)error;
    struct player *own = user;
    struct game *game = own->game;
    // Bots are ticked in turn, so when one comes back for more, all have acted.
    if (own->has_acted && !result_of(own)) {
        play_tick(game);
    }
    *seen = (bot_observation){
        .time = game->time,
        .level = &game->level,
        .features = BOT_FEATURE_BODY | BOT_FEATURE_ROUTES | BOT_FEATURE_ITEMS | BOT_FEATURE_WEAPONS,
        .result = result_of(own),
        .over = result_of(own) != BOT_RESULT_UNFINISHED,
        .self = own->body,
        .players = own->told.players,
        .scores = own->told.scores,
        .items = own->told.packs,
        .events = memcpy(own->told.events, own->events, own->event_count * sizeof *own->events),
        .event_count = own->event_count,
    };
    seen->self.eye = bot_vec_add(own->body.position, (bot_vec){0, 0, 26});
    describe_players(own, seen);
    for (size_t i = 0; i < PACKS; i++) {
        if (game->time >= game->pack_due[i]) {
            own->told.packs[seen->item_count++] = game->packs[i];
        }
    }
    return BOT_OK;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    (void)error;
    struct player *own = user;
    own->command = (bot_command){command->move, command->facing, .fire = command->fire};
    own->has_acted = true;
    return BOT_OK;
}

static void leave(void *user)
{
    struct player *own = user;
    own->body.alive = own->command.fire = false;
}

// The host: one for the game

static bot_status add_player(struct game *game, size_t seat, const char *name, bot_team team,
                             bot_error *error)
{
    if (seat >= SEATS || team) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "laser tag has %d seats and no teams", SEATS);
    }
    struct player *player = &game->players[game->player_count++];
    *player = (struct player){game, .body = {{(uint32_t)seat + 1},
                                             .alive = true,
                                             .on_ground = true,
                                             .weapon = LASER,
                                             .has_weapon[LASER] = true,
                                             .ammo[LASER] = -1}};
    bot_text_copy(player->name, sizeof player->name, name);
    spawn(player);
    return BOT_OK;
}

static bot_status join(void *user, size_t seat, const bot_join_options *options,
                       bot_connector *connector, bot_error *error)
{
    struct game *game = user;
    bot_status status = add_player(game, seat, options->name, options->team, error);
    if (status == BOT_OK) {
        *connector = (bot_connector){"laser tag", sense, act, leave, &game->players[seat]};
    }
    return status;
}

static bot_status add_opponent(void *user, size_t seat, const char *opponent, bot_team team,
                               bot_error *error)
{
    return strcmp(opponent, "dummy") == 0
               ? add_player(user, seat, "Dummy", team, error)
               : bot_fail(error, BOT_ERROR_ARGUMENT,
                          "laser tag has the opponent \"dummy\", and no \"%s\"", opponent);
}

static bot_status standing(void *user, size_t seat, bot_standing *standing, bot_error *error)
{
    (void)error;
    const struct player *player = &((struct game *)user)->players[seat];
    int score = player->body.score;
    *standing = (bot_standing){result_of(player), score, .kills = score, player->deaths};
    return BOT_OK;
}

static void reseed(void *user, uint64_t seed)
{
    ((struct game *)user)->chance = seed;
}

static bot_status open_game(const char *place, const bot_join_options *options, bot_game_host *host,
                            bot_error *error)
{
    const bot_game_options *rules = &options->game;
    const char *lack = *place                               ? "other maps"
                       : rules->mode != BOT_MODE_DEATHMATCH ? "other modes"
                       : rules->log_path                    ? "log"
                       : rules->speed > 0                   ? "clock of its own"
                                                            : NULL;
    if (lack) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "laser tag has no %s", lack);
    }
    struct game *game = calloc(1, sizeof *game);
    if (!game) {
        return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
    }
    game->rules = *rules;
    game->chance = rules->seed;
    build_level(game);
    *host = (bot_game_host){.join = join,
                            .add_opponent = add_opponent,
                            .standing = standing,
                            .close = free,
                            .user = game,
                            .reseed = reseed};
    return BOT_OK;
}

static const bot_game_def laser_tag = {.open = open_game, .is_lockstep = true};
BOT_EXPORT_GAME(laser_tag);
