#pragma once

#include <stdint.h>

#include "core/base/arena.hpp"
#include "core/image/camera.hpp"
#include "core/image/view.hpp"

namespace tagalong {

// Redraws one camera's frames as another, at the same place and looking the same way, would have
// seen them; positions in metres therefore hold for both. Where the first camera sees nothing,
// its edge is repeated. Each frame takes integer arithmetic only.
class CameraMap {
 public:
  Status init(const Camera& from, const Camera& to, Arena& arena);

  // Whether the cameras are the same, so that apply() only copies.
  bool identity() const { return identity_; }
  // `image` has the size of `from`, and `out` gets the rows of `to` without gaps.
  void apply(const GreyView& image, uint8_t* out) const;

 private:
  // A position in the source image, in 1/256 of a pixel, with pixel centres at whole numbers.
  struct Node {
    int32_t x;
    int32_t y;
  };

  void fill_grid();
  void apply_grid(const GreyView& image, uint8_t* out) const;

  Camera from_;
  Camera to_;
  bool identity_ = false;
  Node* grid_ = nullptr;  // only where a lens distorts
};

}  // namespace tagalong
