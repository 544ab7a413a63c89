#include "core/kernels/compare.hpp"
#include "core/kernels/dsp.hpp"

namespace tagalong::kernels::tuned {
namespace {

// Runs `step` over four vectors at once, so that each word of the query is loaded once for all.
template <class Step, class Finish>
void compare(const uint8_t* query, const Table& table, Step step, Finish finish) {
  for (int first = 0; first < table.count; first += 4) {
    const uint8_t* words = table.bytes + table_index(first, 0, table.length);
    int32_t totals[4] = {};
    for (int i = 0; i < table.length; i += 4, words += 4 * kTableGroup) {
      const uint32_t word = dsp::load(query + i);
      for (int k = 0; k < 4; ++k) totals[k] = step(word, dsp::load(words + 4 * k), totals[k]);
    }
    for (int k = 0; k < 4; ++k) finish(first + k, totals[k]);
  }
}

}  // namespace

void add_gaussian(const uint8_t* query, const Table& table, const Gaussian& kernel, float* sums) {
  const auto multiply = [](uint32_t a, uint32_t b, int32_t total) {
    return __smlad(dsp::odd_bytes(a), dsp::odd_bytes(b),
                   __smlad(dsp::even_bytes(a), dsp::even_bytes(b), total));
  };
  compare(query, table, multiply, [&](int v, int32_t total) { sums[v] += kernel.of(v, total); });
}

// min(a, b) is how far `a` lies from a - b, once that stops at zero.
void add_intersection(const uint8_t* query, const Table& table, float weight, float* sums) {
  const auto lesser = [](uint32_t a, uint32_t b, int32_t total) {
    return __usada8(a, __uqsub8(a, b), total);
  };
  compare(query, table, lesser,
          [&](int v, int32_t total) { sums[v] += weight * static_cast<float>(total); });
}

}  // namespace tagalong::kernels::tuned
