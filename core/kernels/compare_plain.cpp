#include "core/kernels/compare.hpp"

namespace tagalong::kernels::plain {
namespace {

template <class Term>
int32_t total(const uint8_t* query, const Table& table, int vector, Term term) {
  const uint8_t* four = table.bytes + table_index(vector, 0, table.length);
  int32_t sum = 0;
  for (int i = 0; i < table.length; i += 4, four += 4 * kTableGroup) {
    for (int k = 0; k < 4; ++k) sum += term(query[i + k], four[k]);
  }
  return sum;
}

}  // namespace

void add_gaussian(const uint8_t* query, const Table& table, const Gaussian& kernel, float* sums) {
  for (int v = 0; v < table.count; ++v) {
    sums[v] += kernel.of(v, total(query, table, v, [](int a, int b) { return a * b; }));
  }
}

void add_intersection(const uint8_t* query, const Table& table, float weight, float* sums) {
  for (int v = 0; v < table.count; ++v) {
    sums[v] += weight * static_cast<float>(total(query, table, v, math::min<int>));
  }
}

}  // namespace tagalong::kernels::plain
