#pragma once

#include "core/trackers/pocket_scanner.hpp"

namespace tagalong {

constexpr float kNoScore = -1e30F;

struct Detection {
  Box box;
  float score = kNoScore;  // log-odds
};

// The best few windows offered, best first, no two of which are nearly the same.
class Shortlist {
 public:
  static constexpr int kCapacity = 16;

  explicit Shortlist(int places) : places_(places) {}

  // Offers every window of `grid`. Those away from `near` lose `preference` times the square of
  // their distance in window heights.
  void scan(PocketScanner& scanner, const GreyView& image, const WindowGrid& grid,
            const Box& near = {}, float preference = 0);
  void offer(const Detection& window);

  const Detection* begin() const { return entries_; }
  const Detection* end() const { return entries_ + size_; }

 private:
  float score_to_beat() const { return size_ < places_ ? kNoScore : entries_[size_ - 1].score; }

  Detection entries_[kCapacity];
  int places_;
  int size_ = 0;
};

// What a window loses by lying away from `near`.
inline float distance_penalty(const Box& window, const Box& near, float preference) {
  const float dx = window.centre_x() - near.centre_x();
  const float dy = window.centre_y() - near.centre_y();
  return preference * (dx * dx + dy * dy) / (window.height * window.height);
}

}  // namespace tagalong
