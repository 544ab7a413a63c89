#pragma once

#include <opencv2/core.hpp>

namespace tagalong::network {

// Grey rectangles of all sizes under a little noise, which stir every layer of a network.
cv::Mat test_pattern(int width, int height, uint64_t seed = 1);

}  // namespace tagalong::network
