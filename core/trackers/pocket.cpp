#include "core/trackers/pocket.hpp"

namespace tagalong {
namespace {

constexpr float kLevelRatio = 1.26F;   // three levels to an octave
constexpr float kRefineRatio = 1.12F;  // half a level
constexpr int kLevelsBelowOwnSize = 1;
constexpr float kMinScale = 0.6F;
// In larger frames, nobody is sought whose window is under this share of the shorter side.
constexpr float kMinShareOfFrame = 0.1F;

Box whole(const GreyView& image) {
  return {0, 0, static_cast<float>(image.width), static_cast<float>(image.height)};
}

// `region` shrunk to the image's size if need be, and moved inside it.
Box moved_inside(const Box& region, const GreyView& image) {
  const float width = math::min<float>(region.width, image.width);
  const float height = math::min<float>(region.height, image.height);
  return {math::clamp(region.x, 0.0F, image.width - width),
          math::clamp(region.y, 0.0F, image.height - height), width, height};
}

}  // namespace

Status PocketTracker::init(const PocketModel& model, const PocketSettings& settings, Arena& arena) {
  settings_ = settings;
  locked_ = false;
  next_level_ = 0;
  const HogLayout& layout = model.header.layout;
  settings_.search_width = math::max<int>(settings.search_width, layout.window_width * 3 / 2);
  settings_.search_height = math::max<int>(settings.search_height, layout.window_height * 3 / 2);
  if (!math::within(settings.near_preference, 0.0F, 1000.0F) ||
      !math::within(settings.scale_preference, 0.0F, 1000.0F) ||
      !math::within(settings.keep_margin, 0.0F, 1000.0F) ||
      !math::is_finite(settings.threshold_shift)) {
    return Status::refused("preferences and margins must be 0 to 1000, and the threshold finite");
  }
  return scanner_.init(model, arena);
}

Status PocketTracker::check(const GreyView& image) const {
  const HogLayout& layout = model().layout;
  return image.valid() && image.width >= layout.window_width && image.height >= layout.window_height
             ? Status()
             : Status::refused("the frame is smaller than the detector's window");
}

Status PocketTracker::start(const GreyView& image, const Box& box) {
  locked_ = false;
  next_level_ = 0;
  if (const Status status = check_start(image, box); !status.ok()) return status;
  // A box round a whole body has the head at its top.
  const HogLayout& layout = model().layout;
  const float fitting = math::min(box.width / layout.window_width, scale_of(box));
  const float scale = settings_.search_scales ? math::max(fitting, smallest_scale(image)) : 1;
  const float width = layout.window_width * scale;
  last_ = {box.centre_x() - width / 2, box.y, width, layout.window_height * scale};
  locked_ = true;
  return check(image);
}

Track PocketTracker::update(const GreyView& image) {
  const Track track = !check(image).ok() ? Track()
                      : locked_ ? judge(search_near(image, last_), settings_.keep_margin)
                                : judge(sweep(image, settings_.search_budget, next_level_));
  locked_ = track.found;
  last_ = track.box;
  return track;
}

PocketTracker::Detection PocketTracker::detect(const GreyView& image) {
  int level = 0;
  return check(image).ok() ? sweep(image, INT32_MAX, level) : Detection();
}

Track PocketTracker::judge(const Detection& detection, float margin) const {
  const float excess = detection.score - model().threshold - settings_.threshold_shift;
  return {excess + margin >= 0, detection.box, 1 / (1 + math::exp(-math::max(excess, -50.0F)))};
}

float PocketTracker::smallest_scale(const GreyView& image) const {
  const float side = math::min(image.width, image.height);
  return math::max(kMinScale, kMinShareOfFrame * side / model().layout.window_height);
}

// Searches levels from `level` on until the budget is spent, and leaves `level` at the next.
PocketTracker::Detection PocketTracker::sweep(const GreyView& image, int budget, int& level) {
  float scale = 1;
  int from_own_size = 0;
  const float smallest = smallest_scale(image);
  const auto climb = [&] {
    scale *= kLevelRatio;
    ++from_own_size;
  };
  if (settings_.search_scales) {
    for (; from_own_size > -kLevelsBelowOwnSize; --from_own_size) scale /= kLevelRatio;
    while (scale < smallest) climb();
    for (int skipped = 0; skipped < level; ++skipped) climb();
  }

  Detection best;
  for (int spent = 0;; ++level, climb()) {
    const WindowGrid grid = scanner_.grid_in(whole(image), scale);
    const int windows = grid.columns * grid.rows;
    if (windows == 0 || (spent > 0 && !settings_.search_scales)) {
      level = 0;
      break;
    }
    if (spent > 0 && windows > budget - spent) break;
    spent += windows;
    Detection found = best_window(image, grid, nullptr);
    found.score -= settings_.scale_preference * math::abs(from_own_size);
    if (found.score > best.score) best = found;
  }
  return best.box.height > 0 ? refine(image, best.box, 1) : best;
}

PocketTracker::Detection PocketTracker::search_near(const GreyView& image, const Box& last) {
  const float scale = scale_of(last);
  const Box region = Box::around(last.centre_x(), last.centre_y(), settings_.search_width * scale,
                                 settings_.search_height * scale);
  const Detection found =
      best_window(image, scanner_.grid_in(moved_inside(region, image), scale), &last);
  // Size changes slowly and is measured noisily, so it moves half way each frame.
  return found.box.height > 0 ? refine(image, found.box, 0.5F) : found;
}

PocketTracker::Detection PocketTracker::best_window(const GreyView& image, const WindowGrid& grid,
                                                    const Box* near) {
  // The penalty grows with the square of the distance, here counted in steps of the grid.
  const HogLayout& layout = model().layout;
  const float steps_per_window = static_cast<float>(layout.window_height) / layout.step();
  const float step = layout.step() * grid.scale;
  const float penalty =
      near != nullptr ? settings_.near_preference / (steps_per_window * steps_per_window) : 0;
  const float near_column = near != nullptr ? (near->x - grid.x) / step : 0;
  const float near_row = near != nullptr ? (near->y - grid.y) / step : 0;

  Detection best;
  int32_t sum_to_beat = INT32_MIN;  // spares processors without an FPU most of the float work
  scanner_.scan(image, grid, [&](int first, int row, const int32_t* sums, int count) {
    for (int i = 0; i < count; ++i) {
      if (sums[i] <= sum_to_beat) continue;
      const float dx = first + i - near_column;
      const float dy = row - near_row;
      const float loss = penalty * (dx * dx + dy * dy);
      const float score = scanner_.score(sums[i]) - loss;
      if (score <= best.score) continue;
      best = {scanner_.window(grid, first + i, row), score};
      sum_to_beat =
          static_cast<int32_t>(math::clamp(sums[i] - loss / model().weight_scale, -2e9F, 2e9F));
    }
  });
  return best;
}

PocketTracker::Detection PocketTracker::refine(const GreyView& image, const Box& box,
                                               float scale_gain) {
  const Detection same = peak_around(image, box);
  if (!settings_.search_scales) return same;
  const Detection smaller = peak_around(image, same.box.scaled(1 / kRefineRatio));
  const Detection larger = peak_around(image, same.box.scaled(kRefineRatio));
  const Detection& other = larger.score > smaller.score ? larger : smaller;
  const float toward_other =
      other.score > same.score
          ? 1
          : math::abs(math::peak_offset(smaller.score, same.score, larger.score));
  const auto blend = [&](float from, float to) {
    return from + scale_gain * toward_other * (to - from);
  };
  Box result{blend(same.box.x, other.box.x), blend(same.box.y, other.box.y),
             blend(same.box.width, other.box.width), blend(same.box.height, other.box.height)};
  const HogLayout& layout = model().layout;
  const float largest = math::min(static_cast<float>(image.width) / layout.window_width,
                                  static_cast<float>(image.height) / layout.window_height);
  const float scale = scale_of(result);
  result = result.scaled(math::clamp(scale, smallest_scale(image), largest) / scale);
  return {result, math::max(same.score, other.score)};
}

// The peak among the window `box` and its eight neighbours, to a fraction of a step.
PocketTracker::Detection PocketTracker::peak_around(const GreyView& image, const Box& box) {
  const float step = model().layout.step() * scale_of(box);
  const WindowGrid grid{box.x - step, box.y - step, scale_of(box), 3, 3};
  float scores[3][3] = {};
  scanner_.scan(image, grid, [&](int, int row, const int32_t* sums, int) {
    for (int column = 0; column < 3; ++column) scores[row][column] = scanner_.score(sums[column]);
  });
  int column = 1;
  int row = 1;
  for (int i = 0; i < 9; ++i) {
    if (scores[i / 3][i % 3] > scores[row][column]) {
      row = i / 3;
      column = i % 3;
    }
  }
  const float* across = scores[row];
  const float x = column == 1 ? 1 + math::peak_offset(across[0], across[1], across[2]) : column;
  const float y =
      row == 1 ? 1 + math::peak_offset(scores[0][column], scores[1][column], scores[2][column])
               : row;
  return {scanner_.window(grid, x, y), scores[row][column]};
}

}  // namespace tagalong
