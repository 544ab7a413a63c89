#include "host/link/crazyflie_log.hpp"

#include <fmt/format.h>

#include <utility>

namespace tagalong::link {
namespace {

using crtp::kVariables;
using crtp::Topic;

constexpr int kItemsAtOnce = 8;  // half of the firmware's queue
constexpr uint8_t kPoseBlock = 0, kMotionBlock = 1;
constexpr size_t kPoseVariables = 7;  // they fill a block
constexpr uint8_t kPeriod = 2;        // in 10 ms

// It moves a little with each reading, so that a damaged one cannot land the drone.
float charge_after(float charge, float volts) {
  constexpr float kLargestChange = 0.02F;
  if (!math::within(volts, 0.0F, 100.0F)) return charge;
  const float read =
      std::clamp((volts - crtp::kEmptyVolts) / (crtp::kFullVolts - crtp::kEmptyVolts), 0.0F, 1.0F);
  return charge < 0 ? read : charge + limited(read - charge, kLargestChange);
}

}  // namespace

void CrazyflieLog::subscribe() {
  stage_ = Stage::kCounting;
  ask_(Topic::kLogContents, {crtp::kGetInfo}, "count the log variables");
}

std::optional<CrazyflieLog::Reading> CrazyflieLog::receive(Topic topic, Bytes data, double time) {
  if (topic == Topic::kLogData && stage_ == Stage::kStreaming) return on_block(data, time);
  uint8_t command = 0, block = 0, error = 0;
  if (!take(data, command)) return std::nullopt;
  if (topic == Topic::kLogContents) {
    if (command == crtp::kGetInfo && stage_ == Stage::kCounting) on_count(data, time);
    if (command == crtp::kGetItem && stage_ == Stage::kListing) on_item(data, time);
  } else if (topic == Topic::kLogControl && take(data, block, error) && error != 0) {
    fault_ = fmt::format("the log service refused block {} with error {}", block, error);
  }
  return std::nullopt;
}

void CrazyflieLog::on_count(Bytes data, double time) {
  uint16_t count = 0;
  uint32_t checksum = 0;
  if (!take(data, count, checksum)) return;
  if (std::exchange(checksum_, checksum) != checksum || count != listed_.size()) {
    listed_.assign(count, false);
    ids_ = {};
  }
  progressed_ = time;
  stage_ = Stage::kListing;
  next_item_ = 0;
  start_blocks_if_listed();
  for (int i = 0; i < kItemsAtOnce; ++i) ask_next_item();
}

void CrazyflieLog::ask_next_item() {
  while (next_item_ < listed_.size() && listed_[next_item_]) ++next_item_;
  if (stage_ != Stage::kListing || next_item_ == listed_.size()) return;
  ask_(Topic::kLogContents, packed(crtp::kGetItem, static_cast<uint16_t>(next_item_++)),
       "name a log variable");
}

void CrazyflieLog::on_item(Bytes data, double time) {
  uint16_t id = 0;
  uint8_t type = 0;
  // Answers come in order, so a damaged number cannot give one variable another's name.
  const auto awaited = std::ranges::find(listed_, false) - listed_.begin();
  if (!take(data, id, type) || id != awaited || id >= next_item_) return;
  listed_[id] = true;
  progressed_ = time;
  std::string name(data.begin(), data.end());  // the group and the name, each ending in a zero
  std::ranges::replace(name, '\0', '.');
  for (size_t i = 0; i < kVariables.size(); ++i) {
    if (name == fmt::format("{}.", kVariables[i].name)) ids_[i] = id;
  }
  start_blocks_if_listed();
  ask_next_item();
}

void CrazyflieLog::start_blocks_if_listed() {
  const auto missing = std::ranges::find(ids_, std::optional<uint16_t>());
  if (missing != ids_.end()) {
    if (std::ranges::find(listed_, false) != listed_.end()) return;
    fault_ = fmt::format("the firmware has no log variable {}; update it",
                         kVariables[missing - ids_.begin()].name);
    listed_.clear();
    stage_ = Stage::kCounting;
    return;
  }
  stage_ = Stage::kStreaming;
  ask_(Topic::kLogControl, {crtp::kResetLog}, "reset the log");
  for (const uint8_t block : {kMotionBlock, kPoseBlock}) {
    Buffer request{crtp::kCreateBlock, block};
    for (size_t i = 0; i < kVariables.size(); ++i) {
      if ((i < kPoseVariables) == (block == kPoseBlock))
        append(request, kVariables[i].type, *ids_[i]);
    }
    ask_(Topic::kLogControl, request, "create a log block");
    ask_(Topic::kLogControl, {crtp::kStartBlock, block, kPeriod}, "start a log block");
  }
}

std::optional<CrazyflieLog::Reading> CrazyflieLog::on_block(Bytes data, double time) {
  uint32_t head = 0;  // the block, then 24 bits of milliseconds
  if (!take(data, head)) return std::nullopt;
  const auto block = static_cast<uint8_t>(head);
  Vector3& speed = state_.velocity;
  if (float volts = 0; block == kMotionBlock && take(data, speed.x, speed.y, speed.z, volts)) {
    state_.has_velocity = true;
    state_.battery = charge_after(state_.battery, volts);
    return std::nullopt;
  }
  Vector3& at = state_.position;
  float roll = 0, pitch = 0, yaw = 0;
  uint16_t supervisor = 0;
  if (block != kPoseBlock || !take(data, at.x, at.y, at.z, roll, pitch, yaw, supervisor)) return {};
  const std::optional<double> when = clock_.local(1e-3 * (head >> 8), time);
  if (!when) return std::nullopt;
  progressed_ = time;
  fault_.clear();
  state_.time_us = microseconds(*when);
  state_.attitude = {roll * crtp::kDegree, -pitch * crtp::kDegree, yaw * crtp::kDegree};
  // Without a positioning deck, the estimator leaves these at exactly zero.
  state_.has_position = at.x != 0 || at.y != 0;
  return Reading{state_, supervisor};
}

}  // namespace tagalong::link
