#include "host/link/deck.hpp"

#include <map>
#include <opencv2/imgcodecs.hpp>

#include "host/io/error.hpp"
#include "host/io/interrupt.hpp"

namespace tagalong::link {
namespace {

constexpr double kFirstPicturePatience = 10;  // s

class DeckCamera : public Decoder {
 public:
  DeckCamera(const Url& url, double stated_fps) : name_(url.text), deck_(Deck::at(url)) {
    fps = stated_fps;
    live = true;
  }

  bool decode(Capture& capture) override {
    const double patience = capture.index == 0 ? kFirstPicturePatience : kSourcePatience;
    for (const double since = now(); now() - since < patience;) {
      if (stop_requested() || deck_->images.closed()) return false;
      const std::optional<cpx::Image> image = deck_->images.take(0.1);
      if (!image) continue;
      capture.pixels = pixels_of(*image);
      if (capture.pixels.empty()) continue;
      if (capture.index == 0) {
        size_ = capture.pixels.size();
        deck_->origin = image->began;
      }
      if (capture.pixels.size() != size_) continue;
      capture.name = std::to_string(capture.index);
      capture.time = image->began - deck_->origin;
      return true;
    }
    const std::string trouble = deck_->channel().trouble();
    throw Error("{}: no picture for {} s: {}", name_, patience,
                trouble.empty() ? "is the deck running the Wi-Fi image streamer?" : trouble);
  }

 private:
  std::string name_;
  std::shared_ptr<Deck> deck_;
  cv::Size size_;
};

class DeckChannel : public Channel {
 public:
  DeckChannel(const Url& url, Listener listener) : deck_(Deck::at(url)) {
    deck_->forward_to(std::move(listener.received));
  }
  ~DeckChannel() override { deck_->forward_to(nullptr); }

  void send(Bytes bytes, Delivery delivery) override { deck_->channel().send(bytes, delivery); }
  std::string trouble() const override { return deck_->channel().trouble(); }

 private:
  std::shared_ptr<Deck> deck_;
};

// As its first frame header states it. Decoding a damaged size could take gigabytes.
cv::Size jpeg_size(Bytes jpeg) {
  constexpr uint8_t kBaselineFrame = 0xC0;
  const auto big_endian = [&](size_t at) { return jpeg[at] << 8 | jpeg[at + 1]; };
  if (jpeg.size() < 2 || big_endian(0) != 0xFFD8) return {};
  for (size_t at = 2; at + 9 <= jpeg.size() && jpeg[at] == 0xFF; at += 2 + big_endian(at + 2)) {
    const uint8_t marker = jpeg[at + 1];
    if (marker == kBaselineFrame) return {big_endian(at + 7), big_endian(at + 5)};
    const bool table_or_note =
        marker == 0xC4 || marker == 0xDB || marker == 0xDD || (marker >= 0xE0 && marker < 0xFF);
    if (!table_or_note) break;
  }
  return {};
}

}  // namespace

std::shared_ptr<Deck> Deck::at(const Url& url) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, int>, std::weak_ptr<Deck>> decks;
  const std::scoped_lock lock(mutex);
  std::weak_ptr<Deck>& known = decks[{url.host, url.port}];
  std::shared_ptr<Deck> deck = known.lock();
  if (!deck) known = deck = std::make_shared<Deck>(url);
  return deck;
}

Deck::Deck(const Url& url) {
  const auto start_afresh = [this] {
    reader_ = {};
    assembler_ = {};
  };
  channel_ = open_channel(url, {[this](Bytes bytes) { return receive(bytes); }, start_afresh});
}

void Deck::forward_to(std::function<bool(Bytes)> listener) {
  const std::scoped_lock lock(mutex_);
  listener_ = std::move(listener);
}

bool Deck::receive(Bytes bytes) {
  reader_.feed(bytes, [&](const cpx::Packet& packet) {
    if (packet.source == cpx::Node::kGap8 && packet.function == cpx::Function::kApp) {
      if (auto image = assembler_.add(packet.data, now())) images.put(std::move(*image));
      return;
    }
    const std::scoped_lock lock(mutex_);
    if (listener_) listener_(cpx::encode(packet));
  });
  return true;
}

std::unique_ptr<Decoder> open_deck_camera(const Url& url, double fps) {
  return std::make_unique<DeckCamera>(url, fps);
}

std::unique_ptr<Channel> open_deck_channel(const Url& url, Listener listener) {
  return std::make_unique<DeckChannel>(url, std::move(listener));
}

cv::Mat pixels_of(const cpx::Image& image) {
  if (!image.jpeg) return cv::Mat(image.bytes, /*copyData=*/true).reshape(1, image.height);
  const cv::Size size = jpeg_size(image.bytes);
  if (size.empty() || size != cv::Size(image.width, image.height)) return {};
  return cv::imdecode(image.bytes, cv::IMREAD_GRAYSCALE | cv::IMREAD_IGNORE_ORIENTATION);
}

cpx::Image image_of(const cv::Mat& grey, bool jpeg) {
  cpx::Image image{static_cast<uint16_t>(grey.cols), static_cast<uint16_t>(grey.rows), jpeg, {}};
  if (jpeg) {
    cv::imencode(".jpg", grey, image.bytes, {cv::IMWRITE_JPEG_QUALITY, 75});
  } else {
    grey.clone().reshape(1, 1).copyTo(image.bytes);
  }
  return image;
}

}  // namespace tagalong::link
