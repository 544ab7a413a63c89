#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/link/fields.hpp"

// The framing of pprzlink v2, Paparazzi's link. The messages are in pprz_messages.hpp.
namespace tagalong::pprz {

constexpr uint8_t kGround = 0;       // the ground station's address
constexpr uint8_t kEveryone = 0xFF;  // as a receiver
constexpr size_t kHeaderBytes = 6;
constexpr size_t kChecksumBytes = 2;
constexpr size_t kMaxPacketBytes = 255;

enum class MessageClass : uint8_t { kTelemetry = 1, kDatalink = 2, kIntermcu = 5 };

struct Header {
  uint8_t sender;
  uint8_t receiver;
  MessageClass message_class;
  uint8_t id;
};

// Puts the header and the checksum around the fields at `packet + kHeaderBytes`. Returns the size.
size_t seal(const Header& header, uint8_t* packet, size_t field_bytes);

template <class Message>
struct Encoded {
  uint8_t data[kHeaderBytes + sizeof(Message) + kChecksumBytes];
  size_t size;
};

template <class Message>
Encoded<Message> encode(uint8_t sender, uint8_t receiver, const Message& message) {
  Encoded<Message> packet{};
  packet.size = seal({sender, receiver, Message::kClass, Message::kId}, packet.data,
                     write_fields(message, packet.data + kHeaderBytes));
  return packet;
}

// A packet whose checksum held. `fields` lasts only while the parser's handler runs.
struct Packet {
  Header header;
  const uint8_t* fields;
  size_t field_bytes;

  // False if it is another message, or too short for this one.
  template <class Message>
  bool decode(Message& message) const {
    return header.message_class == Message::kClass && header.id == Message::kId &&
           read_fields(fields, field_bytes, message);
  }
};

// Finds the packets in a stream. After a bad checksum it looks again from the next byte, so damage
// costs only the packets that it touches, and delays the others by at most 255 bytes.
class Parser {
 public:
  // Calls `handle(const Packet&)` for each packet that these bytes complete.
  template <class Handle>
  void feed(const uint8_t* bytes, size_t count, Handle&& handle) {
    for (size_t i = 0; i < count; ++i) {
      held_[size_++] = bytes[i];
      deliver(/*more_to_come=*/true, handle);
    }
  }

  // For the end of a datagram or a pause: gives up on an unfinished packet, and looks inside it.
  template <class Handle>
  void flush(Handle&& handle) {
    deliver(/*more_to_come=*/false, handle);
  }

  uint32_t skipped_bytes() const { return skipped_bytes_; }

 private:
  template <class Handle>
  void deliver(bool more_to_come, Handle& handle) {
    while (const size_t size = seek_packet(more_to_come)) {
      handle(first_packet());
      drop(size);
    }
  }

  // Skips what cannot start a packet. Returns the size of the whole packet then in front, or 0.
  size_t seek_packet(bool more_to_come);
  Packet first_packet() const;
  void drop(size_t count);

  uint8_t held_[kMaxPacketBytes] = {};
  size_t size_ = 0;
  uint32_t skipped_bytes_ = 0;
};

}  // namespace tagalong::pprz
