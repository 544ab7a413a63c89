#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <deque>
#include <random>

#include "core/link/deck_packets.hpp"

namespace tagalong {
namespace {

using testing::HasSubstr;

// A hovering drone, and an eye that sees someone 3 m ahead and to the left. The clock soon wraps.
class Helm : public testing::Test {
 protected:
  tagalong_packet sighting() {
    deck::Report report{now_us - 10'000, 1, 1};
    report.confidence = 0.9F;
    report.position[0] = 3 + 1e-3F * static_cast<float>(random() % 10);
    report.position[1] = 1;
    report.facing = NAN;
    tagalong_packet packet;
    deck::encode(report, packet);
    return packet;
  }

  // Returns the actions taken, without repeats.
  std::vector<int> fly(float seconds) {
    std::vector<int> actions;
    for (int tick = 0; tick < std::lround(seconds * 50); ++tick) {
      now_us += 20'000;
      drone.time_us = now_us;
      tagalong_helm_add_state(&helm, &drone);
      deliver(sighting());
      tagalong_helm_tick(&helm, &config, now_us, permitted, &follow, &order);
      if (actions.empty() || actions.back() != order.action) actions.push_back(order.action);
    }
    return actions;
  }

  void start_following() {
    fly(0.2F);
    follow = 1;
    ASSERT_EQ(fly(1), (std::vector<int>{TAGALONG_KEEP_OFF, TAGALONG_STEER}));
  }
  bool hovers() const {
    const tagalong_result& is = order.result;
    return is.forward == 0 && is.left == 0 && is.up == 0 && is.yaw_rate == 0;
  }
  void add(const tagalong_packet& packet) { tagalong_helm_add_sighting(&helm, &packet); }

  std::function<void(tagalong_packet)> deliver = [this](auto packet) { add(packet); };
  tagalong_config config = tagalong_default_config(&tagalong_external, 1, 1, 90);
  tagalong_state drone{0, 0, 0, 0, 1, 1, 0, {0, 0, 1.5F}, {}, 0};
  tagalong_helm helm{};
  tagalong_order order{};
  uint32_t now_us = 0U - 900'000;
  int permitted = 1;
  uint8_t follow = 0;
  std::mt19937 random{1};
};

const std::vector<int> kNothing{TAGALONG_KEEP_OFF};

TEST_F(Helm, SteersOnlyWhileSwitchedOnAndThenLeavesAHover) {
  EXPECT_EQ(fly(0.4F), kNothing);
  EXPECT_EQ(order.result.state, TAGALONG_TRACKING);
  start_following();
  EXPECT_GT(order.result.forward, 0.3);
  EXPECT_GT(order.result.yaw_rate, 0.3);
  follow = 0;
  EXPECT_EQ(fly(1), (std::vector<int>{TAGALONG_RELEASE, TAGALONG_KEEP_OFF}));
}

TEST_F(Helm, GivesWayToThePilotAtOnceAndDoesNotComeBackUnasked) {
  start_following();
  permitted = 0;
  EXPECT_EQ(fly(0.1F), kNothing);
  EXPECT_THAT(order.refusal, HasSubstr("pilot"));
  follow = 1;
  EXPECT_EQ(fly(1), kNothing);
  permitted = 1;
  EXPECT_EQ(fly(1), kNothing);
  start_following();
}

TEST_F(Helm, HoversWhenTheEyeFallsSilentAndLaterHandsBack) {
  start_following();
  deliver = [](auto) {};
  fly(0.52F);
  EXPECT_TRUE(hovers());
  EXPECT_FALSE(order.eye_heard);
  EXPECT_EQ(fly(20), (std::vector<int>{TAGALONG_STEER, TAGALONG_RELEASE, TAGALONG_KEEP_OFF}));
  EXPECT_EQ(follow, 0);
}

TEST_F(Helm, DoesNotFlyOnABacklog) {
  start_following();
  std::deque<tagalong_packet> queue;
  deliver = [&](auto packet) {
    queue.push_back(packet);
    if (queue.size() < 60) return;
    add(queue.front());
    queue.pop_front();
  };
  fly(3);
  EXPECT_TRUE(order.eye_heard && hovers());
}

TEST_F(Helm, FollowsThroughRepeatedAndDamagedPackets) {
  start_following();
  tagalong_packet earlier{};
  deliver = [&](tagalong_packet packet) {
    if (random() % 3 == 0) packet.bytes[random() % packet.size] ^= 1 + random() % 255;
    if (random() % 9 == 0) packet.size = random() % 200;
    add(packet);
    add(std::exchange(earlier, packet));
  };
  for (int tick = 0; tick < 300; ++tick) {
    fly(0.02F);
    ASSERT_NEAR(order.result.bearing, std::atan2(1, 3), 0.01);
    ASSERT_GT(order.result.forward, 0);
  }
}

TEST_F(Helm, StaysWithinItsLimitsOnNonsenseWithAGoodChecksum) {
  start_following();
  deliver = [&](tagalong_packet packet) {
    const size_t body = packet.size - sizeof(uint32_t);
    for (int i = 0; i < 3; ++i)
      packet.bytes[1 + random() % (body - 1)] = random() % 2 ? 255 : random();
    const uint32_t checksum = crc32(packet.bytes, body);
    std::memcpy(packet.bytes + body, &checksum, sizeof checksum);
    add(packet);
  };
  for (int tick = 0; tick < 20'000; ++tick) {
    follow = 1;
    fly(0.02F);
    ASSERT_LE(std::hypot(order.result.forward, order.result.left), config.max_speed + 1e-3);
    ASSERT_LE(std::abs(order.result.yaw_rate), config.max_yaw_rate + 1e-3);
  }
}

TEST_F(Helm, SetsDownOnAFlatBattery) {
  start_following();
  drone.has_battery = 1;
  EXPECT_EQ(fly(3), (std::vector<int>{TAGALONG_STEER, TAGALONG_SET_DOWN, TAGALONG_KEEP_OFF}));
}

TEST_F(Helm, RefusesBadSettingsAndTakesGoodOnesLater) {
  config.distance = 0.1F;
  follow = 1;
  EXPECT_EQ(fly(1), kNothing);
  EXPECT_THAT(order.refusal, HasSubstr("distance"));
  config.distance = 2;
  start_following();
}

TEST(Eye, StaysInsideFramesAndItsWorkspaceAtEveryTurnAndRefusesBadCameras) {
  tagalong_config config = tagalong_default_config(&tagalong_pocket, 331, 270, 75);
  config.camera.cx = 100;
  const std::vector<uint8_t> pixels(2 * 331 * 270, 90);
  const tagalong_frame frame{pixels.data(), 2 * 331, TAGALONG_UYVY, 0};
  const tagalong_packet no_beacon{};
  tagalong_eye* eye = nullptr;
  std::vector<uint8_t> memory;
  for (int turns = 0; turns < 4; ++turns) {
    memory = std::vector<uint8_t>(tagalong_eye_bytes(&config, turns));
    ASSERT_STREQ(tagalong_eye_create(&config, turns, memory.data(), memory.size(), &eye), nullptr);
    tagalong_packet packet;
    ASSERT_STREQ(tagalong_eye_look(eye, &frame, &no_beacon, 0, &packet), nullptr);
    deck::Report report;
    ASSERT_TRUE(deck::decode(packet, report));
    EXPECT_FALSE(report.found || report.has_time);
  }
  EXPECT_THAT(tagalong_eye_create(&config, 0, memory.data(), 999, &eye), HasSubstr("too small"));
  config.camera.fx = NAN;
  EXPECT_THAT(tagalong_eye_create(&config, 0, memory.data(), memory.size(), &eye),
              HasSubstr("focal length"));
}

}  // namespace
}  // namespace tagalong
