#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "core/image/camera.hpp"
#include "core/image/view.hpp"
#include "host/render/assets.hpp"

// Metres and radians, with z up from the floor and the room's middle at x = y = 0.
namespace tagalong {

struct Pillar {
  float x = 0;
  float y = 0;
  float radius = 0.25F;
};

// The size is that of the free floor: the walls stand further out, behind the furniture.
struct RoomPlan {
  float length = 10;  // along x
  float width = 10;   // along y
  float height = 3;
  std::vector<Pillar> pillars;
  uint64_t seed = 1;
};

struct PersonChoice {
  uint64_t seed = 1;
  std::optional<float> height = {};  // standing; by default drawn from the seed, about 1.71 m
};

struct PersonState {
  float x = 0;
  float y = 0;
  float heading = 0;  // of the torso: 0 faces along x, and positive is to the left
  float speed = 0;    // m/s, which blends standing, walking and jogging
  float walked = 0;   // metres so far, which time the steps
  float look = 0;     // the head's turn to the left of the torso
  float time = 0;     // seconds, for the sway of someone who stands
  bool present = true;
};

// A camera's place. With no attitude it looks along x.
struct Viewpoint {
  Vector3 position;
  Attitude attitude;
};

namespace render {
class RayGrid;
struct Picture;
}  // namespace render

// A furnished room and the people in it. One thread uses it at a time.
class World {
 public:
  World(const Assets& assets, const RoomPlan& room, const std::vector<PersonChoice>& people);
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  // Cheap: a body is posed only when something looks at it. People are absent until placed.
  void place(size_t person, const PersonState& state);
  // 1 is the room's own lighting; about 0.02 is a room with the light switched off.
  void set_light(float level) { light_ = level; }

  const RoomPlan& room() const { return room_; }
  float light() const { return light_; }
  float height(size_t person) const;
  // The point midway between the ears.
  Vector3 head(size_t person) const;
  // Whether the person is present, with no wall, pillar or other person before their head. It does
  // not consider the field of view.
  bool head_visible(size_t person, Vector3 from);

  // For reports: a colour picture of the room from above one side, with the drone drawn in. It
  // frames the drone and the first person.
  cv::Mat outside_view(const Viewpoint& drone, cv::Size size);

  // What reaches a lens under the room's own lighting. Person i is layer i + 1.
  render::Picture look(const render::RayGrid& rays, const Viewpoint& viewpoint);

 private:
  struct Contents;

  RoomPlan room_;
  float light_ = 1;
  std::unique_ptr<Contents> contents_;
};

}  // namespace tagalong
