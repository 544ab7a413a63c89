#include "host/sim/flight.hpp"

#include <deque>
#include <nlohmann/json.hpp>

#include "host/follow/flight_log.hpp"

namespace tagalong {
namespace {

using Json = nlohmann::ordered_json;

constexpr int64_t kTickUs = 10000;
constexpr float kLandingSpeed = 0.4F;  // m/s
constexpr float kLanded = 0.1F;        // m

class Tagalong : public Aviator {
 public:
  Tagalong(Simulation& simulation, const FlightOptions& options) : noise_(options.noise) {
    const Scenario& scenario = simulation.scenario();
    require(follower_.init(scenario.follow), scenario.name);
    follower_.engage_when_ready();
    if (options.perceiver.name == kIdealSensing) return;
    PerceiverChoice choice = options.perceiver;
    choice.distance = scenario.follow.distance;
    choice.lost_timeout = scenario.follow.lost_timeout;
    if (simulation.camera().format() == PixelFormat::kStereoPair)
      choice.rig = {CameraModel::kStereoBaseline};
    perceiver_.emplace(choice, simulation.camera().lens());
  }

  bool needs_pictures() const override { return perceiver_.has_value(); }
  void add_state(const DroneState& state) override { follower_.add_state(state); }
  Sighting perceive(Simulation& simulation, Frame frame) override {
    if (!perceiver_) return simulation.ideal_sighting(noise_);
    frame.has_attitude = follower_.attitude_at(frame.time_us, frame.attitude);
    return perceiver_->perceive(frame);
  }
  void add_sighting(const Sighting& sighting, const Frame& frame) override {
    if (!perceiver_) return follower_.add_sighting(sighting, frame.time_us);
    follower_.add_sighting(sighting, frame);
  }
  Guidance tick(int64_t now_us) override { return follower_.tick(now_us); }

 private:
  Follower follower_;
  std::optional<ChosenPerceiver> perceiver_;
  float noise_;
};

std::optional<DroneState> reported_state(const Simulation& simulation) {
  if (simulation.scenario().drone.odometry == OdometryKind::kNone) return {};
  return simulation.odometry();
}

}  // namespace

Json Moment::log_entry() const {
  Json people = Json::array();
  for (size_t index = 0; index < simulation.people().size(); ++index) {
    const PersonState& person = simulation.people()[index].state();
    const Vector3 place{person.x, person.y, simulation.world().head(index).z};
    people.push_back(person.present
                         ? Json{{"position", brief(place)}, {"heading", brief(person.heading)}}
                         : Json());
  }
  const auto [position, attitude] = simulation.drone().pose();
  Json entry = tagalong::log_entry(capture, sighting, guidance, reported_state(simulation));
  entry["truth"] = {{"delivered", delivered},
                    {"position", brief(position)},
                    {"yaw", brief(attitude.yaw)},
                    {"people", people},
                    {"distance", brief(simulation.nearest_person())},
                    {"wanted", truth ? brief(truth->wanted) : Json()},
                    {"position_error", truth ? Json(brief(truth->position_error)) : Json()},
                    {"heading_error", truth ? Json(brief(truth->heading_error)) : Json()},
                    {"in_view", truth && truth->in_view}};
  return entry;
}

FlightScores fly(Simulation& simulation, Aviator& aviator, Scorer scorer, const Observer& observer,
                 bool always_render) {
  const CameraPlan& camera = simulation.scenario().camera;
  const auto microseconds = [](double seconds) { return std::llround(1e6 * seconds); };
  std::deque<std::pair<Capture, Sighting>> under_way;
  Guidance guidance;
  size_t frames = 0;

  const auto take_frame = [&] {
    const bool delivered = simulation.delivers_frame();
    Capture capture;
    if (delivered && (always_render || aviator.needs_pictures())) capture = simulation.capture();
    capture.frame.time_us = simulation.time_us();
    capture.time = simulation.time();
    capture.index = frames++;
    capture.name = std::to_string(capture.index);
    const Sighting sighting = delivered ? aviator.perceive(simulation, capture.frame) : Sighting();
    if (delivered) under_way.emplace_back(capture, sighting);
    const std::optional<Truth> truth = scorer.score(simulation, sighting, guidance);
    if (observer) observer({simulation, capture, delivered, sighting, guidance, truth});
  };
  // After a hand-back the pilot is taken to hover.
  const auto fly_until = [&](int64_t time_us) {
    const bool lands = guidance.request == Request::kLand;
    simulation.step(lands ? FlightCommand{.up = -kLandingSpeed} : guidance.command,
                    1e-6 * static_cast<double>(time_us - simulation.time_us()));
  };

  for (int64_t now_us = 0; now_us < microseconds(simulation.scenario().duration);
       now_us += kTickUs) {
    if (const auto state = reported_state(simulation)) aviator.add_state(*state);
    while (!under_way.empty() &&
           under_way.front().first.frame.time_us + microseconds(camera.delay) <= now_us) {
      aviator.add_sighting(under_way.front().second, under_way.front().first.frame);
      under_way.pop_front();
    }
    guidance = aviator.tick(now_us);
    scorer.watch(simulation);
    if (scorer.scores().room_contacts > 0 ||
        (guidance.request == Request::kLand && simulation.drone().pose().position.z < kLanded))
      break;
    for (int64_t due_us = 0;
         (due_us = microseconds(static_cast<double>(frames) / camera.fps)) < now_us + kTickUs;) {
      fly_until(due_us);
      take_frame();
    }
    fly_until(now_us + kTickUs);
  }
  return scorer.scores();
}

FlightScores fly(const Scenario& scenario, const Assets& assets, uint64_t seed,
                 const FlightOptions& options) {
  Simulation simulation(scenario, assets, seed);
  Tagalong aviator(simulation, options);
  return fly(simulation, aviator, Scorer(scenario.follow), options.observer, options.always_render);
}

}  // namespace tagalong
