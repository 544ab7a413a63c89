#pragma once

#include <string>
#include <string_view>

namespace tagalong::link {

enum class Platform { kMavlink, kCrazyflie, kPaparazzi, kStereocam, kAideck };
enum class Transport { kUdp, kUdpIn, kTcp, kTcpIn, kSerial };
enum class Side { kCompanion, kDrone };  // `follow` and `record`, or `sim --serve`

// PLATFORM+TRANSPORT://HOST:PORT or PLATFORM+serial://DEVICE, with ?options. See docs/links.md.
struct Url {
  std::string text;
  Platform platform = Platform::kMavlink;
  Transport transport = Transport::kUdp;
  std::string host;  // or the device
  int port = 0;
  int baud = 0;
  int id = 1;  // MAVLink's system id, or Paparazzi's AC_ID

  // What a stand-in plays.
  std::string autopilot = "px4";
  std::string frames = "raw";
  int protocol = 12;
};

// Looks nothing up and opens nothing. Throws UsageError.
Url parse_url(const std::string& text, Side side = Side::kCompanion);

// Whether a SOURCE names an AI-deck, well spelled or not.
bool is_deck_name(std::string_view name);

// Judged by its spelling alone: a name that might resolve to this machine does not count.
bool is_loopback(const Url& url);

// A recording does not see what the drone does, so it must never fly a real one.
void check_may_steer(const Url& url, bool from_recording);

}  // namespace tagalong::link
