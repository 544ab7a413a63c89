#pragma once

#include <opencv2/core.hpp>

#include "core/image/box.hpp"
#include "core/image/camera.hpp"

namespace tagalong {

// Footage that needs no data: a figure walks about a drawn room, seen by the stereoboard's cameras
// from head height at 30 frames/s.
class DrawnWalk {
 public:
  static constexpr int kWidth = 128;
  static constexpr int kHeight = 96;
  static constexpr float kBaseline = 0.06F;  // m

  // The seed chooses the room and the clothes.
  explicit DrawnWalk(uint64_t seed = 1);

  static Camera camera();
  // Where the stroll has taken the middle of the head-and-shoulders box.
  static Vector3 position(int frame);
  static Box box(Vector3 position);

  cv::Mat frame(int index) const { return picture(position(index), index); }
  // The left camera, with the figure anywhere; behind the camera it leaves the room empty.
  cv::Mat picture(Vector3 position, int index = 0) const;
  // Both cameras, rectified, in alternating columns.
  cv::Mat stereo_pair(Vector3 position, int index = 0) const;

 private:
  cv::Mat render(Vector3 position, int index, float camera_y) const;

  cv::Mat room_;
  int shirt_;
};

}  // namespace tagalong
