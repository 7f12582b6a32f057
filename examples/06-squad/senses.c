// When a unit has better things to do than it was told.
#include "squad.h"

static bool is_attacking(const bot_unit *other, const bot_unit *unit)
{
    return other->side == BOT_SIDE_ENEMY && bot_id_equal(other->target, unit->id);
}

bool should_retreat(const bot_unit_agent *me)
{
    const bot_view *view = me->commander->view;
    const struct squad *tuning = me->commander->context;
    if (me->unit->health >= tuning->retreat_below * me->unit->max_health) {
        return false;
    }
    bool attacked = false;
    bool covered = false;
    for (size_t i = 0; i < view->unit_count; i++) {
        const bot_unit *other = &view->units[i];
        attacked |= is_attacking(other, me->unit);
        covered |= other->side == BOT_SIDE_OWN && other->kind == BOT_UNIT_MOBILE &&
                   other->health > me->unit->health;
    }
    return attacked && covered;
}

bool should_kite(const bot_unit_agent *me)
{
    const bot_view *view = me->commander->view;
    const struct squad *tuning = me->commander->context;
    for (size_t i = 0; me->unit->ranged && i < view->unit_count; i++) {
        const bot_unit *other = &view->units[i];
        if (is_attacking(other, me->unit) && !other->ranged &&
            bot_distance(other->position, me->unit->position) < tuning->kite_within) {
            return true;
        }
    }
    return false;
}
