#include <utility>

#include "host/link/crazyflie_log.hpp"
#include "host/link/platforms.hpp"
#include "host/link/steps.hpp"

namespace tagalong::link {
namespace {

using crtp::Topic;

// The stock controller flies 2 m/s for each metre to go, and turns 6 rad/s for each radian.
constexpr Steps::Lag kLag{0.5F, 0.5F, 1 / 6.0F};
constexpr uint8_t kEveryGroup = 0;
constexpr double kLongestSetUpPause = 1.5;  // s
constexpr float kTakeOffHeight = 1;         // m
constexpr float kTakeOffTime = 2.5F;        // s
constexpr double kArmingTime = 3;           // s
constexpr float kLandingSpeed = 0.4F;       // m/s
constexpr float kAlmostDown = 0.3F;         // m

// It flies through the high-level commander, which goes on hovering when the Wi-Fi stalls. Streamed
// set-points would cut the motors after 2 s. That commander also obeys a waypoint on the ground or
// while landing, so most of the care here is in when not to send one.
class Crazyflie : public Autopilot {
 public:
  using Autopilot::Autopilot;

  bool receive(Bytes bytes, double time) override {
    reader_.feed(bytes, [&](const cpx::Packet& packet) {
      if (packet.source != cpx::Node::kStm32 || packet.function != cpx::Function::kCrtp) return;
      Bytes data = packet.data;
      if (const std::optional<Topic> topic = crtp::take_topic(data)) handle(*topic, data, time);
    });
    return true;
  }

  void maintain(double time) override {
    if (time - std::max(greeted_, log_.progressed()) > kLongestSetUpPause) greet(time);
    if (phase_ == Phase::kCut && !is(crtp::kLocked) && repeats_.due(time)) cut_motors();
    if (time - heard_ > kLongestSilence) return;
    if (needs_ping(condition_) && pings_.due(time)) ask_version(time);
    const double elapsed = time - phase_since_;
    if (phase_ == Phase::kArming && elapsed > kArmingTime) {
      wiring_.say("The Crazyflie did not arm.");
      enter(Phase::kSteady, time);
    } else if (phase_ == Phase::kArming && is(crtp::kCanFly)) {
      take_off(time);
    } else if (phase_ == Phase::kTakingOff && elapsed > kTakeOffTime) {
      enter(Phase::kSteady, time);
    } else if (phase_ == Phase::kLanding && elapsed > 1 && !is(crtp::kFlying)) {
      wiring_.say("Landed.");
      enter(Phase::kSteady, time);
    } else if (phase_ == Phase::kLanding && height() > kAlmostDown && repeats_.due(time)) {
      land();  // in case a cut took the last request; near the ground it would restart the motors
    }
  }

  std::string obstacle(double time) const override {
    if (std::string reason = unfit(time); !reason.empty()) return reason;
    if (phase_ == Phase::kLanding) return "it is landing";
    if (phase_ != Phase::kSteady) return "it is taking off";
    if (!is(crtp::kFlying)) return "it is on the ground; T takes off";
    const bool planning = version_ < crtp::kHasPlannerInfo || is(crtp::kPlannerActive);
    return planning ? "" : "something else is flying it";
  }

  void steer(const Order& order, double time) override {
    const std::optional<DroneState> drone = trusted_state(time);
    if (!drone) return;
    const auto [to, yaw] = steps_.next(order, *drone, time);
    // With no duration the waypoint applies at once. Replanning a curve at each step would swing.
    const bool relative = false, linear = false;
    Buffer request = version_ < crtp::kHasGoTo2
                         ? packed(crtp::kGoTo, kEveryGroup, relative)
                         : packed(crtp::kGoTo2, kEveryGroup, relative, linear);
    append(request, to.x, to.y, to.z, yaw, 0.0F);
    send(crtp::encode(cpx::Node::kStm32, Topic::kHighLevel, request), order.delivery,
         "go to x {:.2f} y {:.2f} z {:.2f} m, yaw left {:.2f} rad", to.x, to.y, to.z, yaw);
  }

  void press(char key, double time) override {
    if (key == 'x') {
      wiring_.say("Cutting the motors.");
      enter(Phase::kCut, time);
      cut_motors();
    } else if (key == 't') {
      arm(time);
    } else if (phase_ == Phase::kArming && (key == ' ' || key == 'l')) {
      enter(Phase::kSteady, time);
    } else if (key == 'l' && flies_unpiloted()) {
      if (phase_ != Phase::kLanding || height() > kAlmostDown) land();
      enter(Phase::kLanding, time);
    }
  }

  bool flies_unpiloted() const override {
    return phase_ != Phase::kCut && (is(crtp::kFlying) || phase_ == Phase::kTakingOff);
  }

  void leave() override {
    ask(Topic::kLogControl, {crtp::kResetLog}, "reset the log");
    bridge(false);
  }

 private:
  enum class Phase { kSteady, kArming, kTakingOff, kLanding, kCut };

  bool is(uint16_t flags) const { return (supervisor_ & flags) != 0; }
  float height() const { return odometry().latest().position.z - ground_; }

  void enter(Phase phase, double time) {
    phase_ = phase;
    phase_since_ = time;
  }

