#pragma once

#include <stddef.h>
#include <stdint.h>

// A message lists its numbers once, in wire order, and is then both written and read:
//
//   template <class Self, class Visit>
//   static void fields(Self& self, Visit&& visit) { visit(self.first, self.second); }
namespace tagalong {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "fields are copied as they lie in memory");

// Returns the bytes written, which are at most sizeof(Message).
template <class Message>
size_t write_fields(const Message& message, uint8_t* out) {
  size_t size = 0;
  Message::fields(message, [&](const auto&... field) {
    ((__builtin_memcpy(out + size, &field, sizeof field), size += sizeof field), ...);
  });
  return size;
}

// False, leaving `message` alone, if there are too few bytes. More are allowed, since protocols
// grow by adding fields at the end.
template <class Message>
bool read_fields(const uint8_t* bytes, size_t size, Message& message) {
  size_t needed = 0;
  Message::fields(message, [&](const auto&... field) { needed = (sizeof field + ...); });
  if (size < needed) return false;
  Message::fields(message, [&](auto&... field) {
    ((__builtin_memcpy(&field, bytes, sizeof field), bytes += sizeof field), ...);
  });
  return true;
}

}  // namespace tagalong
