#pragma once

#include <fmt/format.h>

#include <memory>
#include <optional>
#include <string>

#include "core/follow/guidance.hpp"
#include "core/follow/odometry.hpp"
#include "host/link/bytes.hpp"
#include "host/link/clock.hpp"
#include "host/link/url.hpp"

namespace tagalong::link {

using Say = std::function<void(const std::string&)>;

// A mode that was reported longer ago than this, in seconds, is not known.
constexpr double kLongestStatusGap = 3;

struct Order {
  FlightCommand command = {};
  std::optional<Vector3> person = {};  // in the odometry frame
  Delivery delivery = Delivery::kPerishable;
};

// What is known of the drone, for the pre-flight check.
struct Condition {
  std::string name;  // empty until the drone is heard
  std::string mode;
  std::string fault;                 // what keeps this drone from being used at all
  std::string advice;                // what would make it safer
  std::string stranger;              // another drone that was heard, and how to choose it
  std::optional<double> round_trip;  // s
  size_t states = 0;
  bool one_way = false;  // the platform reports nothing back
};

// Our end of one platform's protocol. It has no thread, socket or clock.
class Autopilot {
 public:
  struct Wiring {
    Url url;
    FollowSettings settings;
    Send send;
    std::function<void(const DroneState&)> add_state = {};
    Say say;         // to the operator
    Say trace = {};  // each packet in words and bytes, if it is set
  };

  explicit Autopilot(Wiring wiring) : wiring_(std::move(wiring)) {}
  virtual ~Autopilot() = default;
  Autopilot(const Autopilot&) = delete;
  Autopilot& operator=(const Autopilot&) = delete;

  // As in Listener.
  virtual bool receive(Bytes bytes, double time) = 0;
  // Heartbeats, set-up and retries. Called at least 20 times a second.
  virtual void maintain(double /*time*/) {}
  // Why it takes no commands from us now. Empty when it does.
  virtual std::string obstacle(double time) const = 0;
  // One of these two is called at least 20 times a second, steer() only without an obstacle.
  virtual void steer(const Order& order, double time) = 0;
  virtual void idle(double /*time*/) {}

  // Where the link displaces the pilot's radio, the operator flies by keys.
  virtual void press(char /*key*/, double /*time*/) {}
  virtual bool flies_unpiloted() const { return false; }
  // The last call.
  virtual void leave() {}

  const Condition& condition() const { return condition_; }
  const Odometry& odometry() const { return odometry_; }

 protected:
  template <class... Args>
  void send(Bytes bytes, Delivery delivery, fmt::format_string<Args...> meaning, Args&&... args) {
    if (wiring_.trace) trace(bytes, fmt::format(meaning, std::forward<Args>(args)...));
    wiring_.send(bytes, delivery);
  }
  void add_state(const DroneState& state);
  // The drone's state carried on to `time`, if it has a position that is recent and did not jump.
  std::optional<DroneState> trusted_state(double time) const;

  Wiring wiring_;
  Condition condition_;

 private:
  void trace(Bytes bytes, const std::string& meaning) const;

  Odometry odometry_;
  int steady_states_ = 0;
};

inline bool displaces_pilot(Platform platform) { return platform == Platform::kCrazyflie; }

std::unique_ptr<Autopilot> make_autopilot(Autopilot::Wiring wiring);

}  // namespace tagalong::link
