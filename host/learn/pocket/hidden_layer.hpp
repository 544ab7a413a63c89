#pragma once

#include <array>

#include "host/io/pocket_file.hpp"
#include "host/learn/pocket/logistic.hpp"

namespace tagalong::learn {

// How a window must change to become the person's box: PocketModel's outputs after the score.
using Correction = std::array<float, PocketModel::kOutputs - 1>;

// Fits the second stage of `model` with Adam: the logistic loss on every sample, and the error of
// the correction on the positive ones.
void fit_hidden_layer(const Samples& samples, const std::vector<Correction>& corrections, int units,
                      int epochs, uint64_t seed, PocketWeights& model);

}  // namespace tagalong::learn
