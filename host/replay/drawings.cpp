#include "host/replay/drawings.hpp"

#include <fmt/format.h>

#include <bitset>

#include "host/report/plot.hpp"

namespace tagalong {
namespace {

constexpr size_t kPathPoints = 1500;
constexpr double kMapWidth = 400, kMapHeight = 300;

cv::Rect2d bounds_of(const std::vector<const LogEntry*>& entries,
                     const std::optional<RoomPlan>& room) {
  constexpr double kMargin = 0.6;  // m
  cv::Rect2d bounds;
  if (room) bounds = {-room->length / 2, -room->width / 2, room->length, room->width};
  const auto include = [&](const Place& place) {
    if (place.known())
      bounds |= cv::Rect2d(place.x - kMargin, place.y - kMargin, 2 * kMargin, 2 * kMargin);
  };
  for (const LogEntry* entry : entries) {
    include(entry->drone);
    std::ranges::for_each(entry->people, include);
  }
  return bounds.empty() ? cv::Rect2d(-1, -1, 2, 2) : bounds;
}

template <class PlaceIn>
std::string path(const std::vector<const LogEntry*>& entries, const char* colour,
                 PlaceIn place_in) {
  std::string steps;
  bool joined = false;
  for (const LogEntry* entry : entries) {
    const Place place = place_in(*entry);
    if (place.known())
      steps += fmt::format("{}{:.2f} {:.2f}", joined ? 'L' : 'M', place.x, place.y);
    joined = place.known();
  }
  return fmt::format(R"(<path class="path" stroke="{}" d="{}"/>)", colour, steps);
}

struct Row {
  static constexpr size_t kColumns = 1040;

  std::string name;
  const char* colour;
  std::bitset<kColumns> filled = {};
  double seconds = 0;
};

// Whatever held for a moment fills at least one column.
void add_rows(std::vector<Row>& rows, const std::vector<LogEntry>& entries,
              std::string LogEntry::* field, size_t colour) {
  constexpr size_t kMostRows = 40;
  const size_t first = rows.size();
  const auto column = [&](double time) {
    return static_cast<size_t>(time / std::max(entries.back().time, 1e-6) * (Row::kColumns - 1));
  };
  for (size_t i = 0; i < entries.size(); ++i) {
    const std::string& name = entries[i].*field;
    auto row = std::ranges::find(rows.begin() + first, rows.end(), name, &Row::name);
    if (name.empty() || (row == rows.end() && rows.size() >= kMostRows)) continue;
    if (row == rows.end())
      row = rows.insert(row, {name, palette_colour(name == "tracking" ? 2 : colour)});
    const double from = entries[i].time, to = entries[std::min(i + 1, entries.size() - 1)].time;
    row->seconds += to - from;
    for (size_t x = column(from); x <= column(to); ++x) row->filled[x] = true;
  }
}

}  // namespace

std::vector<const LogEntry*> at_most(size_t count, const std::vector<LogEntry>& entries) {
  std::vector<const LogEntry*> chosen(std::min(count, entries.size()));
  for (size_t i = 0; i < chosen.size(); ++i) {
    chosen[i] = &entries[i * (entries.size() - 1) / std::max<size_t>(chosen.size() - 1, 1)];
  }
  return chosen;
}

std::string paths_svg(const std::vector<LogEntry>& entries, const std::optional<RoomPlan>& room) {
  size_t people = 0;
  for (const LogEntry& entry : entries) people = std::max(people, entry.people.size());
  const std::vector<const LogEntry*> chosen =
      at_most(kPathPoints * 4 / std::max<size_t>(people, 4), entries);
  const cv::Rect2d bounds = bounds_of(chosen, room);
  const double scale = std::min((kMapWidth - 16) / bounds.width, (kMapHeight - 44) / bounds.height);
  const cv::Point2d middle = (bounds.tl() + bounds.br()) / 2;
  std::string shapes, markers;
  if (room) {
    shapes += fmt::format(R"(<rect class="room" x="{}" y="{}" width="{}" height="{}"/>)",
                          -room->length / 2, -room->width / 2, room->length, room->width);
    for (const auto& [x, y, radius] : room->pillars) {
      shapes += fmt::format(R"(<circle cx="{}" cy="{}" r="{}" fill="#777"/>)", x, y, radius);
    }
  }
  for (size_t i = 0; i < people; ++i) {
    const char* colour = palette_colour(i == 0 ? 0 : 7);
    shapes += path(chosen, colour, [i](const LogEntry& entry) {
      return i < entry.people.size() ? entry.people[i] : Place();
    });
    markers += fmt::format(R"(<circle class="person" r="{:g}" fill="{}"/>)", 6 / scale, colour);
  }
  shapes += path(chosen, palette_colour(1), [](const LogEntry& entry) { return entry.drone; });
  markers += fmt::format(
      R"svg(<g id="drone"><path transform="scale({:g})" d="M10 0L-6 7L-3 0L-6 -7z" fill="{}"/></g>)svg",
      1 / scale, palette_colour(1));
  const double ruler = std::pow(10, std::floor(std::log10(120 / scale)));
  return fmt::format(
      R"svg(<svg id="paths" viewBox="0 0 {} {}" font-size="12"><g transform="translate({} {}) scale({:g} {:g}) translate({:.2f} {:.2f})">{}{}</g>)svg"
      R"(<path d="M10 290h{:.1f}" stroke="#222" stroke-width="2"/><text x="{:.1f}" y="294">{:g} m</text>)"
      R"(<text x="390" y="294" text-anchor="end"><tspan fill="{}">drone</tspan> <tspan dx="8" fill="{}">person</tspan>{}</text></svg>)",
      kMapWidth, kMapHeight, kMapWidth / 2, kMapHeight / 2 - 12, scale, -scale, -middle.x,
      -middle.y, shapes, markers, ruler * scale, ruler * scale + 16, ruler, palette_colour(1),
      palette_colour(0), people > 1 ? R"(<tspan dx="10" fill="#777">others</tspan>)" : "");
}

std::string timeline_svg(const std::vector<LogEntry>& entries) {
  constexpr int kLeft = 170, kRowHeight = 18;
  std::vector<Row> rows;
  add_rows(rows, entries, &LogEntry::state, 4);
  add_rows(rows, entries, &LogEntry::reason, 5);
  add_rows(rows, entries, &LogEntry::request, 1);
  std::string svg;
  int y = 0;
  for (const Row& row : rows) {
    std::string runs;
    for (size_t x = 0; x < Row::kColumns; ++x) {
      const size_t start = x;
      while (x < Row::kColumns && row.filled[x]) ++x;
      if (x > start) runs += fmt::format("M{} {}h{}", kLeft + start, y + 9, x - start);
    }
    svg += fmt::format(
        R"(<text x="{0}" y="{1}" text-anchor="end">{2}</text><text x="{3}" y="{1}">{4:.1f} s</text>)"
        R"(<g stroke-width="14"><path d="M{5} {6}h{7}" stroke="#f1f1f1"/><path d="{8}" stroke="{9}"/></g>)",
        kLeft - 8, y + 13, escape_markup(row.name), kLeft + Row::kColumns + 8, row.seconds, kLeft,
        y + 9, Row::kColumns, runs, row.colour);
    y += kRowHeight;
  }
  svg += cursor_svg(0, entries.back().time, kLeft, kLeft + Row::kColumns, 0, y);
  return fmt::format(R"(<svg id="timeline" viewBox="0 0 1300 {}" font-size="13">{}</svg>)", y, svg);
}

}  // namespace tagalong
