#include "host/learn/person/rendered.hpp"

#include "core/follow/geometry.hpp"
#include "host/io/parallel_reading.hpp"
#include "host/learn/person/faults.hpp"
#include "host/pose/random.hpp"
#include "host/render/camera_model.hpp"
#include "host/render/cut_out.hpp"

namespace tagalong::learn {
namespace {

float within(cv::RNG& random, float limit) { return random.uniform(-limit, limit); }

void scatter(World& world, size_t people, const Viewpoint& view, std::vector<float>& headings,
             cv::RNG& random) {
  for (size_t i = 0; i < people; ++i) {
    const float range = i == 0 ? log_uniform(random, 0.8F, 3.5F) : random.uniform(1.2F, 6.5F);
    const Vector2 place =
        level(view.position) + range * direction(view.attitude.yaw + within(random, 0.65F));
    const bool indoors =
        std::abs(place.x) < world.room().length / 2 && std::abs(place.y) < world.room().width / 2;
    headings.push_back(within(random, math::kPi));
    world.place(
        i,
        {place.x, place.y, headings.back(), chance(random, 0.3F) ? 0 : random.uniform(0.5F, 2.0F),
         random.uniform(0.0F, 10.0F), within(random, 0.5F), random.uniform(0.0F, 10.0F), indoors});
    if (!indoors) headings.back() = NAN;
  }
}

Scene shoot(World& world, size_t people, CameraModel& camera, cv::RNG& random) {
  const RoomPlan& room = world.room();
  Viewpoint view{{within(random, room.length / 2), within(random, room.width / 2),
                  1.55F + within(random, 0.35F)},
                 {}};
  view.attitude = {static_cast<float>(random.gaussian(0.07)),
                   static_cast<float>(random.gaussian(0.12)),
                   std::atan2(-view.position.y, -view.position.x) + within(random, 1)};
  std::vector<float> headings;
  scatter(world, people, view, headings, random);
  Scene still{camera.capture(world, view, 0).clone(), {}, {}};
  for (size_t i = 0; i < people; ++i) {
    if (std::isnan(headings[i])) continue;
    const Vector3 head = world.head(i);
    // A tilted camera sees the torso askew, and the scale is the torso's.
    const float torso = 0.5F * world.height(i) / network::kNominalHeight;
    const Pixel top = camera.lens().project(seen_from(view, head));
    const Pixel bottom = camera.lens().project(seen_from(view, {head.x, head.y, head.z - torso}));
    const float turn = headings[i] - angle_of(level(view.position) - level(head));
    if (world.head_visible(i, view.position)) {
      still.people.push_back({{0, top, 2 * std::hypot(bottom.x - top.x, bottom.y - top.y),
                               std::cos(turn), std::sin(turn)}});
    } else {
      still.unlabelled.emplace_back(top.x, top.y, 0, 0);
    }
  }
  return still;
}

}  // namespace

std::vector<Figure> render_figures(const Assets& assets, int count, uint64_t seed) {
  std::vector<Figure> figures(count);
  read_in_parallel("rendering people", count, [&](size_t i) {
    // Only the nearest views need the finer, slower pictures.
    const int rows = i % 4 == 0 ? 208 : 128;
    const RenderedPerson person = render_person(assets, random_for({seed, i}).state, rows);
    const float scale = person.pixels_per_metre * person.height / network::kNominalHeight;
    const Truth truth{{0,
                       {person.head.x, person.head.y},
                       scale,
                       std::cos(person.facing),
                       std::sin(person.facing)}};
    figures[i] = trimmed({person.grey, person.alpha, truth, false});
  });
  return figures;
}

std::vector<Scene> render_stills(const Assets& assets, int count, size_t people, uint64_t seed) {
  constexpr size_t kViewsOfARoom = 6;
  std::vector<Scene> stills(count);
  read_in_parallel(
      "rendering rooms", (count + kViewsOfARoom - 1) / kViewsOfARoom, [&](size_t room) {
        cv::RNG random = random_for({seed, people, room});
        RoomPlan plan{log_uniform(random, 6, 30), log_uniform(random, 6, 20), 3, {}, random.state};
        plan.pillars.assign(room % 3 == 0 ? 1 : 0, {within(random, 2), within(random, 2), 0.25F});
        std::vector<PersonChoice> cast(people);
        for (PersonChoice& person : cast) person.seed = random.next();
        World world(assets, plan, cast);
        CameraModel camera("himax", random.state, 112);
        for (size_t i = room * kViewsOfARoom;
             i < std::min((room + 1) * kViewsOfARoom, stills.size()); ++i) {
          stills[i] = shoot(world, people, camera, random);
        }
      });
  return stills;
}

}  // namespace tagalong::learn
