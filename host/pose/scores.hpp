#pragma once

#include <array>
#include <optional>
#include <vector>

#include "host/pose/labels.hpp"

namespace tagalong {

// One for each record; nothing where the model saw nobody.
using PosePredictions = std::vector<std::optional<PoseLabel>>;

// Over the frames that have a prediction. Errors in phi go the short way round.
struct PoseScores {
  size_t frames = 0;
  size_t missed = 0;
  std::array<double, 4> r2{};  // NaN where the labels do not vary
  std::array<double, 4> mae{};
  double position_error = 0;  // the mean distance in metres
};

PoseScores score_poses(const std::vector<PoseRecord>& records, const PosePredictions& predictions);

// With the circular mean of phi. Always answering it scores an R2 of 0.
PoseLabel mean_label(const std::vector<PoseRecord>& records);

}  // namespace tagalong
