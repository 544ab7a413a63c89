#include "bench/benchmark.hpp"
#include "bench/support/data.hpp"
#include "bench/support/timing.hpp"
#include "host/render/camera_model.hpp"
#include "host/render/cut_out.hpp"

namespace tagalong::bench {
namespace {

constexpr int kRooms = 5;
constexpr int kFrames = 60;
constexpr float kFps = 30;

// The first person walks 2 m from a swaying camera. Any others are in view behind them.
Figures frames(const Assets& assets, const std::string& preset, size_t people) {
  double seconds = 0;
  for (uint64_t seed = 1; seed <= kRooms; ++seed) {
    std::vector<PersonChoice> choices(people);
    for (size_t i = 0; i < people; ++i) choices[i].seed = 10 * seed + i;
    World world(assets, {12, 10, 3, {}, seed}, choices);
    CameraModel camera(preset, seed);
    int frame = 0;
    seconds += median_seconds(kFrames, [&] {
      const float time = frame++ / kFps;
      for (size_t i = 0; i < people; ++i) {
        const float row = i, side = i % 2 == 0 ? 0.3F : -0.3F;
        world.place(i, {time - 1 + 0.6F * row, side * row, 0, 1, time, 0, time});
      }
      camera.capture(world, {{time - 3, 0, 1.5F}, {0, 0.05F, 0.2F * std::sin(3 * time)}}, time);
    });
  }
  return {{"milliseconds", 1000 * seconds / kRooms}, {"times_real_time", kRooms / seconds / kFps}};
}

Figures cut_outs(const Assets& assets) {
  uint64_t seed = 0;
  return {{"milliseconds", 1000 * median_seconds(100, [&] { render_person(assets, seed++); })}};
}

Figures measure() {
  const Assets built_in(Share::kHeldOut);
  Figures figures;
  for (const char* preset : {"himax", "stereoboard", "bebop"})
    figures[preset] = frames(built_in, preset, 1);
  figures["himax, 6 people"] = frames(built_in, "himax", 6);
  figures["cut-out"] = cut_outs(built_in);
  if (const auto bodies = real_data("bodies")) {
    const Assets files(Share::kHeldOut, *bodies, real_data("backgrounds").value());
    figures["himax, glTF"] = frames(files, "himax", 1);
    figures["himax, 6 glTF people"] = frames(files, "himax", 6);
    figures["cut-out, glTF"] = cut_outs(files);
  }
  return figures;
}

const Benchmark benchmark("host", "render", measure);

}  // namespace
}  // namespace tagalong::bench
