#pragma once

#include "host/learn/pose/trained_models.hpp"
#include "host/pose/comparison.hpp"

// What a training has to show.
namespace tagalong::learn {

// The most R2 that int8 should cost any variable.
inline constexpr double kAllowedR2Loss = 0.01;

// The runs "float" and "int8" on the frames' level views.
PoseTest compare_precisions(const std::string& name, const PoseSet& frames,
                            const Training& training, const network::ModelFile& model);
// Over the variables, from the first run of such a test to the second; 0 if none loses.
double largest_r2_loss(const PoseTest& precisions);

Plot loss_plot(const std::string& title, const Training& training);

}  // namespace tagalong::learn
