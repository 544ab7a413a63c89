#include <fmt/format.h>

#include <cerrno>
#include <map>
#include <utility>

#include "host/link/crtp.hpp"
#include "host/link/platforms.hpp"
#include "host/link/steps.hpp"

namespace tagalong::link {
namespace {

using crtp::kDegree;
using crtp::kVariables;
using crtp::Topic;

// The log service, with unused variables in front so that a client must look for its own.
class LogService {
 public:
  using Reply = std::function<void(Topic, const Buffer&)>;
  using Values = std::array<float, kVariables.size()>;

  explicit LogService(Reply reply) : reply_(std::move(reply)) {}

  void reset() { blocks_.clear(); }

  void list(uint8_t command, Bytes data) {
    constexpr uint16_t kCount = kUnused + kVariables.size();
    uint16_t id = 0;
    if (command == crtp::kGetInfo) {
      reply_(Topic::kLogContents, packed(command, kCount, 0x7A6A1096U, uint8_t{16}, uint8_t{128}));
    } else if (command == crtp::kGetItem && take(data, id) && id < kCount) {
      std::string name = id < kUnused ? fmt::format("unused.v{}.", id)
                                      : fmt::format("{}.", kVariables[id - kUnused].name);
      std::ranges::replace(name, '.', '\0');
      Buffer item =
          packed(command, id, id < kUnused ? crtp::kFloat : kVariables[id - kUnused].type);
      item.insert(item.end(), name.begin(), name.end());
      reply_(Topic::kLogContents, item);
    }
  }

  void control(uint8_t command, Bytes data) {
    uint8_t block = 0, period = 0, error = 0;
    take(data, block);
    if (command == crtp::kResetLog) {
      reset();
    } else if (command == crtp::kCreateBlock) {
      error = create(block, data);
    } else if (command == crtp::kStartBlock && blocks_.contains(block) && take(data, period)) {
      blocks_[block].every.emplace(0.01 * period);
    } else {
      error = ENOENT;
    }
    reply_(Topic::kLogControl, {command, block, error});
  }

  void report(const Values& values, double time) {
    for (auto& [number, block] : blocks_) {
      if (!block.every || !block.every->due(time)) continue;
      Buffer data = packed(static_cast<uint32_t>(microseconds(time) / 1000 << 8 | number));
      for (const auto& [type, id] : block.variables) {
        const float value = id < kUnused ? 0 : values[id - kUnused];
        if (type == crtp::kFloat) append(data, value);
        if (type == crtp::kUint16) append(data, static_cast<uint16_t>(std::lround(value)));
      }
      reply_(Topic::kLogData, data);
    }
  }

 private:
  static constexpr size_t kUnused = 20;
  static constexpr int kBlockBytes = 26;
  struct Block {
    std::vector<std::pair<uint8_t, uint16_t>> variables;
    std::optional<Every> every;
  };

  uint8_t create(uint8_t number, Bytes data) {
    if (blocks_.contains(number)) return EEXIST;
    Block block;
    int bytes = 0;
    uint8_t type = 0;
    for (uint16_t id = 0; take(data, type, id);) {
      type &= 0x0F;
      if (id >= kUnused + kVariables.size()) return ENOENT;
      if (type != crtp::kFloat && type != crtp::kUint16) return EINVAL;
      bytes += type == crtp::kFloat ? 4 : 2;
      if (bytes > kBlockBytes) return E2BIG;
      block.variables.emplace_back(type, id);
    }
    blocks_[number] = block;
    return 0;
  }

  Reply reply_;
  std::map<uint8_t, Block> blocks_;
};

// A brushed Crazyflie with a Flow deck. If it starts in the air, its high-level commander holds it
// there. A streamed hover set-point is dropped after 0.5 s, and after 2 s the motors stop for good.
class CrazyflieStandIn : public StandIn {
 public:
  CrazyflieStandIn(const Url& url, Send send) : version_(url.protocol), send_(std::move(send)) {}

  void opened() override {
    reader_ = {};
    log_.reset();
  }

