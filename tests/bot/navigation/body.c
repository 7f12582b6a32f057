#include "tests/bot/navigation/body.h"

#define RUN_SPEED 320.0F
#define GRAVITY 800.0F
#define RADIUS 15.0F
#define STEP 18.0F
#define DEPTH 24.0F
#define ABYSS (-2000.0F)
#define PIECE FSM_MS(25) // of time, for the physics

// Geometry

static bool is_over(bot_vec min, bot_vec max, bot_vec point, float margin)
{
    return point.x >= min.x - margin && point.x <= max.x + margin && point.y >= min.y - margin &&
           point.y <= max.y + margin;
}

static bool is_over_mover(const struct world *world, bot_vec point, float margin)
{
    return world->mover.kind && is_over(world->mover.min, world->mover.max,
                                        bot_vec_sub(point, world->state.offset), margin);
}

static float height_at(const struct world *world, bot_vec point, float margin)
{
    float height = is_over_mover(world, point, margin)
                       ? world->mover.max.z + world->state.offset.z + DEPTH
                       : 2 * ABYSS;
    for (size_t i = 1; i < world->level.node_count; i++) {
        if (is_over(world->nodes[i].min, world->nodes[i].max, point, margin)) {
            height = fmaxf(height, world->nodes[i].min.z);
        }
    }
    return height;
}

static uint32_t find_node(const struct world *world, bot_vec point, float margin, bool standing)
{
    for (uint32_t i = (uint32_t)world->level.node_count - 1; i > 0; i--) {
        const bot_node *node = &world->nodes[i];
        if (is_over(node->min, node->max, point, margin) && point.z >= node->min.z - 1 &&
            point.z <= (standing ? node->min.z : node->max.z)) {
            return i;
        }
    }
    return 0;
}

/// A body that stands on the edge of one block, over a lower one, is on the higher.
static uint32_t locate(const void *user, bot_vec point)
{
    uint32_t node = 0;
    for (int pass = 0; pass < 4 && !node; pass++) {
        node = find_node(user, point, pass % 2 ? RADIUS : 0, pass < 2);
    }
    return node;
}

static float trace(const void *user, bot_vec from, bot_vec to)
{
    for (int i = 0; i < 64; i++) {
        bot_vec point = bot_vec_add(from, bot_vec_scale(bot_vec_sub(to, from), (float)i / 64));
        if (point.z < height_at(user, point, 0) - DEPTH) {
            return (float)i / 64;
        }
    }
    return 1;
}

// The mover

static bool is_set_going(const struct world *world, const bot_command *command)
{
    const bot_mover *mover = &world->mover;
    const bot_self *self = &world->self;
    bot_vec sight = bot_vec_unit(bot_vec_sub(mover->button, self->eye));
    switch (mover->opener) {
    case BOT_OPENER_APPROACH:
        return is_over_mover(world, self->position, mover->kind == BOT_MOVER_DOOR ? 40 : -RADIUS);
    case BOT_OPENER_TOUCH:
        return bot_distance(self->position, mover->button) < 8;
    case BOT_OPENER_SHOT:
        return command->fire && bot_vec_dot(sight, bot_angles_direction(command->facing)) > 0.995F;
    default:
        return false;
    }
}

/// A platform swings for ever. The others go in a second, wait for four, and return in one.
static void move_mover(struct world *world, const bot_command *command, float seconds)
{
    float since = (float)fsm_time_seconds(world->time - world->moved_at);
    float share = world->moved_at ? fmaxf(0, fminf(1, fminf(since, 6 - since))) : 0;
    if (world->mover.kind == BOT_MOVER_PLATFORM) {
        share = sinf((float)fsm_time_seconds(world->time));
    } else if (share == 0 && is_set_going(world, command)) {
        world->moved_at = world->time;
    }
    bot_vec offset = bot_vec_scale(world->mover.travel, share);
    bot_vec shift = bot_vec_sub(offset, world->state.offset);
    if (world->self.on_ground && is_over_mover(world, world->self.position, 0) &&
        world->mover.kind != BOT_MOVER_DOOR) {
        world->self.position = bot_vec_add(world->self.position, shift);
    }
    world->state = (bot_mover_state){1, offset, bot_vec_scale(shift, 1 / seconds)};
}

