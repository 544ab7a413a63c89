#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "core/include/tagalong.h"

namespace {

using testing::HasSubstr;

class CInterface : public testing::Test {
 protected:
  // One byte in, so that the workspace is misaligned.
  const char* create(size_t short_by = 0) {
    const size_t bytes = tagalong_workspace_bytes(&config) - short_by;
    memory.assign(bytes + 1, 0xA5);
    return tagalong_create(&config, memory.data() + 1, bytes, &follower);
  }

  // A chequered square on a plain wall.
  tagalong_frame frame_with_square_at(int left, int index) {
    pixels.assign(128 * 96, 200);
    for (int y = 0; y < 30; ++y) {
      for (int x = 0; x < 30; ++x)
        pixels[(33 + y) * 128 + left + x] = (x * x / 40 + y * y / 60) % 2 == 0 ? 30 : 120;
    }
    return {pixels.data(), 128, TAGALONG_GREY, index * int64_t{33333}};
  }

  tagalong_config config = tagalong_default_config(&tagalong_pocket, 128, 96, 60);
  std::vector<uint8_t> memory;
  std::vector<uint8_t> pixels;
  tagalong_follower* follower = nullptr;
  tagalong_result result{};
};

TEST_F(CInterface, AdaptiveTrackersTurnLeftAfterABoxThatMovesLeft) {
  for (const tagalong_perceiver* perceiver :
       {&tagalong_kcf, &tagalong_kcf_pocket, &tagalong_struck}) {
    config.perceiver = perceiver;
    config.starts_from_box = perceiver == &tagalong_kcf_pocket ? 1 : 0;
    ASSERT_STREQ(create(), nullptr);
    tagalong_frame frame = frame_with_square_at(49, 0);
    ASSERT_STREQ(tagalong_start(follower, &frame, {49, 33, 30, 30}), nullptr);
    for (int index = 0; index <= 10; ++index) {
      frame = frame_with_square_at(49 - 2 * index, index);
      ASSERT_STREQ(tagalong_step(follower, &frame, &result), nullptr);
    }
    EXPECT_EQ(result.state, TAGALONG_TRACKING);
    EXPECT_NEAR(result.box.x, 29, 2);
    EXPECT_NEAR(result.range, config.distance, 0.25);
    EXPECT_GT(result.yaw_rate, 0.2);

    frame.stride = 100;
    EXPECT_THAT(tagalong_step(follower, &frame, &result), HasSubstr("stride"));
    EXPECT_EQ(result.state, TAGALONG_LOST);
    EXPECT_EQ(result.yaw_rate, 0);
  }
}

TEST_F(CInterface, FliesOnSightingsFromAnotherChipAndHoversWhenTheyStop) {
  config = tagalong_default_config(&tagalong_external, 0, 0, 60);
  EXPECT_LT(tagalong_workspace_bytes(&config), 3200U);
  ASSERT_STREQ(create(), nullptr);
  int64_t time_us = 0;
  const auto fly = [&](int ticks, bool seen) {
    for (int tick = 0; tick < ticks; ++tick) {
      time_us += 20000;
      const tagalong_state state{time_us, 0, 0, 0, 1, 0, 0, {0, 0, 1.5F}, {}, 0};
      const tagalong_sighting sighting{
          time_us, 1, 1, {3 + 1e-8F * time_us, 1, 0}, TAGALONG_RANGE_FROM_NETWORK, NAN, 0, {}};
      EXPECT_STREQ(tagalong_add_state(follower, &state), nullptr);
      EXPECT_STREQ(seen ? tagalong_add_sighting(follower, &sighting) : nullptr, nullptr);
      EXPECT_STREQ(tagalong_tick(follower, time_us, &result), nullptr);
    }
  };
  fly(1, true);
  EXPECT_THAT(tagalong_engage(follower), HasSubstr("not confirmed"));
  fly(5, true);
  EXPECT_STREQ(result.reason, "disengaged");
  ASSERT_STREQ(tagalong_engage(follower), nullptr);
  fly(20, true);
  EXPECT_GT(result.forward, 0.5);
  EXPECT_GT(result.yaw_rate, 0.5);
  fly(24, false);
  EXPECT_EQ(result.forward, 0);
  EXPECT_STREQ(result.reason, "stale_frames");
}

TEST_F(CInterface, RefusesWhatItCannotRunAndSaysWhy) {
  const tagalong_config good = config;
  EXPECT_STREQ(create(), nullptr);
  EXPECT_THAT(create(200), HasSubstr("too small"));
  EXPECT_EQ(follower, nullptr);
  config.distance = 0.1F;
  EXPECT_THAT(create(), HasSubstr("distance"));
  config = good;
  config.max_speed = NAN;
  EXPECT_THAT(create(), HasSubstr("limits"));
  config = tagalong_default_config(&tagalong_pocket, 20, 20, 60);
  EXPECT_THAT(create(), HasSubstr("smaller than the detector's window"));
  config = tagalong_default_config(&tagalong_pocket, 128, 96, 0);
  EXPECT_THAT(create(), HasSubstr("focal"));
  config = tagalong_default_config(&tagalong_pose, 160, 96, 83);
  EXPECT_NE(create(), nullptr);
  EXPECT_NE(tagalong_step(nullptr, nullptr, &result), nullptr);
}

}  // namespace
