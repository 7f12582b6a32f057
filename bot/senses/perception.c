#include "bot/senses/perception.h"

#include "base/array.h"
#include "bot/player_size.h"
#include "bot/senses/hearing.h"

#define TOUCH_DISTANCE 40.0F // within this the bot knows whether an item is there, seen or not

/// A view cone, set up once for many questions.
struct sight {
    const bot_level *level;
    bot_vec eye;
    bot_vec forward;
    float least_cosine;
};

static struct sight sight_from(const bot_view *view)
{
    return (struct sight){
        .level = view->level,
        .eye = view->self.eye,
        .forward = bot_angles_direction(view->self.facing),
        .least_cosine = view->field_of_view >= 360
                            ? -2
                            : cosf(view->field_of_view / 2 * BOT_RADIANS_PER_DEGREE),
    };
}

static inline bool sight_reaches(const struct sight *sight, bot_vec point)
{
    bot_vec line = bot_vec_sub(point, sight->eye);
    const bot_level *level = sight->level;
    return bot_vec_dot(line, sight->forward) >= sight->least_cosine * bot_vec_length(line) &&
           (!level->trace || level->trace(level->user, sight->eye, point) >= 1);
}

bool is_in_sight(const bot_view *view, bot_vec point)
{
    struct sight sight = sight_from(view);
    return sight_reaches(&sight, point);
}

static bool sight_reaches_body(const struct sight *sight, bot_vec position)
{
    return sight_reaches(sight, raised(position, BODY_HEAD)) || sight_reaches(sight, position) ||
           sight_reaches(sight, raised(position, BODY_FEET));
}

// Players and projectiles, which are noticed only after the reaction delay.

struct sighting {
    enum {
        SIGHTING_TICK,
        SIGHTING_PLAYER,
        SIGHTING_PROJECTILE,
        SIGHTING_CANCELLED
    } kind;
    union {
        fsm_time time; ///< Of the tick to which the sightings after it belong.
        bot_player player;
        bot_projectile projectile;
    };
};

bool player_is_gone(const bot_view *view, bot_id player)
{
    for (size_t i = 0; i < view->event_count; i++) {
        const bot_event *event = &view->events[i];
        if ((event->kind == BOT_EVENT_KILLED || event->kind == BOT_EVENT_OTHER_DIED) &&
            bot_id_equal(event->other, player)) {
            return true;
        }
    }
    for (size_t i = 0; i < view->score_count; i++) {
        if (bot_id_equal(view->scores[i].id, player)) {
            return false;
        }
    }
    return view->score_count > 0;
}

static void cancel_sightings_of_the_gone(struct perception *perception, const bot_view *view)
{
    for (size_t i = 0; i < perception->sighting_count; i++) {
        struct sighting *sighting = &perception->sightings[i];
        if (sighting->kind == SIGHTING_PLAYER && player_is_gone(view, sighting->player.id)) {
            sighting->kind = SIGHTING_CANCELLED;
        }
    }
}

#define MUZZLE_SECONDS 0.15F // of a projectile's flight, within which one sees who fired it
#define MUZZLE_REACH 64.0F

/// `seen` are the sightings of this tick so far, up to `end`.
static bool is_owner_known(struct perception *perception, const bot_self *self,
                           const bot_projectile *projectile, const struct sighting *seen,
                           const struct sighting *end)
{
    bool is_known = bot_id_equal(projectile->owner, self->id);
    for (size_t i = 0; !is_known && i < perception->launch_count; i++) {
        is_known = bot_id_equal(perception->launches[i], projectile->id);
    }
    float reach = MUZZLE_REACH + MUZZLE_SECONDS * bot_vec_length(projectile->velocity);
    for (; !is_known && seen < end; seen++) {
        if (seen->kind == SIGHTING_PLAYER && bot_id_equal(seen->player.id, projectile->owner) &&
            bot_distance(seen->player.position, projectile->position) < reach) {
            is_known = true;
            if (projectile->id.index && perception->launch_count < COUNT_OF(perception->launches)) {
                perception->launches[perception->launch_count++] = projectile->id;
            }
        }
    }
    return is_known;
}

/// A game may give a spent projectile's id to the next.
static void forget_spent_launches(struct perception *perception, const bot_observation *observation)
{
    size_t kept = 0;
    for (size_t i = 0; i < perception->launch_count; i++) {
        bool flies = false;
        for (size_t n = 0; !flies && n < observation->projectile_count; n++) {
            flies = bot_id_equal(observation->projectiles[n].id, perception->launches[i]);
        }
        perception->launches[kept] = perception->launches[i];
        kept += flies;
    }
    perception->launch_count = kept;
}

/// Whether the game's own cone is no wider than the bot's, so that it has hidden all that must be.
static bool is_refereed(const struct perception *perception, const bot_observation *observation)
{
    return observation->field_of_view > 0 &&
           observation->field_of_view <= perception->field_of_view;
}

/// A second look at one time takes the place of the first, so that looks cannot pile up.
static void forget_look_at(struct perception *perception, fsm_time time)
{
    for (size_t i = perception->sighting_count; i-- > 0;) {
        if (perception->sightings[i].kind == SIGHTING_TICK) {
            perception->sighting_count =
                perception->sightings[i].time == time ? i : perception->sighting_count;
            return;
        }
    }
}

