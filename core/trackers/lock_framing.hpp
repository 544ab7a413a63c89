#pragma once

#include "core/trackers/lock_framer.hpp"

namespace tagalong {

// Keeps one target's box fitted to it, by the framer's advice.
class Framing {
 public:
  // Stays inactive unless the box holds a whole body or a head.
  void start(Framer& framer, const GreyView& image, const Box& box);
  bool active() const { return active_; }

  // Follows the framer part of the way, and further the surer it is.
  Box fitted(Framer& framer, const GreyView& image, const Box& box);
  // Counts the last look as one at the target.
  void accept();

  // Whether the last look plainly showed a person.
  bool clear() const;
  // How plainly, against what is usual for this target: 0..1, and 1 while inactive.
  float presence() const { return math::min(presence_ / usual_presence_, 1.0F); }

 private:
  bool active_ = false;
  Framer::Kind kind_ = Framer::kBody;
  BoxChange habit_;  // how the given box differs from the framer's idea of one
  float presence_ = 1;
  float usual_presence_ = 1;
};

}  // namespace tagalong
