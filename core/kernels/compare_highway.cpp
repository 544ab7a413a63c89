#include "core/kernels/compare.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/compare_highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagalong::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Totals = hn::CappedTag<int32_t, kTableGroup>;
using Bytes = hn::Repartition<uint8_t, Totals>;
using SignedBytes = hn::Repartition<int8_t, Totals>;
constexpr int kLanes = hn::MaxLanes(Totals());
constexpr int kBatch = 8 * kTableGroup;

// Adds the products of each four bytes to their lane. Seven bits cannot saturate a pair.
HWY_INLINE hn::Vec<Totals> add_products(hn::Vec<Bytes> a, hn::Vec<Bytes> b, hn::Vec<Totals> sum) {
#if HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3_DL
  const hn::Repartition<int16_t, Totals> halves;
  const auto pairs = hn::SatWidenMulPairwiseAdd(halves, a, hn::BitCast(SignedBytes(), b));
  return hn::Add(sum, hn::WidenMulPairwiseAdd(Totals(), pairs, hn::Set(halves, 1)));
#elif HWY_ARCH_X86
  return hn::SumOfMulQuadAccumulate(Totals(), a, hn::BitCast(SignedBytes(), b), sum);
#else
  return hn::SumOfMulQuadAccumulate(Totals(), hn::BitCast(SignedBytes(), a),
                                    hn::BitCast(SignedBytes(), b), sum);
#endif
}

// The totals of `Registers` registers of vectors, which share each load of the query.
template <bool Intersect, int Registers>
HWY_INLINE void total(const uint8_t* query, const Table& table, int first, int32_t* out) {
  const uint8_t* columns[Registers];
  hn::Vec<Totals> sums[Registers];
  for (int r = 0; r < Registers; ++r) {
    columns[r] = table.bytes + table_index(first + r * kLanes, 0, table.length);
    sums[r] = hn::Zero(Totals());
  }
  for (int i = 0; i < table.length; i += 4) {
    int32_t word = 0;
    hwy::CopyBytes<4>(query + i, &word);
    const auto four = hn::BitCast(Bytes(), hn::Set(Totals(), word));
    for (int r = 0; r < Registers; ++r) {
      const auto stored = hn::LoadU(Bytes(), columns[r] + i * kTableGroup);
      sums[r] = Intersect ? add_products(hn::Min(four, stored), hn::Set(Bytes(), 1), sums[r])
                          : add_products(four, stored, sums[r]);
    }
  }
  for (int r = 0; r < Registers; ++r) hn::StoreU(sums[r], Totals(), out + r * kLanes);
}

template <bool Intersect, class Value>
HWY_INLINE void add(const uint8_t* query, const Table& table, Value value,
                    float* HWY_RESTRICT sums) {
  for (int first = 0; first < table.count; first += kBatch) {
    const int count = HWY_MIN(kBatch, table.count - first);
    int32_t totals[kBatch];
    int v = 0;
    for (; v + 7 * kLanes <= count; v += 7 * kLanes)
      total<Intersect, 7>(query, table, first + v, totals + v);
    for (; v + 3 * kLanes <= count; v += 3 * kLanes)
      total<Intersect, 3>(query, table, first + v, totals + v);
    for (; v < count; v += kLanes) total<Intersect, 1>(query, table, first + v, totals + v);
    for (v = 0; v < count; ++v) sums[first + v] += value(first + v, totals[v]);
  }
}

HWY_FLATTEN void add_gaussian(const uint8_t* query, const Table& table, const Gaussian& kernel,
                              float* sums) {
  add<false>(
      query, table, [kernel](int v, int32_t product) { return kernel.of(v, product); }, sums);
}

HWY_FLATTEN void add_intersection(const uint8_t* query, const Table& table, float weight,
                                  float* sums) {
  add<true>(
      query, table, [weight](int, int32_t sum) { return weight * static_cast<float>(sum); }, sums);
}

}  // namespace tagalong::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagalong::kernels {
HWY_EXPORT(add_gaussian);
HWY_EXPORT(add_intersection);

void tuned::add_gaussian(const uint8_t* query, const Table& table, const Gaussian& kernel,
                         float* sums) {
  HWY_DYNAMIC_DISPATCH(add_gaussian)(query, table, kernel, sums);
}

void tuned::add_intersection(const uint8_t* query, const Table& table, float weight, float* sums) {
  HWY_DYNAMIC_DISPATCH(add_intersection)(query, table, weight, sums);
}
}  // namespace tagalong::kernels
#endif