static void look(struct perception *perception, const bot_observation *observation,
                 const struct sight *sight)
{
    bool trusts_game = is_refereed(perception, observation);
    forget_look_at(perception, observation->time);
    struct sighting *first = perception->sightings + perception->sighting_count, *next = first;
    next->kind = SIGHTING_TICK;
    next++->time = observation->time;
    for (size_t i = 0; observation->self.alive && i < observation->player_count; i++) {
        const bot_player *player = &observation->players[i];
        // One that is told of late was seen from where the bot then stood and faced.
        bool is_late = player->seen_at < 0;
        if ((is_late && trusts_game) || sight_reaches_body(sight, player->position)) {
            next->kind = SIGHTING_PLAYER;
            next->player = *player;
            next->player.seen_at = observation->time + (is_late ? player->seen_at : 0);
            next++;
        }
    }
    for (size_t i = 0; observation->self.alive && i < observation->projectile_count; i++) {
        const bot_projectile *projectile = &observation->projectiles[i];
        if (sight_reaches(sight, projectile->position)) {
            *next = (struct sighting){SIGHTING_PROJECTILE, .projectile = *projectile};
            if (!trusts_game &&
                !is_owner_known(perception, &observation->self, projectile, first, next)) {
                next->projectile.owner = (bot_id){0};
            }
            next++;
        }
    }
    perception->sighting_count = (size_t)(next - perception->sightings);
}

/// Drops all before the last tick up to `time`, and returns how many sightings that tick has,
/// counting itself. Zero if there is none so old.
static size_t skip_to_tick(struct perception *perception, fsm_time time)
{
    struct sighting *sightings = perception->sightings;
    size_t first = 0, end = 0;
    for (; end < perception->sighting_count; end++) {
        if (sightings[end].kind == SIGHTING_TICK && sightings[end].time > time) {
            break;
        }
        first = sightings[end].kind == SIGHTING_TICK ? end : first;
    }
    perception->sighting_count -= first;
    memmove(sightings, sightings + first, perception->sighting_count * sizeof *sightings);
    return end - first;
}

/// Puts in the view what was looked at a reaction's time ago.
static void notice(struct perception *perception, bot_view *view)
{
    size_t count = skip_to_tick(perception, view->time - perception->reaction);
    for (size_t i = 1; view->self.alive && i < count; i++) {
        const struct sighting *sighting = &perception->sightings[i];
        if (sighting->kind == SIGHTING_PROJECTILE) {
            perception->projectiles[view->projectile_count++] = sighting->projectile;
        } else if (sighting->kind == SIGHTING_PLAYER) {
            bot_player *player = &perception->players[view->player_count++];
            *player = sighting->player;
            player->visible = true;
        }
    }
}

/// A sound that the game has blurred and tells of late was heard from where the bot then stood.
static bool take_sound(const bot_observation *observation, const bot_sound *sound, bot_sound *heard)
{
    bool is_late = sound->made_at < 0;
    if (is_late && sound->uncertainty > 0) {
        *heard = *sound;
    } else if (!hear(observation, sound, heard)) {
        return false;
    }
    heard->made_at = observation->time + (is_late ? sound->made_at : 0);
    return true;
}

/// Sounds wait out the reaction delay in the order in which they were made. Those that are due are
/// the view's, and go in the next tick.
static void take_sounds(struct perception *perception, const bot_observation *observation,
                        bot_view *view)
{
    bot_sound *sounds = perception->sounds;
    size_t count = perception->sound_count - perception->sounds_noticed;
    if (count) {
        memmove(sounds, sounds + perception->sounds_noticed, count * sizeof *sounds);
    }
    for (size_t i = 0; !perception->is_deaf && i < observation->sound_count; i++) {
        count += take_sound(observation, &observation->sounds[i], &sounds[count]);
    }
    for (size_t i = 0; i < count; i++) {
        if (sounds[i].source.index && player_is_gone(view, sounds[i].source)) {
            sounds[i].source = (bot_id){0};
        }
        view->sound_count += sounds[i].made_at <= view->time - perception->reaction;
    }
    view->sounds = sounds;
    perception->sound_count = count;
    perception->sounds_noticed = view->sound_count;
}

// Items and flags

/// The game's list and the bot's tend to be in the same order, so the search starts at `cursor`,
/// where the last one ended.
static const bot_item *find_item(const bot_item *items, size_t count, bot_id id, size_t *cursor)
{
    for (size_t tried = 0, i = *cursor; tried < count; tried++, i++) {
        i = i < count ? i : 0;
        if (bot_id_equal(items[i].id, id)) {
            *cursor = i + 1;
            return &items[i];
        }
    }
    return NULL;
}