// The body

static const bot_link *link_near(const struct world *world, bot_link_kind kind)
{
    for (const bot_link *link = world->links; link < world->links + world->level.link_count;
         link++) {
        if (link->kind == kind && is_over(link->start, link->start, world->self.position, RADIUS)) {
            return link;
        }
    }
    return NULL;
}

static void accelerate(bot_self *self, bot_vec wish, float friction, float rate, float seconds)
{
    bot_vec way = bot_vec_unit(wish);
    float speed = bot_vec_length(wish);
    self->velocity = bot_vec_scale(self->velocity, 1 - friction * seconds);
    float gain = fminf(rate * speed * seconds, speed - bot_vec_dot(self->velocity, way));
    self->velocity = bot_vec_add(self->velocity, bot_vec_scale(way, fmaxf(gain, 0)));
}

static void obey(struct world *world, const bot_command *command, float seconds)
{
    bot_self *self = &world->self;
    float pace = command->crouch && world->gait ? 0.25F : command->walk ? 0.5F : 1;
    bot_vec wish = bot_vec_scale(command->move, pace * RUN_SPEED);
    const bot_link *ladder = link_near(world, BOT_LINK_LADDER);
    if (ladder && command->facing.pitch > 30 && self->position.z < ladder->end.z) {
        self->velocity = bot_vec_scale(wish, 0.5F);
    } else if (self->in_water) {
        accelerate(self, bot_vec_scale(wish, 0.5F), 1, 4, seconds);
    } else if (self->on_ground && command->jump) {
        self->velocity.z = 270;
        world->jumps++;
    } else {
        accelerate(self, bot_vec_flat(wish), self->on_ground ? 6 : 0, self->on_ground ? 10 : 1,
                   seconds);
        self->velocity.z -= GRAVITY * seconds;
    }
}

static void undergo_links(struct world *world)
{
    bot_self *self = &world->self;
    const bot_link *teleporter = link_near(world, BOT_LINK_TELEPORT);
    if (teleporter) {
        self->position = teleporter->end;
    } else if (self->on_ground && link_near(world, BOT_LINK_JUMP_PAD)) {
        self->velocity = world->throw;
    } else if (self->in_water && !self->under_water && link_near(world, BOT_LINK_SHORE) &&
               fabsf(self->facing.yaw) < 30) {
        self->velocity = (bot_vec){200, 0, 350};
    }
}

static void slide(struct world *world, float *coordinate, float *speed, float seconds)
{
    *coordinate += *speed * seconds;
    if (height_at(world, world->self.position, RADIUS) > world->self.position.z + STEP) {
        *coordinate -= *speed * seconds;
        *speed = 0;
    }
}

static void move_body(struct world *world, float seconds)
{
    bot_self *self = &world->self;
    slide(world, &self->position.x, &self->velocity.x, seconds);
    slide(world, &self->position.y, &self->velocity.y, seconds);
    self->position.z += self->velocity.z * seconds;
    float ground = height_at(world, self->position, RADIUS);
    self->on_ground = self->position.z <= ground;
    if (self->on_ground) {
        self->position.z = ground;
        self->velocity.z = 0;
    }
    self->in_water = world->nodes[locate(world, self->position)].water && self->position.z < 0;
    self->under_water = self->in_water && self->position.z < -26;
    world->under_water = self->under_water ? world->under_water + PIECE : 0;
    if (world->under_water > world->longest_under_water) {
        world->longest_under_water = world->under_water;
    }
}

// The bot

static fsm_outcome run(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    const struct world *world = me->view->level->user;
    if (world->halts) {
        bot_halt(me);
    } else {
        bot_go_to(me, world->goal);
    }
    bot_set_gait(me, world->gait);
    if (world->faces_away) {
        bot_face(me, (bot_vec){0, -1e5F, 0});
    }
    return FSM_CONTINUE;
}

