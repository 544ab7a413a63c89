#pragma once

#include "core/trackers/pocket_checker.hpp"
#include "core/trackers/tracker.hpp"

namespace tagalong {

struct PocketSettings {
  int search_width = 96;  // px round the last detection, at the model's own scale
  int search_height = 56;
  bool search_scales = true;  // false keeps the paper's single window size
  float near_preference = 1;  // score lost one window's height away from the last detection
  float lock_margin = 2;      // how far over the threshold a search must score to lock on
  float keep_margin = 2;      // how far under it a tracked person may score
  float threshold_shift = 0;  // added to the model's threshold
  int search_budget = 3700;   // windows per searching frame; a longer sweep goes on in the next
};

// Tracking by detection: the best window near the last one, or in the whole frame while lost.
class PocketTracker : public Tracker {
 public:
  Status init(const PocketModel& model, const PocketSettings& settings, Arena& arena);

  // Only says where to look: the boxes reported are always the detector's.
  Status start(const GreyView& image, const Box& box) override;
  Track update(const GreyView& image) override;

  // The best window of the whole image at every scale, whatever came before. Like the
  // paper's labels, it has the model's own size for anyone within a third of that; update()
  // measures.
  Detection detect(const GreyView& image);
  Track judge(const Detection& detection, float margin = 0) const;

  // Refuses an image that no window fits in.
  Status check(const GreyView& image) const;
  bool searches_scales() const { return settings_.search_scales; }
  const PocketModel::Header& model() const { return scanner_.model(); }

 private:
  float scale_of(const Box& box) const { return box.height / model().layout.window_height; }
  float with_recent(float score) const {
    return 0.6F * math::max(recent_score_, score) + 0.4F * score;
  }
  Track keep(const Detection& detection) const;
  Box sized(const Box& box, float scale, const GreyView& image) const;
  float smallest_scale(const GreyView& image) const;
  Detection sweep(const GreyView& image, int budget, int places, int& level);
  Detection search_near(const GreyView& image);

  PocketScanner scanner_;
  PocketChecker checker_;
  PocketSettings settings_;
  Track last_;
  float recent_score_ = kNoScore;
  int next_level_ = 0;
};

}  // namespace tagalong
