// How a recorded player moved, turned and shot. docs/people.md defines each measure.
#ifndef LAB_STUDY_BODY_MEASURES_H
#define LAB_STUDY_BODY_MEASURES_H

#include "lab/study/tick_cursor.h"

/// Values of which quantiles are wanted, each with the time that it stands for.
struct samples {
    struct sample {
        double value, weight;
    } * items;
    size_t count, capacity;
    bool is_incomplete; ///< Memory ran out.
};

/// All zeros before the first tick.
struct body_measures {
    bool has_body, has_ammo;
    struct moment {
        fsm_time time;
        double round;
        bot_self self; ///< Not alive once the game is over.
        double range;  ///< To the enemy that it faces, or NAN.
    } before;

    double seconds_alive, seconds_still, seconds_moving, distance;
    long jumps, shots, hits, kills, deaths;
    struct samples turns, ranges;

    fsm_time glance_time; ///< When the turn that is now being measured began.
    bot_angles glance;    ///< The facing then.
    long flying;          ///< Projectiles that may yet hit.
    fsm_time launched_at; ///< The latest of them.
};

/// Call it at each tick in turn, of a cursor that `wants_weapons`.
void body_measures_add(struct body_measures *measures, const struct tick_cursor *cursor);

/// Frees the samples, and gives a new object of the measures, with null for each that has no data.
/// NULL if the recording is not of a body.
json_t *body_measures_finish(struct body_measures *measures, const struct tick_cursor *cursor);

#endif
