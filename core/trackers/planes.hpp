#pragma once

// Loops over planes of floats, in a form that compilers vectorise. Counts are multiples of 8.
namespace tagalong::planes {

// Adds up term(0..count - 1) in an order that is the same on every processor.
template <class Term>
float sum(int count, Term term) {
  float partial[8] = {};
  for (int i = 0; i < count; i += 8) {
    for (int lane = 0; lane < 8; ++lane) partial[lane] += term(i + lane);
  }
  float total = 0;
  for (const float part : partial) total += part;
  return total;
}

inline float dot(const float* a, const float* b, int count) {
  return sum(count, [=](int i) { return a[i] * b[i]; });
}

inline void clear(float* plane, int count) { __builtin_memset(plane, 0, count * sizeof(float)); }

inline void scale(float* plane, float factor, int count) {
  for (int i = 0; i < count; ++i) plane[i] *= factor;
}

// A square of across(x) * down(y), for x and y from -0.5 at one edge to 0.5 at the other.
template <class Across, class Down>
void fill_separable(float* plane, int side, Across across, Down down) {
  const auto offset = [side](int i) { return (i + 0.5F) / side - 0.5F; };
  for (int x = 0; x < side; ++x) plane[x] = across(offset(x));
  for (int y = side - 1; y >= 0; --y) {
    const float factor = down(offset(y));
    for (int x = 0; x < side; ++x) plane[y * side + x] = plane[x] * factor;
  }
}

// A running average. A rate of 1 replaces the model, whatever it held.
inline void blend(float* __restrict model, const float* __restrict sample, float rate, int count) {
  if (rate >= 1) clear(model, count);
  for (int i = 0; i < count; ++i) model[i] += rate * (sample[i] - model[i]);
}

}  // namespace tagalong::planes
