#pragma once

#include "core/kernels/forms.hpp"

namespace tagalong::kernels {

constexpr bool is_fourier_side(int side) { return side == 16 || side == 24 || side == 32; }

// The unscaled 2-D discrete Fourier transform of a square, in place and transposed. With `real` and
// `imaginary` swapped it is the inverse, times side * side, and undoes the transposition.
// Both squares are aligned as an Arena aligns them. All forms round alike.
using Fourier = void(float* real, float* imaginary, int side);

namespace plain {
Fourier fourier;
}
namespace tuned {
Fourier fourier;
}

}  // namespace tagalong::kernels
