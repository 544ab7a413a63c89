#pragma once

#include "host/render/layer.hpp"
#include "host/render/world.hpp"

namespace tagalong::render {

// Metres from the free floor to the walls, where the furniture stands.
constexpr float kFurnitureDepth = 0.65F;

// Ceiling lamps, daylight from one side, and what the walls scatter.
class Lighting {
 public:
  Lighting(const RoomPlan& plan, cv::RNG& random);

  const std::vector<Vec3>& lamps() const { return lamps_; }
  float falling_on(const Vec3& point, const Vec3& facing) const;

 private:
  std::vector<Vec3> lamps_;
  std::vector<float> powers_;
  Vec3 daylight_;
  float ambient_;
};

Layer furnished_room(const Assets& assets, const RoomPlan& plan, const Lighting& lighting,
                     cv::RNG& random);

}  // namespace tagalong::render
