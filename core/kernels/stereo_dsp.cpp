#include "core/kernels/dsp.hpp"
#include "core/kernels/stereo.hpp"

namespace tagalong::kernels::tuned {

void slide_costs(StereoRows entering, StereoRows leaving, int count, int levels,
                 uint16_t* columns) {
  using dsp::load;
  const auto distances = [](uint32_t a, uint32_t b) { return __uqsub8(a, b) | __uqsub8(b, a); };
  for (int x = 0; x < count; ++x) {
    const uint32_t entering_left = entering.left[x] * 0x01010101U;
    const uint32_t leaving_left = leaving.left[x] * 0x01010101U;
    for (int level = 0; level < levels; level += 4, columns += 4) {
      const uint32_t more = distances(entering_left, load(entering.right + x + level));
      const uint32_t less = distances(leaving_left, load(leaving.right + x + level));
      const uint32_t even = __usub16(dsp::even_bytes(more), dsp::even_bytes(less));
      const uint32_t odd = __usub16(dsp::odd_bytes(more), dsp::odd_bytes(less));
      dsp::store(columns, __uadd16(load(columns), dsp::low_halves(even, odd)));
      dsp::store(columns + 2, __uadd16(load(columns + 2), dsp::high_halves(even, odd)));
    }
  }
}

// On a microcontroller this runs once a frame, for the block on the head.
void find_minima(const uint16_t* columns, int count, int block, int levels, CostMinimum* out) {
  plain::find_minima(columns, count, block, levels, out);
}

}  // namespace tagalong::kernels::tuned
