#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "core/link/pprz_conversions.hpp"

namespace tagalong::pprz {
namespace {

using Bytes = std::vector<uint8_t>;

template <class Message>
Bytes bytes_of(const Message& message) {
  const auto packet = encode(kGround, 43, message);
  return {packet.data, packet.data + packet.size};
}

template <class Message>
std::vector<Message> messages_in(const Bytes& stream, size_t piece = 1) {
  std::vector<Message> found;
  const auto collect = [&](const Packet& packet) {
    if (Message message; packet.decode(message)) found.push_back(message);
  };
  Parser parser;
  for (size_t at = 0; at < stream.size(); at += piece) {
    parser.feed(&stream[at], std::min(piece, stream.size() - at), collect);
  }
  parser.flush(collect);
  return found;
}

// As pprzlink's own encoder writes it.
const Bytes kReference = {0x99, 0x1a, 0x00, 0x2b, 0x02, 0x28, 0x2b, 0xe2, 0x00,
                          0x00, 0x80, 0x3f, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
                          0x00, 0x00, 0x00, 0x00, 0x00, 0x3f, 0x7a, 0x77};

TEST(Pprzlink, WritesAndReadsTheReferencePacket) {
  EXPECT_EQ(bytes_of(GuidedSetpoint{43, GuidedSetpoint::kBodyVelocity, 1, 0, 0, 0.5F}), kReference);
  const auto read = messages_in<GuidedSetpoint>(kReference);
  ASSERT_EQ(read.size(), 1);
  EXPECT_EQ(std::tuple(read[0].aircraft, read[0].flags, read[0].x, read[0].yaw),
            std::tuple(43, 0xE2, 1.0F, 0.5F));
  EXPECT_TRUE(messages_in<StereocamState>(kReference).empty());
}

TEST(Pprzlink, MessagesHaveTheirDeclaredSizes) {
  EXPECT_EQ(bytes_of(FlightParameters{}).size(), 8 + 58);
  EXPECT_EQ(bytes_of(RotorcraftStatus{}).size(), 8 + 20);
  EXPECT_EQ(bytes_of(StereocamState{}).size(), 8 + 16);
  EXPECT_EQ(bytes_of(StereocamFollowMe{}).size(), 8 + 3);
}

TEST(Pprzlink, ReadsAMessageThatHasGrownButNotOneCutShort) {
  for (const size_t field_bytes : {19, 20, 24}) {
    Bytes packet(field_bytes + 8);
    packet[kHeaderBytes + 8] = RotorcraftStatus::kGuided;
    seal({1, kGround, RotorcraftStatus::kClass, RotorcraftStatus::kId}, packet.data(), field_bytes);
    const auto read = messages_in<RotorcraftStatus>(packet);
    ASSERT_EQ(read.size(), field_bytes >= 20);
    for (const auto& status : read) EXPECT_EQ(status.mode, RotorcraftStatus::kGuided);
  }
}

TEST(Pprzlink, RefusesEveryFlippedBit) {
  for (size_t bit = 0; bit < 8 * kReference.size(); ++bit) {
    Bytes packet = kReference;
    packet[bit / 8] ^= 1 << bit % 8;
    EXPECT_TRUE(messages_in<GuidedSetpoint>(packet).empty()) << bit;
  }
}

TEST(Pprzlink, FindsEveryWholePacketAmongNoiseAndFragments) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    Bytes stream;
    for (int i = 0; i < 20; ++i) {
      const Bytes packet = bytes_of(GuidedSetpoint{43, 0x99, static_cast<float>(i)});
      for (size_t noise = random() % 12; noise > 0; --noise) {
        stream.push_back(random() % 3 == 0 ? 0x99 : random());
      }
      stream.insert(stream.end(), packet.begin(), packet.begin() + random() % 20);
      stream.insert(stream.end(), packet.begin(), packet.end());
    }
    const auto read = messages_in<GuidedSetpoint>(stream, 1 + random() % 300);
    ASSERT_EQ(read.size(), 20) << trial;
    for (int i = 0; i < 20; ++i) EXPECT_EQ(read[i].x, i);
  }
}

TEST(Pprzlink, AccountsForEveryByteOfARandomStream) {
  std::mt19937 random(2);
  Bytes stream(300'000);
  for (uint8_t& byte : stream) byte = random() % 4 == 0 ? 0x99 : random() >> random() % 32;
  size_t in_packets = 0;
  const auto count = [&](const Packet& packet) { in_packets += packet.field_bytes + 8; };
  Parser parser;
  parser.feed(stream.data(), stream.size(), count);
  parser.flush(count);
  EXPECT_EQ(in_packets + parser.skipped_bytes(), stream.size());
}

TEST(Pprzlink, ConvertsBetweenNorthEastDownAndOurAxes) {
  // 2 m north, 1 m east and 1.5 m up; flying east at 1 m/s; rolled right, nose up, turned right.
  const FlightParameters sent{256, 512, 384, 1 << 19, 0, 0, 1024, 512, 2048};
  const DroneState state = state_of(sent, 7);
  EXPECT_EQ(std::tuple(state.position.x, state.position.y, state.position.z, state.velocity.y),
            std::tuple(2, -1, 1.5, -1));
  EXPECT_EQ(std::tuple(state.attitude.roll, state.attitude.pitch, state.attitude.yaw),
            std::tuple(0.25, -0.125, -0.5));
  EXPECT_EQ(bytes_of(parameters_of(state)), bytes_of(sent));
}

TEST(Pprzlink, SomeoneAheadLeftAndAboveMovesItThatWay) {
  const GuidedSetpoint step = step_of({2, 1, 0.3F, 0.5F}, 43);
  EXPECT_EQ(step.flags, 0x0F);
  EXPECT_TRUE(step.x > 0 && step.y < 0 && step.z < 0 && step.yaw < 0);
  EXPECT_NEAR(std::hypot(step.x, step.y), 1, 1e-5);
  // The stock module turns left under 55, climbs under 20 and advances from 60.
  const StereocamFollowMe seen = follow_me_of({2.5F, 0.5F, 0.5F});
  EXPECT_TRUE(seen.column < 55 && seen.row < 20 && seen.distance >= 60);
  EXPECT_EQ(follow_me_of({20, -90, NAN}).column, 255);
}

}  // namespace
}  // namespace tagalong::pprz
