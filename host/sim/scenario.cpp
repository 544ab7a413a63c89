#include "host/sim/scenario.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "host/follow/settings_file.hpp"
#include "host/io/error.hpp"

namespace tagalong {
namespace {

constexpr double kLongest = 3600;  // s
constexpr size_t kMostPeople = 16;
constexpr size_t kMostItems = 200;

float read_angle(const TomlTable& table, const std::string& key, float angle) {
  float degrees = angle * 180 / math::kPi;
  table.read(key, degrees, -360, 360);
  return degrees * math::kPi / 180;
}

void read_name(const TomlTable& table, const std::string& key, std::string& name,
               const std::vector<std::string>& names) {
  if (const auto index = table.choice(key, names)) name = names[*index];
}

bool inside(const RoomPlan& room, Vector2 place, float margin) {
  return std::abs(place.x) <= room.length / 2 - margin &&
         std::abs(place.y) <= room.width / 2 - margin;
}

Vector2 read_place(const TomlTable& table, const std::string& key, const RoomPlan& room) {
  const std::vector<float> numbers = table.numbers(key, 2, -1000, 1000);
  if (numbers.empty()) table.refuse(key, key + " = [x, y] is missing");
  const Vector2 place{numbers[0], numbers[1]};
  if (!inside(room, place, 0)) {
    table.refuse(key, fmt::format("{} is outside the room, where x is within {:g} m of 0 and y "
                                  "within {:g} m",
                                  key, room.length / 2, room.width / 2));
  }
  return place;
}

RoomPlan read_room(const TomlTable& table) {
  table.allow({"length", "width", "height", "pillars"});
  RoomPlan room;
  table.read("length", room.length, 2, 200);
  table.read("width", room.width, 2, 200);
  table.read("height", room.height, 2, 20);
  for (const TomlTable& entry : table.tables("pillars", kMostItems)) {
    entry.allow({"at", "radius"});
    const Vector2 place = read_place(entry, "at", room);
    Pillar& pillar = room.pillars.emplace_back(Pillar{place.x, place.y});
    entry.read("radius", pillar.radius, 0.05, 5);
  }
  return room;
}

DronePlan read_drone(const TomlTable& table, const RoomPlan& room) {
  constexpr float kRoomToHover = 0.3F;  // m
  table.allow({"model", "at", "height", "heading_deg", "gusts", "drift", "odometry", "battery"});
  DronePlan drone;
  read_name(table, "model", drone.model, kDroneNames);
  const Vector2 place = table.has("at") ? read_place(table, "at", room) : Vector2();
  const auto touches = [&](const Pillar& pillar) {
    return length(place - Vector2{pillar.x, pillar.y}) < pillar.radius + kRoomToHover;
  };
  if (!inside(room, place, kRoomToHover) || std::ranges::any_of(room.pillars, touches))
    table.refuse("at", "the drone starts within 0.3 m of a wall or pillar");
  drone.start = {place.x, place.y, drone.start.z};
  table.read("height", drone.start.z, 0.2, room.height - kRoomToHover);
  drone.heading = read_angle(table, "heading_deg", 0);
  table.read("gusts", drone.gusts, 0, 5);
  table.read("drift", drone.drift, 0, 20);
  table.read("battery", drone.battery, 0, 1);
  if (const auto kind = table.choice("odometry", {"full", "attitude", "none"}))
    drone.odometry = static_cast<OdometryKind>(*kind);
  return drone;
}

CameraPlan read_camera(const TomlTable& table) {
  table.allow({"model", "fps", "delay", "drops"});
  CameraPlan camera;
  read_name(table, "model", camera.model, kSimulatedCameras);
  table.read("fps", camera.fps, 1, 200);
  table.read("delay", camera.delay, 0, 10);
  table.read("drops", camera.drops, 0, 1);
  return camera;
}

Step read_step(const TomlTable& table, const RoomPlan& room, float speed) {
  using Kind = Step::Kind;
  const std::vector<std::string> kinds{"to",       "wait",  "face_deg", "circle",
                                       "at_drone", "leave", "enter"};
  std::vector<std::string> keys = kinds;
  keys.insert(keys.end(), {"speed", "turns"});
  table.allow(keys);
  const auto given = [&](const std::string& key) { return table.has(key); };
  if (std::ranges::count_if(kinds, given) != 1)
    table.refuse("", fmt::format("a step needs exactly one of {}", fmt::join(kinds, ", ")));
  const auto key = std::ranges::find_if(kinds, given);
  Step step{static_cast<Kind>(key - kinds.begin()), {}, 1, speed};

  const bool moves =
      step.kind == Kind::kTo || step.kind == Kind::kCircle || step.kind == Kind::kAtDrone;
  if (!moves && table.has("speed")) table.refuse("speed", *key + " takes no speed");
  if (step.kind != Kind::kCircle && table.has("turns"))
    table.refuse("turns", "only circle takes turns");
  table.read("speed", step.speed, 0.1, 8);
  table.read("turns", step.amount, -100, 100);
  if (step.kind == Kind::kFace) {
    step.amount = read_angle(table, *key, 0);
  } else if (step.kind == Kind::kTo || step.kind == Kind::kCircle || step.kind == Kind::kEnter) {
    step.place = read_place(table, *key, room);
  } else {
    table.read(*key, step.amount, 0, kLongest);
  }
  return step;
}

PersonPlan read_person(const TomlTable& table, const Scenario& scenario) {
  table.allow({"at", "heading_deg", "height", "speed", "steps"});
  PersonPlan person;
  float speed = 1;
  table.read("speed", speed, 0.1, 8);
  for (const TomlTable& step : table.tables("steps", kMostItems))
    person.steps.push_back(read_step(step, scenario.room, speed));
  if (table.has("at") || std::ranges::count(person.steps, Step::Kind::kEnter, &Step::kind) == 0) {
    person.start = read_place(table, "at", scenario.room);
    const Vector2 to_drone = level(scenario.drone.start) - *person.start;
    if (length(to_drone) < 0.7F) table.refuse("at", "the person starts within 0.7 m of the drone");
    person.heading = angle_of(to_drone);
  }
  person.heading = read_angle(table, "heading_deg", person.heading);
  if (table.has("height")) table.read("height", person.height.emplace(), 1, 2.1);
  return person;
}

Event read_event(const TomlTable& table) {
  table.allow({"kind", "start", "duration"});
  const auto kind = table.choice("kind", {"dark", "covered", "stalled", "frozen"});
  if (!kind || !table.has("start")) table.refuse("", "an event needs a kind and a start");
  Event event{static_cast<Event::Kind>(*kind), 0, kLongest};
  table.read("start", event.start, 0, kLongest);
  table.read("duration", event.duration, 0, kLongest);
  return event;
}

// What a user would set who had measured the room.
Fence fence_within(const RoomPlan& room) {
  const float x = std::max(room.length / 2 - 0.7F, 1.0F);
  const float y = std::max(room.width / 2 - 0.7F, 1.0F);
  return {-x, x, -y, y};
}

}  // namespace

Scenario read_scenario(const TomlTable& file, const std::string& name,
                       const FollowSettings& settings) {
  file.allow({"description", "duration", "walking", "room", "drone", "camera", "follow", "person",
              "event"});
  Scenario scenario;
  scenario.name = name;
  file.read("description", scenario.description);
  file.read("duration", scenario.duration, 0.1, kLongest);
  file.read("walking", scenario.walking);
  scenario.room = read_room(file.table("room"));
  scenario.drone = read_drone(file.table("drone"), scenario.room);
  scenario.camera = read_camera(file.table("camera"));
  scenario.follow =
      read_follow_settings(file.table("follow"), settings, fence_within(scenario.room));
  for (const TomlTable& person : file.tables("person", kMostPeople))
    scenario.people.push_back(read_person(person, scenario));
  for (const TomlTable& event : file.tables("event", kMostItems))
    scenario.events.push_back(read_event(event));
  return scenario;
}

Scenario load_scenario(const std::string& name_or_path, const FollowSettings& settings) {
  std::vector<std::string> names;
  for (const auto& [name, text] : built_in_scenarios()) {
    if (name == name_or_path) return read_scenario(TomlTable::parse(text, name), name, settings);
    names.emplace_back(name);
  }
  const std::filesystem::path path = name_or_path;
  if (!path.has_extension() && !path.has_parent_path() && !exists(path)) {
    throw UsageError("{}: neither a file nor a built-in scenario, which are {}", name_or_path,
                     fmt::join(names, ", "));
  }
  if (is_regular_file(path) && is_empty(path)) throw Error("{}: the file is empty", path);
  return read_scenario(TomlTable::open(path), path.stem().string(), settings);
}

}  // namespace tagalong
