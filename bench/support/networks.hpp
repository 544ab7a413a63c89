#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "host/network/float_network.hpp"
#include "host/network/model_file.hpp"

// Networks and frames for benchmarks and tests.
namespace tagalong::bench {

// `layers` with seeded weights that keep every layer lively, and that answer near 1.5 m ahead.
network::FloatNetwork with_random_weights(network::FloatNetwork layers, uint64_t seed = 1);
// The same, calibrated on test patterns and quantised.
network::ModelFile random_model(network::FloatNetwork layers, uint64_t seed = 1);

// 160x96 frames: spread over Florence's where TAGALONG_DATA is set, and otherwise test patterns.
std::vector<cv::Mat> pose_frames(size_t count);
// Their pixels one after another, as run_firmware() takes them.
std::string joined_pixels(const std::vector<cv::Mat>& frames);

}  // namespace tagalong::bench
