/// All that a bot's author needs.
#ifndef BOTWRIGHT_BOT_H
#define BOTWRIGHT_BOT_H

#include <botwright/bot/agent.h>
#include <botwright/bot/combat.h>
#include <botwright/bot/definition.h>
#include <botwright/bot/navigation.h>
#include <botwright/bot/orders.h>
#include <botwright/bot/ready.h>
#include <botwright/bot/team.h>
#include <botwright/bot/toolbox.h>
#include <botwright/bot/units.h>
#include <botwright/bot/view.h>
#include <botwright/fsm.h>

#endif
