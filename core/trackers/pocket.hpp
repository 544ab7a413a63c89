#pragma once

#include "core/trackers/pocket_scanner.hpp"
#include "core/trackers/tracker.hpp"

namespace tagalong {

struct PocketSettings {
  int search_width = 96;  // px round the last detection, at the model's own scale
  int search_height = 56;
  bool search_scales = true;   // false keeps the paper's single window size
  float near_preference = 1;   // score lost by a window one window's height from the last detection
  float scale_preference = 1;  // score lost per level of the pyramid away from the model's own size
  float keep_margin = 2;       // how far under the threshold a tracked person may score
  float threshold_shift = 0;   // added to the model's threshold
  int search_budget = 3600;    // windows per searching frame; a longer sweep goes on in the next
};

// Tracking by detection: the best window near the last one, or in the whole frame while lost.
class PocketTracker : public Tracker {
 public:
  Status init(const PocketModel& model, const PocketSettings& settings, Arena& arena);

  // Only says where to look: the boxes reported are always the detector's.
  Status start(const GreyView& image, const Box& box) override;
  Track update(const GreyView& image) override;

  struct Detection {
    Box box;
    float score = -1e30F;
  };
  // The best window of the whole image at every scale, whatever came before.
  Detection detect(const GreyView& image);
  Track judge(const Detection& detection) const { return judge(detection, 0); }

  // Refuses an image that no window fits in.
  Status check(const GreyView& image) const;
  bool locked() const { return locked_; }
  const PocketModel::Header& model() const { return scanner_.model(); }

 private:
  Track judge(const Detection& detection, float margin) const;
  float scale_of(const Box& box) const { return box.height / model().layout.window_height; }
  float smallest_scale(const GreyView& image) const;
  Detection sweep(const GreyView& image, int budget, int& level);
  Detection search_near(const GreyView& image, const Box& last);
  Detection best_window(const GreyView& image, const WindowGrid& grid, const Box* near);
  Detection refine(const GreyView& image, const Box& box, float scale_gain);
  Detection peak_around(const GreyView& image, const Box& box);

  PocketScanner scanner_;
  PocketSettings settings_;
  bool locked_ = false;
  Box last_;
  int next_level_ = 0;
};

}  // namespace tagalong
