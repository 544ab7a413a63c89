#include "host/sim/walker.hpp"

namespace tagalong {
namespace {

using Kind = Step::Kind;

constexpr float kAcceleration = 1.5F;  // m/s^2
constexpr float kBraking = 2;          // m/s^2
constexpr float kTurnRate = 3;         // rad/s

}  // namespace

Walker::Walker(PersonPlan plan, const RoomPlan& room, cv::RNG random)
    : plan_(std::move(plan)),
      corner_{room.length / 2, room.width / 2},
      random_(random),
      pace_(random_.uniform(0.9F, 1.1F)) {
  const Vector2 start = plan_.start.value_or(Vector2());
  state_ = {start.x, start.y, plan_.heading};
  state_.present = plan_.start.has_value();
}

void Walker::begin(const Step& step, Vector2 drone) {
  begun_ = true;
  began_at_ = state_.time;
  goal_ = step.place;
  if (step.kind == Kind::kAtDrone) {
    // As far as was asked, or to the wall.
    const Vector2 way = unit(drone - place());
    const auto to_wall = [](float at, float along, float wall) {
      return (wall - (along < 0 ? -at : at)) / (std::abs(along) + 1e-6F);
    };
    goal_ = place() + std::min({step.amount, to_wall(state_.x, way.x, corner_.x),
                                to_wall(state_.y, way.y, corner_.y)}) *
                          way;
  } else if (step.kind == Kind::kCircle) {
    radius_ = std::max(length(place() - goal_), 0.5F);
    angle_ = angle_of(place() - goal_);
    swept_ = 0;
  } else if (step.kind == Kind::kEnter) {
    state_ = {goal_.x, goal_.y, angle_of(-1 * goal_), 0, state_.walked, 0, state_.time};
  }
}

bool Walker::walks_on() const {
  if (step_ + 1 == plan_.steps.size()) return false;
  const Kind next = plan_.steps[step_ + 1].kind;
  return next != Kind::kWait && next != Kind::kFace;
}

Walker::Intent Walker::pursue(const Step& step) {
  const float speed = pace_ * step.speed;
  const bool waited = state_.time - began_at_ >= step.amount;
  switch (step.kind) {
    case Kind::kWait:
      return {state_.heading, 0, waited};
    case Kind::kLeave:
      state_.present = waited;
      return {state_.heading, 0, waited};
    case Kind::kEnter:
      return {state_.heading, 0, true};
    case Kind::kFace:
      return {step.amount, 0, std::abs(wrapped(step.amount - state_.heading)) < 0.02F};
    case Kind::kCircle: {
      const Vector2 out = place() - goal_;
      const float sense = step.amount < 0 ? -1 : 1;
      swept_ += sense * wrapped(angle_of(out) - angle_);
      angle_ = angle_of(out);
      return {angle_of(sense * left_of(unit(out)) + 2 * (radius_ - length(out)) * unit(out)), speed,
              swept_ >= 2 * math::kPi * std::abs(step.amount)};
    }
    default: {
      const float left = length(goal_ - place());
      if (walks_on())
        return {angle_of(goal_ - place()), speed, left < 0.1F + state_.speed / kTurnRate};
      return {angle_of(goal_ - place()), std::min(speed, std::sqrt(kBraking * left)), left < 0.1F};
    }
  }
}

void Walker::look_about(float elapsed) {
  if (state_.time >= next_glance_) {
    glance_ = glance_ == 0 ? random_.uniform(-1.0F, 1.0F) : 0;
    next_glance_ += glance_ == 0 ? random_.uniform(1.5F, 5.0F) : random_.uniform(0.7F, 1.8F);
  }
  state_.look += std::min(5 * elapsed, 1.0F) * (glance_ - state_.look);
}

void Walker::advance(float elapsed, Vector2 drone) {
  Intent intent{state_.heading};
  if (step_ < plan_.steps.size()) {
    if (!begun_) begin(plan_.steps[step_], drone);
    intent = pursue(plan_.steps[step_]);
    step_ += intent.done ? 1 : 0;
    begun_ = !intent.done;
  }
  // People slow down for a sharp turn.
  const float turn = wrapped(intent.heading - state_.heading);
  const float speed = intent.speed * std::max(0.3F + 0.7F * std::cos(turn), 0.0F);
  state_.heading =
      wrapped(state_.heading + limited(limited(8 * turn, kTurnRate) * elapsed, std::abs(turn)));
  state_.speed += std::clamp(speed - state_.speed, -kBraking * elapsed, kAcceleration * elapsed);
  state_.x = limited(state_.x + elapsed * velocity().x, corner_.x);
  state_.y = limited(state_.y + elapsed * velocity().y, corner_.y);
  state_.walked += elapsed * state_.speed;
  state_.time += elapsed;
  look_about(elapsed);
}

}  // namespace tagalong
