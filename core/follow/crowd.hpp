#pragma once

#include "core/network/marks.hpp"

namespace tagalong {

// Someone in the picture who is not known to be the person being followed.
struct Bystander {
  network::Mark mark;     // the finder's, in the last survey that had them
  network::Mark refined;  // as of the last check
  float evidence = 0;     // the refiner's, smoothed
  float difference = 0;   // from the followed person's outfit, smoothed
  int checks = 0;         // by the refiner
  int unchecked = 0;      // surveys since the last of them
  int missed = 0;         // surveys in a row without them
  int beside = 0;         // surveys that also showed the followed person, elsewhere

  // The refiner's, unless they have moved on since.
  const network::Mark& best_mark() const {
    const bool current = checks > 0 && unchecked <= 1 && refined.evidence > 0 &&
                         refined.distance_to(mark.head) < 0.15F;
    return current ? refined : mark;
  }
  bool is_person() const { return checks > 0 && evidence > 1; }
  // Whoever was seen beside the followed person is somebody else, however alike they look.
  bool is_stranger() const { return beside >= 3; }
};

// Keeps bystanders apart from one survey of the picture to the next.
class Crowd {
 public:
  static constexpr int kMost = 6;

  Bystander* begin() { return list_; }
  Bystander* end() { return list_ + count_; }
  const Bystander* begin() const { return list_; }
  const Bystander* end() const { return list_ + count_; }

  // A survey is begin_survey(), then add() for each of the finder's marks, the likeliest first.
  void begin_survey();
  void add(const network::Mark& mark, bool beside_the_followed);
  // The same for a place worth checking, unless somebody is there already.
  void suspect(const network::Mark& mark);
  void remove(Bystander* bystander) { *bystander = list_[--count_]; }
  // Whether a person stands within `metres` of the mark, as the picture shows them.
  bool anyone_near(const network::Mark& mark, float metres) const;

 private:
  Bystander list_[kMost];
  int count_ = 0;
};

// How far apart two marks are, in m across the picture, with a third in scale counting as 0.3 m.
inline float separation(const network::Mark& a, const network::Mark& b) {
  return a.distance_to(b.head) + math::abs(math::log(a.scale / b.scale));
}

}  // namespace tagalong