/// Gives each known item's check the item that the game lists, if any. The dropped ones that are
/// not known come after those. Returns how many checks that makes.
static size_t match_items(struct item_check *checks, const bot_observation *observation,
                          const bot_item *known, size_t known_count)
{
    for (size_t i = 0; i < known_count; i++) {
        checks[i].item = NULL;
    }
    size_t count = known_count, cursor = 0;
    for (size_t i = 0; i < observation->item_count; i++) {
        const bot_item *item = &observation->items[i];
        const bot_item *same = find_item(known, known_count, item->id, &cursor);
        if (same) {
            checks[same - known].item = item;
        } else if (!item->respawn) {
            checks[count++].item = item;
        }
    }
    return count;
}

static bool is_within_touch(bot_vec position, bot_vec place)
{
    return fabsf(position.x - place.x) < TOUCH_DISTANCE &&
           bot_distance(position, place) < TOUCH_DISTANCE;
}

static size_t check_items(struct item_check *checks, const bot_observation *observation,
                          const struct sight *sight, const bot_item *known, size_t known_count)
{
    const bot_self *self = &observation->self;
    bool has_geometry = observation->level->trace;
    size_t listed = match_items(checks, observation, known, known_count), count = 0;
    for (; count < known_count; count++) {
        const bot_item *item = checks[count].item;
        bot_vec place = (item ? item : &known[count])->position;
        // With no geometry an absent item may just be hidden, so only touch tells.
        bool can_see = has_geometry ? self->alive : item != NULL;
        bool is_checked = (self->alive && is_within_touch(self->position, place)) ||
                          (can_see && sight_reaches(sight, place));
        checks[count] = (struct item_check){is_checked, is_checked ? item : NULL};
    }
    for (size_t i = known_count; self->alive && i < listed; i++) {
        if (sight_reaches(sight, checks[i].item->position)) {
            checks[count++] = (struct item_check){true, checks[i].item};
        }
    }
    return count;
}

static bot_flag sense_flag(const bot_self *self, const struct sight *sight, bot_flag flag)
{
    bool is_ours = flag.state == BOT_FLAG_CARRIED && bot_id_equal(flag.carrier, self->id);
    if (flag.state == BOT_FLAG_HOME) {
        flag.position = flag.base;
        flag.located = true;
    }
    flag.visible =
        flag.located && self->alive && (is_ours || sight_reaches_body(sight, flag.position));
    if (!flag.visible && flag.state != BOT_FLAG_HOME) {
        flag.located = false;
        flag.position = (bot_vec){0};
        flag.carrier = (bot_id){0};
    }
    return flag;
}

static bool make_room(struct perception *p, const bot_observation *seen, size_t known_items)
{
    size_t sightings = p->sighting_count + 1 + seen->player_count + seen->projectile_count;
    return ARRAY_RESERVE(p->sightings, p->sighting_room, sightings) &&
           ARRAY_RESERVE(p->players, p->player_room, sightings) &&
           ARRAY_RESERVE(p->projectiles, p->projectile_room, sightings) &&
           ARRAY_RESERVE(p->sounds, p->sound_room, p->sound_count + seen->sound_count) &&
           ARRAY_RESERVE(p->flags, p->flag_room, seen->flag_count) &&
           ARRAY_RESERVE(p->item_checks, p->item_check_room, known_items + seen->item_count);
}

bool perception_sense(struct perception *perception, const bot_observation *observation,
                      const bot_item *known, size_t known_count, struct percept *percept)
{
    bool has_room = make_room(perception, observation, known_count);
    bot_view *view = &percept->view;
    percept->item_checks = perception->item_checks;
    percept->item_check_count = 0;
    *view = (bot_view){
        .time = observation->time,
        .level = observation->level,
        .field_of_view = is_refereed(perception, observation) ? observation->field_of_view
                                                              : perception->field_of_view,
        .result = observation->result,
        .players = perception->players,
        .projectiles = perception->projectiles,
        .flags = perception->flags,
        .scores = observation->scores,
        .score_count = observation->score_count,
        .stocks = observation->stocks,
        .stock_count = observation->stock_count,
        .movers = observation->movers,
        .mover_count = observation->mover_count,
        .missed_ticks = observation->missed_ticks,
        .features = observation->features,
    };
    view->self = observation->self;
    memcpy(view->team_scores, observation->team_scores, sizeof view->team_scores);
    if (!has_room || !fog_lift(&perception->fog, observation, view)) {
        return false;
    }
    struct sight sight = sight_from(view);
    cancel_sightings_of_the_gone(perception, view);
    forget_spent_launches(perception, observation);
    look(perception, observation, &sight);
    notice(perception, view);
    take_sounds(perception, observation, view);
    percept->item_check_count =
        check_items(perception->item_checks, observation, &sight, known, known_count);
    for (; view->flag_count < observation->flag_count; view->flag_count++) {
        perception->flags[view->flag_count] =
            sense_flag(&view->self, &sight, observation->flags[view->flag_count]);
    }
    return true;
}

void perception_clear(struct perception *perception)
{
    perception->sighting_count = perception->fog.now.count = 0;
    perception->sound_count = perception->sounds_noticed = perception->launch_count = 0;
}

void perception_free(struct perception *perception)
{
    free(perception->sightings);
    free(perception->players);
    free(perception->projectiles);
    free(perception->sounds);
    free(perception->flags);
    free(perception->item_checks);
    fog_free(&perception->fog);
}
