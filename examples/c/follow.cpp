// The twin of follow.c, on the core's C++ objects.
#include <cstdio>

#include "core/follow/box_perceiver.hpp"
#include "core/follow/follower.hpp"
#include "core/trackers/pocket.hpp"

int main() {
  using namespace tagalong;
  static uint8_t workspace[64 * 1024], pixels[96 * 128];
  Arena arena(workspace, sizeof workspace);
  const Camera camera{128, 96, 116.9F, 116.9F, 64, 48};
  PocketModel model;
  PocketTracker tracker;
  BoxPerceiver perceiver;
  Follower follower;
  Status status = model.read(kShippedPocketModel, kShippedPocketModelSize);
  if (status.ok()) status = tracker.init(model, PocketSettings(), arena);
  if (status.ok()) status = perceiver.init(&tracker, camera, {model.header.box_height}, arena);
  if (status.ok()) status = follower.init(FollowSettings());
  if (!status.ok()) return std::fprintf(stderr, "%s\n", status.reason()), 1;

  Frame frame{{pixels, 128, 96, 128}, {}};
  for (; std::fread(pixels, sizeof pixels, 1, stdin) == 1; frame.time_us += 33333) {
    follower.add_frame(perceiver, frame);
    const FlightCommand command = follower.tick_with_frame().command;
    std::printf("forward %.2f m/s, turn left %.2f rad/s\n", command.forward, command.yaw_rate);
  }
}
