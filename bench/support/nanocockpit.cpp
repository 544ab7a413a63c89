#include "bench/support/nanocockpit.hpp"

namespace tagalong::bench {
namespace {

constexpr float kStandOff = 1.5F;  // m
constexpr float kHeight = 1.4F;    // m above the floor

// One of four separate constant-velocity Kalman filters. It has no gate.
class AxisFilter {
 public:
  AxisFilter(float noise, float agility, float first_variance)
      : noise_(noise), agility_(agility), variance_(first_variance, 0, 0, 10) {}

  void update(float seen, float elapsed, bool is_angle = false) {
    const cv::Matx22f motion(1, elapsed, 0, 1);
    state_ = motion * state_;
    variance_ = motion * variance_ * motion.t();
    variance_(1, 1) += agility_ * elapsed * elapsed;
    const cv::Matx21f gain = variance_.col(0) * (1 / (variance_(0, 0) + noise_));
    state_ += gain * (is_angle ? wrapped(seen - value()) : seen - value());
    variance_ -= gain * variance_.row(0);
  }
  float value() const { return state_(0); }
  float rate() const { return state_(1); }

 private:
  float noise_;
  float agility_;
  cv::Matx21f state_;
  cv::Matx22f variance_;
};

class NanoCockpit : public Aviator {
 public:
  explicit NanoCockpit(std::unique_ptr<network::PoseEstimator> network)
      : network_(std::move(network)) {}

  bool needs_pictures() const override { return network_ != nullptr; }
  void add_state(const DroneState& state) override { odometry_.add(state); }

  Sighting perceive(Simulation& simulation, Frame frame) override {
    if (!network_) return simulation.ideal_sighting();
    const network::Pose pose = network_->estimate(frame.image);
    return {true, 1, {}, pose.head, RangeSource::kNetwork, true, pose.phi, 0, {}};
  }

  // It uses the drone's place and yaw at the capture, but not its tilt. Height is left out here,
  // since the goal does not depend on it.
  void add_sighting(const Sighting& sighting, const Frame& frame) override {
    Odometry::Pose then;
    if (!sighting.found || !odometry_.pose_at(frame.time_us, then)) return;
    const float elapsed = captured_us_ ? seconds_between(*captured_us_, frame.time_us) : 0;
    const Vector2 place =
        level(then.position) + turned(level(sighting.position), then.attitude.yaw);
    x_.update(place.x, elapsed);
    y_.update(place.y, elapsed);
    heading_.update(then.attitude.yaw + sighting.facing + math::kPi, elapsed, true);
    captured_us_ = frame.time_us;
    arrived_us_ = odometry_.latest().time_us;
  }

  Guidance tick(int64_t now_us) override {
    Guidance guidance;
    if (!captured_us_ || seconds_between(arrived_us_, now_us) > 0.75F) return guidance;
    const DroneState& drone = odometry_.latest();
    const Vector2 offset = Vector2{x_.value(), y_.value()} - level(drone.position);
    const Vector2 velocity =
        offset + kStandOff * direction(heading_.value()) + Vector2{x_.rate(), y_.rate()};
    const Vector2 body = turned(limited(velocity, 4.8F), -drone.attitude.yaw);
    guidance.command = {body.x, body.y, limited(kHeight - drone.position.z, 0.8F),
                        limited(2 * wrapped(angle_of(offset) - drone.attitude.yaw), 2.0F)};
    guidance.state = FollowState::kTracking;
    guidance.engaged = true;
    return guidance;
  }

 private:
  std::unique_ptr<network::PoseEstimator> network_;
  Odometry odometry_;
  AxisFilter x_{0.012F, 16, 100};
  AxisFilter y_{0.012F, 16, 100};
  AxisFilter heading_{0.08F, 16, 10};
  std::optional<int64_t> captured_us_;
  int64_t arrived_us_ = 0;
};

}  // namespace

FlightScores fly_nanocockpit(const Scenario& scenario, const Assets& assets, uint64_t seed,
                             const network::PoseModel* frontnet, FollowMode scored_as) {
  Simulation simulation(scenario, assets, seed);
  NanoCockpit aviator(frontnet != nullptr ? frontnet->estimator(simulation.camera().lens())
                                          : nullptr);
  FollowSettings goal = scenario.follow;
  goal.mode = scored_as;
  goal.distance = kStandOff;
  return fly(simulation, aviator, Scorer(goal, kHeight));
}

}  // namespace tagalong::bench
