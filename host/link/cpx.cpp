#include "host/link/cpx.hpp"

#include <algorithm>
#include <utility>

#include "core/base/math.hpp"

namespace tagalong::link::cpx {
namespace {

constexpr size_t kRouteBytes = 2;
constexpr uint8_t kLastPacket = 0x40;
constexpr uint8_t kLastFunction = 15;  // the version, in the two bits above it, must be 0
constexpr uint8_t kImageMark = 0xBC;

bool is_node(int number) { return math::within(number, 1, 4); }

// The picture that these bytes announce, and its size in bytes.
std::optional<std::pair<Image, size_t>> read_image_header(Bytes data) {
  Image image;
  uint8_t mark = 0, depth = 0, type = 0;
  uint32_t size = 0;
  if (!take(data, mark, image.width, image.height, depth, type, size) || !data.empty()) return {};
  if (mark != kImageMark || depth != 1 || type > 1) return {};
  if (std::max(image.width, image.height) > Image::kMaxSide) return {};
  image.jpeg = type == 1;
  const size_t pixels = size_t{image.width} * image.height;
  const bool fits = image.jpeg ? size <= 2 * pixels + kMaxData : size == pixels;
  if (!fits || size == 0) return {};
  return std::pair{image, size};
}

}  // namespace

Buffer encode(const Packet& packet) {
  const int route =
      static_cast<int>(packet.destination) | static_cast<int>(packet.source) << 3 | kLastPacket;
  Buffer out = packed(static_cast<uint16_t>(kRouteBytes + packet.data.size()),
                      static_cast<uint8_t>(route), packet.function);
  out.insert(out.end(), packet.data.begin(), packet.data.end());
  return out;
}

void Reader::feed(Bytes bytes, const std::function<void(const Packet&)>& handle) {
  held_.insert(held_.end(), bytes.begin(), bytes.end());
  Bytes unread = held_;
  uint16_t length = 0;
  uint8_t route = 0, function = 0;
  for (Bytes rest = unread; take(rest, length, route, function); rest = unread) {
    const int source = route >> 3 & 7;
    const int destination = route & 7;
    const size_t size = length - kRouteBytes;
    if (size > kMaxData || !is_node(source) || !is_node(destination) || source == destination ||
        !math::within<int>(function, 1, kLastFunction)) {
      unread = unread.subspan(1);
      continue;
    }
    if (rest.size() < size) break;
    handle({static_cast<Node>(source), static_cast<Node>(destination), Function{function},
            rest.first(size)});
    unread = rest.subspan(size);
  }
  held_.erase(held_.begin(), held_.end() - std::ssize(unread));
}

Buffer encode(const Image& image) {
  const Buffer header = packed(kImageMark, image.width, image.height, uint8_t{1}, image.jpeg,
                               static_cast<uint32_t>(image.bytes.size()));
  Buffer out = encode({Node::kGap8, Node::kHost, Function::kApp, header});
  for (Bytes rest = image.bytes; !rest.empty();) {
    const size_t size = std::min(rest.size(), kMaxData);
    const Buffer packet = encode({Node::kGap8, Node::kHost, Function::kApp, rest.first(size)});
    out.insert(out.end(), packet.begin(), packet.end());
    rest = rest.subspan(size);
  }
  return out;
}

std::optional<Image> ImageAssembler::add(Bytes data, double time) {
  if (const auto header = read_image_header(data)) {
    std::tie(partial_, size_) = *header;
    partial_->began = time;
    partial_->bytes.reserve(size_);
    return std::nullopt;
  }
  if (!partial_) return std::nullopt;
  Buffer& bytes = partial_->bytes;
  bytes.insert(bytes.end(), data.begin(), data.end());
  if (bytes.size() < size_) return std::nullopt;
  if (bytes.size() > size_) partial_.reset();
  return std::exchange(partial_, std::nullopt);
}

}  // namespace tagalong::link::cpx
