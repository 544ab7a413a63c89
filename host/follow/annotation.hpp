#pragma once

#include <opencv2/core/mat.hpp>

#include "core/follow/follower.hpp"

namespace tagalong {

// The frame with its box, above a panel with the state, range and command.
cv::Mat annotate(const GreyView& image, const Sighting& sighting, const Guidance& guidance,
                 const FollowSettings& limits);

}  // namespace tagalong
