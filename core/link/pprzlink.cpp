#include "core/link/pprzlink.hpp"

namespace tagalong::pprz {
namespace {

constexpr uint8_t kStart = 0x99;
constexpr uint8_t kClassBits = 0x0F;  // the rest names a component
enum Offset { kLength = 1, kSender, kReceiver, kClass, kId };

struct Checksum {
  uint8_t sum;
  uint8_t sum_of_sums;
};

Checksum checksum(const uint8_t* packet) {
  Checksum sums{};
  for (size_t i = kLength; i + kChecksumBytes < packet[kLength]; ++i) {
    sums.sum += packet[i];
    sums.sum_of_sums += sums.sum;
  }
  return sums;
}

bool is_intact(const uint8_t* packet) {
  const size_t size = packet[kLength];
  const Checksum sums = checksum(packet);
  return packet[size - 2] == sums.sum && packet[size - 1] == sums.sum_of_sums;
}

}  // namespace

size_t seal(const Header& header, uint8_t* packet, size_t field_bytes) {
  const size_t size = kHeaderBytes + field_bytes + kChecksumBytes;
  packet[0] = kStart;
  packet[kLength] = static_cast<uint8_t>(size);
  packet[kSender] = header.sender;
  packet[kReceiver] = header.receiver;
  packet[kClass] = static_cast<uint8_t>(header.message_class);
  packet[kId] = header.id;
  const Checksum sums = checksum(packet);
  packet[size - 2] = sums.sum;
  packet[size - 1] = sums.sum_of_sums;
  return size;
}

size_t Parser::seek_packet(bool more_to_come) {
  size_t start = 0;
  size_t found = 0;
  for (; start < size_; ++start) {
    const uint8_t* packet = held_ + start;
    const size_t held = size_ - start;
    if (packet[0] != kStart) continue;
    if (held <= kLength || held < packet[kLength]) {
      if (more_to_come) break;
    } else if (packet[kLength] >= kHeaderBytes + kChecksumBytes && is_intact(packet)) {
      found = packet[kLength];
      break;
    }
  }
  skipped_bytes_ += static_cast<uint32_t>(start);
  if (start > 0) drop(start);
  return found;
}

Packet Parser::first_packet() const {
  return {{held_[kSender], held_[kReceiver], static_cast<MessageClass>(held_[kClass] & kClassBits),
           held_[kId]},
          held_ + kHeaderBytes,
          held_[kLength] - kHeaderBytes - kChecksumBytes};
}

void Parser::drop(size_t count) {
  size_ -= count;
  __builtin_memmove(held_, held_ + count, size_);
}

}  // namespace tagalong::pprz
