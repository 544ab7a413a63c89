#include "bench/support/networks.hpp"

#include <cmath>

#include "bench/support/data.hpp"
#include "host/io/images.hpp"
#include "host/network/quantise.hpp"
#include "host/network/test_pattern.hpp"

namespace tagalong::bench {

network::FloatNetwork with_random_weights(network::FloatNetwork layers, uint64_t seed) {
  cv::RNG random(seed);
  for (network::FloatLayer& layer : layers.layers) {
    double spread = std::sqrt(2.0 / layer.shape.taps());
    if (&layer == &layers.layers.front()) spread /= 128;
    if (&layer == &layers.layers.back()) spread /= 10;
    layer.weights.resize(layer.shape.channels * layer.shape.taps());
    layer.biases.resize(layer.shape.channels);
    random.fill(layer.weights, cv::RNG::NORMAL, 0, spread);
    random.fill(layer.biases, cv::RNG::NORMAL, 0, 0.1);
  }
  layers.layers.back().biases[0] += 1.5F;
  return layers;
}

network::ModelFile random_model(network::FloatNetwork layers, uint64_t seed) {
  network::FloatNetwork floats = with_random_weights(std::move(layers), seed);
  const cv::Mat first = network::test_pattern(floats.camera.width, floats.camera.height, 1);
  const cv::Mat second = network::test_pattern(floats.camera.width, floats.camera.height, 2);
  calibrate(floats, std::vector{view_of(first), view_of(second)});
  return quantise(floats);
}

std::vector<cv::Mat> pose_frames(size_t count) {
  const auto florence = real_data("florence/frames");
  const auto paths = florence ? list_images(*florence) : std::vector<std::filesystem::path>();
  std::vector<cv::Mat> frames(count);
  for (size_t i = 0; i < count; ++i) {
    frames[i] = florence ? read_grey(paths[i * paths.size() / count])
                         : network::test_pattern(160, 96, i + 1);
  }
  return frames;
}

std::string joined_pixels(const std::vector<cv::Mat>& frames) {
  std::string bytes;
  for (const cv::Mat& frame : frames) bytes.append(frame.ptr<char>(), frame.total());
  return bytes;
}

}  // namespace tagalong::bench
