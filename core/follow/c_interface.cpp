#include "core/follow/c_interface.hpp"

#include "core/follow/box_perceiver.hpp"
#include "core/follow/person_perceiver.hpp"
#include "core/follow/witness.hpp"
#include "core/network/pose_perceiver.hpp"
#include "core/trackers/detector_start.hpp"
#include "core/trackers/kcf.hpp"
#include "core/trackers/pocket.hpp"
#include "core/trackers/struck.hpp"

using namespace tagalong;

// Placement without <new>, which some toolchains lack.
struct InWorkspace {
  void* memory;
};
inline void* operator new(size_t /*bytes*/, InWorkspace place) { return place.memory; }

struct tagalong_follower {
  Camera camera;
  Follower follower;
  Sighting sighting;
  int64_t tick_us = 0;
  bool engages_itself = true;
  DetectorStart detector_start;
  BoxTaker* box_taker = nullptr;
  Perceiver* perceiver = nullptr;
};

namespace {

// Sets objects up in the workspace, or only counts what they need, and keeps the first refusal.
class Assembly {
 public:
  Assembly(const tagalong_config& wanted, Arena& arena, tagalong_follower& target)
      : config(wanted), parts(target), arena_(arena) {}

  template <class Object, class... Arguments>
  Object* add(const Arguments&... arguments) {
    Object stand_in;
    void* memory = arena_.take<Object>(1);
    Object* object = memory != nullptr ? new (InWorkspace{memory}) Object : nullptr;
    note((object != nullptr ? *object : stand_in).init(arguments..., arena_));
    return object;
  }

  bool note(Status result) {
    if (status.ok()) status = result;
    return result.ok();
  }

  const tagalong_config& config;
  tagalong_follower& parts;
  Status status;

 private:
  Arena& arena_;
};

RangeSettings range_of(const tagalong_config& config, float detected_height, float given_height,
                       bool fixed_scale) {
  return {detected_height,
          given_height,
          config.distance,
          {config.stereo_baseline, config.stereo_offset_x, config.stereo_offset_y},
          fixed_scale};
}

void add_range(Assembly& assembly, Tracker* tracker, float detected_height, float given_height,
               bool fixed_scale) {
  const RangeSettings range = range_of(assembly.config, detected_height, given_height, fixed_scale);
  tagalong_follower& parts = assembly.parts;
  parts.perceiver = parts.box_taker = assembly.add<BoxPerceiver>(tracker, parts.camera, range);
}

PocketTracker* add_detector(Assembly& assembly, PocketModel& model, bool shipped = false) {
  const tagalong_config& config = assembly.config;
  const Status status = config.model != nullptr && !shipped
                            ? model.read(config.model, config.model_bytes)
                            : model.read(kShippedPocketModel, kShippedPocketModelSize);
  if (!assembly.note(status)) return nullptr;
  auto* detector = assembly.add<PocketTracker>(model, PocketSettings());
  const uint8_t unread = 0;
  if (detector != nullptr)
    assembly.note(detector->check({&unread, config.camera.width, config.camera.height}));
  return detector;
}

void assemble_pocket(Assembly& assembly) {
  PocketModel model;
  PocketTracker* detector = add_detector(assembly, model);
  // Its boxes are the detector's, even after a start from another.
  add_range(assembly, detector, model.header.box_height, model.header.box_height,
            model.header.hidden_units == 0);
}

template <class Adaptive, class Settings>
void assemble_adaptive(Assembly& assembly, const Settings& settings) {
  Tracker* tracker = assembly.add<Adaptive>(settings);
  PocketModel model;
  if (assembly.config.starts_from_box == 0) {
    PocketTracker* detector = add_detector(assembly, model);
    if (detector != nullptr && tracker != nullptr)
      assembly.parts.detector_start = DetectorStart(*detector, *tracker);
    tracker = &assembly.parts.detector_start;
  }
  add_range(assembly, tracker, model.header.box_height, assembly.config.box_height, false);
}

void assemble_pose(Assembly& assembly) {
  network::Model model;
  if (!assembly.note(model.open(assembly.config.model, assembly.config.model_bytes))) return;
  Perceiver* pose =
      assembly.add<network::PosePerceiver>(model, assembly.parts.camera, network::ParallelFor());
  PocketModel witness;
  assembly.parts.perceiver =
      assembly.add<WitnessedPerceiver>(pose, add_detector(assembly, witness, true));
}

void assemble_person(Assembly& assembly) {
  const tagalong_config& config = assembly.config;
  network::PersonModel model;
  if (!assembly.note(config.model != nullptr
                         ? model.open(config.model, config.model_bytes)
                         : model.open(kShippedPersonModel, kShippedPersonModelSize)))
    return;
  const PersonSettings settings{
      config.person_height, PersonSettings::forget_time(config.lost_timeout),
      range_of(config, 0, config.box_height, false), config.box_height > 0};
  tagalong_follower& parts = assembly.parts;
  parts.perceiver = parts.box_taker = assembly.add<PersonPerceiver>(model, parts.camera, settings);
}

void assemble_nothing(Assembly& /*assembly*/) {}
void assemble_kcf(Assembly& assembly) { assemble_adaptive<Kcf>(assembly, KcfSettings()); }
void assemble_kcf_pocket(Assembly& assembly) {
  assemble_adaptive<Kcf>(assembly, KcfSettings::pocket());
}
void assemble_struck(Assembly& assembly) { assemble_adaptive<Struck>(assembly, StruckSettings()); }

}  // namespace

