#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "bench/mcu/pocket_input.hpp"

namespace tagalong::bench {

// The stereoboard's `walk` recording as 256x96 pairs, or without TAGALONG_DATA a drawn one like it:
// nobody to follow for the first 80 frames, and the person in view from 100 to 244.
std::vector<cv::Mat> stereoboard_walk();

// What bench/mcu/pocket.cpp computes, on this machine.
std::vector<workload::PocketResult> follow_on_host(const std::vector<cv::Mat>& pairs);

}  // namespace tagalong::bench
