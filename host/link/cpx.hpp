#pragma once

#include <optional>

#include "host/link/bytes.hpp"

// CPX over TCP, which carries both the AI-deck's pictures and the Crazyflie's commands.
namespace tagalong::link::cpx {

enum class Node : uint8_t { kStm32 = 1, kEsp32 = 2, kHost = 3, kGap8 = 4 };
enum class Function : uint8_t { kSystem = 1, kConsole = 2, kCrtp = 3, kWifi = 4, kApp = 5 };

constexpr size_t kMaxData = 1020;
constexpr uint8_t kBridge =
    0x21;  // a system packet; then 1 takes CRTP from the radio, 0 returns it

struct Packet {
  Node source;
  Node destination;
  Function function;
  Bytes data;
};

Buffer encode(const Packet& packet);

// Finds the packets in a stream. CPX has no start mark or checksum, so after damage it skips to
// the next four bytes that could be a header.
class Reader {
 public:
  void feed(Bytes bytes, const std::function<void(const Packet&)>& handle);

 private:
  Buffer held_;
};

// One picture of the stock Wi-Fi streamer.
struct Image {
  static constexpr int kMaxSide = 2048;

  uint16_t width = 0;
  uint16_t height = 0;
  bool jpeg = false;
  Buffer bytes;
  double began = 0;  // when its first packet came
};

// All the packets of a picture.
Buffer encode(const Image& image);

// Joins the data of the GAP8's app packets. A picture with packets missing or repeated is dropped.
class ImageAssembler {
 public:
  std::optional<Image> add(Bytes data, double time);

 private:
  std::optional<Image> partial_;
  size_t size_ = 0;
};

}  // namespace tagalong::link::cpx
