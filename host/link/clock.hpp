#pragma once

#include <chrono>
#include <cmath>
#include <limits>
#include <optional>

// A link's times are seconds on one steady clock. Only the classes that own a thread read it; the
// protocols are told the time, so that tests can run them in simulated time.
namespace tagalong::link {

constexpr double kNever = -std::numeric_limits<double>::infinity();

inline double now() {
  static const auto start = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline std::chrono::duration<double> seconds(double count) {
  return std::chrono::duration<double>(count);
}

inline int64_t microseconds(double time) { return std::llround(time * 1e6); }
inline double seconds_of(int64_t time_us) { return 1e-6 * static_cast<double>(time_us); }

// Says when something periodic is due. It does not make up for turns that were missed.
class Every {
 public:
  explicit Every(double period) : period_(period) {}

  bool due(double time) {
    if (time < next_) return false;
    next_ = time - next_ < period_ ? next_ + period_ : time + period_;
    return true;
  }

 private:
  double period_;
  double next_ = kNever;
};

// Turns a drone's time stamps into ours, taking the quickest delivery as instant. What is held up
// on the way then keeps its true age.
class RemoteClock {
 public:
  // Nothing for a stamp that repeats or goes back, unless that lasts: then the drone has restarted.
  std::optional<double> local(double stamp, double arrival) {
    constexpr double kRestart = 1;   // s
    constexpr double kDrift = 0.02;  // covers an autopilot that is simulated a little slowly
    if (stamp <= stamp_) {
      if (arrival - arrival_ < kRestart) return std::nullopt;
      *this = {};
    }
    // It takes two quick deliveries in a row to move the offset, as one stamp may be damaged.
    const double quicker = std::fmax(arrival - stamp, arrival_ - stamp_);
    offset_ = std::fmin(quicker, offset_ + kDrift * (arrival - arrival_));
    stamp_ = stamp;
    arrival_ = arrival;
    return std::fmin(stamp + offset_, arrival);
  }

 private:
  // fmax() and fmin() pass over these until there are real ones.
  double offset_ = NAN;
  double stamp_ = NAN;
  double arrival_ = NAN;
};

}  // namespace tagalong::link
