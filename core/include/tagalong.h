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
extern const tagalong_perceiver tagalong_pocket;
extern const tagalong_perceiver tagalong_kcf;
extern const tagalong_perceiver tagalong_kcf_pocket; /* sized for the STM32F405 */
extern const tagalong_perceiver tagalong_struck;
extern const tagalong_perceiver tagalong_pose; /* needs a model */

/* In pixels. The top-left pixel covers 0..1, so an image's centre is at half its size. */
typedef struct {
  float x, y, width, height;
} tagalong_box;

typedef struct {
  int width, height;
  float fx, fy, cx, cy;
  float distortion[5]; /* OpenCV's k1, k2, p1, p2, k3 */
} tagalong_camera;

typedef struct {
  const tagalong_perceiver* perceiver;
  tagalong_camera camera;
  /* A model file's bytes, aligned to 4 and read in place. NULL is the shipped detector. */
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
} tagalong_config;

enum { TAGALONG_GREY, TAGALONG_UYVY, TAGALONG_STEREO_PAIR /* cameras in alternating columns */ };

/* It has the size of the configured camera, and is not kept after the call. */
typedef struct {
  const uint8_t* pixels;
  ptrdiff_t stride; /* bytes from one row to the next */
  int format;
  int64_t time_us; /* of the capture */
} tagalong_frame;

enum { TAGALONG_SEARCHING, TAGALONG_TRACKING, TAGALONG_LOST };

typedef struct {
  int state;
  int found;        /* whether box, bearing, range and facing hold a sighting */
  float confidence; /* 0..1 */
  tagalong_box box;
  float bearing; /* rad */
  float range;   /* m */
  float facing;  /* rad; NaN except from a pose network */
  /* The command: m/s and rad/s, all zero unless the state is TAGALONG_TRACKING. */
  float forward, left, up, yaw_rate;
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

/* On failure the result is a hover. */
const char* tagalong_step(tagalong_follower* follower, const tagalong_frame* frame,
                          tagalong_result* result);

#ifdef __cplusplus
}
#endif

#endif
