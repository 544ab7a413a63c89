#include "core/trackers/lock_look.hpp"

#include "core/trackers/size_model.hpp"

namespace tagalong {
namespace {

constexpr int kSide = CellGrid::kMaxSide;
constexpr int kMaxPlaces = (kSide - 3) * (kSide - 3);  // a filter has at least 4 cells a side
constexpr int kMaxPatch = TargetCells::kMost * 3 / 2;  // once its rows are padded

constexpr float kAdapting = 0.1F;  // to new surroundings, each frame
constexpr float kLightRate = 0.05F;
constexpr float kFarWeight = 0.55F;  // of a match far from where it was expected
constexpr float kWorthALook = 0.1F;  // the least score that may be beside a peak
constexpr float kToneWeight = 0.3F;
constexpr float kUsualToneShare = 0.6F;
constexpr float kToneRate = 0.04F;
constexpr float kCore = 0.8F;       // of the box, whose tones are counted
constexpr float kSizeStep = 0.06F;  // as a logarithm

constexpr float kPeakSpread = 0.8F;  // cells, of the wanted peak
constexpr float kOwnPeak = 0.5F;     // places that should score more are never rivals
constexpr int kRivals = 24;
constexpr int kRivalsToARehearsal = 3;
constexpr float kRate = 0.12F;
constexpr float kFirstRate = 0.5F;
constexpr int kFirstRounds = 8;
constexpr int kLessonsToAView = 5;

// The places that the filter overrates most, worst first.
struct Rivals {
  struct Rival {
    float excess;
    float most;  // that it should score
    int x;
    int y;
  };

  void offer(const Rival& rival) {
    if (count == kRivals && rival.excess <= worst[count - 1].excess) return;
    int i = count < kRivals ? count++ : count - 1;
    for (; i > 0 && worst[i - 1].excess < rival.excess; --i) worst[i] = worst[i - 1];
    worst[i] = rival;
  }

