#include "host/link/steering.hpp"

#include <utility>

#include "host/io/error.hpp"

namespace tagalong::link {
namespace {

constexpr double kStopRepeats = 0.4;      // s for which a stop is repeated, in case some are lost
constexpr double kQuietAfterWords = 0.5;  // s

bool moves(const FlightCommand& command) {
  return command.forward != 0 || command.left != 0 || command.up != 0 || command.yaw_rate != 0;
}

bool has_person(const Guidance& guidance) {
  return guidance.state == FollowState::kTracking || guidance.state == FollowState::kCoasting;
}

}  // namespace

Steering::Steering(Autopilot::Wiring wiring)
    : say_(wiring.say), by_keys_(displaces_pilot(wiring.url.platform)), wanted_(!by_keys_) {
  require(follower_.init(wiring.settings), "follow");
  wiring.add_state = [this](const DroneState& state) { follower_.add_state(state); };
  autopilot_ = make_autopilot(std::move(wiring));
}

void Steering::press(char key, double time) {
  autopilot_->press(key, time);
  if (key == ' ') wanted_ = false;
  if (key == 'f' && !begun_) say_("Not following: it is only listening so far.");
  if (key == 'f' && begun_) {
    const std::string obstacle = autopilot_->obstacle(time);
    if (!obstacle.empty()) say_(fmt::format("Not following: {}.", obstacle));
    wanted_ = true;
    yielded_in_.reset();
  }
  if (key == 't' && request_ != Request::kNone && by_keys_ && !following_) {
    // The request of an earlier flight must not land this one.
    require(follower_.init(FollowSettings(follower_.settings())), "follow");
  }
  step(time, false);
}

Guidance Steering::see(const Sighting& sighting, const Frame& frame, double time) {
  follower_.add_sighting(sighting, frame);
  return step(time, true);
}

void Steering::end(double time) {
  if (!std::exchange(ended_, true)) step(time, false);
}

Guidance Steering::step(double time, bool urgent) {
  autopilot_->maintain(time);
  const std::string obstacle = autopilot_->obstacle(time);
  // With no pilot to hand over again, following resumes only by a key.
  if (by_keys_ && !obstacle.empty()) wanted_ = false;
  if (yielded_in_ != autopilot_->condition().mode) yielded_in_.reset();

  const bool following = begun_ && !ended_ && wanted_ && !yielded_in_ && obstacle.empty();
  if (following && !following_) follower_.engage_when_ready();
  if (!following && following_) {
    follower_.disengage();
    stop_until_ = time + kStopRepeats;
    urgent = true;
  }
  following_ = following;

  const Guidance guidance = follower_.tick(microseconds(time));
  answer_request(guidance, obstacle, time);
  if (!begun_) return guidance;

  const bool halts = std::exchange(moving_, moves(guidance.command)) && !moving_;
  if (urgent || halts || time - sent_ >= kLongestCommandGap) {
    sent_ = time;
    Order order{.delivery = following && !halts ? Delivery::kPerishable : Delivery::kQueued};
    if (following && guidance.engaged) {
      order.command = guidance.command;
      if (has_person(guidance)) order.person = guidance.target;
    }
    if (autopilot_->obstacle(time).empty() && (following || stopping(time))) {
      autopilot_->steer(order, time);
    } else if (!ended_) {
      autopilot_->idle(time);
    }
  }

  if (time - said_at_ >= kQuietAfterWords && !ended_) {
    if (std::string words = describe(guidance, obstacle); words != said_) {
      say_(words);
      said_ = std::move(words);
      said_at_ = time;
    }
  }
  return guidance;
}

void Steering::answer_request(const Guidance& guidance, const std::string& obstacle, double time) {
  const Request request = guidance.request;
  if (std::exchange(request_, request) != request && request != Request::kNone) {
    yielded_in_ = autopilot_->condition().mode;
    const char* advice = request == Request::kLand ? "LAND NOW" : "TAKE OVER";
    say_(fmt::format("\a{}: {}.", advice, explain(guidance.reason)));
  }
  // Only a pilot changes mode. Where there is none, the settings have asked for this.
  if (request == Request::kLand && by_keys_ && obstacle.empty() && !following_)
    autopilot_->press('l', time);
}

std::string Steering::describe(const Guidance& guidance, const std::string& obstacle) const {
  if (!obstacle.empty()) return fmt::format("Not steering: {}.", obstacle);
  if (!following_) return "Hovering. F follows.";
  if (guidance.engaged && has_person(guidance)) return "Following.";
  return fmt::format("Hovering: {}.", explain(guidance.reason));
}

}  // namespace tagalong::link
