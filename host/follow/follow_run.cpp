#include "host/follow/follow_run.hpp"

#include <cmath>

#include "host/follow/annotation.hpp"
#include "host/follow/flight_log.hpp"
#include "host/io/error.hpp"

namespace tagalong {

FollowRun::FollowRun(Perceiver& perceiver, const FollowSettings& settings, const fs::path& video,
                     double fps)
    : perceiver_(perceiver), settings_(settings) {
  require(follower_.init(settings), "follow");
  if (!video.empty()) video_.emplace(video, fps);
}

std::string FollowRun::step(const Capture& capture, const std::optional<DroneState>& drone) {
  if (drone) follower_.add_state(*drone);
  Frame frame = capture.frame;
  frame.time_us = std::llround(capture.time * 1e6);
  const Sighting sighting = follower_.add_frame(perceiver_, frame);
  const Guidance guidance = follower_.tick_with_frame();
  if (video_) video_->write(annotate(capture.frame.image, sighting, guidance, settings_));
  ++frames_;
  tracked_ += guidance.state == FollowState::kTracking ? 1 : 0;
  return log_line(capture, sighting, guidance, drone);
}

std::string FollowRun::finish() {
  if (video_) video_->commit();
  return fmt::format("{} frames: following in {}, hovering in {}", frames_, tracked_,
                     frames_ - tracked_);
}

}  // namespace tagalong
