#include "host/replay/flight_report.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "host/io/images.hpp"
#include "host/io/json_text.hpp"
#include "host/replay/drawings.hpp"
#include "host/replay/player.hpp"
#include "host/report/quantile.hpp"

namespace tagalong {
namespace {

using Json = nlohmann::ordered_json;
using Entries = std::vector<LogEntry>;
using Reading = std::function<double(const LogEntry&)>;

constexpr size_t kMostMoments = 1800;
constexpr size_t kPlotColumns = 350;
constexpr double kDegrees = 180 / std::numbers::pi;

std::vector<double> readings(const Entries& entries, const Reading& reading) {
  std::vector<double> values(entries.size());
  std::ranges::transform(entries, values.begin(), reading);
  return values;
}

// Each column of the plot keeps its lowest and highest reading, so that no peak is lost.
Series over_time(const std::string& name, const Entries& entries, const Reading& reading) {
  const std::vector<double> values = readings(entries, reading);
  const size_t step = (values.size() + kPlotColumns - 1) / kPlotColumns;
  Series series{name, {}, {}};
  for (size_t first = 0; first < values.size(); first += step) {
    size_t low = first, high = first;
    for (size_t i = first; i < std::min(first + step, values.size()); ++i) {
      if (std::isnan(values[low]) || values[i] < values[low]) low = i;
      if (std::isnan(values[high]) || values[i] > values[high]) high = i;
    }
    for (const size_t i : {std::min(low, high), std::max(low, high)}) {
      series.x.push_back(entries[i].time);
      series.y.push_back(values[i]);
    }
  }
  return series;
}

void add_plots(Report& report, const Entries& entries) {
  const auto plot = [&](const char* title, const char* unit,
                        const std::vector<std::pair<const char*, Reading>>& lines) {
    Plot drawn{.title = title, .x_label = "time, s", .y_label = unit, .cursor = true};
    for (const auto& [name, reading] : lines) {
      Series series = over_time(name, entries, reading);
      if (!std::isnan(quantile(series.y, 0))) drawn.series.push_back(std::move(series));
    }
    if (drawn.series.empty()) return;
    drawn.series.push_back({"", {0, entries.back().time}, {NAN, NAN}});
    report.plot(drawn);
  };
  const auto in_degrees = [](double LogEntry::* angle) {
    return [angle](const LogEntry& entry) { return entry.*angle * kDegrees; };
  };
  plot("Position error", "m", {{"from where the mode wants the drone", &LogEntry::position_error}});
  plot("Direction of the person", "degrees to the left",
       {{"as seen", in_degrees(&LogEntry::bearing)},
        {"true: the heading error", in_degrees(&LogEntry::heading_error)}});
  plot("Distance", "m",
       {{"as seen", &LogEntry::range}, {"true, to the nearest person", &LogEntry::distance}});
  plot("Commanded velocity", "m/s",
       {{"forward", &LogEntry::forward}, {"left", &LogEntry::left}, {"up", &LogEntry::up}});
  plot("Commanded turn", "degrees/s to the left", {{"", in_degrees(&LogEntry::yaw_rate)}});
  plot("Confidence", "", {{"", &LogEntry::confidence}});
  plot("Height", "m",
       {{"head",
         [](const LogEntry& entry) { return entry.people.empty() ? NAN : entry.people[0].z; }},
        {"drone", [](const LogEntry& entry) { return entry.drone.z; }}});
}

Table summary(const Entries& entries) {
  Table table{{"lines", "duration, s"},
              {std::to_string(entries.size()), fmt::format("{:.1f}", entries.back().time)}};
  const auto add = [&](const char* name, double value) {
    if (std::isnan(value)) return;
    table[0].emplace_back(name);
    table[1].push_back(fmt::format("{:.2f}", value));
  };
  add("share tracking",
      1.0 * std::ranges::count(entries, "tracking", &LogEntry::state) / entries.size());
  add("median range seen, m", quantile(readings(entries, &LogEntry::range), 0.5));
  add("least range seen, m", quantile(readings(entries, &LogEntry::range), 0));
  add("least true distance, m", quantile(readings(entries, &LogEntry::distance), 0));
  add("median position error, m", quantile(readings(entries, &LogEntry::position_error), 0.5));
  return table;
}

// Without odometry, all that is known is where the camera saw the person.
void centre_on_drone(Entries& entries) {
  for (LogEntry& entry : entries) {
    entry.drone = {0, 0, NAN, 0};
    entry.people = {{entry.range * std::cos(entry.bearing), entry.range * std::sin(entry.bearing)}};
  }
}

double rounded(double value) { return std::round(value * 1000) / 1000; }

std::string status_of(const LogEntry& entry) {
  std::string status = entry.state;
  if (!entry.reason.empty()) status += " (" + entry.reason + ")";
  if (!entry.request.empty()) status += ", asks: " + entry.request;
  if (!std::isnan(entry.range)) status += fmt::format(", person at {:.2f} m", entry.range);
  return status;
}

std::string flight_data(const FlightStory& story) {
  const Entries& entries = story.log.entries;
  Json moments = Json::array(), stills = Json::array();
  for (const LogEntry* entry : at_most(kMostMoments, entries)) {
    Json people = Json::array();
    for (const Place& person : entry->people)
      people.push_back({rounded(person.x), rounded(person.y)});
    const Place& drone = entry->drone;
    moments.push_back(
        {{"time", rounded(entry->time)},
         {"status", status_of(*entry)},
         {"drone", {rounded(drone.x), rounded(drone.y), std::round(drone.heading * kDegrees)}},
         {"people", people}});
  }
  for (const auto& [index, size, view, outside] : story.stills) {
    const std::optional<Box>& box = entries.at(index).box;
    stills.push_back({{"time", rounded(entries[index].time)},
                      {"view", view},
                      {"outside", outside},
                      {"box", box ? Json{box->x / size.width, box->y / size.height,
                                         box->width / size.width, box->height / size.height}
                                  : Json()}});
  }
  // No "<" may end the script early.
  std::string safe;
  for (const char c : json_text(
           {{"duration", entries.back().time}, {"moments", moments}, {"stills", stills}}, -1)) {
    safe += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  }
  return fmt::format(R"(<script id="flight" type="application/json">{}</script>)", safe);
}

std::string pane(std::string_view content, std::string_view caption) {
  return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>", content, caption);
}

}  // namespace

Still::Still(size_t of_entry, const GreyView& frame, const cv::Mat& from_outside)
    : entry(of_entry), size(frame.width, frame.height) {
  constexpr double kLongestSide = 400;
  cv::Mat picture = copy_of(frame);
  const double scale = kLongestSide / std::max(size.width, size.height);
  if (scale < 1)
    cv::resize(picture, picture, {cvCeil(scale * size.width), cvCeil(scale * size.height)}, 0, 0,
               cv::INTER_AREA);
  view = data_url(picture, scale < 1 ? 70 : 85);
  if (!from_outside.empty()) outside = data_url(from_outside, 60);
}

std::string flight_report(FlightStory story) {
  Entries& entries = story.log.entries;
  const bool placed =
      std::ranges::any_of(entries, [](const LogEntry& entry) { return entry.drone.known(); });
  if (!placed) centre_on_drone(entries);

  Report report(story.title);
  report.markup({reinterpret_cast<const char*>(kPlayer), kPlayerSize});
  for (const std::string& note : story.log.notes) report.paragraph(note);
  report.table(story.scores.empty() ? summary(entries) : story.scores);
  std::string panes;
  if (!story.stills.empty()) {
    panes += pane(R"(<div id="frame"><img id="view" alt=""><div id="box"></div></div>)",
                  "The drone's view");
    if (!story.stills[0].outside.empty())
      panes += pane(R"(<img id="outside" alt="">)", "From outside, with the drone enlarged");
  }
  panes += pane(paths_svg(entries, story.room),
                !placed                ? "From above, with the drone held still: no odometry"
                : entries[0].simulated ? "The true paths, from above"
                                       : "From above, by the drone's odometry");
  report.markup(fmt::format(
      R"(<div id="panes">{}</div><div id="controls"><button id="play">Play</button>)"
      R"(<input id="seek" type="range" step="any" aria-label="Time"><span id="status"></span></div>{})",
      panes, timeline_svg(entries)));
  add_plots(report, entries);
  report.markup(flight_data(story));
  return report.html();
}

}  // namespace tagalong
