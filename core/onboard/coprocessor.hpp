#pragma once

#include "core/base/status.hpp"
#include "core/include/tagalong_onboard.h"
#include "core/link/pprz_messages.hpp"

namespace tagalong {

// A camera board on a UART of a stock Paparazzi autopilot. To the extra_dl module, whose telemetry
// it hears, it sends guided-mode steps that end by themselves. To the stereocam module it sends
// STEREOCAM_FOLLOW_ME.
class Coprocessor {
 public:
  using Send = void(const uint8_t* bytes, size_t count);

  // `eye` stays the caller's. The follower's settings are those of `config`.
  void init(tagalong_eye* eye, const tagalong_config& config, Send* write);

  void receive(uint8_t byte, uint32_t now_us);
  void add_frame(const tagalong_frame& frame);
  // After each frame, and at least 10 times a second without one.
  void tick(uint32_t now_us);

 private:
  void handle(const pprz::Packet& packet, uint32_t now_us);
  template <class Message>
  void send(uint8_t receiver, const Message& message) const;

  tagalong_eye* eye_ = nullptr;
  Send* send_ = nullptr;
  tagalong_config settings_ = {};
  tagalong_helm helm_ = {};
  tagalong_order order_ = {};
  pprz::Parser parser_;
  uint32_t tick_us_ = 0;
  uint32_t status_us_ = 0;
  int aircraft_ = -1;   // the first that it hears
  bool guided_ = true;  // so that starting, or restarting, in guided mode is no request to follow
  bool permitted_ = false;
  uint8_t follow_ = 0;
};

}  // namespace tagalong
