#include "host/link/platforms.hpp"

#include <map>

#include "host/io/error.hpp"

namespace tagalong::link {
namespace {

struct Makers {
  decltype(&make_autopilot) autopilot;
  decltype(&make_stand_in) stand_in;
};

Makers makers_for(const Url& url) {
  static const std::map<Platform, Makers> makers{
      {Platform::kMavlink, {make_mavlink, make_mavlink_stand_in}},
      {Platform::kCrazyflie, {make_crazyflie, make_crazyflie_stand_in}},
      {Platform::kPaparazzi, {make_paparazzi, make_paparazzi_stand_in}},
      {Platform::kStereocam, {make_stereocam, make_stereocam_stand_in}}};
  if (makers.contains(url.platform)) return makers.at(url.platform);
  throw UsageError("{}: this is only a camera; the Crazyflie that carries it is crazyflie+tcp://",
                   url.text);
}

}  // namespace

std::unique_ptr<Autopilot> make_autopilot(Autopilot::Wiring wiring) {
  const Makers makers = makers_for(wiring.url);
  return makers.autopilot(std::move(wiring));
}

std::unique_ptr<StandIn> make_stand_in(const Url& url, Send send) {
  return makers_for(url).stand_in(url, std::move(send));
}

}  // namespace tagalong::link
