#pragma once

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <memory>
#include <stdexcept>
#include <vector>

#include "core/trackers/struck.hpp"
#include "tests/core/tracker_scene.hpp"

namespace tagalong::test {

constexpr Box kTarget{50, 30, 20, 32};

// Long runs are cut short under QEMU, which is a hundred times slower.
constexpr int repeats(int natively) {
#ifdef TAGALONG_EMULATED
  return natively / 10;
#else
  return natively;
#endif
}

// The default features on a small budget, which is also reached within a few frames.
inline StruckSettings light_struck() {
  StruckSettings settings;
  settings.budget = 14;
  settings.revisits = 2;
  return settings;
}

struct Owned {
  virtual ~Owned() = default;
  virtual Tracker& tracker() = 0;
};

// A tracker in exactly the workspace that it asks for, which starts out as NaNs.
template <class Concrete, class Settings>
std::unique_ptr<Owned> own(const Settings& settings) {
  struct Holder : Owned {
    Tracker& tracker() override { return concrete; }
    Concrete concrete;
    std::vector<uint8_t> memory;
  };
  auto holder = std::make_unique<Holder>();
  Arena sizing;
  (void)holder->concrete.init(settings, sizing);
  holder->memory.assign(sizing.needed(), 0xFF);
  Arena arena(holder->memory.data(), holder->memory.size());
  const Status status = holder->concrete.init(settings, arena);
  if (!status.ok()) throw std::invalid_argument(status.reason());
  return holder;
}

inline std::array<uint32_t, 5> bits_of(const Track& track) {
  return std::bit_cast<std::array<uint32_t, 5>>(
      std::array{track.box.x, track.box.y, track.box.width, track.box.height, track.confidence});
}

// Why init() refuses `settings` with no workspace. Such a tracker must not start.
template <class Concrete, class Settings>
std::string refusal(const Settings& settings) {
  Concrete tracker;
  Arena none;
  const Status status = tracker.init(settings, none);
  EXPECT_FALSE(tracker.start(TrackerScene().draw(kTarget), kTarget).ok());
  return status.ok() ? "" : status.reason();
}

// A short walk that is longer than the box is wide. Returns the last answer.
inline std::array<uint32_t, 5> expect_to_follow(Tracker& tracker) {
  TrackerScene scene;
  Box box = kTarget;
  EXPECT_TRUE(tracker.start(scene.draw(box), box).ok());
  Track track;
  for (int i = 0; i < 6; ++i) {
    box.x += 3.7F;
    box.y -= 1.2F;
    track = tracker.update(scene.draw(box, 2));
    EXPECT_GT(overlap(track.box, box), 0.75F) << i;
  }
  return bits_of(track);
}

inline void expect_fixed_size(Tracker& tracker) {
  TrackerScene scene;
  ASSERT_TRUE(tracker.start(scene.draw(kTarget), kTarget).ok());
  EXPECT_EQ(tracker.update(scene.draw(kTarget.scaled(1.1F))).box.height, kTarget.height);
}

}  // namespace tagalong::test
