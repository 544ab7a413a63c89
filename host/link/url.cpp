#include "host/link/url.hpp"

#include <arpa/inet.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <ranges>
#include <vector>

#include "host/io/error.hpp"
#include "host/io/text.hpp"

namespace tagalong::link {
namespace {

using Names = std::vector<std::string_view>;

struct Scheme {
  Platform platform;
  Names companion_transports;
  Names drone_transports;
  Names options;
  Names stand_in_options;
};

const std::map<std::string, Scheme> kSchemes{
    {"mavlink",
     {Platform::kMavlink,
      {"udp", "udpin", "tcp", "serial"},
      {"udpin", "udp", "tcpin", "serial"},
      {"id"},
      {"autopilot"}}},
    {"paparazzi",
     {Platform::kPaparazzi, {"udpin", "udp", "serial"}, {"udp", "udpin", "serial"}, {"id"}, {}}},
    {"stereocam",
     {Platform::kStereocam, {"serial", "udp", "udpin"}, {"serial", "udpin", "udp"}, {}, {}}},
    {"crazyflie", {Platform::kCrazyflie, {"tcp"}, {"tcpin"}, {}, {"protocol", "frames"}}},
    {"aideck", {Platform::kAideck, {"tcp"}, {"tcpin"}, {}, {"frames"}}}};

const std::map<std::string, Transport> kTransports{{"udp", Transport::kUdp},
                                                   {"udpin", Transport::kUdpIn},
                                                   {"tcp", Transport::kTcp},
                                                   {"tcpin", Transport::kTcpIn},
                                                   {"serial", Transport::kSerial}};

// The text before and after the first `mark`.
std::pair<std::string, std::string> split(const std::string& text, std::string_view mark) {
  const size_t at = text.find(mark);
  if (at == std::string::npos) return {text, ""};
  return {text.substr(0, at), text.substr(at + mark.size())};
}

int whole_number(const Url& url, std::string_view what, std::string_view text, int low, int high) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || value < low || value > high) {
    throw UsageError("{}: {} must be a whole number from {} to {}", url.text, what, low, high);
  }
  return value;
}

std::string one_of(const Url& url, std::string_view what, std::string_view text,
                   const Names& names) {
  std::string name = lower_case(text);
  if (std::ranges::count(names, name) > 0) return name;
  if (names.empty()) throw UsageError("{}: this link takes no options", url.text);
  throw UsageError("{}: {} must be {}", url.text, what, fmt::join(names, " or "));
}

void read_address(const std::string& address, Url& url) {
  if (url.transport == Transport::kSerial) {
    url.host = address;
    if (!address.starts_with('/')) {
      throw UsageError("{}: give the device's whole path, as in serial:///dev/ttyUSB0", url.text);
    }
    return;
  }
  const bool bracketed = address.starts_with('[');
  const auto [host, port] = bracketed ? split(address.substr(1), "]:") : split(address, ":");
  if (host.empty() || port.empty()) {
    throw UsageError("{}: give HOST:PORT; there is no default address", url.text);
  }
  url.host = lower_case(host) == "localhost" ? "127.0.0.1" : host;
  url.port = whole_number(url, "the port", port, 1, 65535);
}

void read_options(const std::string& query, const Names& allowed, Url& url) {
  for (const auto part : std::views::split(query, '&')) {
    const auto [key, value] = split({part.begin(), part.end()}, "=");
    const std::string name = one_of(url, "an option", key, allowed);
    if (name == "id") url.id = whole_number(url, name, value, 1, 254);
    if (name == "baud") url.baud = whole_number(url, name, value, 9600, 4000000);
    if (name == "protocol") url.protocol = whole_number(url, name, value, 1, 12);
    if (name == "autopilot") url.autopilot = one_of(url, name, value, {"px4", "ardupilot"});
    if (name == "frames") url.frames = one_of(url, name, value, {"raw", "jpeg"});
  }
}

}  // namespace

Url parse_url(const std::string& text, Side side) {
  const auto [prefix, rest] = split(text, "://");
  const auto [platform, transport] = split(lower_case(prefix), "+");
  const auto scheme = kSchemes.find(platform);
  if (scheme == kSchemes.end()) {
    throw UsageError("{}: write PLATFORM+TRANSPORT://ADDRESS, where PLATFORM is {}", text,
                     fmt::join(std::views::keys(kSchemes), " or "));
  }
  const Scheme& rules = scheme->second;
  Url url;
  url.text = text;
  url.platform = rules.platform;
  url.transport = kTransports.at(
      one_of(url, fmt::format("what follows \"{}+\"", platform), transport,
             side == Side::kDrone ? rules.drone_transports : rules.companion_transports));

  const auto [address, query] = split(rest, "?");
  read_address(address, url);
  Names options = rules.options;
  if (url.transport == Transport::kSerial) {
    options.emplace_back("baud");
    url.baud = url.platform == Platform::kStereocam ? 921600 : 57600;
  }
  if (side == Side::kDrone) std::ranges::copy(rules.stand_in_options, std::back_inserter(options));
  read_options(query, options, url);
  return url;
}

bool is_deck_name(std::string_view name) {
  const auto [prefix, rest] = split(lower_case(name), "://");
  const std::string platform = split(prefix, "+").first;
  return prefix.size() < name.size() && (platform == "aideck" || platform == "crazyflie");
}

bool is_loopback(const Url& url) {
  if (url.transport == Transport::kSerial) return false;
  in_addr four{};
  if (inet_pton(AF_INET, url.host.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24 == 127;
  in6_addr six{};
  return inet_pton(AF_INET6, url.host.c_str(), &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six);
}

void check_may_steer(const Url& url, bool from_recording) {
  if (!from_recording || is_loopback(url)) return;
  throw UsageError(
      "{}: a recording may steer only a loopback address, such as 127.0.0.1. Use a camera, or add "
      "--dry-run",
      url.text);
}

}  // namespace tagalong::link
