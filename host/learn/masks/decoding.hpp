#pragma once

#include <optional>

#include "host/learn/masks/onnx_session.hpp"

namespace tagalong {

constexpr int kPascalClasses = 21;

// From each kind of model's outputs to the mask of the person with the largest box.
struct Decoding {
  cv::Size image;    // of the frame, and of the mask to make
  cv::Size canvas;   // of the model's input
  cv::Size picture;  // of the frame, resized into the canvas's top left corner
  float threshold;
  std::optional<int> person_class;

  // Boxes, labels, scores and masks, in any order.
  cv::Mat mask_rcnn(const std::vector<Tensor>& outputs, bool masks_fill_boxes) const;
  cv::Mat yolo(const Tensor& candidates, const Tensor& prototypes) const;
  // It cannot tell people apart, so each connected region is taken for one.
  cv::Mat semantic(const Tensor& classes) const;
};

}  // namespace tagalong
