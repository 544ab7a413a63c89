#include "core/trackers/lock_scene.hpp"

#include "core/image/resample.hpp"
#include "core/kernels/match.hpp"

namespace tagalong {
namespace {

constexpr int kWidth = SceneMotion::kWidth;
constexpr int kHeight = SceneMotion::kHeight;
constexpr int kArea = kWidth * kHeight;
constexpr int kReach = 3;                // each way, at half size
constexpr int kMargin = 2 * kReach + 2;  // at full size

void halve(const uint8_t* full, uint8_t* half) {
  for (int y = 0; y < kHeight; y += 2) {
    for (const uint8_t *pixel = full + y * kWidth, *end = pixel + kWidth; pixel != end;
         pixel += 2) {
      *half++ = (pixel[0] + pixel[1] + pixel[kWidth] + pixel[kWidth + 1] + 2) / 4;
    }
  }
}

// Two thumbnails, shrunk by a further `by`.
struct Pair {
  const uint8_t* last;
  const uint8_t* now;
  int by;

  // Ties go to the smaller shift, so that a blank picture stands still.
  int32_t cost(int x, int y) const {
    const int stride = kWidth / by;
    const int first = kMargin / by * (stride + 1);
    return math::abs(x) + math::abs(y) +
           kernels::fast::difference(last + first, now + first + y * stride + x, stride,
                                     (kWidth - 2 * kMargin) / by, (kHeight - 2 * kMargin) / by);
  }

  struct Best {
    int x = 0;
    int y = 0;
    int32_t cost = INT32_MAX;
    int32_t worst = 0;  // of the other shifts
  };

  Best search(int middle_x, int middle_y, int reach) const {
    Best best;
    for (int y = middle_y - reach; y <= middle_y + reach; ++y) {
      for (int x = middle_x - reach; x <= middle_x + reach; ++x) {
        const int32_t here = cost(x, y);
        if (here < best.cost) best = {x, y, here, best.worst};
        best.worst = math::max(best.worst, here);
      }
    }
    return best;
  }
};

// Absolute differences fall to their least in a V.
float between(int32_t before, int32_t least, int32_t after) {
  const auto slope = static_cast<float>(math::max<int32_t>(math::max(before, after) - least, 1));
  return math::clamp(0.5F * static_cast<float>(before - after) / slope, -0.5F, 0.5F);
}

Shift shift_between(const uint8_t* last, const uint8_t* now) {
  const Pair::Best rough = Pair{last + kArea, now + kArea, 2}.search(0, 0, kReach);
  // No shift stands out after a cut or a jump in exposure, or with the lens covered.
  if (rough.cost * 5 > rough.worst * 3) return {};
  const Pair full{last, now, 1};
  const Pair::Best best = full.search(2 * rough.x, 2 * rough.y, 1);
  const int x = best.x;
  const int y = best.y;
  return {x + between(full.cost(x - 1, y), best.cost, full.cost(x + 1, y)),
          y + between(full.cost(x, y - 1), best.cost, full.cost(x, y + 1))};
}

}  // namespace

void SceneMotion::reserve(Arena& kept, Arena passing) {
  last_ = kept.take<uint8_t>(kBytes);
  now_ = passing.take<uint8_t>(kBytes);
}

Shift SceneMotion::measure(const GreyView& image) {
  resample(image, bounds_of(image), kWidth, kHeight, now_);
  halve(now_, now_ + kArea);
  const Shift shift = has_last_ ? shift_between(last_, now_) : Shift();
  __builtin_memcpy(last_, now_, kBytes);
  has_last_ = true;
  return {shift.x * image.width / kWidth, shift.y * image.height / kHeight};
}

}  // namespace tagalong
