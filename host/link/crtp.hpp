#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "host/link/cpx.hpp"

// The Crazyflie's own protocol, as far as both ends here use it.
namespace tagalong::link::crtp {

// The header byte: the port in the high nibble, and the channel in the lowest two bits.
enum class Topic : uint8_t {
  kLogContents = 0x50,
  kLogControl = 0x51,
  kLogData = 0x52,
  kLocalization = 0x61,
  kSetpoint = 0x70,
  kSetpointControl = 0x71,
  kHighLevel = 0x80,
  kSupervisor = 0x91,
  kPlatform = 0xD0,
  kVersion = 0xD1,
};
constexpr uint8_t kSpareBits = 0x0C;  // which Bitcraze's client sets, and the firmware ignores

// The first byte of a packet, by topic.
constexpr uint8_t kGetItem = 2, kGetInfo = 3;                                  // log contents
constexpr uint8_t kStartBlock = 3, kResetLog = 5, kCreateBlock = 6;            // log control
constexpr uint8_t kStop = 3, kGoTo = 4, kTakeOff = 7, kLand = 8, kGoTo2 = 12;  // high level
constexpr uint8_t kArm = 1;            // supervisor, and platform before that existed
constexpr uint8_t kEmergencyStop = 3;  // supervisor, and localization before that existed
constexpr uint8_t kGetProtocol = 0;    // version

// The first protocol version that has each.
constexpr int kHasGoTo2 = 8, kHasPlannerInfo = 10, kHasSupervisorPort = 12;

// Bits of the log variable supervisor.info.
constexpr uint16_t kCanArm = 1 << 0, kArmed = 1 << 1, kCanFly = 1 << 3, kFlying = 1 << 4,
                   kTumbled = 1 << 5, kLocked = 1 << 6, kCrashed = 1 << 7, kPlannerActive = 1 << 8;

constexpr uint8_t kUint16 = 2, kFloat = 7;  // types of log variables
constexpr float kDegree = 3.14159265F / 180;
// Under load, these stand for an empty and a full battery. The firmware calls 3.2 V low.
constexpr float kEmptyVolts = 3, kFullVolts = 4.2F;

struct Variable {
  std::string_view name;
  uint8_t type;
};
constexpr std::array<Variable, 11> kVariables{{{"stateEstimate.x", kFloat},
                                               {"stateEstimate.y", kFloat},
                                               {"stateEstimate.z", kFloat},
                                               {"stateEstimate.roll", kFloat},
                                               {"stateEstimate.pitch", kFloat},  // nose up
                                               {"stateEstimate.yaw", kFloat},
                                               {"supervisor.info", kUint16},
                                               {"stateEstimate.vx", kFloat},
                                               {"stateEstimate.vy", kFloat},
                                               {"stateEstimate.vz", kFloat},
                                               {"pm.vbat", kFloat}}};

// A whole CPX packet for the Crazyflie, or from it.
inline Buffer encode(cpx::Node destination, Topic topic, Bytes data) {
  const bool to_host = destination == cpx::Node::kHost;
  Buffer packet{static_cast<uint8_t>(static_cast<uint8_t>(topic) | (to_host ? 0 : kSpareBits))};
  std::ranges::copy(data, std::back_inserter(packet));
  return cpx::encode(
      {to_host ? cpx::Node::kStm32 : cpx::Node::kHost, destination, cpx::Function::kCrtp, packet});
}

// Takes the header off a packet's data.
inline std::optional<Topic> take_topic(Bytes& data) {
  uint8_t header = 0;
  if (!take(data, header)) return std::nullopt;
  return static_cast<Topic>(header & ~kSpareBits);
}

}  // namespace tagalong::link::crtp
