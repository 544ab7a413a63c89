#pragma once

#include <stdint.h>

#include "core/base/math.hpp"
#include "core/kernels/forms.hpp"

namespace tagalong::kernels {

// Feature vectors hold values of 7 bits, so that they count as signed or unsigned bytes alike.
// A table interleaves groups of 16 of them, four bytes at a time, so that one register works on
// several vectors and is never summed across.
constexpr int kMaxFeature = 127;
constexpr int kTableGroup = 16;

constexpr int table_index(int vector, int element, int length) {
  return (vector / kTableGroup * length + element / 4 * 4) * kTableGroup +
         vector % kTableGroup * 4 + element % 4;
}

struct Table {
  const uint8_t* bytes;
  int length;  // of a vector: a multiple of 16
  int count;   // a multiple of kTableGroup
};

// exp(-x), within 0.00001 for x >= 0, from operations that round alike on every processor.
inline float decay(float x) {
  const float t = (8 + 0.5F * (x - __builtin_fabsf(x - 16))) * (1.0F / 32);  // min(x, 16) / 32
  float y = 1 - t * (1 - t * (0.5F - t * (1.0F / 6 - t * (1.0F / 24))));
  for (int squarings = 0; squarings < 5; ++squarings) y *= y;
  return y;
}

// Adds weight * exp(-rate * |query - vector|^2) to `sums`, for each vector of the table.
// `energies` holds their squared lengths, and `energy` the query's.
struct Gaussian {
  float weight;
  float rate;
  int32_t energy;
  const int32_t* energies;

  float of(int vector, int32_t product) const {
    return weight * decay(rate * static_cast<float>(energy + energies[vector] - 2 * product));
  }
};
using AddGaussian = void(const uint8_t* query, const Table& table, const Gaussian& kernel,
                         float* sums);

// Adds weight * the sum of min(query[i], vector[i]) to `sums`, for each vector of the table.
using AddIntersection = void(const uint8_t* query, const Table& table, float weight, float* sums);

namespace plain {
AddGaussian add_gaussian;
AddIntersection add_intersection;
}  // namespace plain
namespace tuned {
AddGaussian add_gaussian;
AddIntersection add_intersection;
}  // namespace tuned

}  // namespace tagalong::kernels
