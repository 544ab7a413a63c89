#pragma once

#include <stdint.h>

namespace tagalong {

// The time that has these low 32 bits and is within 35 minutes of `near_us`.
constexpr int64_t unwrapped(uint32_t time_us, int64_t near_us) {
  return near_us + static_cast<int32_t>(time_us - static_cast<uint32_t>(near_us));
}

}  // namespace tagalong
