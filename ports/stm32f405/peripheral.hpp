#pragma once

#include <stdint.h>

namespace tagalong::board {

inline volatile uint32_t& peripheral(uintptr_t address) {
  return *reinterpret_cast<volatile uint32_t*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace tagalong::board
