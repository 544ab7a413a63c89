#pragma once

#include "core/image/box.hpp"
#include "core/network/engine.hpp"

namespace tagalong {

extern const uint8_t kShippedFramerModel[];
extern const size_t kShippedFramerModelSize;

// How one box differs from another: a shift in sizes of the first, and logarithms of growth.
struct BoxChange {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  static BoxChange between(const Box& from, const Box& to) {
    return {(to.centre_x() - from.centre_x()) / from.width,
            (to.centre_y() - from.centre_y()) / from.height, math::log(to.width / from.width),
            math::log(to.height / from.height)};
  }
  Box applied_to(const Box& box) const {
    return Box::around(box.centre_x() + x * box.width, box.centre_y() + y * box.height,
                       box.width * math::exp(width), box.height * math::exp(height));
  }
};

// A small network that says how a box should change to fit the figure or the head that it holds.
class Framer {
 public:
  static constexpr int kSide = 34;  // of its input
  // Its outputs, for a body and then for a head: a BoxChange, the logarithms of the errors to
  // expect across and down, and the log odds that the box holds one at all.
  enum Output { kX, kY, kWidth, kHeight, kErrorAcross, kErrorDown, kPresence, kOutputs };

  enum Kind { kBody, kHead };

  struct Opinion {
    BoxChange change;
    float error_across;  // to expect of `change`
    float error_down;
    float presence;  // 0..1
  };

  // Writes the network's input: the box and its surroundings, at a standard mean and contrast.
  static void crop(const GreyView& image, const Box& box, uint8_t* out);

  static size_t scratch_bytes();
  Status init(const network::Scratch& scratch, Arena& arena);

  // Runs the network, whose opinions last until its scratch memory is used for anything else.
  void look(const GreyView& image, const Box& box);
  Opinion opinion(Kind kind) const;

 private:
  network::Engine engine_;
  const network::OutputScale* scales_ = nullptr;
  const int32_t* sums_ = nullptr;
};

}  // namespace tagalong
