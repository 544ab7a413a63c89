#pragma once

#include "core/trackers/tracker.hpp"

namespace tagalong {

// When a target counts as lost, and how hard it is then looked for.
struct LossSettings {
  float lose_below = 0.35F;   // confidence, 0..1; higher reports fewer wrong boxes and more losses
  float regain_above = 0.6F;  // confidence, lose_below..1, that ends a long loss
  int extra_searches = 1;     // windows a frame, 0..16, that sweep the frame during a loss
};

// A tracker that learns its target as it goes. This part decides where to look, whether the target
// was found and when to learn; a subclass holds the appearance.
class AdaptiveTracker : public Tracker {
 public:
  Status start(const GreyView& image, const Box& box) final;
  Track update(const GreyView& image) final;

 protected:
  struct Match {
    Box box;
    float score = 0;  // about 1 for the target as it was learnt, and 0 for nothing like it
  };

  ~AdaptiveTracker() = default;

  // Ends a subclass's init(), with the verdict on its own settings and workspace.
  Status finish_init(Status status, const LossSettings& settings);

  // The best position in the window around `box`, at the same size.
  virtual Match search(const GreyView& image, const Box& box) = 0;
  // The best size for what search() found.
  virtual Match resize(const GreyView& image, const Match& match) = 0;
  virtual void learn(const GreyView& image, const Box& box, bool afresh) = 0;

 private:
  Match search_wide(const GreyView& image, Match best);
  float confidence(const GreyView& image, const Match& match) const;
  float confidence_needed(const Box& box, const Box& expected) const;
  void accept(const GreyView& image, const Match& match);

  LossSettings settings_;
  bool ready_ = false;
  struct State {
    bool started = false;
    Box box;
    float velocity_x = 0;  // pixels a frame
    float velocity_y = 0;
    float usual_score = 0;
    float usual_visible = 0;
    int frames_found = 0;
    int frames_lost = 0;
    uint32_t windows_swept = 0;
  } state_;
};

}  // namespace tagalong
