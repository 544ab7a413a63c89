#pragma once

#include <stdint.h>

#include "core/kernels/forms.hpp"

namespace tagalong::kernels {

// A rectangle of values within a larger one. It starts at a multiple of 4 bytes.
struct Window {
  const int16_t* values;
  int stride;  // values from one row to the next; like `length`, a multiple of 12
  int length;  // of a row
  int rows;
};

// The sum of the products of a window with `weights`, whose rows follow on. It must fit 32 bits.
using WindowDot = int32_t(const Window& window, const int16_t* weights);

// The sum of the absolute differences of two rectangles of bytes. `width` is a multiple of 8.
using Difference = int32_t(const uint8_t* a, const uint8_t* b, int stride, int width, int height);

namespace plain {
WindowDot window_dot;
Difference difference;
}  // namespace plain
namespace tuned {
WindowDot window_dot;
Difference difference;
}  // namespace tuned

}  // namespace tagalong::kernels
