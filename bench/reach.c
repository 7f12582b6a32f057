// Sends a bot to every routable item on OpenArena's maps, and reports the share that it reaches.
//
//     build/bench/reach [-v] [-t] [-r] [-f] [-j JOBS] [MAP...]
//
// -v explains each miss, and -t traces every tick. -r takes the items in random order rather than
// the nearest first, and with -f the bot faces the map's origin throughout. docs/navigation.md has
// the method.
#include "connectors/openarena/common/text.h"
#include "connectors/openarena/connector.h"
#include "connectors/openarena/map/level.h"

#include <botwright/bot/client.h>
#include <botwright/bot/navigation.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define MAX_MAPS 512
#define MAX_JOBS 16
#define MAX_RESPAWNS 30 // in a row, in search of a spawn point from which a route leads on

// The game's own measures.
#define PICKUP_RANGE 36.0F
#define ITEM_DEPTH 9.0F // an item lies so far below the middle of a player who stands on it

struct tally {
    int routable, reached, died, late, refused, unroutable;
    int takeable, logged;     ///< Of those reached.
    double seconds, estimate; ///< Of the trips that succeeded.
};

struct bench {
    bool verbose, tracing, shuffled, distracted;
    char maps[MAX_MAPS][BOT_NAME_SIZE];
    size_t map_count;
    atomic_size_t next_map;
    struct tally tallies[MAX_MAPS];
    atomic_bool failed;
};

/// One bot on one map.
struct tour {
    const struct bench *bench;
    struct tally *tally;
    FILE *report;
    FILE *log; ///< The server's.
    bot_connector connector;
    bot_client *client;
    bot_agent *me;
    bot_observation seen;
    bot_error error;

    struct oa_aas *graph; ///< As the map's file has it, whatever the bot makes of it.
    bool *reachable;      ///< For each of its nodes.
    bool pending[OA_ENTITY_NUMBERS];
};

// The bot: one state, which goes where its context says.

struct errand {
    const bot_item *item;
    bool distracted;
};

static fsm_outcome run_errand(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    const struct errand *errand = me->context;
    if (errand->item) {
        bot_go_to(me, errand->item->position);
    } else {
        bot_halt(me);
    }
    if (errand->distracted) {
        bot_face(me, (bot_vec){0});
    }
    return FSM_CONTINUE;
}

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour errand = {"errand", .run = run_errand};
    fsm_builder_add_state(builder, &(fsm_state_def){.name = "errand", .behaviour = &errand});
    fsm_builder_set_initial(builder, "errand");
}

static const bot_def runner = {"runner", sizeof(struct errand), .build = build};

// What is routable

static void flood(const struct oa_aas *graph, uint32_t node, bool *reachable)
{
    if (!node || reachable[node]) {
        return;
    }
    reachable[node] = true;
    for (uint32_t i = 0; i < graph->nodes[node].link_count; i++) {
        flood(graph, graph->links[graph->nodes[node].first_link + i].to, reachable);
    }
}

/// A player who appears in the air falls to the first node that has links.
static void flood_from(struct tour *tour, bot_vec point)
{
    uint32_t node = 0;
    for (int fall = 0; fall < 32 && !tour->graph->nodes[node].link_count; fall++) {
        node = oa_aas_locate(tour->graph, point);
        point.z -= 32;
    }
    flood(tour->graph, node, tour->reachable);
}

static bool is_reachable(const struct tour *tour, const bot_item *item)
{
    return tour->reachable[oa_aas_locate(tour->graph, item->position)];
}

static void list_routable(struct tour *tour)
{
    const struct oa_level *level = tour->seen.level->user;
    const char *cursor = oa_bsp_entities(level->bsp);
    char name[OA_VALUE_SIZE];
    for (const char *block; (block = oa_next_block(&cursor));) {
        oa_block_text(block, "classname", name);
        if (strcmp(name, "info_player_deathmatch") == 0 || strcmp(name, "info_player_start") == 0) {
            flood_from(tour, oa_block_point(block, "origin"));
        }
    }
    for (size_t i = 0; i < level->shown.item_count; i++) {
        tour->pending[i] = is_reachable(tour, &level->items[i]);
        ++*(tour->pending[i] ? &tour->tally->routable : &tour->tally->unroutable);
    }
}

