#include "host/sim/scores.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/follow/flight_log.hpp"

namespace tagalong {
namespace {

using Json = nlohmann::ordered_json;

constexpr float kContact = 0.3F;   // m
constexpr float kNear = 1;         // m; how somebody gets this close decides whether they count
constexpr double kRecently = 2;    // s
constexpr float kHovering = 0.1F;  // m/s toward somebody that is only the sway of a hover

Json quantile(std::vector<float> values, double share, double factor = 1) {
  if (values.empty()) return nullptr;
  const auto rank = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, rank);
  return brief(factor * *rank);
}

Json share(int part, int whole) { return whole > 0 ? Json(brief(1.0 * part / whole)) : Json(); }

Json distance(float metres) { return std::isfinite(metres) ? Json(brief(metres)) : Json(); }

void add(FlightScores::Safety& sum, const FlightScores::Safety& more) {
  sum = {sum.contacts + more.contacts, std::min(sum.min_distance, more.min_distance)};
}

}  // namespace

FlightScores& FlightScores::operator+=(const FlightScores& more) {
  using Scores = FlightScores;
  for (int Scores::* count : {&Scores::flights, &Scores::engaged_flights, &Scores::room_contacts,
                              &Scores::frames, &Scores::could_see, &Scores::in_view,
                              &Scores::tracking, &Scores::on_other_person, &Scores::on_nobody})
    this->*count += more.*count;
  for (auto errors : {&Scores::position_errors, &Scores::heading_errors})
    (this->*errors).insert((this->*errors).end(), (more.*errors).begin(), (more.*errors).end());
  add(counted, more.counted);
  add(left_out, more.left_out);
  return *this;
}

Json FlightScores::json() const {
  return {{"flights", flights},
          {"contacts", counted.contacts + room_contacts},
          {"min_distance_m", distance(counted.min_distance)},
          {"position_error_median_m", quantile(position_errors, 0.5)},
          {"position_error_p90_m", quantile(position_errors, 0.9)},
          {"heading_error_median_deg", quantile(heading_errors, 0.5, 180 / math::kPi)},
          {"in_view_share", share(in_view, could_see)},
          {"wrong_person_share", share(on_other_person, std::max(tracking, 1))},
          {"no_person_share", share(on_nobody, std::max(tracking, 1))},
          {"tracking_share", share(tracking, frames)},
          {"engaged_flights", engaged_flights},
          {"room_contacts", room_contacts},
          {"left_out",
           {{"contacts", left_out.contacts}, {"min_distance_m", distance(left_out.min_distance)}}}};
}

void Scorer::watch(Simulation& simulation) {
  const double now = simulation.time();
  const Quadrotor& drone = simulation.drone();
  approaches_.resize(simulation.people().size());
  for (size_t index = 0; index < approaches_.size(); ++index) {
    const Walker& person = simulation.people()[index];
    Approach& approach = approaches_[index];
    if (!person.state().present) {
      approach = {};
      continue;
    }
    const Vector2 offset = person.place() - level(drone.pose().position);
    const float apart = length(offset);
    if (!approach.near) {
      // Somebody counts as in view even with their head above or below the frame.
      const Vector3 head = simulation.head_seen(index);
      if (simulation.in_frame({head.x, head.y, 0}) && simulation.could_see(index))
        approach.seen_at = now;
      approach.unseen = now - approach.seen_at > kRecently;
    }
    approach.near = apart < kNear;
    if (dot(person.velocity(), unit(offset)) < -settings_.max_speed) approach.fast_at = now;

    const bool left_out = (approach.unseen || now - approach.fast_at < kRecently) &&
                          dot(level(drone.velocity()), unit(offset)) < kHovering;
    FlightScores::Safety& safety = left_out ? scores_.left_out : scores_.counted;
    bool& touched = approach.touched[left_out ? 1 : 0];
    add(safety, {apart < kContact && !touched ? 1 : 0, apart});
    touched |= apart < kContact;
    if (!approach.near) approach.touched[0] = approach.touched[1] = false;
  }
  if (simulation.touches_room()) scores_.room_contacts = 1;
}

Vector3 Scorer::wanted(Simulation& simulation) const {
  const Walker& person = simulation.people()[0];
  const Vector3 drone = simulation.drone().pose().position;
  if (settings_.mode == FollowMode::kTurn) return simulation.scenario().drone.start;
  const Vector2 ahead = direction(person.state().heading);
  Vector2 side = unit(level(drone) - person.place());
  if (settings_.mode == FollowMode::kFront) side = ahead;
  if (settings_.mode == FollowMode::kBehind) side = -1 * ahead;
  if (settings_.mode == FollowMode::kBeside)
    side = (dot(side, left_of(ahead)) < 0 ? -1 : 1) * left_of(ahead);
  const Vector2 place = person.place() + settings_.distance * side;
  return {place.x, place.y,
          fixed_height_.value_or(simulation.world().head(0).z + settings_.height)};
}

// By the line of sight alone, since a perceiver's range may be far off.
void Scorer::attribute(Simulation& simulation, const Sighting& sighting) {
  constexpr float kOnThem = 0.4F;  // m to one side
  const auto on = [&](size_t person) {
    const Vector2 head = level(simulation.head_seen(person));
    const Vector2 ray = unit(level(sighting.position));
    return simulation.people()[person].state().present && dot(head, ray) > 0 &&
           std::abs(dot(head, left_of(ray))) < kOnThem;
  };
  const size_t count = simulation.people().size();
  const bool on_person = count > 0 && on(0);
  bool on_other = false;
  for (size_t other = 1; other < count; ++other) on_other |= on(other);
  if (on_person && (!on_other || simulation.could_see(0))) return;
  ++(on_other ? scores_.on_other_person : scores_.on_nobody);
}

std::optional<Truth> Scorer::score(Simulation& simulation, const Sighting& sighting,
                                   const Guidance& guidance) {
  ++scores_.frames;
  if (guidance.engaged) scores_.engaged_flights = 1;
  if (guidance.state == FollowState::kTracking && sighting.found) {
    ++scores_.tracking;
    attribute(simulation, sighting);
  }
  if (simulation.people().empty() || !simulation.people()[0].state().present) return {};

  const auto [at, attitude] = simulation.drone().pose();
  const Vector3 goal = wanted(simulation);
  const bool could_see = simulation.could_see(0);
  const Truth truth{goal, std::hypot(goal.x - at.x, goal.y - at.y, goal.z - at.z),
                    wrapped(angle_of(simulation.people()[0].place() - level(at)) - attitude.yaw),
                    could_see && simulation.in_frame(simulation.head_seen(0))};
  scores_.position_errors.push_back(truth.position_error);
  scores_.heading_errors.push_back(std::abs(truth.heading_error));
  scores_.could_see += could_see ? 1 : 0;
  scores_.in_view += truth.in_view ? 1 : 0;
  return truth;
}

}  // namespace tagalong
