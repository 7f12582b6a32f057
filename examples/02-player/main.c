// Plays one short life of the player in player.scxml, and prints its states after each event.
// It is linked with what `botwright gen player.scxml -o player.c` writes, and the engine alone.
#include <botwright/fsm.h>

#include <stdio.h>
#include <stdlib.h>

fsm_status player_load(const fsm_load_options *options, fsm_machine **machine, fsm_error *error);

static void step(fsm_exec *player, const char *cause)
{
    char states[64];
    fsm_exec_step(player, FSM_MS(100));
    fsm_exec_describe(player, states, sizeof states);
    printf("%-8s %s\n", cause, states);
    fflush(stdout); // The chart logs to standard error; this keeps the two in order.
}

int main(void)
{
    static const char *const life[] = {"damage", "speedUp", "damage", "speedUp",
                                       "damage", "speedUp", "stop",   "damage"};
    fsm_machine *machine;
    fsm_exec *player;
    fsm_error error;
    if (player_load(NULL, &machine, &error) != FSM_OK ||
        fsm_exec_create(machine, NULL, &player, &error) != FSM_OK) {
        fprintf(stderr, "%s\n", error.message);
        fsm_machine_release(machine);
        return EXIT_FAILURE;
    }
    step(player, "start");
    for (size_t i = 0; i < sizeof life / sizeof *life; i++) {
        fsm_exec_post(player, &(fsm_event){.name = life[i]});
        step(player, life[i]);
    }
    fsm_exec_destroy(player);
    fsm_machine_release(machine);
    return EXIT_SUCCESS;
}
