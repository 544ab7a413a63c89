#pragma once

#define MAVLINK_ALIGNED_FIELDS 0  // a message's payload is not aligned for 64-bit fields
#include <common/mavlink.h>

#include <string_view>

#include "core/follow/geometry.hpp"
#include "host/link/bytes.hpp"

// What both ends of a MAVLink link share.
namespace tagalong::link {

constexpr uint16_t kVelocityAndYawRate = 0x05C7;  // a set bit has a field ignored
constexpr uint32_t kPx4Offboard = 6;              // in bits 16 to 23 of the custom mode
constexpr uint32_t kArduPilotGuided = 4;

// The parameter that says how many seconds a velocity outlives the link.
constexpr std::string_view time_out_parameter(bool px4) {
  return px4 ? "COM_OF_LOSS_T" : "GUID_TIMEOUT";
}

// Between our axes and north, east and down, or forward, right and down; either way.
constexpr Vector3 flipped(Vector3 a) { return {a.x, 0 - a.y, 0 - a.z}; }
constexpr Attitude flipped(Attitude a) { return {a.roll, 0 - a.pitch, 0 - a.yaw}; }

// The official codec, with its state in an object instead of a global channel.
class MavlinkStream {
 public:
  MavlinkStream(uint8_t system, uint8_t component) : system_(system), component_(component) {}

  template <class Handle>
  void feed(Bytes bytes, Handle handle) {
    mavlink_message_t message{};
    for (const uint8_t byte : bytes) {
      if (mavlink_frame_char_buffer(&partial_, &in_, byte, &message, nullptr) == MAVLINK_FRAMING_OK)
        handle(message);
    }
  }

  // `encoder` is the message's mavlink_msg_*_encode_status.
  template <class Encoder, class Fields>
  Buffer encode(Encoder encoder, const Fields& fields) {
    mavlink_message_t message;
    encoder(system_, component_, &out_, &message, &fields);
    Buffer bytes(MAVLINK_MAX_PACKET_LEN);
    bytes.resize(mavlink_msg_to_send_buffer(bytes.data(), &message));
    return bytes;
  }

 private:
  uint8_t system_;
  uint8_t component_;
  mavlink_message_t partial_{};
  mavlink_status_t in_{};
  mavlink_status_t out_{};
};

// `decoder` is the message's mavlink_msg_*_decode.
template <class Fields>
Fields decoded(void (*decoder)(const mavlink_message_t*, Fields*),
               const mavlink_message_t& message) {
  Fields fields{};
  decoder(&message, &fields);
  return fields;
}

template <class Fields>
std::string_view parameter_name(const Fields& fields) {
  return {fields.param_id, strnlen(fields.param_id, sizeof fields.param_id)};
}

}  // namespace tagalong::link
