#pragma once

#include "core/network/marks.hpp"

namespace tagalong {

// How bright and how patterned a person is, band by band from the hair to the knees. Unlike a
// template it holds through strides and turns, so it can tell people apart after a loss.
struct Outfit {
  static constexpr int kHeadBands = 3;
  static constexpr int kBands = kHeadBands + 8;

  struct Band {
    bool seen = false;
    float brightness = 0;  // a logarithm, so that exposure only shifts it
    float pattern = 0;
  };

  Outfit() = default;
  // `lean` is the pixels that the body goes right for each one down, under a rolling camera.
  Outfit(const GreyView& image, const network::Mark& person, float lean = 0);

  Band bands[kBands];
  int view = 0;  // front, one side, back or the other side
};

// One person's outfit, from each side that has been seen.
class Wardrobe {
 public:
  void learn(const Outfit& outfit);
  // About 0.1 for the same person, and 0.4 for another.
  float difference(const Outfit& outfit) const;

 private:
  static constexpr int kViews = 4;

  Outfit views_[kViews];
};

}  // namespace tagalong
