#include "core/kernels/fourier.hpp"

namespace tagalong::kernels::tuned {

// The DSP instructions have no floating point.
void fourier(float* real, float* imaginary, int side) { plain::fourier(real, imaginary, side); }

}  // namespace tagalong::kernels::tuned
