#include "core/trackers/lock_filter.hpp"

namespace tagalong {
namespace {

using kernels::Window;
constexpr int kChannels = CellGrid::kChannels;

// With these, no sum of products passes 31 bits.
constexpr int kWeightOne = 1 << 15;
constexpr int kWeightLimit = 1 << 13;
constexpr int kFullFocus = 0xFF;

constexpr float kCellsASide = 7;    // of a square box
constexpr float kLeastCell = 1.3F;  // px
constexpr float kShapeKept = 0.7F;  // a tall box gets cells that are somewhat tall too
constexpr float kSurround = 2;      // cells
constexpr float kFocus = 0.4F;      // deviation, in sizes of the box
constexpr float kFading = 0.02F;    // of the weights, each lesson
constexpr float kNovelBelow = 0.8F;
constexpr float kShareFading = 0.95F;

}  // namespace

TargetCells::TargetCells(const Box& box) {
  const float side = math::clamp<float>(math::sqrt(box.area()) / kLeastCell, 4, kCellsASide);
  const float shape = math::clamp(box.height / box.width, 0.2F, 5.0F);
  const float stretch = math::exp(0.5F * kShapeKept * math::log(shape));
  across = side / stretch;
  down = side * stretch;
  columns = math::round_to_int(across + kSurround);
  rows = math::min(math::round_to_int(down + kSurround), kMost / columns);
}

void LockFilter::reserve(Arena& kept) {
  weights_ = kept.take<int16_t>(kValues);
  focus_ = kept.take<uint8_t>(TargetCells::kMost);
  views_ = kept.take<int16_t>(kViews * kValues);
}

void LockFilter::reset(const TargetCells& cells) {
  cells_ = cells;
  view_count_ = next_view_ = 0;
  __builtin_memset(weights_, 0, kValues * sizeof *weights_);
  for (int y = 0, i = 0; y < cells.rows; ++y) {
    for (int x = 0; x < cells.columns; ++x, ++i) {
      const float dx = (x + 0.5F - 0.5F * cells.columns) / (kFocus * cells.across);
      const float dy = (y + 0.5F - 0.5F * cells.rows) / (kFocus * cells.down);
      focus_[i] = static_cast<uint8_t>(kFullFocus * math::exp(-0.5F * (dx * dx + dy * dy)));
    }
  }
}

Window LockFilter::window(const CellGrid& grid, int x, int y) const {
  return {grid.features + (y * grid.columns + x) * kChannels, grid.columns * kChannels,
          cells_.columns * kChannels, cells_.rows};
}

Window LockFilter::whole(const int16_t* values) const {
  return {values, cells_.columns * kChannels, cells_.columns * kChannels, cells_.rows};
}

float LockFilter::score(const Window& window) const {
  return static_cast<float>(kernels::fast::window_dot(window, weights_)) *
         (1.0F / (kWeightOne * CellGrid::kOne));
}

void LockFilter::raise(const Window& target, float rate) {
  const float error = 1 - score(target);
  if (error > 0) step(target, energy_of(target), rate * error);
}

void LockFilter::lower(const Window& other, float most, float rate) {
  const float error = most - score(other);
  if (error < 0) step(other, energy_of(other), rate * error);
}

void LockFilter::rehearse(float rate) {
  next_view_ = (next_view_ + 1) % view_count_;
  const Window known = whole(view(next_view_));
  const float error = 1 - score(known);
  if (error > 0) step(known, energies_[next_view_], rate * error);
}

template <class Visit>
void LockFilter::each_cell(const Window& window, Visit visit) const {
  for (int y = 0, i = 0; y < cells_.rows; ++y) {
    const int16_t* cell = window.values + y * window.stride;
    for (int x = 0; x < cells_.columns; ++x, ++i, cell += kChannels) visit(i, cell);
  }
}

int32_t LockFilter::energy_of(const Window& window) const {
  int32_t energy = CellGrid::kOne * CellGrid::kOne;
  each_cell(window, [&](int i, const int16_t* cell) {
    int32_t squares = 0;
    for (int channel = 0; channel < kChannels; ++channel) squares += cell[channel] * cell[channel];
    energy += squares * focus_[i] >> 8;
  });
  return energy;
}

// The least change of the weights, as the focus measures it, that adds `error` to the score.
void LockFilter::step(const Window& window, int32_t energy, float error) {
  const float size = error * (kWeightOne * CellGrid::kOne) / static_cast<float>(energy);
  const int32_t factor = math::round_to_int(math::clamp(size, -100.0F, 100.0F) * 256);
  each_cell(window, [&](int i, const int16_t* __restrict cell) {
    int16_t* __restrict const weights = weights_ + i * kChannels;
    const int32_t here = factor * focus_[i];
    for (int channel = 0; channel < kChannels; ++channel) {
      const int32_t moved = weights[channel] + ((here * cell[channel] + (1 << 15)) >> 16);
      weights[channel] =
          static_cast<int16_t>(math::clamp<int32_t>(moved, -kWeightLimit, kWeightLimit - 1));
    }
  });
}

void LockFilter::fade() {
  const auto kept = static_cast<int32_t>((1 - kFading) * 65536);
  for (int i = 0; i < cells_.columns * cells_.rows * kChannels; ++i) {
    weights_[i] = static_cast<int16_t>((weights_[i] * kept + (1 << 15)) >> 16);
  }
}

// The cosine of the angle between a window and a view, leaving out the rows above and below the
// box.
float LockFilter::likeness(const Window& window, int index) const {
  const auto dot = [](const Window& a, const int16_t* b) {
    return static_cast<float>(kernels::fast::window_dot(a, b));
  };
  float energy = 1;
  for (int y = 1; y < window.rows - 1; ++y) {
    const int16_t* const row = window.values + y * window.stride;
    energy += dot({row, window.stride, window.length, 1}, row);
  }
  const int16_t* const known = view(index) + window.length;
  const Window inner{window.values + window.stride, window.stride, window.length, window.rows - 2};
  return dot(inner, known) /
         math::sqrt(energy * (1 + dot({known, inner.length, inner.length, inner.rows}, known)));
}

void LockFilter::remember(const Window& target) {
  for (int i = 0; i < view_count_; ++i) shares_[i] *= kShareFading;
  for (int i = 0; i < view_count_; ++i) {
    if (likeness(target, i) >= kNovelBelow) return;
  }
  const int free = view_count_ < kViews ? view_count_++ : make_room();
  shares_[free] = 1;
  for (int y = 0; y < target.rows; ++y) {
    __builtin_memcpy(view(free) + y * target.length, target.values + y * target.stride,
                     target.length * sizeof(int16_t));
  }
  for (int i = 0; i < view_count_; ++i) energies_[i] = energy_of(whole(view(i)));
}

int LockFilter::make_room() {
  int kept = 1;
  int freed = 2;
  float most = -1;
  for (int a = 1; a < kViews; ++a) {
    for (int b = a + 1; b < kViews; ++b) {
      const float alike = likeness(whole(view(a)), b);
      if (alike <= most) continue;
      most = alike;
      kept = a;
      freed = b;
    }
  }
  shares_[kept] += shares_[freed];
  const auto part = static_cast<int>(256 * shares_[freed] / (shares_[kept] + 1e-6F));
  int16_t* const merged = view(kept);
  const int16_t* const other = view(freed);
  for (int i = 0; i < cells_.columns * cells_.rows * kChannels; ++i) {
    merged[i] = static_cast<int16_t>(merged[i] + (((other[i] - merged[i]) * part + 128) >> 8));
  }
  return freed;
}

}  // namespace tagalong
