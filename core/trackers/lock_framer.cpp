#include "core/trackers/lock_framer.hpp"

#include "core/image/resample.hpp"

namespace tagalong {
namespace {

Status open_shipped(network::Model& model) {
  return model.open(kShippedFramerModel, kShippedFramerModelSize, network::Task::kFramer);
}

network::EngineSettings engine_settings(const network::Scratch* scratch) {
  network::EngineSettings settings;
  settings.holds_input = true;
  settings.scratch = scratch;
  return settings;
}

}  // namespace

void Framer::crop(const GreyView& image, const Box& box, uint8_t* out) {
  constexpr int kCount = kSide * kSide;
  resample(image, box.scaled(1.6F), kSide, kSide, out);
  int32_t sum = 0;
  int32_t squares = 0;
  for (int i = 0; i < kCount; ++i) {
    sum += out[i];
    squares += out[i] * out[i];
  }
  const int mean = sum / kCount;
  const int variance = (squares - mean * (2 * sum - mean * kCount)) / kCount;
  const int gain = static_cast<int>(256 * 40 / math::sqrt(static_cast<float>(variance + 25)));
  for (int i = 0; i < kCount; ++i) {
    out[i] = static_cast<uint8_t>(math::clamp(128 * 256 + (out[i] - mean) * gain, 0, 65535) >> 8);
  }
}

size_t Framer::scratch_bytes() {
  network::Model model;
  if (!open_shipped(model).ok()) return 0;
  return network::Engine::scratch_bytes(model, engine_settings(nullptr));
}

Status Framer::init(const network::Scratch& scratch, Arena& arena) {
  network::Model model;
  if (const Status status = open_shipped(model); !status.ok()) return status;
  const network::LayerShape& last = model.layer(model.layer_count() - 1).shape;
  if (model.camera().width != kSide || model.camera().height != kSide ||
      last.channels != 2 * kOutputs) {
    return Status::refused("a framer takes crops of 34x34, and ends in 14 values");
  }
  scales_ = model.output_scales();
  return engine_.init(model, engine_settings(&scratch), arena);
}

void Framer::look(const GreyView& image, const Box& box) {
  crop(image, box, engine_.input_buffer());
  sums_ = engine_.run({engine_.input_buffer(), kSide, kSide, kSide});
}

Framer::Opinion Framer::opinion(Kind kind) const {
  const auto value = [&](Output output) {
    const int i = kind == kHead ? kOutputs + output : output;
    return math::clamp(static_cast<float>(sums_[i]) * scales_[i].scale, -20.0F, 20.0F);
  };
  return {{value(kX), value(kY), value(kWidth), value(kHeight)},
          math::exp(value(kErrorAcross)),
          math::exp(value(kErrorDown)),
          1 / (1 + math::exp(-value(kPresence)))};
}

}  // namespace tagalong
