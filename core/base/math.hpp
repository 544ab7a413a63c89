#pragma once

// Some bare-metal toolchains ship no C++ library, so the core includes only <stdint.h> and
// <stddef.h>, and reaches libm through compiler built-ins.
namespace tagalong::math {

constexpr float kPi = 3.14159265358979F;

template <class T>
constexpr T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
constexpr T max(T a, T b) {
  return a < b ? b : a;
}
template <class T>
constexpr T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}
template <class T>
constexpr T abs(T value) {
  return value < 0 ? -value : value;
}
// False for NaN, which makes it the check to use on settings.
template <class T>
constexpr bool within(T value, T low, T high) {
  return value >= low && value <= high;
}
template <class T>
constexpr T round_up(T value, T multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

inline bool is_finite(float x) { return __builtin_isfinite(x) != 0; }
inline float sqrt(float x) { return __builtin_sqrtf(x); }
inline float exp(float x) { return __builtin_expf(x); }
inline float log(float x) { return __builtin_logf(x); }
inline float sin(float x) { return __builtin_sinf(x); }
inline float cos(float x) { return __builtin_cosf(x); }
inline float atan2(float y, float x) { return __builtin_atan2f(y, x); }

constexpr int floor_to_int(float x) {
  const int truncated = static_cast<int>(x);
  return truncated - (x < static_cast<float>(truncated) ? 1 : 0);
}
constexpr int round_to_int(float x) { return floor_to_int(x + 0.5F); }

// Where the parabola through three equally spaced samples peaks, in -0.5..0.5 of a step.
constexpr float peak_offset(float before, float middle, float after) {
  const float curvature = before - 2 * middle + after;
  return curvature < 0 ? clamp(0.5F * (before - after) / curvature, -0.5F, 0.5F) : 0.0F;
}

}  // namespace tagalong::math
