/* The follower in two halves, for two threads or two chips, which share nothing but packets:
 *
 *   camera -> eye  --- sightings -->  helm -> autopilot
 *                  <--- beacons ----
 *
 * Each half has its own clock in microseconds, of which only the low 32 bits count, so it may wrap.
 * No argument may be null. */
#ifndef TAGALONG_ONBOARD_H
#define TAGALONG_ONBOARD_H

#include "tagalong.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It is checksummed, so it may be lost, damaged, delayed or repeated on its way. */
typedef struct {
  uint32_t size;
  uint8_t bytes[96];
} tagalong_packet;

typedef struct tagalong_eye tagalong_eye;

/* `config->camera` describes frames as they arrive, which `quarter_turns` anticlockwise set
 * upright. The eye uses at most 90 by 70 degrees of them, shrunk to a focal length of 90 to 180 px.
 */
size_t tagalong_eye_bytes(const tagalong_config* config, int quarter_turns);
const char* tagalong_eye_create(const tagalong_config* config, int quarter_turns, void* workspace,
                                size_t bytes, tagalong_eye** eye);

/* `beacon` is the helm's newest as of the capture, or empty, and came at `beacon_us` on the frame's
 * clock. On failure `sighting` is empty. */
const char* tagalong_eye_look(tagalong_eye* eye, const tagalong_frame* frame,
                              const tagalong_packet* beacon, uint32_t beacon_us,
                              tagalong_packet* sighting);

#define TAGALONG_HELM_BYTES 4096

/* All zero is a helm that has not yet ticked. It must not move after that. */
typedef struct {
  tagalong_follower* follower;
  int stage;
  int64_t now_us, heard_us;
  const char* refusal;
  uint8_t workspace[TAGALONG_HELM_BYTES];
} tagalong_helm;

enum {
  TAGALONG_KEEP_OFF, /* send the autopilot nothing */
  TAGALONG_STEER,    /* send it the result's command */
  TAGALONG_RELEASE,  /* once: leave the drone in a hover */
  TAGALONG_SET_DOWN  /* once, on a flat battery: land, or else hover */
};

typedef struct {
  int action;
  tagalong_result result;
  const char* refusal;    /* why the switch last went off by itself, or NULL */
  int eye_heard;          /* within the last half second */
  tagalong_packet beacon; /* for the eye */
} tagalong_order;

void tagalong_helm_add_sighting(tagalong_helm* helm, const tagalong_packet* sighting);
/* Before each tick, or as often as the autopilot tells it. */
void tagalong_helm_add_state(tagalong_helm* helm, const tagalong_state* state);

/* 10 to 100 times a second, whatever else happens. `*follow` is the operator's switch: when it goes
 * on, the helm takes the settings in `config`, whose perceiver must be tagalong_external, and then
 * steers from the first confirmed person. `permitted` says that the drone flies and the pilot is
 * not steering. When that ends, or the follower gives up, the helm turns the switch off. */
void tagalong_helm_tick(tagalong_helm* helm, const tagalong_config* config, uint32_t now_us,
                        int permitted, uint8_t* follow, tagalong_order* order);

#ifdef __cplusplus
}
#endif

#endif
