#include "core/follow/follower.hpp"

#include "core/base/checksum.hpp"

namespace tagalong {
namespace {

constexpr float kLongestFreeze = 0.3F;  // s that a picture may repeat
constexpr float kClockSlack = 0.1F;     // s that a stamp may lie ahead of a tick
constexpr float kPause = 0.5F;          // s of hover before it looks for the person
constexpr float kBatterySag = 1;        // s that a battery must read low

uint32_t fingerprint_of(const Sighting& sighting) {
  const float numbers[] = {sighting.position.x, sighting.position.y, sighting.position.z,
                           sighting.confidence};
  return sighting.found ? crc32(numbers, sizeof numbers) : 0;
}

// A live sensor's noise, or any motion, changes some of these pixels.
uint32_t fingerprint_of(const GreyView& image) {
  constexpr int kLines = 8;  // each way
  uint32_t hash = 1;
  for (int line = 0; line < kLines; ++line) {
    const int row = (2 * line + 1) * image.height / (2 * kLines);
    const int column = (2 * line + 1) * image.width / (2 * kLines);
    for (int x = 0; x < image.width; ++x) hash = hash * 31 + image.at(x, row);
    for (int y = 0; y < image.height; ++y) hash = hash * 31 + image.at(column, y);
  }
  return hash;
}

// 1 until `start`, and 0 from `end`.
float fading(float value, float start, float end) {
  return math::clamp((end - value) / (end - start), 0.0F, 1.0F);
}

}  // namespace

Status Follower::init(const FollowSettings& settings) {
  // In place, because a flight controller's stack has no room for a copy.
  settings_ = {};
  odometry_.clear();
  disengage();
  state_ = FollowState::kSearching;
  request_ = Request::kNone;
  wild_state_ = has_frame_ = has_ticked_ = false;
  low_for_ = 0;
  const Status status = settings.check();
  if (status.ok()) settings_ = settings;
  return status;
}

void Follower::add_state(const DroneState& state) {
  const bool had_any = !odometry_.empty() || has_frame_;
  const Odometry::Outcome outcome = odometry_.add(state);
  if (outcome == Odometry::Outcome::kOld) return;
  wild_state_ = outcome == Odometry::Outcome::kWild;
  if (outcome == Odometry::Outcome::kJumped && had_any) {
    forget();
    verdict_ = Reason::kWildState;
  }
}

bool Follower::attitude_at(int64_t time_us, Attitude& attitude) const {
  Odometry::Pose pose;
  if (!odometry_.pose_at(time_us, pose)) return false;
  attitude = pose.attitude;
  attitude.pitch += settings_.camera_pitch;  // exact when level, and near enough in flight
  return true;
}

void Follower::add_sighting(const Sighting& sighting, int64_t capture_us) {
  observe(sighting, capture_us, fingerprint_of(sighting));
}

Sighting Follower::add_frame(Perceiver& perceiver, Frame frame) {
  if (!frame.has_attitude) frame.has_attitude = attitude_at(frame.time_us, frame.attitude);
  const Sighting sighting = perceiver.perceive(frame);
  add_sighting(sighting, frame);
  return sighting;
}

void Follower::add_sighting(const Sighting& sighting, const Frame& frame) {
  observe(sighting, frame.time_us, frame.image.valid() ? fingerprint_of(frame.image) : 0);
}

void Follower::observe(const Sighting& sighting, int64_t capture_us, uint32_t fingerprint) {
  offered_us_ = capture_us;
  const float gap = has_frame_ ? seconds_between(frame_us_, capture_us) : 0;
  if (has_frame_ && math::within(gap, -1.0F, 0.0F)) return;  // repeated, or overtaken
  if (gap < 0) forget();                                     // the clock has started again
  if (gap > 1) people_.unlock();
  if (!has_frame_ || gap < 0 || fingerprint == 0 || fingerprint != fingerprint_)
    changed_us_ = capture_us;
  has_frame_ = true;
  frame_us_ = capture_us;
  fingerprint_ = fingerprint;

  People::Viewpoint from{capture_us, {}, !odometry_.empty(), settings_.camera_pitch};
  if (seconds_between(changed_us_, capture_us) > kLongestFreeze) {
    verdict_ = Reason::kFrozenFrames;
  } else if (from.steady && !odometry_.pose_at(capture_us, from.pose)) {
    verdict_ = Reason::kStaleState;
  } else {
    verdict_ = people_.observe(sighting, from, settings_.confirm_frames);
  }
}

void Follower::forget() {
  people_.clear();
  pilot_.forget_ground();
}

Reason Follower::engage() {
  if (obstacle_ != Reason::kNone) return obstacle_;
  if (engagement_ != Engagement::kOn) pilot_.reset();
  engagement_ = Engagement::kOn;
  request_ = Request::kNone;
  lost_for_ = 0;
  return Reason::kNone;
}

void Follower::engage_when_ready() {
  if (engagement_ == Engagement::kOff) engagement_ = Engagement::kWaiting;
}

void Follower::disengage() {
  engagement_ = Engagement::kOff;
  pilot_.reset();
  drop_person();
}

void Follower::drop_person() {
  people_.clear();
  obstacle_ = verdict_ = Reason::kNobody;
}

// What makes the inputs unfit to fly on, if anything.
Reason Follower::fault(int64_t now_us) const {
  const DroneState& drone = odometry_.latest();
  if (idle_ticks_ > (odometry_.empty() ? 0 : 2)) return Reason::kClock;
  if (wild_state_) return Reason::kWildState;
  if (settings_.needs_position() && (odometry_.empty() || !drone.has_position))
    return Reason::kNeedsPosition;
  const float state_age = odometry_.empty() ? 0 : seconds_between(drone.time_us, now_us);
  const float frame_age = has_frame_ ? seconds_between(frame_us_, now_us) : 1;
  if (math::min(state_age, frame_age) < -kClockSlack) return Reason::kClock;
  if (state_age > kLongestSilence) return Reason::kStaleState;
  if (frame_age > kLongestSilence) return Reason::kStaleFrames;
  const bool bad_frame = verdict_ == Reason::kFrozenFrames || verdict_ == Reason::kStaleState ||
                         verdict_ == Reason::kWildState;
  return bad_frame ? verdict_ : Reason::kNone;
}

// Decides the state, and returns why the person is not being tracked.
Reason Follower::assess(int64_t now_us, Reason fault) {
  const Person* target = people_.target();
  if (fault != Reason::kNone ||
      (target != nullptr && seconds_between(target->seen_us, now_us) > kLongestSilence))
    people_.unlock();
  if (people_.locked()) {
    state_ = verdict_ == Reason::kNone ? FollowState::kTracking : FollowState::kCoasting;
  } else if (state_ != FollowState::kSearching) {
    state_ = FollowState::kLost;
  }
  if (fault != Reason::kNone) return fault;
  return verdict_ == Reason::kNone && !people_.locked() ? Reason::kUnconfirmed : verdict_;
}

// Engages when it may, and gives up when it must.
void Follower::supervise(float elapsed) {
  const DroneState& drone = odometry_.latest();
  const bool low = math::within(drone.battery, 0.0F, 1.0F) && drone.battery < settings_.low_battery;
  low_for_ = low ? low_for_ + elapsed : 0;
  lost_for_ = people_.locked() ? 0 : lost_for_ + elapsed;
  const bool flat = low_for_ >= kBatterySag;
  if (low) obstacle_ = Reason::kLowBattery;
  const Fence& fence = settings_.fence;
  if (obstacle_ == Reason::kNone && fence.given() &&
      !(math::within(drone.position.x, fence.x_min, fence.x_max) &&
        math::within(drone.position.y, fence.y_min, fence.y_max)))
    obstacle_ = Reason::kFence;

  if (engagement_ == Engagement::kWaiting) (void)engage();
  const bool gone = engagement_ == Engagement::kOn && lost_for_ > settings_.lost_timeout;
  if (!flat && !gone) return;
  engagement_ = Engagement::kOff;
  request_ = flat ? settings_.on_low_battery : settings_.on_lost;
  request_reason_ = flat ? Reason::kLowBattery : Reason::kLostTooLong;
}

void Follower::describe(int64_t now_us, Situation& now) const {
  const DroneState& drone = odometry_.latest();
  Odometry::Pose pose;
  now.has_attitude = odometry_.pose_at(now_us, pose);
  now.has_position = now.has_attitude && drone.has_position;
  now.yaw = pose.attitude.yaw;
  now.place = level(pose.position);
  now.height = pose.position.z;
  if (now.has_position) {
    now.velocity = level(drone.velocity);
    now.climb = drone.velocity.z;
  }

  for (const Person& person : people_) {
    const bool followed = &person == people_.target();
    const Neighbour neighbour{person.place_at(now_us) - now.place, person.filter.velocity(),
                              person.overestimate, followed};
    const float unseen = seconds_between(person.seen_us, frame_us_);
    if (followed) {
      now.target = neighbour;
      now.target_rise = person.height - now.height;
      now.target_heading = person.heading;
      now.trust = math::min(fading(unseen, 0.1F, 0.35F),
                            fading(seconds_between(person.sure_us, frame_us_), 0.7F, 1.5F));
    }
    // One stray sighting is no person, and a brief track's velocity is no forecast.
    const float memory = now.has_attitude ? math::min(0.1F * person.sightings, People::kMemory) : 0;
    if ((person.sure_sightings >= 2 || followed) && unseen <= memory)
      now.people[now.people_count++] = neighbour;
  }
}

Guidance Follower::tick(int64_t now_us) {
  Situation now;
  now.elapsed = has_ticked_ ? math::max(seconds_between(tick_us_, now_us), 0.0F) : 0;
  idle_ticks_ = has_ticked_ && now.elapsed == 0 ? math::min(idle_ticks_ + 1, 100) : 0;
  has_ticked_ = true;
  tick_us_ = now_us;

  const Reason broken = fault(now_us);
  Reason reason = obstacle_ = assess(now_us, broken);
  supervise(math::min(now.elapsed, 1.0F));
  describe(now_us, now);

  using Task = Situation::Task;
  if (engagement_ != Engagement::kOn) {
    reason = engagement_ == Engagement::kWaiting ? obstacle_ : Reason::kDisengaged;
    if (request_ != Request::kNone) reason = request_reason_;
  } else if (people_.locked()) {
    now.task = Task::kFollow;
  } else if (broken == Reason::kNone && reason != Reason::kWildSighting && now.has_attitude &&
             people_.target() != nullptr) {
    // It holds still for a candidate, so that they can be confirmed.
    const bool looks = lost_for_ > kPause && reason != Reason::kUnconfirmed &&
                       math::abs(wrapped(angle_of(now.target.offset) - now.yaw)) > 0.1F;
    now.task = looks ? Task::kLook : Task::kWait;
    if (looks) reason = Reason::kLooking;
  }

  Guidance guidance;
  if (people_.locked()) {
    const Vector2 offset = now.target.offset;
    guidance.references = {wrapped(angle_of(offset) - now.yaw), now.target_rise + settings_.height,
                           length(offset) - settings_.distance};
    guidance.target = {now.place.x + offset.x, now.place.y + offset.y,
                       now.height + now.target_rise};
  }
  guidance.command = pilot_.steer(now, settings_, reason);
  guidance.state = state_;
  guidance.reason = reason;
  guidance.request = request_;
  guidance.engaged = engagement_ == Engagement::kOn;
  return guidance;
}

Guidance Follower::tick_with_frame() {
  engage_when_ready();
  return tick(offered_us_);
}

}  // namespace tagalong
