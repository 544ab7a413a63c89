#include "core/trackers/pocket_model.hpp"

#include "core/base/checksum.hpp"
#include "core/trackers/pocket_context.hpp"

namespace tagalong {
namespace {

bool moderate(float value) { return math::within(value, -1e4F, 1e4F); }

bool moderate(const float (&outputs)[PocketModel::kOutputs]) {
  bool all = true;
  for (const float value : outputs) all = all && moderate(value);
  return all;
}

bool sums_fit(const int16_t* weights, int count, float scale) {
  int64_t total = 0;
  for (int i = 0; i < count; ++i) total += math::abs<int32_t>(weights[i]);
  return total <= PocketModel::kMaxTotalWeight && math::within(scale, 1e-12F, 1.0F);
}

Status check_shape(const PocketModel::Header& header) {
  if (header.version != PocketModel::kVersion)
    return Status::refused("the model needs a newer Tagalong");
  if (const Status status = header.layout.check(); !status.ok()) return status;
  if (!math::within<int32_t>(header.hidden_units, 0, PocketModel::kMaxHiddenUnits) ||
      header.hidden_units % kernels::kDotUnits != 0) {
    return Status::refused("the hidden units must be an even number up to 64");
  }
  return header.hidden_units > 0 ? PocketContext::layout_around(header.layout).check() : Status();
}

}  // namespace

Status PocketModel::read(const void* file, size_t bytes) {
  const auto* data = static_cast<const uint8_t*>(file);
  uint32_t checksum = 0;
  *this = {};
  if (data == nullptr || bytes < sizeof header + sizeof checksum) {
    return Status::refused("too short to be a Pocket Tracker model");
  }
  if (reinterpret_cast<uintptr_t>(data) % 4 != 0)
    return Status::refused("the model must be aligned to 4 bytes");
  Header stated;
  __builtin_memcpy(&stated, data, sizeof stated);
  if (stated.magic != kMagic) return Status::refused("not a Pocket Tracker model");
  const size_t body = bytes - sizeof checksum;
  __builtin_memcpy(&checksum, data + body, sizeof checksum);
  if (checksum != crc32(data, body)) return Status::refused("the model is damaged: wrong checksum");
  if (const Status status = check_shape(stated); !status.ok()) return status;

  const int count = stated.layout.features();
  const int per_unit = PocketContext::length(stated.layout);
  const size_t unit_bytes = sizeof(HiddenUnit) + per_unit * sizeof(int16_t);
  if (body != sizeof stated + count * sizeof(int16_t) + stated.hidden_units * unit_bytes) {
    return Status::refused("the model's weights do not match its layout");
  }
  const auto* hidden = reinterpret_cast<const HiddenUnit*>(data + sizeof stated);
  const auto* stored = reinterpret_cast<const int16_t*>(hidden + stated.hidden_units);
  bool sound = sums_fit(stored, count, stated.weight_scale) && moderate(stated.bias) &&
               moderate(stated.threshold) && moderate(stated.output_bias) &&
               math::within(stated.box_height, 0.05F, 3.0F);
  for (int unit = 0; unit < stated.hidden_units; ++unit) {
    sound = sound &&
            sums_fit(stored + count + unit * per_unit, per_unit, hidden[unit].weight_scale) &&
            moderate(hidden[unit].bias) && moderate(hidden[unit].output_weights);
  }
  if (!sound) return Status::refused("the model holds a number out of range");
  *this = {stated, stored, hidden, stored + count};
  return {};
}

}  // namespace tagalong
