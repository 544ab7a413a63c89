#pragma once

#include <opencv2/core/mat.hpp>

#include "core/image/box.hpp"
#include "core/image/view.hpp"

namespace tagalong {

inline const cv::Scalar kGreen(90, 220, 60);
inline const cv::Scalar kOrange(0, 150, 255);

// A frame in colour at a size for viewing, to draw on in the frame's own coordinates.
class Overlay {
 public:
  Overlay(const GreyView& image, int width);

  void box(const Box& box, const cv::Scalar& colour);
  cv::Mat& picture() { return picture_; }

 private:
  cv::Mat picture_;
  float zoom_;
};

}  // namespace tagalong
