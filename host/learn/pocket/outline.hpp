#pragma once

#include <opencv2/core.hpp>

#include "core/image/box.hpp"

namespace tagalong::learn {

// A mask of the head and chest, from their box alone: GrabCut, seeded with an average figure.
cv::Mat guess_outline(const cv::Mat& image, const Box& person);

}  // namespace tagalong::learn
