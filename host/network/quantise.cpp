#include "host/network/quantise.hpp"

#include <algorithm>
#include <cmath>

#include "host/io/error.hpp"

namespace tagalong::network {
namespace {

constexpr double kRescaleOne = 0x1p32;
constexpr int kBins = 2048;

// Among ranges up to `largest`, the one whose clipping and rounding cost the positive activations
// the least squared error.
float best_range(const std::vector<double>& histogram, double largest) {
  const double bin_width = largest / kBins;
  std::pair best(double{INFINITY}, largest);
  for (int end = kBins / 8; end <= kBins; end += 8) {
    const double rounding = std::pow(end / 255.0, 2) / 12;
    double error = 0;
    for (int bin = 0; bin < kBins; ++bin) {
      error += histogram[bin] * (bin < end ? rounding : std::pow(bin + 0.5 - end, 2));
    }
    best = std::min(best, {error, end * bin_width});
  }
  return static_cast<float>(best.second);
}

// What one step of a channel's weights stands for.
double weight_step(const FloatLayer& layer, int channel) {
  if (!layer.weight_scales.empty()) return layer.weight_scales[channel];
  const int taps = layer.shape.taps();
  const auto [low, high] =
      std::ranges::minmax(std::span(layer.weights).subspan(channel * taps, taps));
  return std::max(-low, high) / 127.0;
}

IntegerLayer quantise_layer(const FloatLayer& layer, double input_step, bool last,
                            const std::string& place) {
  const LayerShape& shape = layer.shape;
  IntegerLayer result;
  result.shape = shape;
  result.weights.resize(layer.weights.size());
  result.activation_scale = last ? 1 : *layer.range / 255;
  for (int channel = 0; channel < shape.channels; ++channel) {
    const double bias = layer.biases[channel];
    // Weights near zero get a step that is large enough to express the bias.
    const double least = last ? std::abs(bias) / input_step / (kMaxBias - 1) : 0;
    const double step = std::max({weight_step(layer, channel), least, 1e-20});
    const int first = channel * shape.taps();
    for (int i = 0; i < shape.taps(); ++i) {
      result.weights[first + tap_of(shape, i)] = quantise_weight(layer.weights[first + i], step);
    }
    const double sum_step = input_step * step;
    if (last) {
      result.output_scales.push_back(
          {static_cast<int32_t>(std::lround(bias / sum_step)), static_cast<float>(sum_step)});
      continue;
    }
    const double multiplier = std::round(sum_step / result.activation_scale * kRescaleOne);
    const double offset = bias / result.activation_scale + 0.5;
    if (!(multiplier <= INT32_MAX && std::abs(offset) < kMaxOffsetHigh)) {
      throw Error(
          "{}: its range of {} is too small for its weights; calibrate on more varied images",
          place, *layer.range);
    }
    result.rescales.push_back(
        make_rescale(static_cast<int32_t>(multiplier), std::llround(offset * kRescaleOne)));
  }
  return result;
}

}  // namespace

int8_t quantise_weight(float weight, double step) {
  return static_cast<int8_t>(std::clamp(std::round(weight / step), -128.0, 127.0));
}

void calibrate(FloatNetwork& network, std::span<const GreyView> images) {
  network.check("the network");
  if (is_calibrated(network)) return;
  if (images.empty()) throw Error("calibration needs at least one image");
  const size_t count = network.layers.size();
  std::vector<float> largest(count);
  for (const GreyView& image : images) {
    network.run(image, [&](size_t layer, std::span<const float> outputs) {
      largest[layer] = std::max(largest[layer], std::ranges::max(outputs));
      if (!std::isfinite(largest[layer])) throw Error("the network: layer {} overflows", layer);
    });
  }
  std::vector histograms(count, std::vector<double>(kBins));
  for (const GreyView& image : images) {
    network.run(image, [&](size_t layer, std::span<const float> outputs) {
      for (const float value : outputs) {
        if (value > 0) ++histograms[layer][static_cast<int>(value / largest[layer] * (kBins - 1))];
      }
    });
  }
  for (size_t i = 0; i + 1 < count; ++i) {
    std::optional<float>& range = network.layers[i].range;
    if (range) continue;
    if (largest[i] == 0) throw Error("the network: layer {} is zero on every calibration image", i);
    range = best_range(histograms[i], largest[i]);
  }
}

bool is_calibrated(const FloatNetwork& network) {
  return network.layers.empty() ||
         std::all_of(network.layers.begin(), network.layers.end() - 1,
                     [](const FloatLayer& layer) { return layer.range.has_value(); });
}

ModelFile quantise(const FloatNetwork& network, std::string_view name) {
  network.check(name);
  if (!is_calibrated(network)) throw Error("{}: not calibrated", name);
  std::vector<IntegerLayer> layers;
  layers.reserve(network.layers.size());
  for (const FloatLayer& layer : network.layers) {
    layers.push_back(quantise_layer(layer, layers.empty() ? 1 : layers.back().activation_scale,
                                    &layer == &network.layers.back(),
                                    fmt::format("{}: layer {}", name, layers.size())));
  }
  return {network.camera, layers, name, network.task};
}

FloatNetwork dequantise(const Model& model) {
  FloatNetwork network{model.camera(), {}, model.task()};
  double input_step = 1;
  for (int index = 0; index < model.layer_count(); ++index) {
    const kernels::Filters filters = model.filters(index);
    const LayerShape& shape = filters.shape;
    const double output_step = model.layer(index).activation_scale;
    FloatLayer& layer = network.layers.emplace_back();
    layer.shape = shape;
    for (int channel = 0; channel < shape.channels; ++channel) {
      double sum_step = 0;
      double bias = 0;
      if (filters.rescales != nullptr) {
        const kernels::Rescale& rescale = filters.rescales[channel];
        // A scale cannot be zero, and a quarter of the least multiplier rounds back to it.
        sum_step = std::max<double>(rescale.multiplier, 0.25) / kRescaleOne * output_step;
        bias = (static_cast<double>(rescale.offset()) / kRescaleOne - 0.5) * output_step;
        layer.range = static_cast<float>(255 * output_step);
      } else {
        sum_step = model.output_scales()[channel].scale;
        bias = model.output_scales()[channel].bias * sum_step;
      }
      const auto step = static_cast<float>(sum_step / input_step);
      layer.weight_scales.push_back(step);
      layer.biases.push_back(static_cast<float>(bias));
      for (int i = 0; i < shape.taps(); ++i) {
        layer.weights.push_back(filters.weights[shape.weight_index(channel, tap_of(shape, i))] *
                                step);
      }
    }
    input_step = output_step;
  }
  return network;
}

}  // namespace tagalong::network