static bool load_graph(struct tour *tour, const char *map)
{
    char name[2 * BOT_NAME_SIZE];
    snprintf(name, sizeof name, "maps/%s.aas", map);
    struct oa_archives *archives;
    struct oa_file file = {0};
    bool loaded = !oa_archives_open(&archives, &tour->error) &&
                  !oa_archives_read(archives, name, &file, &tour->error) &&
                  !oa_aas_load(&file, &tour->graph, &tour->error);
    free(file.bytes);
    oa_archives_close(archives);
    tour->reachable = loaded ? calloc(tour->graph->node_count, sizeof(bool)) : NULL;
    return tour->reachable;
}

// Playing

static void describe(FILE *report, const bot_self *self, const bot_link *link)
{
    static const char *const kinds[] = {"walk",  "crouch", "ledge",    "barrier",  "gap", "swim",
                                        "shore", "ladder", "teleport", "jump pad", "lift"};
    fprintf(report, "at (%.0f %.0f %.0f)", self->position.x, self->position.y, self->position.z);
    if (link) {
        fprintf(report, " on %s (%.0f %.0f %.0f) to (%.0f %.0f %.0f) in node %u%s",
                kinds[link->kind], link->start.x, link->start.y, link->start.z, link->end.x,
                link->end.y, link->end.z, link->to, link->mover ? " by a mover" : "");
    }
}

static void trace(const struct tour *tour, const bot_command *command)
{
    const bot_self *self = &tour->seen.self;
    fprintf(tour->report, "    %.2f %s%s speed (%.0f %.0f %.0f) move (%.2f %.2f %.2f)%s ",
            fsm_time_seconds(tour->seen.time), self->on_ground ? "ground" : "air",
            self->in_water ? " water" : "", self->velocity.x, self->velocity.y, self->velocity.z,
            command->move.x, command->move.y, command->move.z, command->jump ? " jump" : "");
    describe(tour->report, self, bot_route_link(tour->me, 0));
    fputc('\n', tour->report);
}

static bool observe(struct tour *tour)
{
    return !tour->connector.sense(tour->connector.user, &tour->seen, &tour->error) &&
           !bot_client_observe(tour->client, &tour->seen, &tour->error);
}

/// Answers the present tick and waits for the next. False if the game has failed.
static bool tick(struct tour *tour, const bot_item *goal)
{
    *(struct errand *)tour->me->context = (struct errand){goal, tour->bench->distracted};
    const bot_command *command = bot_client_decide(tour->client);
    if (tour->bench->tracing && tour->seen.self.alive) {
        trace(tour, command);
    }
    return !tour->error.status &&
           !tour->connector.act(tour->connector.user, command, &tour->error) && observe(tour);
}

/// Waits until the bot is alive and has something under its feet, or has been falling for long.
static void settle(struct tour *tour)
{
    const bot_self *self = &tour->seen.self;
    for (int falling = 0; falling < 200; falling += self->alive) {
        if ((self->alive && (self->on_ground || self->in_water)) || !tick(tour, NULL)) {
            return;
        }
    }
}

static void respawn(struct tour *tour)
{
    fsm_time deadline = tour->seen.time + FSM_SECONDS(5);
    oa_client_command(oa_connector_client(&tour->connector), "kill");
    while (tour->seen.self.alive && tour->seen.time < deadline && tick(tour, NULL)) {
    }
}

static bool is_in_range(const bot_self *self, const bot_item *item)
{
    bot_vec gap = bot_vec_sub(self->position, item->position);
    return self->alive && fabsf(gap.x) <= PICKUP_RANGE && fabsf(gap.y) <= PICKUP_RANGE &&
           fabsf(gap.z + ITEM_DEPTH) <= PICKUP_RANGE;
}

/// Whether the server shows the item, and would hand it over.
static bool is_takeable(const struct tour *tour, const bot_item *item)
{
    for (size_t i = 0; i < tour->seen.item_count; i++) {
        if (bot_id_equal(tour->seen.items[i].id, item->id)) {
            bot_item there = *item;
            there.available = true;
            return bot_view_can_take(tour->me->view, &there);
        }
    }
    return false;
}

