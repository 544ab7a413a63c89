#include "core/base/arena.hpp"
#include "core/follow/c_interface.hpp"
#include "core/image/resample.hpp"
#include "core/include/tagalong_onboard.h"
#include "core/link/deck_packets.hpp"
#include "core/onboard/clock.hpp"

using namespace tagalong;

struct tagalong_eye {
  int raw_width, raw_height;
  int quarter_turns;
  Box window;  // of the upright frame
  int width, height;
  uint8_t* picture;  // null where frames are read in place
  tagalong_follower* perceiving;
  int64_t time_us;
};

namespace {

constexpr float kLeastFocal = 90;  // px, which is what the networks are trained at
constexpr float kHalfWidth = 1;    // of the window, in focal lengths
constexpr float kHalfHeight = 0.7F;
constexpr int32_t kOldestBeaconUs = 500'000;
constexpr int32_t kOldestAttitudeUs = 100'000;

tagalong_camera turned(const tagalong_camera& raw) {
  const float* lens = raw.distortion;
  return {raw.height,
          raw.width,
          raw.fy,
          raw.fx,
          raw.cy,
          raw.width - raw.cx,
          {lens[0], lens[1], -lens[3], lens[2], lens[4]}};
}

GreyView turned(const GreyView& raw) {
  return {raw.data + (raw.width - 1) * raw.step, raw.height, raw.width, -raw.step, raw.stride};
}

struct Span {
  int start;
  int length;
};

// The pixels within `reach` of `centre`, in whole blocks of `shrink`.
Span span_about(float centre, float reach, int size, int shrink) {
  const int start = math::floor_to_int(math::max(centre - reach, 0.0F));
  const int end = math::round_to_int(math::min(centre + reach, static_cast<float>(size)));
  return {start, (end - start) / shrink * shrink};
}

// Fills in the eye's geometry, and changes `camera` to that of the picture that it makes.
Status frame_window(tagalong_camera& camera, tagalong_eye& eye) {
  constexpr float kLongest = kMaxFrameSide;
  if (!math::within(eye.quarter_turns, 0, 3))
    return Status::refused("quarter turns must be 0 to 3");
  if (!math::within(camera.fx, 1.0F, kLongest) || !math::within(camera.fy, 1.0F, kLongest) ||
      !math::within<float>(camera.cx, 0, camera.width) ||
      !math::within<float>(camera.cy, 0, camera.height)) {
    return Status::refused("the camera's focal length or centre is wrong");
  }
  for (int turn = 0; turn < eye.quarter_turns; ++turn) camera = turned(camera);
  const int shrink =
      math::max(math::floor_to_int(math::min(camera.fx, camera.fy) / kLeastFocal), 1);
  const Span x = span_about(camera.cx, kHalfWidth * camera.fx, camera.width, shrink);
  const Span y = span_about(camera.cy, kHalfHeight * camera.fy, camera.height, shrink);
  eye.window = {static_cast<float>(x.start), static_cast<float>(y.start),
                static_cast<float>(x.length), static_cast<float>(y.length)};
  camera.width = eye.width = x.length / shrink;
  camera.height = eye.height = y.length / shrink;
  camera.fx /= shrink;
  camera.fy /= shrink;
  camera.cx = (camera.cx - x.start) / shrink;
  camera.cy = (camera.cy - y.start) / shrink;
  return {};
}

const char* lay_out(tagalong_config config, int quarter_turns, Arena& arena,
                    tagalong_eye** result) {
  tagalong_eye eye{};
  eye.raw_width = config.camera.width;
  eye.raw_height = config.camera.height;
  eye.quarter_turns = quarter_turns;
  if (const Status status = frame_window(config.camera, eye); !status.ok()) return status.reason();
  if (config.perceiver == &tagalong_external) return "an eye needs a perceiver";
  auto* place = arena.take<tagalong_eye>(1);
  if (quarter_turns != 0 || eye.width != eye.raw_width || eye.height != eye.raw_height) {
    eye.picture = arena.take<uint8_t>(eye.width * eye.height);
  }
  const size_t bytes = tagalong_workspace_bytes(&config);
  auto* workspace = arena.take<uint8_t>(bytes);
  if (!arena.status().ok()) return arena.status().reason();
  if (const char* refusal = tagalong_create(&config, workspace, bytes, &eye.perceiving)) {
    return refusal;
  }
  *place = eye;
  *result = place;
  return nullptr;
}

void put(const Vector3& point, float* numbers) {
  numbers[0] = point.x;
  numbers[1] = point.y;
  numbers[2] = point.z;
}

deck::Report report_of(const Sighting& sighting) {
  deck::Report report;
  report.found = sighting.found ? 1 : 0;
  report.range_source = static_cast<uint8_t>(sighting.range_source);
  report.other_count = static_cast<uint8_t>(sighting.other_count);
  report.confidence = sighting.confidence;
  report.facing = sighting.has_facing ? sighting.facing : __builtin_nanf("");
  put(sighting.position, report.position);
  for (int i = 0; i < sighting.other_count; ++i) put(sighting.others[i], report.others[i]);
  return report;
}

}  // namespace

size_t tagalong_eye_bytes(const tagalong_config* config, int quarter_turns) {
  Arena sizing;
  tagalong_eye* none = nullptr;
  (void)lay_out(*config, quarter_turns, sizing, &none);
  return sizing.needed();
}

const char* tagalong_eye_create(const tagalong_config* config, int quarter_turns, void* workspace,
                                size_t bytes, tagalong_eye** eye) {
  *eye = nullptr;
  Arena arena(workspace, bytes);
  return lay_out(*config, quarter_turns, arena, eye);
}

const char* tagalong_eye_look(tagalong_eye* eye, const tagalong_frame* frame,
                              const tagalong_packet* beacon, uint32_t beacon_us,
                              tagalong_packet* sighting) {
  sighting->size = 0;
  Frame view = view_of(*frame, eye->raw_width, eye->raw_height);
  if (!view.image.valid()) return "the frame is null, or its format or stride is wrong";
  if (eye->picture != nullptr) {
    GreyView upright = view.image;
    for (int turn = 0; turn < eye->quarter_turns; ++turn) upright = turned(upright);
    resample(upright, eye->window, eye->width, eye->height, eye->picture);
    view = {{eye->picture, eye->width, eye->height, eye->width}, {}};
  }

  deck::Beacon helm;
  const auto since = static_cast<int32_t>(static_cast<uint32_t>(frame->time_us) - beacon_us);
  const bool timed =
      deck::decode(*beacon, helm) && math::within(since, -kOldestBeaconUs, kOldestBeaconUs);
  view.time_us = eye->time_us = unwrapped(static_cast<uint32_t>(frame->time_us), eye->time_us);
  view.has_attitude = timed && helm.has_attitude != 0 && math::abs(since) < kOldestAttitudeUs;
  view.attitude = {helm.roll, helm.pitch, helm.yaw};

  deck::Report report = report_of(perceiver_of(*eye->perceiving).perceive(view));
  report.has_time = timed ? 1 : 0;
  report.time_us = helm.time_us + static_cast<uint32_t>(since);
  deck::encode(report, *sighting);
  return nullptr;
}
