#pragma once

#include <filesystem>
#include <opencv2/core/quaternion.hpp>
#include <optional>
#include <vector>

namespace tagalong {

// A rigid body in the room: metres, with z up.
struct BodyPose {
  cv::Vec3d position;
  cv::Quatd rotation{1, 0, 0, 0};  // from the body's axes to the room's

  // Of the body's x axis, to the left of the room's.
  double yaw() const;
  // A body fixed to this one: at `offset` along its axes, and turned left by `heading` radians.
  BodyPose attached(const cv::Vec3d& offset, double heading) const;
  // A point of the room along this body's axes.
  cv::Vec3d local(const cv::Vec3d& point) const;
};

cv::Quatd rotation_by_yaw(double yaw);

// How a motion-capture system writes its files.
struct TrackFormat {
  enum class Up { kZ, kY, kMinusZ };

  double seconds_per_unit = 1;
  double metres_per_unit = 1;
  std::optional<double> radians_per_unit;  // by default 1, as long as no yaw exceeds a turn
  Up up = Up::kZ;
  std::optional<double> max_gap;  // seconds; by default 0.1, or 1.5 intervals of a slower track
};

// Poses over time, from CSV or a TUM trajectory.
class MotionTrack {
 public:
  MotionTrack(const std::filesystem::path& path, const TrackFormat& format);

  double start() const { return samples_.front().time; }
  double end() const { return samples_.back().time; }
  // Interpolated. Nothing outside the track, or in a dropout longer than the largest gap.
  std::optional<BodyPose> at(double time) const;

  struct Sample {
    double time;
    BodyPose pose;
  };

 private:
  std::vector<Sample> samples_;
  double max_gap_ = 0;
};

}  // namespace tagalong