/// Reads the server's log to its end, and tells whether such an item was picked up in that part.
static bool log_has_pickup(FILE *log, const bot_item *item)
{
    char wanted[2 * BOT_NAME_SIZE];
    snprintf(wanted, sizeof wanted, " Item: 0 %s\n", item->name);
    bool found = false;
    clearerr(log);
    for (char line[2048]; fgets(line, sizeof line, log);) {
        found |= strstr(line, wanted) != NULL;
    }
    return found;
}

static void note_miss(struct tour *tour, const bot_item *item, const char *why,
                      const bot_self *self, const bot_link *link)
{
    if (tour->bench->verbose) {
        fprintf(tour->report, "  %s (%.0f %.0f %.0f): %s ", item->name, item->position.x,
                item->position.y, item->position.z, why);
        describe(tour->report, self, link);
        fputc('\n', tour->report);
    }
}

static void attempt(struct tour *tour, const bot_item *item)
{
    struct tally *tally = tour->tally;
    const bot_self *self = &tour->seen.self;
    float estimate = bot_travel_seconds(tour->me, item->position);
    fsm_time start = tour->seen.time, deadline = start + FSM_SECONDS(3 * estimate + 10);
    bot_self last = *self; // When it last had footing: a fall's cause lies before it.
    const bot_link *link = NULL;
    bool takeable = false, died = false;
    log_has_pickup(tour->log, item);
    while (!is_in_range(self, item) && !died && tour->seen.time < deadline) {
        if (self->on_ground || (self->in_water && !self->under_water && !link)) {
            last = *self;
            link = bot_route_link(tour->me, 0);
        }
        takeable = is_takeable(tour, item);
        if (!tick(tour, item)) {
            return;
        }
        died = !self->alive || bot_view_event(tour->me->view, BOT_EVENT_DIED);
    }
    if (died) {
        tally->died++;
        note_miss(tour, item, "died, last standing", &last, link);
    } else if (!is_in_range(self, item)) {
        tally->late++;
        note_miss(tour, item, "out of time", self, bot_route_link(tour->me, 0));
    } else {
        tally->reached++;
        tally->takeable += takeable;
        tally->logged += takeable && log_has_pickup(tour->log, item);
        tally->seconds += fsm_time_seconds(tour->seen.time - start);
        tally->estimate += estimate;
    }
}

/// The next item to which a route leads from where the bot is, or NULL.
static const bot_item *choose(struct tour *tour)
{
    const bot_level *level = tour->seen.level;
    memset(tour->reachable, 0, tour->graph->node_count * sizeof(bool));
    flood_from(tour, tour->seen.self.position);
    const bot_item *best = NULL;
    float least = INFINITY;
    for (size_t i = 0; i < level->item_count; i++) {
        const bot_item *item = &level->items[i];
        float rank = tour->pending[i] && is_reachable(tour, item)
                         ? bot_travel_seconds(tour->me, item->position)
                         : INFINITY;
        rank = tour->bench->shuffled && isfinite(rank) ? bot_random(tour->me, 0, 1) : rank;
        if (rank < least) {
            least = rank;
            best = item;
        }
    }
    return best;
}

static void visit_all(struct tour *tour)
{
    const bot_level *level = tour->seen.level;
    int left = tour->tally->routable;
    for (int respawns = 0; left > 0 && respawns < MAX_RESPAWNS && !tour->error.status;) {
        settle(tour);
        const bot_item *item = choose(tour);
        if (item) {
            tour->pending[item - level->items] = false;
            attempt(tour, item);
            left--;
        } else {
            respawn(tour);
        }
        respawns = item ? 0 : respawns + 1;
    }
    tour->tally->refused = left;
    for (size_t i = 0; i < level->item_count; i++) {
        if (tour->pending[i]) {
            note_miss(tour, &level->items[i], "no route", &tour->seen.self, NULL);
        }
    }
}

static bool play(struct tour *tour, const char *map)
{
    char url[2 * BOT_NAME_SIZE], log_path[] = "/tmp/botwright-reach.XXXXXX";
    snprintf(url, sizeof url, "openarena:%s", map);
    close(mkstemp(log_path));
    bot_join_options join = {.timeout = FSM_SECONDS(20), .game = {.log_path = log_path}};
    bool played = load_graph(tour, map) &&
                  !bot_client_create(&runner, NULL, &tour->client, &tour->error) &&
                  !bot_connect(url, &join, &tour->connector, &tour->error) && observe(tour) &&
                  (tour->log = fopen(log_path, "r"));
    if (played) {
        tour->me = bot_client_agent(tour->client);
        list_routable(tour);
        visit_all(tour);
        fclose(tour->log);
    }
    bot_client_destroy(tour->client);
    if (tour->connector.close) {
        tour->connector.close(tour->connector.user);
    }
    oa_aas_destroy(tour->graph);
    free(tour->reachable);
    remove(log_path);
    return played && !tour->error.status;
}