  Rival worst[kRivals];
  int count = 0;
};

// The wanted score along one axis, for a peak at `centre`.
void fill_bell(float centre, int count, float* out) {
  for (int i = 0; i < count; ++i) {
    const float away = (i - centre) / kPeakSpread;
    out[i] = math::abs(away) < 3.5F ? math::exp(-0.5F * away * away) : 0;
  }
}

}  // namespace

float Expectation::weight(float x, float y) const {
  const float dx = (x - box.centre_x()) / spread;
  const float dy = (y - box.centre_y()) / spread;
  return kFarWeight + (1 - kFarWeight) / (1 + dx * dx + dy * dy);
}

size_t LockLook::reserve(Arena& kept, Arena& held, Arena passing) {
  filter_.reserve(kept);
  grid_.features = held.take<int16_t>(kSide * kSide * CellGrid::kChannels);
  grid_.tones = held.take<uint8_t>(kSide * kSide);
  scores_ = held.take<float>(kMaxPlaces);
  features_.reserve(passing);
  Arena for_tones = passing;
  tones_.reserve(for_tones);
  patch_.features = passing.take<int16_t>(kMaxPatch * CellGrid::kChannels);
  patch_.tones = passing.take<uint8_t>(kMaxPatch);
  return passing.needed();
}

void LockLook::start(const GreyView& image, const Box& box) {
  cells_ = TargetCells(box);
  lessons_ = 0;
  filter_.reset(cells_);
  features_.meter(image, 1);
  survey(image, box, Reach::kHome, 1);
  tones_.learn(grid_, box, 1);
  const kernels::Window target = view(image, box);
  filter_.remember(target);
  filter_.raise(target, 1);
  for (int round = 0; round < kFirstRounds; ++round) {
    score_places();
    train(box, target, kFirstRate);
  }
}

void LockLook::meter(const GreyView& image, bool lost) {
  features_.meter(image, lost ? 0 : kLightRate);
}

// Sets a grid so that the filter covers `box` exactly at its middle place, and returns that.
LockLook::Place LockLook::lay(CellGrid& grid, const Box& box, int columns, int rows) const {
  grid.columns = math::round_up(columns, 4);
  grid.rows = rows;
  const Place middle{(grid.columns - cells_.columns) / 2, (rows - cells_.rows) / 2};
  const float width = box.width / cells_.across;
  const float height = box.height / cells_.down;
  grid.region = {box.centre_x() - (middle.x + 0.5F * cells_.columns) * width,
                 box.centre_y() - (middle.y + 0.5F * cells_.rows) * height, grid.columns * width,
                 rows * height};
  return middle;
}

void LockLook::survey(const GreyView& image, const Box& box, Reach reach, float adapt) {
  if (reach == Reach::kClose) {
    lay(grid_, box, cells_.columns + 4, cells_.rows + 4);
  } else {
    lay(grid_, box, kSide, kSide);
  }
  features_.describe(image, grid_, adapt);
}

kernels::Window LockLook::view(const GreyView& image, const Box& box) {
  const Place middle = lay(patch_, box, cells_.columns, cells_.rows);
  features_.describe(image, patch_, 0);
  return filter_.window(patch_, middle.x, middle.y);
}

// The black squares of a chessboard are scored first, and the white ones only beside a good score.
void LockLook::score_places() {
  const int across = places_across();
  const int down = places_down();
  const auto score = [&](int x, int y) { return filter_.score(filter_.window(grid_, x, y)); };
  for (int y = 0; y < down; ++y) {
    for (int x = y % 2; x < across; x += 2) scores_[y * across + x] = score(x, y);
  }
  for (int y = 0; y < down; ++y) {
    for (int x = 1 - y % 2; x < across; x += 2) {
      float* const here = scores_ + y * across + x;
      const float left = here[x > 0 ? -1 : 1];
      const float right = here[x + 1 < across ? 1 : -1];
      const float above = here[y > 0 ? -across : across];
      const float below = here[y + 1 < down ? across : -across];
      const bool promising =
          math::max(math::max(left, right), math::max(above, below)) > kWorthALook;
      *here = promising ? score(x, y) : (left + right + above + below) / 4;
    }
  }
}

float LockLook::fused(int x, int y) const {
  x = math::clamp(x, 0, places_across() - 1);
  y = math::clamp(y, 0, places_down() - 1);
  const int left = math::round_to_int((cells_.columns - kCore * cells_.across) / 2);
  const int top = math::round_to_int((cells_.rows - kCore * cells_.down) / 2);
  const float share = tones_.share(x + left, y + top, math::max(cells_.columns - 2 * left, 1),
                                   math::max(cells_.rows - 2 * top, 1));
  return scores_[y * places_across() + x] + kToneWeight * (share - kUsualToneShare);
}

LockLook::Match LockLook::search(const GreyView& image, const Box& box, const Expectation& expected,
                                 Reach reach) {
  survey(image, box, reach, reach == Reach::kHome ? kAdapting : 0);
  score_places();
  tones_.survey(grid_);
  Match best{box};
  const float most_for_tones = kToneWeight * (1 - kUsualToneShare);
  for (int y = 0, i = 0; y < places_down(); ++y) {
    for (int x = 0; x < places_across(); ++x, ++i) {
      if (scores_[i] <= math::max<float>(best.weighted - most_for_tones, kWorthALook)) continue;
      const float here = fused(x, y);
      const float left = fused(x - 1, y);
      const float right = fused(x + 1, y);
      if (here < math::max(left, right)) continue;
      const float above = fused(x, y - 1);
      const float below = fused(x, y + 1);
      if (here < math::max(above, below)) continue;
      const float dx = math::peak_offset(left, here, right);
      const float dy = math::peak_offset(above, here, below);
      const float score = here + (dx * (right - left) + dy * (below - above)) / 4;
      const float at_x = grid_.region.x + (x + dx + 0.5F * cells_.columns) * grid_.cell_width();
      const float at_y = grid_.region.y + (y + dy + 0.5F * cells_.rows) * grid_.cell_height();
      const float weighted = score * expected.weight(at_x, at_y);
      if (weighted > best.weighted && math::within<float>(at_x, 0, image.width) &&
          math::within<float>(at_y, 0, image.height)) {
        best = {Box::around(at_x, at_y, box.width, box.height), score, weighted};
      }
    }
  }
  return best;
}

float LockLook::growth(const GreyView& image, const Box& box) {
  const auto score = [&](float step) {
    return filter_.score(view(image, box.scaled(math::exp(step))));
  };
  const float smaller = score(-kSizeStep);
  const float same = score(0);
  return kSizeStep * steps_to_peak(smaller, same, score(kSizeStep));
}

void LockLook::learn(const GreyView& image, const Box& box) {
  tones_.learn(grid_, box, kToneRate);
  const kernels::Window target = view(image, box);
  lessons_ = (lessons_ + 1) % kLessonsToAView;
  if (lessons_ == 0) filter_.remember(target);
  train(box, target, kRate);
}

void LockLook::train(const Box& box, const kernels::Window& target, float rate) {
  float across[kSide];
  float down[kSide];
  fill_bell((box.centre_x() - grid_.region.x) / grid_.cell_width() - 0.5F * cells_.columns,
            places_across(), across);
  fill_bell((box.centre_y() - grid_.region.y) / grid_.cell_height() - 0.5F * cells_.rows,
            places_down(), down);
  Rivals rivals;
  const float* score = scores_;
  for (int y = 0; y < places_down(); ++y) {
    for (int x = 0; x < places_across(); ++x, ++score) {
      const float most = across[x] * down[y];
      if (most < kOwnPeak && *score > most + 0.02F) rivals.offer({*score - most, most, x, y});
    }
  }
  filter_.fade();
  for (int i = 0; i < rivals.count; ++i) {
    const Rivals::Rival& rival = rivals.worst[i];
    filter_.lower(filter_.window(grid_, rival.x, rival.y), rival.most, rate);
    if (i % kRivalsToARehearsal == 0) filter_.rehearse(rate);
  }
  // Upside down, it stands in for strangers who have its contrast and its tones.
  filter_.lower({target.values + (target.rows - 1) * target.stride, -target.stride, target.length,
                 target.rows},
                0, rate);
  filter_.raise(target, rate);
}

}  // namespace tagalong
