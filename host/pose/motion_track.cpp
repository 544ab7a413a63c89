#include "host/pose/motion_track.hpp"

#include <algorithm>

#include "host/io/error.hpp"
#include "host/pose/track_file.hpp"

namespace tagalong {
namespace {

using Sample = MotionTrack::Sample;

constexpr double kUsualMaxGap = 0.1;
constexpr double kLongestInterval = 1;
constexpr double kFastestBody = 5;  // m/s
// Seconds since 1970 are only this exact in a double.
constexpr double kSameTime = 1e-6;

// Some systems repeat the last pose, or write zeros, while they have lost a body. A live track is
// noisy, so there a pose that repeats exactly and then jumps away was such a dropout.
std::vector<Sample> without_frozen(const std::vector<Sample>& samples) {
  std::vector<Sample> kept;
  size_t repeats = 0;
  for (size_t start = 0, end = 0; start < samples.size(); start = end) {
    const BodyPose& held = samples[start].pose;
    while (end < samples.size() && samples[end].pose.position == held.position) ++end;
    repeats += end - start - 1;
    const bool jumps =
        end < samples.size() && cv::norm(samples[end].pose.position - held.position) >
                                    kFastestBody * (samples[end].time - samples[end - 1].time);
    // The first of the run is the last real pose, unless it is the zeros.
    const size_t real = !jumps ? end - start : held.position == cv::Vec3d() ? 0 : 1;
    kept.insert(kept.end(), &samples[start], &samples[start] + real);
  }
  return 2 * repeats < samples.size() ? kept : samples;
}

double median_interval(const std::vector<Sample>& samples) {
  std::vector<double> intervals(samples.size() - 1);
  for (size_t i = 0; i < intervals.size(); ++i)
    intervals[i] = samples[i + 1].time - samples[i].time;
  const auto middle = intervals.begin() + std::ssize(intervals) / 2;
  std::ranges::nth_element(intervals, middle);
  return *middle;
}

}  // namespace

cv::Quatd rotation_by_yaw(double yaw) { return cv::Quatd::createFromZRot(yaw); }

double BodyPose::yaw() const {
  const cv::Matx33d axes = rotation.toRotMat3x3();
  return std::atan2(axes(1, 0), axes(0, 0));
}

BodyPose BodyPose::attached(const cv::Vec3d& offset, double heading) const {
  return {position + rotation.toRotMat3x3() * offset, rotation * rotation_by_yaw(heading)};
}

cv::Vec3d BodyPose::local(const cv::Vec3d& point) const {
  return rotation.toRotMat3x3().t() * (point - position);
}

MotionTrack::MotionTrack(const std::filesystem::path& path, const TrackFormat& format)
    : samples_(without_frozen(read_track_file(path, format))) {
  if (samples_.size() < 2) throw Error("{}: holds fewer than two poses", path);
  const double interval = median_interval(samples_);
  if (interval > kLongestInterval && !format.max_gap) {
    throw Error("{}: its poses are {:.4g} s apart; give --time-unit if they are not in seconds",
                path, interval);
  }
  max_gap_ = format.max_gap.value_or(std::max(kUsualMaxGap, 1.5 * interval));
}

std::optional<BodyPose> MotionTrack::at(double time) const {
  const auto after = std::ranges::lower_bound(samples_, time - kSameTime, {}, &Sample::time);
  if (after == samples_.end()) return std::nullopt;
  if (after->time <= time + kSameTime) return after->pose;
  if (after == samples_.begin()) return std::nullopt;
  const Sample& before = *std::prev(after);
  if (after->time - before.time > max_gap_ + kSameTime) return std::nullopt;
  const double part = (time - before.time) / (after->time - before.time);
  // A quaternion and its negative are one rotation; the nearer one turns the short way.
  const cv::Quatd& from = before.pose.rotation;
  const cv::Quatd to =
      from.dot(after->pose.rotation) < 0 ? -after->pose.rotation : after->pose.rotation;
  return BodyPose{before.pose.position + part * (after->pose.position - before.pose.position),
                  cv::Quatd::slerp(from, to, part)};
}

}  // namespace tagalong
