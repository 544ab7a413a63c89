#pragma once

#include "core/link/pprz_conversions.hpp"
#include "host/link/bytes.hpp"

// What both ends of a Paparazzi link share, beyond core/link.
namespace tagalong::link {

constexpr uint8_t kPing = 8;  // of the datalink class
constexpr uint8_t kPong = 3;  // of the telemetry class

// Stock guidance closes on a waypoint at omega / (2 zeta) of what is left each second. Its defaults
// are a zeta of 0.85, and an omega of 67 degrees/s when level and 100 in height.
constexpr float kGuidanceLevelLag = 1.45F;     // s
constexpr float kGuidanceVerticalLag = 0.97F;  // s
constexpr float kGuidanceYawLag = 0.3F;        // s; it depends on the airframe

// The thresholds of the stock follow_me module, which has no distance at which it holds still.
constexpr uint8_t kAdvanceFrom = 60;
constexpr uint8_t kRetreatHardBelow = 35;

template <class Message>
Buffer pprz_packet(uint8_t sender, uint8_t receiver, const Message& message) {
  const auto packet = pprz::encode(sender, receiver, message);
  return {packet.data, packet.data + packet.size};
}

// A message that has no fields.
inline Buffer pprz_packet(const pprz::Header& header) {
  Buffer packet(pprz::kHeaderBytes + pprz::kChecksumBytes);
  pprz::seal(header, packet.data(), 0);
  return packet;
}

}  // namespace tagalong::link
