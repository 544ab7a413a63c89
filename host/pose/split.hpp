#pragma once

#include <cstdint>
#include <string>

#include "host/pose/pose_set.hpp"

namespace tagalong {

struct PoseSplit {
  PoseSet training;
  PoseSet validation;
  std::string held_out;  // such as "subjects ann, bo"
};

// Holds out about `share` of the frames, never their neighbours: whole subjects where that comes
// near the share, or else whole clips, or else the end of the recording after a gap.
PoseSplit split_for_validation(const PoseSet& set, double share, uint64_t seed);

}  // namespace tagalong
