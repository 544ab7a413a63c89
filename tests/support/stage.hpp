#pragma once

#include "host/io/images.hpp"
#include "host/render/camera_model.hpp"

namespace tagalong::test {

// People that no model has learnt from, before a Himax that stands at head height and looks along
// x.
class Stage {
 public:
  explicit Stage(const std::vector<PersonChoice>& people, uint64_t room = 1)
      : world(assets_, {16, 12, 3, {}, room}, people), camera("himax", room) {}

  // `turn` is 0 for someone who faces back along x.
  void place(size_t person, float x, float y, float turn = 0) {
    world.place(person, {.x = x, .y = y, .heading = math::kPi + turn});
  }
  void remove(size_t person) { world.place(person, {.present = false}); }
  Vector3 head(size_t person) const { return seen_from(viewpoint, world.head(person)); }

  // Valid until the next.
  Frame shoot() {
    time_us_ += 33'333;
    picture = camera.capture(world, viewpoint, 1e-6 * static_cast<double>(time_us_));
    return {view_of(picture), {}, time_us_, true, viewpoint.attitude};
  }

 private:
  Assets assets_{Share::kHeldOut};
  int64_t time_us_ = 0;

 public:
  World world;
  CameraModel camera;
  Viewpoint viewpoint{{0, 0, 1.5F}, {}};
  cv::Mat picture;
};

inline float distance(Vector3 a, Vector3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

}  // namespace tagalong::test