struct tagalong_perceiver {
  void (*assemble)(Assembly&);
};
const tagalong_perceiver tagalong_person{assemble_person};
const tagalong_perceiver tagalong_pocket{assemble_pocket};
const tagalong_perceiver tagalong_kcf{assemble_kcf};
const tagalong_perceiver tagalong_kcf_pocket{assemble_kcf_pocket};
const tagalong_perceiver tagalong_struck{assemble_struck};
const tagalong_perceiver tagalong_pose{assemble_pose};
const tagalong_perceiver tagalong_external{assemble_nothing};

namespace {

// Calls `pair` on each setting and its twin in the C structure.
template <class Settings, class Config, class Pair>
void each_setting(Settings& settings, Config& config, Pair pair) {
  pair(settings.distance, config.distance);
  pair(settings.max_speed, config.max_speed);
  pair(settings.max_climb, config.max_climb);
  pair(settings.max_acceleration, config.max_acceleration);
  pair(settings.max_yaw_rate, config.max_yaw_rate);
  pair(settings.mode, config.mode);
  pair(settings.height, config.height);
  pair(settings.orbit_speed, config.orbit_speed);
  pair(settings.camera_pitch, config.camera_pitch);
  pair(settings.position_gain, config.position_gain);
  pair(settings.yaw_gain, config.yaw_gain);
  pair(settings.min_distance, config.min_distance);
  pair(settings.escape_acceleration, config.escape_acceleration);
  pair(settings.max_blind, config.max_blind);
  pair(settings.floor, config.floor);
  pair(settings.ceiling, config.ceiling);
  pair(settings.max_radius, config.max_radius);
  pair(settings.lost_timeout, config.lost_timeout);
  pair(settings.low_battery, config.low_battery);
  pair(settings.on_lost, config.on_lost);
  pair(settings.on_low_battery, config.on_low_battery);
  pair(settings.confirm_frames, config.confirm_frames);
  pair(settings.require_position, config.require_position);
  pair(settings.fence.x_min, config.fence[0]);
  pair(settings.fence.x_max, config.fence[1]);
  pair(settings.fence.y_min, config.fence[2]);
  pair(settings.fence.y_max, config.fence[3]);
}

template <class To, class From>
void convert(To& to, From from) {
  to = static_cast<To>(from);
}

FollowSettings settings_of(const tagalong_config& config) {
  FollowSettings settings;
  each_setting(settings, config, [](auto& setting, auto twin) { convert(setting, twin); });
  return settings;
}

Vector3 vector_of(const float* numbers) { return {numbers[0], numbers[1], numbers[2]}; }

tagalong_result result_of(const Sighting& sighting, const Guidance& guidance) {
  const Box& box = sighting.box;
  const FlightCommand& command = guidance.command;
  return {static_cast<int>(guidance.state),
          sighting.found ? 1 : 0,
          sighting.confidence,
          {box.x, box.y, box.width, box.height},
          sighting.bearing(),
          sighting.range(),
          sighting.has_facing ? sighting.facing : __builtin_nanf(""),
          command.forward,
          command.left,
          command.up,
          command.yaw_rate,
          name_of(guidance.reason),
          static_cast<int>(guidance.request),
          guidance.engaged ? 1 : 0};
}

Status assemble_into(tagalong_follower& parts, const tagalong_config* config, Arena& arena) {
  const tagalong_camera& camera = config->camera;
  const float* lens = camera.distortion;
  parts.camera = {camera.width, camera.height, camera.fx, camera.fy, camera.cx, camera.cy,
                  lens[0],      lens[1],       lens[2],   lens[3],   lens[4]};

  Assembly assembly(*config, arena, parts);
  if ((config->perceiver == &tagalong_external || assembly.note(parts.camera.check())) &&
      assembly.note(parts.follower.init(settings_of(*config))))
    config->perceiver->assemble(assembly);
  assembly.note(arena.status());
  return assembly.status;
}

// Never inlined, so that its follower is not on the stack while a real one is made.
__attribute__((noinline)) Status count_only(const tagalong_config* config, Arena& arena) {
  tagalong_follower stand_in;
  return assemble_into(stand_in, config, arena);
}

Status assemble(const tagalong_config* config, Arena& arena, tagalong_follower** result) {
  if (config == nullptr || config->perceiver == nullptr)
    return Status::refused("no perceiver is configured");
  void* memory = arena.take<tagalong_follower>(1);
  if (memory == nullptr) return count_only(config, arena);
  auto* parts = new (InWorkspace{memory}) tagalong_follower;
  const Status status = assemble_into(*parts, config, arena);
  if (status.ok()) *result = parts;
  return status;
}

Frame view_of(const tagalong_follower* follower, const tagalong_frame* frame) {
  if (follower == nullptr || frame == nullptr) return {};
  return tagalong::view_of(*frame, follower->camera.width, follower->camera.height);
}

constexpr const char* kNull = "an argument is null";
constexpr const char* kBadFrame = "the follower or frame is null, or its format or stride is wrong";

}  // namespace

