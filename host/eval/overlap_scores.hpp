#pragma once

#include <cmath>

namespace tagalong {

// The pocket-drone paper's three measures, over the frames that show the person.
class OverlapScores {
 public:
  // `overlap` is 0 for a frame in which nothing was reported.
  void add(double overlap) {
    ++frames_;
    total_ += overlap;
    if (overlap < kPascalOverlap) return;
    ++successes_;
    total_of_successes_ += overlap;
  }

  int frames() const { return frames_; }
  double ata() const { return total_ / frames_; }
  double otp() const { return successes_ > 0 ? total_of_successes_ / successes_ : NAN; }
  double failure_rate() const { return static_cast<double>(frames_ - successes_) / frames_; }

 private:
  static constexpr double kPascalOverlap = 0.5;

  int frames_ = 0;
  int successes_ = 0;
  double total_ = 0;
  double total_of_successes_ = 0;
};

// The share of trials that came true; NaN without any.
struct Share {
  void add(bool happened) {
    ++trials;
    count += happened ? 1 : 0;
  }
  double value() const { return static_cast<double>(count) / trials; }

  int trials = 0;
  int count = 0;
};

}  // namespace tagalong
