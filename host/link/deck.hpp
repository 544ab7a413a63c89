#pragma once

#include "host/io/source.hpp"
#include "host/link/channel.hpp"
#include "host/link/cpx.hpp"
#include "host/link/newest.hpp"

namespace tagalong::link {

// How long a live source may stay silent, in seconds, before it counts as gone.
constexpr double kSourcePatience = 30;

// The connection to an AI-deck. It serves one client, so pictures and commands must share it.
class Deck {
 public:
  // Whatever in this process names the same address gets the same one.
  static std::shared_ptr<Deck> at(const Url& url);
  explicit Deck(const Url& url);

  Channel& channel() { return *channel_; }
  // Where everything but the pictures goes, in whole CPX packets.
  void forward_to(std::function<bool(Bytes)> listener);

  Newest<cpx::Image> images;  // closing it ends the camera
  double origin = 0;          // the camera's time 0, on the link's clock

 private:
  bool receive(Bytes bytes);

  cpx::Reader reader_;
  cpx::ImageAssembler assembler_;
  std::mutex mutex_;
  std::function<bool(Bytes)> listener_;
  std::unique_ptr<Channel> channel_;  // last, so that its thread ends first
};

// The newest picture at each call. It leaves the radio in control.
std::unique_ptr<Decoder> open_deck_camera(const Url& url, double fps);
std::unique_ptr<Channel> open_deck_channel(const Url& url, Listener listener);

// Empty if it is damaged.
cv::Mat pixels_of(const cpx::Image& image);
cpx::Image image_of(const cv::Mat& grey, bool jpeg);

}  // namespace tagalong::link
