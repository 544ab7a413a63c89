#pragma once

#include <stddef.h>
#include <stdint.h>

namespace tagalong {

constexpr int kMaxFrameSide = 8192;

// Borrowed 8-bit grey pixels. With a step of 2 it reads the luma of UYVY, or one camera of an
// interleaved pair, in place.
struct GreyView {
  const uint8_t* data = nullptr;
  int width = 0;
  int height = 0;
  ptrdiff_t stride = 0;  // bytes from a pixel to the one below it
  ptrdiff_t step = 1;    // bytes from a pixel to the one on its right

  constexpr bool valid() const {
    return data != nullptr && width > 0 && height > 0 && width <= kMaxFrameSide &&
           height <= kMaxFrameSide;
  }
  constexpr const uint8_t* row(int y) const { return data + y * stride; }
  constexpr uint8_t at(int x, int y) const { return row(y)[x * step]; }
};

enum class PixelFormat {
  kGrey,
  kUyvy,        // U Y V Y, two bytes a pixel
  kStereoPair,  // two cameras in alternating columns; the even one is tracked
};

// Right-handed turns in rad, applied as yaw about z, pitch about y and roll about x. With x
// forward, y left and z up, positive yaw is to the left, pitch is nose down and roll is right side
// down.
struct Attitude {
  float roll = 0;
  float pitch = 0;
  float yaw = 0;
};

// One capture. `partner` is the other camera of a stereo pair, and otherwise not valid().
struct Frame {
  GreyView image;
  GreyView partner;
  int64_t time_us = 0;
  bool has_attitude = false;
  Attitude attitude = {};  // of the camera, at `time_us`
};

// `width` counts the pixels of one camera, and `stride` the bytes of a row of the buffer.
constexpr Frame view_frame(const uint8_t* data, int width, int height, ptrdiff_t stride,
                           PixelFormat format) {
  const ptrdiff_t step = format == PixelFormat::kGrey ? 1 : 2;
  if (data == nullptr || stride < width * step) return {};
  const GreyView even{data, width, height, stride, step};
  if (format == PixelFormat::kGrey) return {even, {}};
  const GreyView odd{data + 1, width, height, stride, step};
  return format == PixelFormat::kUyvy ? Frame{odd, {}} : Frame{even, odd};
}

}  // namespace tagalong
