#pragma once

#include <stddef.h>
#include <stdint.h>

namespace tagalong {

// CRC-32 as zlib computes it.
uint32_t crc32(const void* data, size_t bytes);

}  // namespace tagalong
