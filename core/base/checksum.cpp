#include "core/base/checksum.hpp"

namespace tagalong {

uint32_t crc32(const void* data, size_t bytes) {
  constexpr uint32_t kPolynomial = 0xEDB88320U;
  uint32_t crc = ~0U;
  for (size_t i = 0; i < bytes; ++i) {
    crc ^= static_cast<const uint8_t*>(data)[i];
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (kPolynomial & -(crc & 1));
  }
  return ~crc;
}

}  // namespace tagalong
