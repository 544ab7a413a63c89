#pragma once

#include "host/pose/clip_writer.hpp"
#include "host/pose/motion_track.hpp"
#include "host/pose/recording.hpp"

namespace tagalong {

// The head as the camera's levelled frame has it: the camera's pitch and roll play no part.
PoseLabel relative_pose(const BodyPose& camera, const BodyPose& head);

// Where the camera or the head is on its tracked body.
struct Mount {
  std::array<double, 3> offset{};  // metres forward, left and up
  double heading_degrees = 0;      // to the left of the body's x axis
};

struct LabellingSettings {
  double clock_offset = 0;  // seconds to add to a frame's time to get the tracks'
  Mount camera;
  Mount head;
  size_t every = 1;
  bool keep_out_of_view = false;
};

struct Labelled {
  size_t kept = 0;
  size_t outside_tracks = 0;
  size_t in_dropouts = 0;
  size_t out_of_view = 0;
  cv::Mat preview;  // some frames, with the head and its facing drawn where the tracks put them
};

// Gives `writer` every frame that has a label, of which there must be one.
Labelled label_recording(const Recording& recording, const Camera& camera, const MotionTrack& drone,
                         const MotionTrack& person, const LabellingSettings& settings,
                         ClipWriter& writer);

}  // namespace tagalong