  bool receive(Bytes bytes, double time) override {
    reader_.feed(bytes, [&](const cpx::Packet& packet) {
      if (packet.destination != cpx::Node::kStm32) return;
      Bytes data = packet.data;
      uint8_t command = 0, on = 0;
      if (packet.function == cpx::Function::kSystem && take(data, command, on)) {
        if (command == cpx::kBridge) bridged_ = on != 0;
      } else if (packet.function == cpx::Function::kCrtp && bridged_) {
        const std::optional<Topic> topic = crtp::take_topic(data);
        if (topic && take(data, command)) handle(*topic, command, data, time);
      }
    });
    return true;
  }

  FlightCommand fly(const DroneState& drone, double time) override {
    here_ = {drone.position, drone.attitude.yaw};
    if (!std::exchange(started_, true) && drone.position.z > kAirborne) plan(here_, 0, time);
    if (motors_ == Motors::kLanding && time > move_.end) motors_ = Motors::kOff;
    if (motors_ == Motors::kStreamed && time - streamed_ > kCutAfter) motors_ = Motors::kLocked;
    if (motors_run()) ran_ = time;
    if (bridged_) log_.report(values(drone, time), time);

    if (!motors_run()) return {};
    const Waypoint goal = setpoint(time);
    const float up = limited(kPositionGain * (goal.position.z - drone.position.z), kTopSpeed);
    if (motors_ == Motors::kStreamed) {
      const FlightCommand flown = time - streamed_ > kLevelAfter ? FlightCommand() : hover_;
      return {flown.forward, flown.left, up, flown.yaw_rate};
    }
    const FlightCommand wanted =
        command_for(drone, kPositionGain * (level(goal.position) - level(drone.position)), up,
                    kYawGain * wrapped(goal.yaw - drone.attitude.yaw));
    return {limited(wanted.forward, kTopSpeed), limited(wanted.left, kTopSpeed), up,
            wanted.yaw_rate};
  }

  std::string mode() const override {
    constexpr std::array kNames{"motors off", "flying", "landing", "streamed", "locked"};
    return kNames.at(static_cast<size_t>(motors_));
  }

  bool motors_run() const override { return motors_ != Motors::kOff && motors_ != Motors::kLocked; }

 private:
  enum class Motors { kOff, kPlanned, kLanding, kStreamed, kLocked };
  struct Move {
    Waypoint from, to;
    double start = 0, end = 0;
  };

  static constexpr double kLevelAfter = 0.5, kCutAfter = 2, kStillFlyingFor = 2;  // s
  static constexpr float kPositionGain = 2, kYawGain = 6, kTopSpeed = 1.1F;
  static constexpr float kAirborne = 0.2F;

  void reply(Topic topic, const Buffer& data) {
    send_(crtp::encode(cpx::Node::kHost, topic, data), Delivery::kQueued);
  }

  void handle(Topic topic, uint8_t command, Bytes data, double time) {
    if (topic == Topic::kLogContents) return log_.list(command, data);
    if (topic == Topic::kLogControl) return log_.control(command, data);
    if (topic == Topic::kVersion && command == crtp::kGetProtocol)
      return reply(topic, packed(command, version_));
    if (topic == Topic::kHighLevel)
      return reply(topic, {command, 0, 0, on_high_level(command, data, time)});
    if (topic == Topic::kSetpoint) return on_setpoint(command, data, time);
    if (topic == Topic::kSetpointControl && motors_ == Motors::kStreamed) motors_ = Motors::kOff;
    const bool supervises = topic == Topic::kLocalization ||
                            (topic == Topic::kSupervisor && version_ >= crtp::kHasSupervisorPort);
    if (supervises && command == crtp::kEmergencyStop) motors_ = Motors::kLocked;
  }

