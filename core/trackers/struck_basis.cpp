#include "core/trackers/struck_basis.hpp"

#include "core/kernels/compare.hpp"
#include "core/trackers/planes.hpp"

namespace tagalong {
namespace {

int32_t energy_of(const uint8_t* values, int length) {
  int32_t sum = 0;
  for (int i = 0; i < length; ++i) sum += values[i] * values[i];
  return sum;
}

}  // namespace

void KernelBasis::reserve(const FeatureLayout& layout, int capacity, Arena& arena) {
  layout_ = layout;
  capacity_ = capacity;
  tables_ = arena.take<uint8_t>(capacity * layout.length);
  energies_ = arena.take<int32_t>(capacity * layout.count);
}

void KernelBasis::clear() {
  __builtin_memset(tables_, 0, capacity_ * layout_.length);
  __builtin_memset(energies_, 0, capacity_ * layout_.count * sizeof(int32_t));
}

void KernelBasis::put(int slot, const uint8_t* features) {
  for (int p = 0; p < layout_.count; ++p) {
    const FeaturePart& part = layout_.parts[p];
    uint8_t* const table = tables_ + part.offset * capacity_;
    for (int i = 0; i < part.length; i += 4) {
      __builtin_memcpy(table + kernels::table_index(slot, i, part.length),
                       features + part.offset + i, 4);
    }
    energies_[p * capacity_ + slot] = energy_of(features + part.offset, part.length);
  }
}

int KernelBasis::compare(const uint8_t* features, int count, float* row) const {
  count = math::round_up(count, kernels::kTableGroup);
  planes::clear(row, count);
  for (int p = 0; p < layout_.count; ++p) {
    const FeaturePart& part = layout_.parts[p];
    const uint8_t* const query = features + part.offset;
    const kernels::Table table{tables_ + part.offset * capacity_, part.length, count};
    const float weight = part.scale / layout_.count;
    if (part.rate > 0) {
      const kernels::Gaussian kernel{weight, part.rate, energy_of(query, part.length),
                                     energies_ + p * capacity_};
      kernels::fast::add_gaussian(query, table, kernel, row);
    } else {
      kernels::fast::add_intersection(query, table, weight, row);
    }
  }
  return count;
}

}  // namespace tagalong
