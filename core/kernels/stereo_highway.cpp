#include "core/kernels/stereo.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/stereo_highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagalong::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Calls `work` with the widest vector that divides the levels.
template <class Work>
HWY_INLINE void with_vector(int levels, Work work) {
  if (levels % 32 == 0) return work(hn::CappedTag<uint16_t, 32>());
  work(hn::CappedTag<uint16_t, kStereoLevelMultiple>());
}

void slide_costs(StereoRows entering, StereoRows leaving, int count, int levels,
                 uint16_t* columns) {
  with_vector(levels, [=](auto d) HWY_ATTR {
    const hn::Rebind<uint8_t, decltype(d)> bytes;
    for (int x = 0; x < count; ++x) {
      const auto entering_left = hn::Set(bytes, entering.left[x]);
      const auto leaving_left = hn::Set(bytes, leaving.left[x]);
      for (int level = 0; level < levels; level += hn::Lanes(d)) {
        const auto more = hn::AbsDiff(entering_left, hn::LoadU(bytes, entering.right + x + level));
        const auto less = hn::AbsDiff(leaving_left, hn::LoadU(bytes, leaving.right + x + level));
        uint16_t* costs = columns + x * levels + level;
        hn::StoreU(
            hn::Add(hn::LoadU(d, costs), hn::Sub(hn::PromoteTo(d, more), hn::PromoteTo(d, less))),
            d, costs);
      }
    }
  });
}

void find_minima(const uint16_t* columns, int count, int block, int levels, CostMinimum* out) {
  with_vector(levels, [=](auto d) HWY_ATTR {
    const int lanes = static_cast<int>(hn::Lanes(d));
    const auto none = hn::Set(d, UINT16_MAX);
    HWY_ALIGN uint16_t sums[kMaxStereoLevels] = {};
    for (int x = 1 - block; x < count; ++x) {
      const uint16_t* column = columns + (x + block - 1) * levels;
      auto least = none;
      for (int level = 0; level < levels; level += lanes) {
        auto sum = hn::Add(hn::Load(d, sums + level), hn::LoadU(d, column + level));
        if (x > 0) sum = hn::Sub(sum, hn::LoadU(d, column + level - block * levels));
        hn::Store(sum, d, sums + level);
        least = hn::Min(least, sum);
      }
      if (x < 0) continue;
      least = hn::MinOfLanes(d, least);
      // Taking the earliest match last needs no branch, and no second reduction.
      int best = 0;
      for (int level = levels - lanes; level >= 0; level -= lanes) {
        const auto lane =
            static_cast<int>(hn::FindFirstTrue(d, hn::Eq(hn::Load(d, sums + level), least)));
        best = lane >= 0 ? level + lane : best;
      }
      const auto before_best = hn::Set(d, static_cast<uint16_t>(best - 1));
      auto rival = none;
      for (int level = 0; level < levels; level += lanes) {
        const auto apart = hn::Gt(hn::Sub(hn::Iota(d, level), before_best), hn::Set(d, 2));
        rival = hn::Min(rival, hn::IfThenElse(apart, hn::Load(d, sums + level), none));
      }
      out[x] = minimum_at(sums, levels, best, hn::ReduceMin(d, rival));
    }
  });
}

}  // namespace tagalong::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagalong::kernels {
HWY_EXPORT(slide_costs);
HWY_EXPORT(find_minima);

void tuned::slide_costs(StereoRows entering, StereoRows leaving, int count, int levels,
                        uint16_t* columns) {
  HWY_DYNAMIC_DISPATCH(slide_costs)(entering, leaving, count, levels, columns);
}
void tuned::find_minima(const uint16_t* columns, int count, int block, int levels,
                        CostMinimum* out) {
  HWY_DYNAMIC_DISPATCH(find_minima)(columns, count, block, levels, out);
}
}  // namespace tagalong::kernels
#endif