Follower& tagalong::follower_of(tagalong_follower& follower) { return follower.follower; }
Perceiver& tagalong::perceiver_of(tagalong_follower& follower) { return *follower.perceiver; }

Frame tagalong::view_of(const tagalong_frame& frame, int width, int height) {
  if (!math::within<int>(frame.format, TAGALONG_GREY, TAGALONG_STEREO_PAIR)) return {};
  return view_frame(frame.pixels, width, height, frame.stride,
                    static_cast<PixelFormat>(frame.format));
}

tagalong_config tagalong_default_config(const tagalong_perceiver* perceiver, int width, int height,
                                        float degrees_across) {
  const float half_angle = degrees_across * math::kPi / 360;
  const float focal = 0.5F * width * math::cos(half_angle) / math::sin(half_angle);
  const FollowSettings defaults;
  tagalong_config config{};
  config.perceiver = perceiver;
  config.person_height = network::kNominalHeight;
  config.camera = {width, height, focal, focal, 0.5F * width, 0.5F * height, {}};
  each_setting(defaults, config, [](auto setting, auto& twin) { convert(twin, setting); });
  return config;
}

size_t tagalong_workspace_bytes(const tagalong_config* config) {
  Arena sizing;
  tagalong_follower* none = nullptr;
  (void)assemble(config, sizing, &none);
  return sizing.needed();
}

