// The bot's end of its process: what `botwright` does when a referee has started it.
#ifndef LAB_CONFINE_JOBS_H
#define LAB_CONFINE_JOBS_H

_Noreturn void do_job_for_referee(void);

#endif
