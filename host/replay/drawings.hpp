#pragma once

#include "host/render/world.hpp"
#include "host/replay/log_entry.hpp"

// The pictures of a flight that are not plots, as SVG. Their size does not grow with the log's.
namespace tagalong {

// Evenly spread, with the first and the last.
std::vector<const LogEntry*> at_most(size_t count, const std::vector<LogEntry>& entries);

// The paths from above, in metres. A script moves its markers, #drone and each .person.
std::string paths_svg(const std::vector<LogEntry>& entries, const std::optional<RoomPlan>& room);

// A row for each state, reason and request, filled while it held.
std::string timeline_svg(const std::vector<LogEntry>& entries);

}  // namespace tagalong
