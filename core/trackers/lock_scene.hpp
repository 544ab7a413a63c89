#pragma once

#include "core/base/arena.hpp"
#include "core/image/view.hpp"

namespace tagalong {

struct Shift {
  float x = 0;  // px, to the right
  float y = 0;  // down
};

// Measures how far the whole picture has moved, by sliding one thumbnail over the last.
class SceneMotion {
 public:
  // `passing` need only last through a call.
  void reserve(Arena& kept, Arena passing);
  // Since the last call, or nothing after forget().
  Shift measure(const GreyView& image);
  void forget() { has_last_ = false; }

  static constexpr int kWidth = 80;
  static constexpr int kHeight = 48;
  static constexpr int kBytes = kWidth * kHeight * 5 / 4;  // with a copy at half the size

 private:
  uint8_t* last_ = nullptr;
  uint8_t* now_ = nullptr;
  bool has_last_ = false;
};

}  // namespace tagalong
