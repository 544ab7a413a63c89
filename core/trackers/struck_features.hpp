#pragma once

#include "core/base/arena.hpp"
#include "core/trackers/cells.hpp"

namespace tagalong {

// Any combination; the kernel is the mean of theirs.
struct StruckFeatures {
  bool raw = false;        // 16x16 pixels; Gaussian kernel
  bool haar = true;        // 6 patterns at 2 sizes on a 4x4 grid; Gaussian kernel
  bool histogram = false;  // 8 levels of brightness on grids of 1x1 to 4x4; intersection kernel
  bool gradient = true;    // 8 directions on an 8x8 grid; Gaussian kernel
};

// One feature's stretch of a vector, and how to compare it.
struct FeaturePart {
  enum class Kind { kRaw, kHaar, kHistogram, kGradient };
  Kind kind;
  int offset;
  int length;
  float rate;   // of the Gaussian kernel; 0 for intersection
  float scale;  // makes the kernel of a vector with itself 1
};

struct FeatureLayout {
  constexpr FeatureLayout() = default;
  explicit FeatureLayout(const StruckFeatures& features);

  FeaturePart parts[4] = {};
  int count = 0;
  int length = 0;
};

// Integral images of a box and its surroundings, from which the features of any shift of the box
// are a few look-ups each.
class FeatureMap {
 public:
  static constexpr int kBoxCells = 16;  // on each side of the box, whatever its shape

  void reserve(const FeatureLayout& layout, int max_margin, Arena& arena);
  // `margin` is the furthest shift, in cells.
  void build(const GreyView& image, const Box& box, int margin);
  void read(int dx, int dy, uint8_t* out) const;

 private:
  struct Sums {
    uint16_t bins[8];  // they wrap, and their differences are still right
  };

  void integrate(Sums* sums) const;
  void read_raw(int corner, uint8_t* out) const;
  void read_haar(int corner, uint8_t* out) const;
  void read_histogram(int corner, uint8_t* out) const;
  void read_gradient(int corner, uint8_t* out) const;

  FeatureLayout layout_;
  Cells cells_;
  int margin_ = 0;
  int pitch_ = 0;
  float* planes_ = nullptr;
  int32_t* brightness_ = nullptr;
  Sums* levels_ = nullptr;
  Sums* directions_ = nullptr;
};

}  // namespace tagalong
