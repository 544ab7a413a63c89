/* The eye runs in a camera thread, and the helm in the autopilot's. */
#include "tagalong/tagalong_module.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <tagalong_onboard.h>

#include "autopilot.h"
#include "firmwares/rotorcraft/autopilot_guided.h"
#include "mcu_periph/sys_time.h"
#include "modules/computer_vision/cv.h"
#include "state.h"

#ifndef TAGALONG_CAMERA
#define TAGALONG_CAMERA front_camera
#endif
#ifndef TAGALONG_QUARTER_TURNS
#define TAGALONG_QUARTER_TURNS 1
#endif
#ifndef TAGALONG_CAMERA_PITCH
#define TAGALONG_CAMERA_PITCH 0
#endif

enum { BODY_VELOCITY_AND_YAW_RATE = 0xE2, CAMERA_THREAD_NICENESS = 5 };

uint8_t tagalong_follow;
uint8_t tagalong_tracker;
tagalong_config tagalong_settings;
uint8_t tagalong_state_seen;

/* In the order of tagalong.xml. */
static const tagalong_perceiver* const trackers[] = {&tagalong_person, &tagalong_pocket,
                                                     &tagalong_kcf, &tagalong_struck};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct Shared {
  tagalong_packet sighting, beacon;
  uint32_t beacon_us;
  uint8_t tracker;
} shared;

/* Paparazzi's lens model is r = R / k / sqrt(1 + a R^2). These are the first terms of its series.
 */
static tagalong_camera camera_of(const struct image_t* image) {
  const struct camera_intrinsics_t* lens = &TAGALONG_CAMERA.camera_intrinsics;
  const float k = lens->Dhane_k;
  const float a = 1 - 1 / (k * k);
  return (tagalong_camera){image->w,
                           image->h,
                           lens->focal_x / k,
                           lens->focal_y / k,
                           lens->center_x,
                           lens->center_y,
                           {-a / 2, 3 * a * a / 8, 0, 0, -3 * a * a * a / 16}};
}

/* NULL, having said why once, if it cannot be made. */
static tagalong_eye* eye_for(const struct image_t* image, uint8_t tracker) {
  static tagalong_eye* eye;
  static void* workspace;
  static int made_tracker = -1, made_width, made_height;
  if (tracker == made_tracker && image->w == made_width && image->h == made_height) return eye;
  made_tracker = tracker;
  made_width = image->w;
  made_height = image->h;

  eye = NULL;
  const char* refusal = "there is no such tracker, or the image is not YUV422";
  if (tracker < sizeof trackers / sizeof *trackers && image->type == IMAGE_YUV422) {
    tagalong_config config = tagalong_default_config(trackers[tracker], image->w, image->h, 90);
    config.camera = camera_of(image);
    const size_t bytes = tagalong_eye_bytes(&config, TAGALONG_QUARTER_TURNS);
    free(workspace);
    workspace = malloc(bytes);
    refusal = tagalong_eye_create(&config, TAGALONG_QUARTER_TURNS, workspace, bytes, &eye);
  }
  if (refusal != NULL) fprintf(stderr, "[tagalong] %s\n", refusal);
  return eye;
}

static struct image_t* look(struct image_t* image, uint8_t camera_id) {
  (void)camera_id;
  pthread_mutex_lock(&mutex);
  struct Shared own = shared;
  pthread_mutex_unlock(&mutex);

  tagalong_eye* eye = eye_for(image, own.tracker);
  if (eye == NULL) return NULL;
  const tagalong_frame frame = {image->buf, 2 * image->w, TAGALONG_UYVY, image->pprz_ts};
  tagalong_eye_look(eye, &frame, &own.beacon, own.beacon_us, &own.sighting);

  pthread_mutex_lock(&mutex);
  shared.sighting = own.sighting;
  pthread_mutex_unlock(&mutex);
  return NULL;
}

void tagalong_module_init(void) {
  tagalong_settings = tagalong_default_config(&tagalong_external, 1, 1, 90);
  tagalong_settings.camera_pitch = TAGALONG_CAMERA_PITCH;
  cv_add_to_device_async(&TAGALONG_CAMERA, look, CAMERA_THREAD_NICENESS, 0, 0);
}

/* Paparazzi's axes are north, east and down. */
static tagalong_state drone_state(uint32_t now_us) {
  const struct FloatEulers* angles = stateGetNedToBodyEulers_f();
  const struct NedCoor_f* at = stateGetPositionNed_f();
  const struct NedCoor_f* speed = stateGetSpeedNed_f();
  return (tagalong_state){.time_us = now_us,
                          .roll = angles->phi,
                          .pitch = -angles->theta,
                          .yaw = -angles->psi,
                          .has_position = 1,
                          .has_velocity = 1,
                          .position = {at->x, -at->y, -at->z},
                          .velocity = {speed->x, -speed->y, -speed->z}};
}

void tagalong_module_periodic(void) {
  static tagalong_helm helm;
  static const char* told;
  const uint32_t now_us = get_sys_time_usec();
  const tagalong_state drone = drone_state(now_us);
  const int permitted = autopilot_get_mode() == AP_MODE_GUIDED && autopilot_in_flight() &&
                        stateIsLocalCoordinateValid();
  tagalong_order order;

  pthread_mutex_lock(&mutex);
  if (shared.tracker != tagalong_tracker) tagalong_follow = 0;
  shared.tracker = tagalong_tracker;
  tagalong_helm_add_state(&helm, &drone);
  tagalong_helm_add_sighting(&helm, &shared.sighting);
  tagalong_helm_tick(&helm, &tagalong_settings, now_us, permitted, &tagalong_follow, &order);
  shared.sighting.size = 0;
  shared.beacon = order.beacon;
  shared.beacon_us = now_us;
  pthread_mutex_unlock(&mutex);

  const tagalong_result* result = &order.result;
  if (order.action == TAGALONG_STEER) {
    autopilot_guided_update(BODY_VELOCITY_AND_YAW_RATE, result->forward, -result->left, -result->up,
                            -result->yaw_rate);
  } else if (order.action != TAGALONG_KEEP_OFF) {
    autopilot_guided_goto_ned_relative(0, 0, 0, 0);
  }
  tagalong_state_seen = (uint8_t)result->state;
  if (order.refusal != NULL && order.refusal != told) {
    fprintf(stderr, "[tagalong] off: %s\n", order.refusal);
  }
  told = order.refusal;
}
