#include "core/kernels/match.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/match_highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagalong::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

int32_t window_dot(const Window& window, const int16_t* weights) {
  const hn::ScalableTag<int16_t> d;
  const hn::RepartitionToWide<decltype(d)> wide;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const int whole = window.length / lanes * lanes;
  const size_t rest = window.length - whole;
  auto sums = hn::Zero(wide);
  const auto add = [&](auto a, auto b)
                       HWY_ATTR { sums = hn::Add(sums, hn::WidenMulPairwiseAdd(wide, a, b)); };
  for (int y = 0; y < window.rows; ++y, weights += window.length) {
    const int16_t* const row = window.values + y * window.stride;
    for (int i = 0; i < whole; i += lanes) add(hn::LoadU(d, row + i), hn::LoadU(d, weights + i));
    add(hn::LoadN(d, row + whole, rest), hn::LoadN(d, weights + whole, rest));
  }
  return hn::ReduceSum(wide, sums);
}

int32_t difference(const uint8_t* a, const uint8_t* b, int stride, int width, int height) {
  const hn::Full64<uint8_t> d;
  const hn::Full64<uint64_t> wide;
  auto sum = hn::Zero(wide);
  for (int y = 0; y < height; ++y, a += stride, b += stride) {
    for (int x = 0; x < width; x += 8) {
      sum = hn::Add(sum, hn::SumsOf8AbsDiff(hn::LoadU(d, a + x), hn::LoadU(d, b + x)));
    }
  }
  return static_cast<int32_t>(hn::GetLane(sum));
}

}  // namespace tagalong::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagalong::kernels {
HWY_EXPORT(window_dot);
HWY_EXPORT(difference);

int32_t tuned::window_dot(const Window& window, const int16_t* weights) {
  return HWY_DYNAMIC_DISPATCH(window_dot)(window, weights);
}

int32_t tuned::difference(const uint8_t* a, const uint8_t* b, int stride, int width, int height) {
  return HWY_DYNAMIC_DISPATCH(difference)(a, b, stride, width, height);
}
}  // namespace tagalong::kernels
#endif