// Reporting

static double percent(int part, int whole)
{
    return whole ? 100.0 * part / whole : 0;
}

static void print_tally(FILE *report, const char *name, const struct tally *tally)
{
    fprintf(report, "%-16s %8d %7d %5.1f%% %5d %5d %8d %10d %5d/%-5d %5.2f\n", name,
            tally->routable, tally->reached, percent(tally->reached, tally->routable), tally->died,
            tally->late, tally->refused, tally->unroutable, tally->logged, tally->takeable,
            tally->estimate > 0 ? tally->seconds / tally->estimate : 0);
}

static void print_total(const struct bench *bench)
{
    struct tally total = {0};
    for (const struct tally *map = bench->tallies; map < bench->tallies + bench->map_count; map++) {
        total.routable += map->routable;
        total.reached += map->reached;
        total.died += map->died;
        total.late += map->late;
        total.refused += map->refused;
        total.unroutable += map->unroutable;
        total.takeable += map->takeable;
        total.logged += map->logged;
        total.seconds += map->seconds;
        total.estimate += map->estimate;
    }
    print_tally(stdout, "all", &total);
}

static void measure(struct bench *bench, size_t map)
{
    char *text;
    size_t size;
    struct tour tour = {bench, &bench->tallies[map], open_memstream(&text, &size)};
    if (!tour.report || !play(&tour, bench->maps[map])) {
        fprintf(stderr, "%s: %s\n", bench->maps[map],
                tour.error.status ? tour.error.message : "out of memory or files");
        bench->failed = true;
    }
    if (tour.report) {
        print_tally(tour.report, bench->maps[map], tour.tally);
        fclose(tour.report);
        fputs(text, stdout);
        fflush(stdout);
        free(text);
    }
}

static void *work(void *user)
{
    struct bench *bench = user;
    for (size_t map; (map = bench->next_map++) < bench->map_count;) {
        measure(bench, map);
    }
    return NULL;
}

static void add_map(const char *name, void *user)
{
    struct bench *bench = user;
    for (size_t i = 0; i < bench->map_count; i++) {
        if (strcasecmp(bench->maps[i], name) == 0) {
            return;
        }
    }
    if (bench->map_count < MAX_MAPS) {
        snprintf(bench->maps[bench->map_count++], BOT_NAME_SIZE, "%s", name);
    }
}

static bool add_every_map(struct bench *bench)
{
    struct oa_archives *archives;
    bot_error error;
    if (oa_archives_open(&archives, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    oa_archives_list(archives, "maps/", ".aas", add_map, bench);
    oa_archives_close(archives);
    return true;
}

int main(int count, char **args)
{
    static struct bench bench;
    long jobs = 3;
    for (int option; (option = getopt(count, args, "vtrfj:")) != -1;) {
        bench.verbose |= option == 'v' || option == 't';
        bench.tracing |= option == 't';
        bench.shuffled |= option == 'r';
        bench.distracted |= option == 'f';
        jobs = option == 'j' ? strtol(optarg, NULL, 10) : jobs;
        if (option == '?' || jobs < 1 || jobs > MAX_JOBS) {
            fprintf(stderr, "usage: reach [-v] [-t] [-r] [-f] [-j 1..%d] [MAP...]\n", MAX_JOBS);
            return 2;
        }
    }
    for (int i = optind; i < count; i++) {
        add_map(args[i], &bench);
    }
    if (!bench.map_count && !add_every_map(&bench)) {
        return EXIT_FAILURE;
    }
    printf("%-16s %8s %7s %6s %5s %5s %8s %10s %11s %5s\n", "map", "routable", "reached", "share",
           "died", "late", "no route", "unroutable", "in the log", "pace");
    pthread_t threads[MAX_JOBS];
    long started = 0;
    while (started < jobs - 1 && !pthread_create(&threads[started], NULL, work, &bench)) {
        started++;
    }
    work(&bench);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
    print_total(&bench);
    return bench.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
