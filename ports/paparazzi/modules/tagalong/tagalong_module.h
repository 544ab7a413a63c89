#ifndef TAGALONG_MODULE_H
#define TAGALONG_MODULE_H

#include <tagalong.h>

/* The ground station's settings, which a flight plan may also set. */
extern uint8_t tagalong_follow;
extern uint8_t tagalong_tracker;          /* changing it turns `tagalong_follow` off */
extern tagalong_config tagalong_settings; /* taken when `tagalong_follow` goes on */
extern uint8_t tagalong_state_seen;       /* to read only */

void tagalong_module_init(void);
void tagalong_module_periodic(void);

#endif
