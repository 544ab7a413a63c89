#include "host/learn/person/rendered.hpp"

#include "host/io/parallel_reading.hpp"
#include "host/pose/random.hpp"
#include "host/render/camera_model.hpp"
#include "host/render/cut_out.hpp"

namespace tagalong::learn {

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

std::vector<cv::Mat> render_rooms(const Assets& assets, int count, uint64_t seed) {
  constexpr size_t kViewsOfARoom = 5;
  std::vector<cv::Mat> views(count);
  read_in_parallel(
      "rendering rooms", (count + kViewsOfARoom - 1) / kViewsOfARoom, [&](size_t room) {
        cv::RNG random = random_for({~seed, room});
        const auto within = [&](float limit) { return random.uniform(-limit, limit); };
        RoomPlan plan{
            random.uniform(4.0F, 12.0F), random.uniform(4.0F, 12.0F), 3, {}, random.state};
        plan.pillars.assign(room % 2, {within(1.5F), within(1.5F), 0.25F + within(0.1F)});
        World world(assets, plan, {});
        CameraModel camera("himax", random.state, 128);
        for (size_t i = room * kViewsOfARoom;
             i < std::min((room + 1) * kViewsOfARoom, views.size()); ++i) {
          const Viewpoint view{
              {within(plan.length / 2), within(plan.width / 2), 1.4F + within(0.6F)},
              {0, within(0.15F), within(math::kPi)}};
          views[i] = camera.capture(world, view, 0).clone();
        }
      });
  return views;
}

}  // namespace tagalong::learn
