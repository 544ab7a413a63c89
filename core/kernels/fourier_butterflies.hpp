#pragma once

#include "core/base/math.hpp"

// The transform of one column, unrolled at compile time. A Value is a float, or a vector that holds
// several columns.
namespace tagalong::kernels::butterflies {

template <class Value>
struct Complex {
  Value real;
  Value imaginary;
};

// The cosine of 0 to half a turn, by a series that the compiler can evaluate.
constexpr float cosine(float turns) {
  const float angle = 2 * math::kPi * (0.25F - turns);
  float sum = 1;
  for (int n = 14; n > 0; n -= 2) sum = 1 - sum * angle * angle / static_cast<float>(n * (n + 1));
  return sum * angle;
}

// Joins the transforms of the even and the odd samples, from frequency K on.
template <int Size, int K, class Value>
[[gnu::always_inline]] inline void join(Complex<Value>* out) {
  const Complex<Value> even = out[K];
  Complex<Value> odd = out[K + Size / 2];
  if constexpr (4 * K == Size) {
    odd = {odd.imaginary, -odd.real};
  } else if constexpr (K != 0) {
    constexpr float kTurns = static_cast<float>(K) / Size;
    constexpr float kCos = cosine(kTurns);
    constexpr float kSin = cosine(math::abs(kTurns - 0.25F));
    odd = {odd.real * kCos + odd.imaginary * kSin, odd.imaginary * kCos - odd.real * kSin};
  }
  out[K] = {even.real + odd.real, even.imaginary + odd.imaginary};
  out[K + Size / 2] = {even.real - odd.real, even.imaginary - odd.imaginary};
  if constexpr (K + 1 < Size / 2) join<Size, K + 1>(out);
}

template <int Size, int Stride, class Value>
[[gnu::always_inline]] inline void transform(const Value* real, const Value* imaginary,
                                             Complex<Value>* out) {
  if constexpr (Size == 1) {
    out[0] = {real[0], imaginary[0]};
  } else if constexpr (Size == 3) {
    constexpr float kSin = cosine(1.0F / 12);
    const Complex<Value> sum{real[Stride] + real[2 * Stride],
                             imaginary[Stride] + imaginary[2 * Stride]};
    const Complex<Value> turned{(imaginary[Stride] - imaginary[2 * Stride]) * kSin,
                                (real[2 * Stride] - real[Stride]) * kSin};
    const Complex<Value> rest{real[0] - sum.real * 0.5F, imaginary[0] - sum.imaginary * 0.5F};
    out[0] = {real[0] + sum.real, imaginary[0] + sum.imaginary};
    out[1] = {rest.real + turned.real, rest.imaginary + turned.imaginary};
    out[2] = {rest.real - turned.real, rest.imaginary - turned.imaginary};
  } else {
    transform<Size / 2, 2 * Stride>(real, imaginary, out);
    transform<Size / 2, 2 * Stride>(real + Stride, imaginary + Stride, out + Size / 2);
    join<Size, 0>(out);
  }
}

// Transforms every column of a square whose rows hold `Across` values.
template <int Side, int Across, class Value>
[[gnu::always_inline]] inline void transform_columns(Value* real, Value* imaginary) {
#pragma GCC unroll 1
  for (int x = 0; x < Across; ++x) {
    Complex<Value> column[Side];
    transform<Side, Across>(real + x, imaginary + x, column);
#pragma GCC unroll 32
    for (int y = 0; y < Side; ++y) {
      real[y * Across + x] = column[y].real;
      imaginary[y * Across + x] = column[y].imaginary;
    }
  }
}

}  // namespace tagalong::kernels::butterflies
