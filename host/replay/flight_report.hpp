#pragma once

#include "host/render/world.hpp"
#include "host/replay/log_entry.hpp"
#include "host/report/report.hpp"

namespace tagalong {

// A page holds no more pictures than this, however long the flight.
constexpr size_t kMostStills = 160;

// The pictures of one entry, as data URLs.
struct Still {
  Still(size_t of_entry, const GreyView& frame, const cv::Mat& from_outside = {});

  size_t entry;
  cv::Size size;  // of the frame
  std::string view;
  std::string outside;
};

struct FlightStory {
  std::string title;
  FlightLog log;
  std::vector<Still> stills = {};  // in order
  std::optional<RoomPlan> room = {};
  Table scores = {};  // by default, what the log alone shows
};

// A self-contained page that plays the flight back, with its paths, states, errors and commands.
std::string flight_report(FlightStory story);

}  // namespace tagalong
