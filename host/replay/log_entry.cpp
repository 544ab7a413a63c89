#include "host/replay/log_entry.hpp"

#include <nlohmann/json.hpp>
#include <ranges>

#include "host/io/error.hpp"
#include "host/io/text.hpp"

namespace tagalong {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kNewestVersion = 1;
constexpr size_t kLongestLine = 16384;
constexpr size_t kLongestName = 40;
constexpr size_t kMostPeople = 64;
// A wild reading would flatten every plot, so it is left out.
constexpr double kWildest = 1e6;
constexpr double kLatest = 1e10;  // s; leaves room for Unix time

// A value and its key. A missing or null one has missing members.
class Field {
 public:
  Field(const Json* value, const char* key)
      : value_(value && !value->is_null() ? value : nullptr), key_(key) {}

  explicit operator bool() const { return value_ != nullptr; }
  Field operator[](const char* key) const {
    if (!expect(&Json::is_object, "an object")) return {nullptr, key};
    const auto member = value_->find(key);
    return {member == value_->end() ? nullptr : &*member, key};
  }
  size_t size() const { return expect(&Json::is_array, "a list") ? value_->size() : 0; }
  Field at(size_t index) const { return {index < size() ? &(*value_)[index] : nullptr, key_}; }
  double number(double most = kWildest) const {
    const double value = expect(&Json::is_number, "a number") ? value_->get<double>() : NAN;
    return std::abs(value) <= most ? value : NAN;
  }
  std::string name() const {
    if (!expect(&Json::is_string, "text")) return {};
    const auto& text = value_->get_ref<const std::string&>();
    if (text.size() > kLongestName) throw Error("{} is over {} characters", key_, kLongestName);
    return text == "none" ? "" : text;
  }
  Place place(double heading = NAN) const {
    return {at(0).number(), at(1).number(), at(2).number(), heading};
  }

 private:
  bool expect(bool (Json::*is)() const noexcept, const char* kind) const {
    if (value_ && !(value_->*is)())
      throw Error("{} must be {}, not {}", key_, kind, value_->type_name());
    return value_ != nullptr;
  }

  const Json* value_;
  const char* key_;
};

// ordered_json copies its members as it grows, and copying recurses.
bool too_deep(std::string_view line) {
  return std::ranges::count_if(line, [](char c) { return c == '[' || c == '{'; }) > 500;
}

}  // namespace

LogEntry::LogEntry(const Json& line) {
  const Field root(&line, "a line"), sighting = root["sighting"], command = root["command"],
                                     truth = root["truth"];
  if (root["version"].number() > kNewestVersion) {
    throw Error("a log of version {} needs a newer Tagalong", root["version"].number());
  }
  time = root["time"].number(kLatest);
  state = root["state"].name();
  if (std::isnan(time) || state.empty())
    throw Error("not a line of a `follow` log, which has a time in seconds and a state");
  frame = root["frame"].number(kLatest);
  reason = root["reason"].name();
  request = root["request"].name();
  if (const Field sides = sighting["box"]) {
    const auto side = [&](size_t i) { return static_cast<float>(sides.at(i).number()); };
    box = Box{side(0), side(1), side(2), side(3)};
  }
  range = sighting["range"].number();
  bearing = sighting["bearing"].number();
  confidence = sighting["confidence"].number();
  forward = command["forward"].number();
  left = command["left"].number();
  up = command["up"].number();
  yaw_rate = command["yaw_rate"].number();
  simulated = static_cast<bool>(truth);
  const Field pose = simulated ? truth : root["drone"];
  drone = pose["position"].place(pose["yaw"].number());
  if (!simulated) people.push_back(root["target"].place());
  for (size_t i = 0; i < std::min(truth["people"].size(), kMostPeople); ++i) {
    people.push_back(truth["people"].at(i)["position"].place());
  }
  distance = truth["distance"].number();
  position_error = truth["position_error"].number();
  heading_error = truth["heading_error"].number();
}

FlightLog read_flight_log(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  FlightLog log;
  size_t number = 0, backward = 0;
  double previous = NAN, elapsed = 0;
  for (const auto piece : std::views::split(text, '\n')) {
    ++number;
    const std::string_view line = trimmed({piece.begin(), piece.end()});
    if (line.empty()) continue;
    try {
      if (line.size() > kLongestLine || too_deep(line))
        throw Error("too long or too deeply nested for a line of a log");
      const Json json = Json::parse(line, nullptr, false);
      // A flight that loses power leaves half a line.
      if (json.is_discarded() && piece.end() == text.end() && !log.entries.empty()) {
        log.notes.push_back(fmt::format("Line {}, the last, is cut short and left out.", number));
        break;
      }
      if (json.is_discarded()) throw Error("not JSON; a log has one object on each line");
      LogEntry& entry = log.entries.emplace_back(json);
      const double step = entry.time - std::exchange(previous, entry.time);
      backward += step < 0 ? 1 : 0;
      entry.time = elapsed += step > 0 ? step : 0;
    } catch (const Error& error) {
      throw Error("{}:{}: {}", path, number, error.what());
    }
  }
  if (log.entries.empty()) throw Error("{}: the log is empty", path);
  if (backward > 0)
    log.notes.push_back(fmt::format(
        "The time steps back at {} of its lines; such a step is shown as none.", backward));
  return log;
}

}  // namespace tagalong
