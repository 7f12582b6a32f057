// Picking things up.
#include "arena/phases.h"

/// How much the player has of what the item gives.
static int stock(const struct arena_player *player, const struct arena_item_rule *rule)
{
    return rule->gift == ARENA_GIVES_HEALTH   ? player->health
           : rule->gift == ARENA_GIVES_ARMOUR ? player->armour
                                              : player->ammo[rule->weapon];
}

bool arena_accepts_item(const struct arena_player *player, const struct arena_item_rule *rule)
{
    return !rule->limit || stock(player, rule) < rule->limit;
}

/// Returns how much the player gained.
static int give(struct arena_player *player, const struct arena_item_rule *rule)
{
    int most = rule->limit ? rule->limit : arena_weapon_rules[rule->weapon].most_ammo;
    int room = most - stock(player, rule);
    int gain = rule->amount < room ? rule->amount : room;
    if (rule->gift == ARENA_GIVES_HEALTH) {
        player->health += gain;
    } else if (rule->gift == ARENA_GIVES_ARMOUR) {
        player->armour += gain;
    } else {
        player->ammo[rule->weapon] += gain;
        player->has_weapon[rule->weapon] |= rule->gift == ARENA_GIVES_WEAPON;
    }
    return gain;
}

void arena_touch_items(struct arena *arena, struct arena_player *player)
{
    for (int i = 0; i < arena->map->item_count; i++) {
        const struct arena_item *item = &arena->map->items[i];
        if (arena_touches(player, item->position) && arena_item_is_there(arena, i) &&
            arena_accepts_item(player, item->rule)) {
            int gain = give(player, item->rule);
            arena->item_back_at[i] = arena->tick + item->rule->respawn_ticks;
            arena_tell(arena,
                       (struct arena_event){ARENA_PICKED_UP, player, .item = i, .amount = gain});
        }
    }
}
