#pragma once

#include <memory>
#include <string>

#include "host/render/world.hpp"

namespace tagalong {

// A drone's camera: lens distortion, vignette, automatic exposure, motion blur and noise.
class CameraModel {
 public:
  static constexpr float kStereoBaseline = 0.06F;  // m

  // `preset` is himax (160x96), stereoboard (a pair of 128x96) or bebop (124x96); another name is a
  // UsageError. `rows` above 0 replaces the frame's height, as for the Himax's 160x160.
  CameraModel(const std::string& preset, uint64_t seed, int rows = 0);
  ~CameraModel();
  CameraModel(const CameraModel&) = delete;
  CameraModel& operator=(const CameraModel&) = delete;

  // The true lens, distortion included. The preset of the same name is this without distortion.
  const Camera& lens() const;
  PixelFormat format() const;
  // The partner of a stereo pair doubles the cost of a frame. Without it the format is kGrey.
  void set_stereo(bool on);
  void set_covered(bool covered);

  // An 8-bit frame in format(). Exposure adapts over the time since the last capture, and blur
  // follows the turn since then; a `time` in seconds that is not later starts afresh.
  cv::Mat capture(World& world, const Viewpoint& viewpoint, double time);
  // 255 where the last capture shows that person.
  cv::Mat mask(size_t person) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A point of the world in a camera's own axes (x forward, y left, z up), for Camera::project.
Vector3 seen_from(const Viewpoint& viewpoint, Vector3 point);

}  // namespace tagalong
