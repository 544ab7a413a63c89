#include "core/trackers/pocket_model.hpp"

#include "core/base/checksum.hpp"

namespace tagalong {

Status PocketModel::read(const void* file, size_t bytes) {
  const auto* data = static_cast<const uint8_t*>(file);
  uint32_t checksum = 0;
  weights = nullptr;
  if (data == nullptr || bytes < sizeof header + sizeof checksum) {
    return Status::refused("too short to be a Pocket Tracker model");
  }
  if (reinterpret_cast<uintptr_t>(data) % 4 != 0) {
    return Status::refused("the model must be aligned to 4 bytes");
  }
  __builtin_memcpy(&header, data, sizeof header);
  if (header.magic != kMagic) return Status::refused("not a Pocket Tracker model");
  const size_t body = bytes - sizeof checksum;
  __builtin_memcpy(&checksum, data + body, sizeof checksum);
  if (checksum != crc32(data, body)) return Status::refused("the model is damaged: wrong checksum");
  if (header.version != kVersion) return Status::refused("the model needs a newer Tagalong");
  if (const Status status = header.layout.check(); !status.ok()) return status;
  const int count = header.layout.features();
  if (body != sizeof header + count * sizeof(int16_t)) {
    return Status::refused("the model's weights do not match its layout");
  }

  const auto* stored = reinterpret_cast<const int16_t*>(data + sizeof header);
  int32_t total = 0;
  for (int i = 0; i < count; ++i) total += math::abs<int32_t>(stored[i]);
  if (total > kMaxTotalWeight || !math::within(header.weight_scale, 1e-12F, 1.0F) ||
      !math::within(header.box_height, 0.05F, 3.0F) || !math::within(header.bias, -1e4F, 1e4F) ||
      !math::within(header.threshold, -1e4F, 1e4F)) {
    return Status::refused("the model holds a number out of range");
  }
  weights = stored;
  return {};
}

}  // namespace tagalong