  // Why it can neither take off nor be steered.
  std::string unfit(double time) const {
    if (phase_ == Phase::kCut) return "the motors are cut; restart the Crazyflie and this command";
    if (time - heard_ > kLongestStatusGap) return "no telemetry from the Crazyflie";
    if (is(crtp::kLocked | crtp::kCrashed | crtp::kTumbled)) return "it has crashed or is locked";
    return condition_.fault;
  }

  void ask(Topic topic, const Buffer& data, const char* meaning) {
    send(crtp::encode(cpx::Node::kStm32, topic, data), Delivery::kQueued, "{}", meaning);
  }

  void bridge(bool on) {
    send(cpx::encode({cpx::Node::kHost, cpx::Node::kStm32, cpx::Function::kSystem,
                      packed(cpx::kBridge, on)}),
         Delivery::kQueued, "{}", on ? "take control from the radio" : "give the radio control");
  }

  void greet(double time) {
    greeted_ = time;
    greeting_ = true;
    bridge(true);
    ask_version(time);
  }

  void ask_version(double time) {
    pinged_ = time;
    ask(Topic::kVersion, {crtp::kGetProtocol}, "ask for the protocol version");
  }

  void handle(Topic topic, Bytes data, double time) {
    if (topic == Topic::kVersion) return on_version(data, time);
    if (topic == Topic::kHighLevel) return on_answer(data);
    const std::optional<CrazyflieLog::Reading> reading = log_.receive(topic, data, time);
    if (!log_.fault().empty()) condition_.fault = log_.fault();
    if (!reading) return;
    heard_ = time;
    supervisor_ = reading->supervisor;
    condition_.mode = is(crtp::kFlying) ? "flying" : "landed";
    condition_.fault =
        reading->state.has_position ? "" : "it has no position; fit a Flow or positioning deck";
    add_state(reading->state);
  }

  void on_version(Bytes data, double time) {
    uint8_t command = 0, version = 0;
    if (!take(data, command, version) || command != crtp::kGetProtocol) return;
    version_ = version;
    condition_.name = fmt::format("Crazyflie, protocol {}", version);
    condition_.round_trip = time - pinged_;
    if (std::exchange(greeting_, false)) log_.subscribe();
  }

  void on_answer(Bytes data) {
    uint8_t command = 0, error = 0;
    uint16_t echoed = 0;
    if (take(data, command, echoed, error) && command == crtp::kTakeOff && error != 0)
      wiring_.say(fmt::format("The Crazyflie refused to take off, with error {}.", error));
  }

  void arm(double time) {
    std::string refusal = unfit(time);
    if (refusal.empty() && (phase_ != Phase::kSteady || is(crtp::kFlying)))
      refusal = "it is flying";
    if (refusal.empty() && !trusted_state(time)) refusal = "its position is not steady";
    if (!refusal.empty()) return wiring_.say(fmt::format("Not taking off: {}.", refusal));
    enter(Phase::kArming, time);
    if (is(crtp::kArmed)) return;
    ask(version_ < crtp::kHasSupervisorPort ? Topic::kPlatform : Topic::kSupervisor,
        {crtp::kArm, 1}, "arm");
  }

  void take_off(double time) {
    const std::optional<DroneState> drone = trusted_state(time);
    if (!drone) return;
    ground_ = drone->position.z;
    const float goal = std::min(ground_ + kTakeOffHeight, wiring_.settings.ceiling);
    ask(Topic::kHighLevel, vertical_move(crtp::kTakeOff, goal, kTakeOffTime), "take off");
    enter(Phase::kTakingOff, time);
  }

  void land() {
    // In this order, a height that is not a number gives the shortest time.
    const float duration = std::min(std::max(2.0F, height() / kLandingSpeed), 15.0F);
    ask(Topic::kHighLevel, vertical_move(crtp::kLand, ground_, duration), "land");
  }

  static Buffer vertical_move(uint8_t command, float height, float duration) {
    const bool keep_heading = true;
    return packed(command, kEveryGroup, height, 0.0F, keep_heading, duration);
  }

  // In both forms where both exist, so that it needs no answer from the drone first.
  void cut_motors() {
    bridge(true);
    if (version_ >= crtp::kHasSupervisorPort)
      ask(Topic::kSupervisor, {crtp::kEmergencyStop}, "emergency stop");
    ask(Topic::kLocalization, {crtp::kEmergencyStop}, "emergency stop, in its older form");
  }

  cpx::Reader reader_;
  CrazyflieLog log_{std::bind_front(&Crazyflie::ask, this)};
  Steps steps_{kLag, wiring_.settings};
  int version_ = 0;
  uint16_t supervisor_ = 0;
  double greeted_ = kNever;
  bool greeting_ = false;
  Every pings_{1};
  double pinged_ = kNever;
  double heard_ = kNever;
  Phase phase_ = Phase::kSteady;
  double phase_since_ = 0;
  Every repeats_{0.25};
  float ground_ = 0;
};

}  // namespace

std::unique_ptr<Autopilot> make_crazyflie(Autopilot::Wiring wiring) {
  return std::make_unique<Crazyflie>(std::move(wiring));
}

}  // namespace tagalong::link
