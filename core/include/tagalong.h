/* Tagalong's flight core: frames in, velocity commands out. It allocates nothing and keeps no
 * global state. Units are SI, with x forward, y left, z up and yaw to the left. Functions that can
 * fail return NULL on success, and otherwise a constant string with the reason. */
#ifndef TAGALONG_H
#define TAGALONG_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What finds the person. Only those that a program names are linked into it. */
typedef struct tagalong_perceiver tagalong_perceiver;
extern const tagalong_perceiver tagalong_person; /* the one to use */
extern const tagalong_perceiver tagalong_pocket;
extern const tagalong_perceiver tagalong_kcf;
extern const tagalong_perceiver tagalong_kcf_pocket; /* sized for the STM32F405 */
extern const tagalong_perceiver tagalong_struck;
extern const tagalong_perceiver tagalong_pose; /* needs a model */
/* None: sightings come from another chip, through tagalong_add_sighting(). */
extern const tagalong_perceiver tagalong_external;

/* In pixels. The top-left pixel covers 0..1, so an image's centre is at half its size. */
typedef struct {
  float x, y, width, height;
} tagalong_box;

typedef struct {
  int width, height;
  float fx, fy, cx, cy;
  float distortion[5]; /* OpenCV's k1, k2, p1, p2, k3 */
} tagalong_camera;

enum {
  TAGALONG_KEEP_DISTANCE,
  TAGALONG_IN_FRONT, /* this, beside and orbit need a position and a fence */
  TAGALONG_BEHIND,   /* needs a position */
  TAGALONG_BESIDE,
  TAGALONG_ORBIT,
  TAGALONG_TURN_ONLY
};

enum { TAGALONG_NO_REQUEST, TAGALONG_LAND, TAGALONG_HAND_BACK };

typedef struct {
  const tagalong_perceiver* perceiver;
  tagalong_camera camera;
  /* A model file's bytes, aligned to 4 and read in place. NULL is the shipped model. */
  const void* model;
  size_t model_bytes;
  /* Nonzero: KCF and Struck wait for tagalong_start(), and no detector is set up. */
  int starts_from_box;
  /* m that a box given to KCF or Struck covers. With 0 it is taken to start at `distance`. */
  float box_height;
  float stereo_baseline;                  /* m; 0 takes range from the box's height */
  float stereo_offset_x, stereo_offset_y; /* px, from `tagalong calibrate` */
  float distance;                         /* m to keep */
  float max_speed;                        /* m/s */
  float max_climb;                        /* m/s */
  float max_acceleration;                 /* m/s^2 */
  float max_yaw_rate;                     /* rad/s */
  /* These are the keys of the settings file, which docs/flying.md describes. */
  int mode;
  float height, orbit_speed, camera_pitch, position_gain, yaw_gain;
  float min_distance, escape_acceleration, max_blind, floor, ceiling, max_radius;
  float fence[4]; /* x_min, x_max, y_min, y_max; all 0 is none */
  float lost_timeout, low_battery;
  int on_lost, on_low_battery; /* TAGALONG_LAND or TAGALONG_HAND_BACK */
  int confirm_frames, require_position;
  float person_height; /* m; tagalong_person's range is in proportion to it */
} tagalong_config;

enum { TAGALONG_GREY, TAGALONG_UYVY, TAGALONG_STEREO_PAIR /* cameras in alternating columns */ };

/* It has the size of the configured camera, and is not kept after the call. */
typedef struct {
  const uint8_t* pixels;
  ptrdiff_t stride; /* bytes from one row to the next */
  int format;
  int64_t time_us; /* of the capture */
} tagalong_frame;

/* What the autopilot knows. The odometry frame is level, with z = 0 on the floor. */
typedef struct {
  int64_t time_us;        /* on the clock of the frames and ticks */
  float roll, pitch, yaw; /* positive is right side down, nose down, and to the left */
  int has_position, has_velocity, has_battery;
  float position[3], velocity[3];
  float battery; /* share of a full charge */
} tagalong_state;

enum { TAGALONG_RANGE_FROM_BOX, TAGALONG_RANGE_FROM_STEREO, TAGALONG_RANGE_FROM_NETWORK };

/* What one frame shows. Places are heads, in the camera's axes. */
typedef struct {
  int64_t time_us; /* of the capture */
  int found;
  float confidence; /* 0..1; up to 0.5 it may be background, and never starts a flight */
  float position[3];
  int range_source;
  float facing; /* rad; NaN if unknown */
  int other_count;
  float others[4][3];
} tagalong_sighting;

/* It coasts, for up to 0.45 s, only if it is given the drone's state. */
enum { TAGALONG_SEARCHING, TAGALONG_TRACKING, TAGALONG_LOST, TAGALONG_COASTING };

typedef struct {
  int state;
  int found;        /* whether box, bearing, range and facing hold a sighting */
  float confidence; /* 0..1 */
  tagalong_box box;
  float bearing; /* rad */
  float range;   /* m */
  float facing;  /* rad; NaN except from a network */
  /* The command: m/s and rad/s. Without the drone's state, all zero unless TAGALONG_TRACKING. */
  float forward, left, up, yaw_rate;
  const char* reason; /* why it is not simply following, as in the log; "none" if it is */
  int request;        /* stands, with a hover, until it is engaged again */
  int engaged;
} tagalong_result;

typedef struct tagalong_follower tagalong_follower;

/* Safe settings for a centred camera without distortion. */
tagalong_config tagalong_default_config(const tagalong_perceiver* perceiver, int width, int height,
                                        float degrees_across);

size_t tagalong_workspace_bytes(const tagalong_config* config);

/* The follower lives in `workspace`, which may have any alignment and must not move. */
const char* tagalong_create(const tagalong_config* config, void* workspace, size_t bytes,
                            tagalong_follower** follower);

/* Locks onto `box`. The drone hovers until tagalong_step() has confirmed it. */
const char* tagalong_start(tagalong_follower* follower, const tagalong_frame* frame,
                           tagalong_box box);

/* The simplest use: adds the frame, engages if it can, and ticks at the frame's time. On failure
 * the result is a hover. If frames stop, so do its commands: to fly, use the calls below. */
const char* tagalong_step(tagalong_follower* follower, const tagalong_frame* frame,
                          tagalong_result* result);

/* Each of these at its own rate, from one thread. */
const char* tagalong_add_state(tagalong_follower* follower, const tagalong_state* state);
const char* tagalong_add_frame(tagalong_follower* follower, const tagalong_frame* frame);
const char* tagalong_add_sighting(tagalong_follower* follower, const tagalong_sighting* sighting);
/* 10 to 100 times a second, whatever else happens. The result has the newest sighting. */
const char* tagalong_tick(tagalong_follower* follower, int64_t now_us, tagalong_result* result);

/* Refused unless the last tick had a confirmed person and no fault. */
const char* tagalong_engage(tagalong_follower* follower);
/* Hovers, and forgets the person. From then on not even tagalong_step() engages by itself. */
void tagalong_disengage(tagalong_follower* follower);

#ifdef __cplusplus
}
#endif

#endif
