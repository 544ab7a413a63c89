#pragma once

#include <string>

#include "core/follow/odometry.hpp"
#include "host/link/clock.hpp"
#include "host/link/crtp.hpp"

namespace tagalong::link {

// Gets the drone's state from the Crazyflie's log service: it finds the variables, whose numbers
// differ between builds, and subscribes to them.
class CrazyflieLog {
 public:
  using Ask = std::function<void(crtp::Topic, const Buffer&, const char* meaning)>;
  struct Reading {
    DroneState state;
    uint16_t supervisor = 0;
  };

  explicit CrazyflieLog(Ask ask) : ask_(std::move(ask)) {}

  // Starts from the top. Variables that were found are kept, unless the firmware has changed.
  void subscribe();
  std::optional<Reading> receive(crtp::Topic topic, Bytes data, double time);

  // When the service last did something useful.
  double progressed() const { return progressed_; }
  const std::string& fault() const { return fault_; }

 private:
  enum class Stage { kCounting, kListing, kStreaming };

  void on_count(Bytes data, double time);
  void on_item(Bytes data, double time);
  void ask_next_item();
  void start_blocks_if_listed();
  std::optional<Reading> on_block(Bytes data, double time);

  Ask ask_;
  Stage stage_ = Stage::kCounting;
  double progressed_ = kNever;
  std::string fault_;
  uint32_t checksum_ = 0;
  std::vector<bool> listed_;
  size_t next_item_ = 0;
  std::array<std::optional<uint16_t>, crtp::kVariables.size()> ids_;
  RemoteClock clock_;
  DroneState state_;
};

}  // namespace tagalong::link
