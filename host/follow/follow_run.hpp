#pragma once

#include <optional>

#include "core/follow/follower.hpp"
#include "host/io/source.hpp"
#include "host/io/video_output.hpp"

namespace tagalong {

// Frames in, commands out: what `follow` and the demo share.
class FollowRun {
 public:
  // No video is made when `video` is empty.
  FollowRun(Perceiver& perceiver, const FollowSettings& settings, const fs::path& video,
            double fps);

  // Returns the frame's line of the log.
  std::string step(const Capture& capture, const std::optional<DroneState>& drone = {});
  // Completes the video, and returns a line on how the frames were spent.
  std::string finish();

 private:
  Perceiver& perceiver_;
  FollowSettings settings_;
  Follower follower_;
  std::optional<VideoOutput> video_;
  size_t frames_ = 0;
  size_t tracked_ = 0;
};

}  // namespace tagalong