const char* tagalong_create(const tagalong_config* config, void* workspace, size_t bytes,
                            tagalong_follower** follower) {
  if (follower == nullptr) return "there is nowhere to put the follower";
  *follower = nullptr;
  Arena arena(workspace, bytes);
  return assemble(config, arena, follower).reason();
}

const char* tagalong_start(tagalong_follower* follower, const tagalong_frame* frame,
                           tagalong_box box) {
  const Frame view = view_of(follower, frame);
  if (!view.image.valid()) return kBadFrame;
  if (follower->box_taker == nullptr) return "this perceiver takes no box";
  follower->follower.drop_person();
  return follower->box_taker->start(view.image, {box.x, box.y, box.width, box.height}).reason();
}

const char* tagalong_add_state(tagalong_follower* follower, const tagalong_state* state) {
  if (follower == nullptr || state == nullptr) return kNull;
  follower->follower.add_state({state->time_us,
                                {state->roll, state->pitch, state->yaw},
                                state->has_position != 0,
                                vector_of(state->position),
                                state->has_velocity != 0,
                                vector_of(state->velocity),
                                state->has_battery != 0 ? state->battery : -1});
  return nullptr;
}

const char* tagalong_add_frame(tagalong_follower* follower, const tagalong_frame* frame) {
  Frame view = view_of(follower, frame);
  if (!view.image.valid()) return kBadFrame;
  if (follower->perceiver == nullptr) return "no perceiver is configured";
  view.time_us = frame->time_us;
  follower->sighting = follower->follower.add_frame(*follower->perceiver, view);
  return nullptr;
}

const char* tagalong_add_sighting(tagalong_follower* follower, const tagalong_sighting* sighting) {
  if (follower == nullptr || sighting == nullptr) return kNull;
  if (!math::within<int>(sighting->range_source, 0, TAGALONG_RANGE_FROM_NETWORK) ||
      !math::within(sighting->other_count, 0, kMaxOthers))
    return "the sighting's range source or count of others is wrong";
  Sighting& seen = follower->sighting;
  seen = {sighting->found != 0,
          sighting->confidence,
          {},
          vector_of(sighting->position),
          static_cast<RangeSource>(sighting->range_source),
          math::is_finite(sighting->facing),
          sighting->facing,
          sighting->other_count,
          {}};
  for (int other = 0; other < seen.other_count; ++other)
    seen.others[other] = vector_of(sighting->others[other]);
  follower->follower.add_sighting(seen, sighting->time_us);
  return nullptr;
}

const char* tagalong_tick(tagalong_follower* follower, int64_t now_us, tagalong_result* result) {
  if (result == nullptr) return kNull;
  *result = result_of({}, {});
  if (follower == nullptr) return kNull;
  follower->tick_us = now_us;
  *result = result_of(follower->sighting, follower->follower.tick(now_us));
  return nullptr;
}

const char* tagalong_step(tagalong_follower* follower, const tagalong_frame* frame,
                          tagalong_result* result) {
  if (result == nullptr) return kNull;
  const char* refusal = tagalong_add_frame(follower, frame);
  if (follower != nullptr && refusal != nullptr) {
    follower->sighting = {};
    follower->follower.drop_person();
  }
  if (follower == nullptr) return tagalong_tick(follower, 0, result);
  if (follower->engages_itself) follower->follower.engage_when_ready();
  (void)tagalong_tick(follower, refusal == nullptr ? frame->time_us : follower->tick_us, result);
  return refusal;
}

const char* tagalong_engage(tagalong_follower* follower) {
  if (follower == nullptr) return kNull;
  const Reason refusal = follower->follower.engage();
  return refusal == Reason::kNone ? nullptr : explain(refusal);
}

void tagalong_disengage(tagalong_follower* follower) {
  if (follower == nullptr) return;
  follower->engages_itself = false;
  follower->follower.disengage();
}
