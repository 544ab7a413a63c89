#pragma once

#include <stdint.h>

#include "core/image/box.hpp"
#include "core/network/model.hpp"

// What the two person networks see and say. Training and detection both go through this.
namespace tagalong::network {

// The networks judge size as if everyone were this tall, in m.
constexpr float kNominalHeight = 1.71F;

// A person in an image.
struct Mark {
  static constexpr float kBoxHeight = 0.52F;  // m

  float evidence = 0;  // log-odds that there is one
  Pixel head;          // midway between the ears
  float scale = 0;     // pixels that a metre covers upright, at the head
  // The chest's direction against the line of sight. Its length, up to about 1, is its certainty.
  float toward = 0;
  float rightward = 0;

  float confidence() const { return 1 / (1 + math::exp(-evidence)); }
  // Metres from this head to a pixel, across the line of sight.
  float distance_to(Pixel pixel) const;
  // Whether a pixel lies on this person, from the hair down.
  bool covers(Pixel pixel) const {
    return math::abs(pixel.x - head.x) < 0.3F * scale &&
           math::within(pixel.y - head.y, -0.25F * scale, 1.7F * scale);
  }
  // The head and the shoulders.
  Box box() const {
    return Box::around(head.x, head.y + 0.06F * scale, 0.45F * scale, kBoxHeight * scale);
  }
};

// The evidence for a proposal of the finder, once the refiner has had its say.
constexpr float joint_evidence(const Mark& proposed, const Mark& refined) {
  return 0.4F * proposed.evidence + 0.6F * refined.evidence;
}

// What a network's values are relative to.
struct Anchor {
  Pixel at;
  float offset_unit;  // pixels
  float scale;
  float log_scale_unit;

  Mark mark(const float* values) const;
  void values(const Mark& mark, float* out) const;
};

// The finder sees a whole frame, and answers once for each cell of a grid.
constexpr int kFinderStride = 16;
constexpr Anchor cell_anchor(int column, int row) {
  return {{kFinderStride * column + 0.5F, kFinderStride * row + 0.5F}, kFinderStride, 50, 0.5F};
}

// The refiner sees a crop from above a guessed head to the hips, and corrects the guess.
constexpr int kCropWidth = 40;
constexpr int kCropHeight = 48;
constexpr Anchor crop_anchor(const Mark& guess) {
  return {guess.head, 0.1F * guess.scale, guess.scale, 0.1F};
}
// Writes the refiner's input. `aspect` is the image's pixels across for each one down.
void crop_around(const GreyView& image, const Mark& guess, float aspect, uint8_t* out);

// Gives an input a fixed mean and contrast, so that the networks need not learn exposure.
void normalise(uint8_t* pixels, int count);

}  // namespace tagalong::network
