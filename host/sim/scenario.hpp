#pragma once

#include <span>

#include "core/follow/follow_settings.hpp"
#include "core/follow/geometry.hpp"
#include "host/io/toml_file.hpp"
#include "host/render/world.hpp"

// What happens in a simulated flight, as docs/simulator.md describes it. All is SI, in the room's
// axes.
namespace tagalong {

struct Step {
  enum class Kind { kTo, kWait, kFace, kCircle, kAtDrone, kLeave, kEnter };

  Kind kind = Kind::kWait;
  Vector2 place;     // to go to, circle round or enter at
  float amount = 0;  // s to wait or stay away, rad to face, turns to circle, or m to walk
  float speed = 1;   // m/s
};

struct PersonPlan {
  std::optional<Vector2> start;  // without one they are absent until they enter
  float heading = 0;
  std::optional<float> height;
  std::vector<Step> steps;
};

// In the order of kOdometryNames.
enum class OdometryKind { kFull, kAttitude, kNone };

struct DronePlan {
  std::string model = "crazyflie";
  Vector3 start{0, 0, 1.5F};
  float heading = 0;
  float gusts = 0.2F;  // m/s of wind, one standard deviation
  float drift = 1;     // times the usual error of odometry
  OdometryKind odometry = OdometryKind::kFull;
  float battery = 1;  // share of a full charge at the start
};

struct CameraPlan {
  std::string model = "himax";
  float fps = 30;
  float delay = 0.1F;  // s from a capture until the follower has its sighting
  float drops = 0;     // share of frames that never arrive
};

struct Event {
  enum class Kind { kDark, kCovered, kStalled, kFrozen };

  Kind kind = Kind::kDark;
  float start = 0;
  float duration = 0;
};

struct Scenario {
  std::string name;
  std::string description;
  float duration = 20;
  bool walking = false;  // plain walking, whose errors are also reported on their own
  RoomPlan room;
  DronePlan drone;
  CameraPlan camera;
  FollowSettings follow;
  std::vector<PersonPlan> people;  // the first is the one to follow
  std::vector<Event> events;
};

inline const std::vector<std::string> kDroneNames{"crazyflie", "bebop"};
inline const std::vector<std::string> kSimulatedCameras{"himax", "stereoboard", "bebop"};

// Its [follow] table goes on top of `settings`.
Scenario read_scenario(const TomlTable& file, const std::string& name,
                       const FollowSettings& settings = {});
// A built-in scenario by name, or else a file.
Scenario load_scenario(const std::string& name_or_path, const FollowSettings& settings = {});

struct BuiltInScenario {
  const char* name;
  const char* text;
};
// The files of scenarios/, which are the suite.
std::span<const BuiltInScenario> built_in_scenarios();

}  // namespace tagalong
