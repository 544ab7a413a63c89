#pragma once

#include "core/base/checksum.hpp"
#include "core/include/tagalong_onboard.h"
#include "core/link/fields.hpp"

// What passes between the eye and the helm: a tag, the fields, and a CRC-32 of both. On a Crazyflie
// each is the data of one CPX packet, which has a checksum only on its UART, and a weak one.
namespace tagalong::deck {

// From the helm, at every tick.
struct Beacon {
  static constexpr uint8_t kTag = 0xB1;  // the low digit is the version

  uint32_t time_us = 0;  // on the helm's clock
  uint8_t has_attitude = 0;
  float roll = 0, pitch = 0, yaw = 0;  // of the camera

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(self.time_us, self.has_attitude, self.roll, self.pitch, self.yaw);
  }
};

// From the eye, for every frame.
struct Report {
  static constexpr uint8_t kTag = 0xA1;

  // The capture on the helm's clock, reckoned from the last beacon. A delay in either direction
  // can then only make a sighting look old, never fresh.
  uint32_t time_us = 0;
  uint8_t has_time = 0;
  uint8_t found = 0;
  uint8_t range_source = 0;
  uint8_t other_count = 0;
  float confidence = 0;
  float position[3] = {};
  float facing = 0;  // NaN if unknown
  float others[4][3] = {};

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(self.time_us, self.has_time, self.found, self.range_source, self.other_count,
          self.confidence, self.position, self.facing, self.others);
  }
};

template <class Message>
void encode(const Message& message, tagalong_packet& packet) {
  static_assert(1 + sizeof message + sizeof(uint32_t) <= sizeof packet.bytes);
  packet.bytes[0] = Message::kTag;
  const size_t size = 1 + write_fields(message, packet.bytes + 1);
  const uint32_t checksum = crc32(packet.bytes, size);
  __builtin_memcpy(packet.bytes + size, &checksum, sizeof checksum);
  packet.size = static_cast<uint32_t>(size + sizeof checksum);
}

template <class Message>
bool decode(const tagalong_packet& packet, Message& message) {
  uint32_t checksum = 0;
  if (packet.size <= sizeof checksum || packet.size > sizeof packet.bytes) return false;
  const size_t size = packet.size - sizeof checksum;
  __builtin_memcpy(&checksum, packet.bytes + size, sizeof checksum);
  return packet.bytes[0] == Message::kTag && checksum == crc32(packet.bytes, size) &&
         read_fields(packet.bytes + 1, size - 1, message);
}

}  // namespace tagalong::deck
