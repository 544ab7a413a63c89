#include "core/trackers/pocket_checker.hpp"

namespace tagalong {

Status PocketChecker::init(const PocketModel& model, Arena& arena) {
  model_ = model;
  return model.header.hidden_units > 0 ? context_.init(model.header.layout, arena) : Status();
}

Detection PocketChecker::check(const GreyView& image, const Detection& window) {
  using Model = PocketModel;
  const Model::Header& header = model_.header;
  if (header.hidden_units == 0) return window;
  int32_t sums[Model::kMaxHiddenUnits];
  kernels::fast::dot_products(context_.describe(image, window.box),
                              PocketContext::length(header.layout), model_.unit_weights,
                              header.hidden_units, sums);
  float outputs[Model::kOutputs];
  __builtin_memcpy(outputs, header.output_bias, sizeof outputs);
  for (int i = 0; i < header.hidden_units; ++i) {
    const Model::HiddenUnit& unit = model_.units[i];
    const float activation = unit.weight_scale * sums[i] + unit.bias;
    if (activation <= 0) continue;
    for (int j = 0; j < Model::kOutputs; ++j) outputs[j] += activation * unit.output_weights[j];
  }

  const auto bounded = [&outputs](Model::Output which) {
    return math::clamp(outputs[which], -0.25F, 0.25F);
  };
  Box box = window.box.scaled(1 + bounded(Model::kGrowth));
  box.x += bounded(Model::kShiftX) * window.box.height;
  box.y += bounded(Model::kShiftY) * window.box.height;
  return {box, outputs[Model::kScore]};
}

}  // namespace tagalong