static void build(fsm_builder *builder, const void *context)
{
    (void)context;
    static const fsm_behaviour go = {"go", .run = run};
    fsm_builder_add_state(builder, &(fsm_state_def){.name = "go", .behaviour = &go});
    fsm_builder_set_initial(builder, "go");
}

struct world *world_create(void)
{
    static const bot_def traveller = {"traveller", .build = build};
    static struct world world;
    bot_client_destroy(world.client);
    world = (struct world){.tick = FSM_MS(50), .self = {.alive = true, .on_ground = true}};
    world.level = (bot_level){.run_speed = RUN_SPEED,
                              .gravity = GRAVITY,
                              .agility = 7,
                              .nodes = world.nodes,
                              .node_count = 1,
                              .links = world.links,
                              .movers = &world.mover,
                              .locate = locate,
                              .trace = trace,
                              .user = &world};
    ck_assert(!bot_client_create(&traveller, NULL, &world.client, NULL));
    world.me = bot_client_agent(world.client);
    return &world;
}

uint32_t world_block(struct world *world, float x0, float x1, float y0, float y1, float height)
{
    world->nodes[world->level.node_count] = (bot_node){{(x0 + x1) / 2, (y0 + y1) / 2, height},
                                                       {x0, y0, height},
                                                       {x1, y1, 1000},
                                                       .has_floor = true};
    return (uint32_t)world->level.node_count++;
}

uint32_t world_floor(struct world *world, float x0, float x1, float height)
{
    return world_block(world, x0, x1, -100, 100, height);
}

bot_link *world_link(struct world *world, uint32_t from, uint32_t to, bot_link_kind kind,
                     bot_vec start, bot_vec end)
{
    bot_node *node = &world->nodes[from];
    node->first_link = (uint32_t)world->level.link_count - node->link_count++;
    world->links[world->level.link_count] = (bot_link){to, kind, start, end, 0.01F};
    return &world->links[world->level.link_count++];
}

static void observe(struct world *world)
{
    bool dies = world->self.position.z < ABYSS;
    bot_event events[] = {{BOT_EVENT_DIED}, {BOT_EVENT_SPAWNED}};
    if (dies) {
        world->deaths++;
        world->self = (bot_self){.alive = true, .on_ground = true, .position = world->spawn};
    }
    world->self.eye = bot_vec_add(world->self.position, (bot_vec){.z = 26});
    world->level.mover_count = world->mover.kind != BOT_MOVER_OTHER;
    bot_observation seen = {
        .time = world->time,
        .level = &world->level,
        .features = BOT_FEATURE_BODY,
        .self = world->self,
        .events = events,
        .event_count = dies ? 2 : 0,
        .movers = &world->state,
        .mover_count = world->level.mover_count,
    };
    ck_assert(!bot_client_observe(world->client, &seen, NULL));
}

bot_nav world_step(struct world *world)
{
    observe(world);
    const bot_command *command = bot_client_decide(world->client);
    float seconds = (float)fsm_time_seconds(PIECE);
    world->self.facing = command->facing;
    for (fsm_time end = world->time + world->tick; world->time < end;) {
        world->time += PIECE;
        move_mover(world, command, seconds);
        obey(world, command, seconds);
        undergo_links(world);
        move_body(world, seconds);
    }
    return bot_orders_in_force(world->me).nav;
}

void world_expect_trip(struct world *world, bot_vec goal, double seconds)
{
    fsm_time deadline = world->time + FSM_SECONDS(seconds);
    int deaths = world->deaths;
    world->goal = goal;
    for (bot_nav nav; (nav = world_step(world)) != BOT_NAV_ARRIVED;) {
        bot_vec at = world->self.position;
        ck_assert_msg(nav == BOT_NAV_MOVING && world->time < deadline && world->deaths == deaths,
                      "%s at (%.0f %.0f %.0f) after %.2f s and %d deaths", bot_nav_name(nav), at.x,
                      at.y, at.z, fsm_time_seconds(world->time), world->deaths);
    }
}
