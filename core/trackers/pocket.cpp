#include "core/trackers/pocket.hpp"

namespace tagalong {
namespace {

constexpr float kLevelRatio =
    1.2599F;  // three levels to an octave, from one below the model's size
constexpr float kOwnSizeRatio = 1.33F;
constexpr float kMostGainedByAligning = 5;  // log-odds
constexpr float kMinScale = 0.55F;
// In larger frames, nobody is sought whose window is under this share of the shorter side.
constexpr float kMinShareOfFrame = 0.1F;
// Windows that reach the second stage. Each costs about as much as 200 windows of the scan.
constexpr int kTrackingPlaces = 2, kSearchingPlaces = 4;

// `region` shrunk to the image's size if need be, and moved inside it.
Box moved_inside(const Box& region, const GreyView& image) {
  const float width = math::min<float>(region.width, image.width);
  const float height = math::min<float>(region.height, image.height);
  return {math::clamp(region.x, 0.0F, image.width - width),
          math::clamp(region.y, 0.0F, image.height - height), width, height};
}

}  // namespace

Status PocketTracker::init(const PocketModel& model, const PocketSettings& settings, Arena& arena) {
  const HogLayout& layout = model.header.layout;
  last_ = {};
  next_level_ = 0;
  settings_ = settings;
  settings_.search_width = math::max<int>(settings.search_width, layout.window_width * 3 / 2);
  settings_.search_height = math::max<int>(settings.search_height, layout.window_height * 3 / 2);
  // It is the second stage that measures size.
  settings_.search_scales = settings.search_scales && model.header.hidden_units > 0;
  // The stages take turns and keep nothing between calls, so they share their memory.
  Arena for_scan, for_check;
  (void)scanner_.init(model, for_scan);
  (void)checker_.init(model, for_check);
  const size_t bytes = math::max(for_scan.needed(), for_check.needed());
  for_scan = for_check = Arena(arena.take<uint8_t>(bytes), bytes);
  const Status scanning = scanner_.init(model, for_scan);
  const Status checking = checker_.init(model, for_check);
  if (!math::within(settings.near_preference, 0.0F, 1000.0F) ||
      !math::within(settings.keep_margin, 0.0F, 1000.0F) ||
      !math::within(settings.lock_margin, 0.0F, 1000.0F) ||
      !math::is_finite(settings.threshold_shift)) {
    return Status::refused("preferences and margins must be 0 to 1000, and the threshold finite");
  }
  return scanning.ok() ? checking : scanning;
}

Status PocketTracker::check(const GreyView& image) const {
  const HogLayout& layout = model().layout;
  return image.valid() && image.width >= layout.window_width && image.height >= layout.window_height
             ? Status()
             : Status::refused("the frame is smaller than the detector's window");
}

Status PocketTracker::start(const GreyView& image, const Box& box) {
  last_ = {};
  next_level_ = 0;
  if (const Status status = check_start(image, box); !status.ok()) return status;
  // A box round a whole body has the head at its top.
  last_ = {true,
           sized(box, math::min(box.width / model().layout.window_width, scale_of(box)), image)};
  last_.box.y = box.y;
  recent_score_ = kNoScore;
  return check(image);
}

Track PocketTracker::update(const GreyView& image) {
  if (!check(image).ok()) return last_ = {};
  if (last_.found) {
    const Detection found = search_near(image);
    last_ = keep(found);
    recent_score_ = with_recent(found.score);
  } else {
    const Detection found = sweep(image, settings_.search_budget, kSearchingPlaces, next_level_);
    last_ = judge(found, -settings_.lock_margin);
    recent_score_ = found.score;
  }
  return last_;
}

// A person who scored well lately may dip twice as far, as when passing a wall of their own shade.
Track PocketTracker::keep(const Detection& detection) const {
  const bool trusted = judge({{}, with_recent(detection.score)}, settings_.keep_margin).found;
  return judge(detection, settings_.keep_margin * (trusted ? 2 : 1));
}

Detection PocketTracker::detect(const GreyView& image) {
  if (!check(image).ok()) return {};
  int level = 0;
  Detection best = sweep(image, INT32_MAX, Shortlist::kCapacity, level);
  if (math::within(scale_of(best.box), 1 / kOwnSizeRatio, kOwnSizeRatio))
    best.box = sized(best.box, 1, image);
  return best;
}

Track PocketTracker::judge(const Detection& detection, float margin) const {
  const float excess = detection.score - model().threshold - settings_.threshold_shift;
  return {excess + margin >= 0, detection.box, 1 / (1 + math::exp(-math::max(excess, -50.0F)))};
}

float PocketTracker::smallest_scale(const GreyView& image) const {
  const float side = math::min(image.width, image.height);
  return math::max(kMinScale, kMinShareOfFrame * side / model().layout.window_height);
}

// The window on `box`'s centre that is nearest to `scale` among those that the image allows.
Box PocketTracker::sized(const Box& box, float scale, const GreyView& image) const {
  const float width = model().layout.window_width;
  const float height = model().layout.window_height;
  const float largest = math::min(image.width / width, image.height / height);
  scale = settings_.search_scales ? math::clamp(scale, smallest_scale(image), largest) : 1;
  return Box::around(box.centre_x(), box.centre_y(), width * scale, height * scale);
}

// Searches levels from `level` on until the budget is spent, and leaves `level` at the next.
Detection PocketTracker::sweep(const GreyView& image, int budget, int places, int& level) {
  float scale = 1;
  if (settings_.search_scales) {
    scale /= kLevelRatio;
    while (scale < smallest_scale(image)) scale *= kLevelRatio;
    for (int skipped = 0; skipped < level; ++skipped) scale *= kLevelRatio;
  }
  Shortlist shortlist(places);
  for (int spent = 0;; ++level, scale *= kLevelRatio) {
    const WindowGrid grid = scanner_.grid_in(bounds_of(image), scale);
    const int windows = grid.columns * grid.rows;
    if (windows == 0 || (spent > 0 && !settings_.search_scales)) {
      level = 0;
      break;
    }
    if (spent > 0 && windows > budget - spent) break;
    spent += windows;
    shortlist.scan(scanner_, image, grid);
  }

  const auto checked = [&](const Detection& window) {
    const Detection result = checker_.check(image, window);
    return Detection{sized(result.box, scale_of(result.box), image), result.score};
  };
  Detection best;
  for (const Detection& window : shortlist) {
    const Detection candidate = checked(window);
    if (candidate.score > best.score) best = candidate;
  }
  // Once aligned, a person scores higher and a look-alike seldom does.
  return judge(best, kMostGainedByAligning).found ? checked(best) : best;
}

Detection PocketTracker::search_near(const GreyView& image) {
  const Box& last = last_.box;
  const float scale = scale_of(last);
  const Box region = Box::around(last.centre_x(), last.centre_y(), settings_.search_width * scale,
                                 settings_.search_height * scale);
  Shortlist shortlist(kTrackingPlaces);
  shortlist.scan(scanner_, image, scanner_.grid_in(moved_inside(region, image), scale), last,
                 settings_.near_preference);
  for (const Detection& window : shortlist) {
    Detection found = checker_.check(image, window);
    if (model().hidden_units > 0)
      found.score -= distance_penalty(window.box, last, settings_.near_preference);
    // Size changes slowly and is measured noisily, so it moves part of the way each frame.
    found.box = sized(found.box, scale + 0.6F * (scale_of(found.box) - scale), image);
    if (keep(found).found || &window + 1 == shortlist.end()) return found;
  }
  return {};
}

}  // namespace tagalong