  // Returns an errno.
  uint8_t on_high_level(uint8_t command, Bytes data, double time) {
    if (motors_ == Motors::kLocked || motors_ == Motors::kStreamed) return EBUSY;
    uint8_t group = 0, relative = 0, flag = 0;
    float duration = 0, yaw = 0;
    Waypoint goal = motors_run() ? setpoint(time) : here_;
    Vector3& to = goal.position;
    if (command == crtp::kStop) {
      motors_ = Motors::kOff;
    } else if (command == crtp::kTakeOff || command == crtp::kLand) {
      if (command == crtp::kTakeOff ? motors_run() : motors_ == Motors::kLanding) return EPERM;
      if (!take(data, group, to.z, yaw, flag, duration) || !plan(goal, duration, time))
        return EINVAL;
      if (command == crtp::kLand) motors_ = Motors::kLanding;
    } else if (command == crtp::kGoTo || (command == crtp::kGoTo2 && version_ >= crtp::kHasGoTo2)) {
      if (!take(data, group, relative) || relative != 0) return EINVAL;
      if (command == crtp::kGoTo2) take(data, flag);
      if (!take(data, to.x, to.y, to.z, goal.yaw, duration) || !plan(goal, duration, time))
        return EINVAL;
      was_steered_ = true;
    } else {
      return ENOEXEC;
    }
    return 0;
  }

  void on_setpoint(uint8_t type, Bytes data, double time) {
    constexpr uint8_t kLegacyHover = 5, kHover = 10;
    constexpr int kHasHover = 9;
    if (motors_ == Motors::kLocked) return;
    Waypoint goal = here_;
    float turn = 0;
    const bool known = type == kLegacyHover || (type == kHover && version_ >= kHasHover);
    if (!known || !take(data, hover_.forward, hover_.left, turn, goal.position.z) ||
        !(std::abs(hover_.forward) + std::abs(hover_.left) + std::abs(turn) < 1000) ||
        !plan(goal, 0, time)) {
      motors_ = Motors::kOff;
      return;
    }
    hover_.yaw_rate = (type == kHover ? turn : -turn) * kDegree;
    motors_ = Motors::kStreamed;
    streamed_ = time;
    was_steered_ = true;
  }

  bool plan(const Waypoint& goal, float duration, double time) {
    const Vector3& to = goal.position;
    if (!(length(level(to)) + std::abs(to.z) + std::abs(goal.yaw) + std::abs(duration) < 1e4F))
      return false;
    move_ = {motors_run() ? setpoint(time) : here_, goal, time, time + duration};
    motors_ = Motors::kPlanned;
    return true;
  }

  Waypoint setpoint(double time) const {
    if (time >= move_.end) return move_.to;
    const auto share = static_cast<float>((time - move_.start) / (move_.end - move_.start));
    const float eased = share * share * (3 - 2 * share);
    const Vector3 &from = move_.from.position, &to = move_.to.position;
    return {{std::lerp(from.x, to.x, eased), std::lerp(from.y, to.y, eased),
             std::lerp(from.z, to.z, eased)},
            move_.from.yaw + eased * wrapped(move_.to.yaw - move_.from.yaw)};
  }

  LogService::Values values(const DroneState& drone, double time) const {
    int info = motors_ == Motors::kLocked ? crtp::kLocked : crtp::kArmed | crtp::kCanFly;
    if (motors_ != Motors::kLocked && time - ran_ < kStillFlyingFor) info |= crtp::kFlying;
    if (motors_run() && motors_ != Motors::kStreamed && version_ >= crtp::kHasPlannerInfo)
      info |= crtp::kPlannerActive;
    constexpr float kNoise = 1e-5F;  // m; a real estimate is never exactly zero
    const auto [roll, pitch, yaw] = drone.attitude;
    const float charge = drone.battery < 0 ? 1 : drone.battery;
    return {drone.position.x + kNoise,
            drone.position.y,
            drone.position.z,
            roll / kDegree,
            -pitch / kDegree,
            wrapped(yaw) / kDegree,
            static_cast<float>(info),
            drone.velocity.x,
            drone.velocity.y,
            drone.velocity.z,
            std::lerp(crtp::kEmptyVolts, crtp::kFullVolts, charge)};
  }

  int32_t version_;
  Send send_;
  cpx::Reader reader_;
  LogService log_{std::bind_front(&CrazyflieStandIn::reply, this)};
  bool bridged_ = false;
  bool started_ = false;
  Motors motors_ = Motors::kOff;
  Waypoint here_;
  Move move_;
  FlightCommand hover_;
  double streamed_ = kNever;
  double ran_ = kNever;
};

}  // namespace

std::unique_ptr<StandIn> make_crazyflie_stand_in(const Url& url, Send send) {
  return std::make_unique<CrazyflieStandIn>(url, std::move(send));
}

}  // namespace tagalong::link
