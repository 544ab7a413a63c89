#include "host/link/serve.hpp"

#include <deque>
#include <thread>

#include "host/follow/flight_log.hpp"
#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/interrupt.hpp"
#include "host/io/json_text.hpp"
#include "host/link/deck.hpp"
#include "host/link/keyboard.hpp"
#include "host/link/stand_in.hpp"
#include "host/sim/simulation.hpp"

namespace tagalong::link {
namespace {

constexpr double kTick = 0.005;       // s
constexpr double kLongestStep = 0.1;  // s; on a busy computer the simulation slows down instead

bool has_camera(const Url& url) {
  return url.platform == Platform::kAideck || url.platform == Platform::kCrazyflie;
}

bool has_autopilot(const Url& url) { return url.platform != Platform::kAideck; }

// The one of `urls` that fits, if any.
std::optional<Url> only(const std::vector<Url>& urls, bool (*fits)(const Url&), const char* kind) {
  if (std::ranges::count_if(urls, fits) > 1) throw UsageError("--serve takes only one {}", kind);
  const auto found = std::ranges::find_if(urls, fits);
  return found == urls.end() ? std::nullopt : std::optional(*found);
}

class Server {
 public:
  Server(const std::optional<Url>& autopilot, const std::optional<Url>& camera,
         Simulation& simulation)
      : simulation_(simulation), frames_(1 / simulation.scenario().camera.fps) {
    if (autopilot) {
      // Until the channel exists, the stand-in must not be asked to answer.
      const std::scoped_lock lock(mutex_);
      stand_in_ = make_stand_in(*autopilot, [this](Bytes bytes, Delivery delivery) {
        if (line_ != nullptr) line_->send(bytes, delivery);
      });
      autopilot_ = open_channel(*autopilot, {[this](Bytes bytes) {
                                               const std::scoped_lock inside(mutex_);
                                               return stand_in_->receive(bytes, now());
                                             },
                                             [this] {
                                               const std::scoped_lock inside(mutex_);
                                               stand_in_->opened();
                                             }});
      line_ = autopilot_.get();
    }
    if (!camera) return;
    if (!has_autopilot(*camera)) own_camera_ = open_channel(*camera, {[](Bytes) { return true; }});
    camera_ = own_camera_ ? own_camera_.get() : autopilot_.get();
    jpeg_ = camera->frames == "jpeg";
  }

  ~Server() {
    const std::scoped_lock lock(mutex_);
    line_ = nullptr;
  }

  void advance(double elapsed, const std::string& keys) {
    move(elapsed);
    if (stand_in_) {
      const std::scoped_lock lock(mutex_);
      if (std::ranges::count(keys, 'p') % 2 == 1) stand_in_->pilot_has_control ^= true;
      command_ = stand_in_->fly(simulation_.odometry(), now());
      simulation_.drone().set_motors(stand_in_->motors_run());
      started_ = stand_in_->was_steered();
      mode_ = stand_in_->mode();
    }
    nearest_ = std::min(nearest_, simulation_.nearest_person());
    if (camera_ != nullptr) film();
  }

  nlohmann::ordered_json truth() const {
    const Quadrotor& drone = simulation_.drone();
    const auto distance = [](float metres) {
      return std::isfinite(metres) ? nlohmann::ordered_json(brief(metres))
                                   : nlohmann::ordered_json();
    };
    return {{"time", brief(simulation_.time())},
            {"mode", mode_},
            {"position", brief(drone.pose().position)},
            {"yaw", brief(drone.pose().attitude.yaw)},
            {"speed", brief(length(level(drone.velocity())))},
            {"distance", distance(simulation_.nearest_person())},
            {"min_distance", distance(nearest_)},
            {"touches_room", simulation_.touches_room()}};
  }

  std::string truth_in_words() const {
    const Viewpoint pose = simulation_.drone().pose();
    return fmt::format(
        "{:6.1f} s  {:<10} at {:.2f}, {:.2f}, {:.2f} m, yaw {:.2f}; {:.2f} m from a "
        "person, {:.2f} at the least\n",
        simulation_.time(), mode_, pose.position.x, pose.position.y, pose.position.z,
        pose.attitude.yaw, simulation_.nearest_person(), nearest_);
  }

 private:
  void move(double elapsed) {
    if (started_ || !stand_in_) return simulation_.step(command_, elapsed);
    const int steps = static_cast<int>(std::ceil(elapsed / kTick));
    for (int done = 0; done < steps; ++done)
      simulation_.drone().advance(command_, static_cast<float>(elapsed / steps));
  }

  void film() {
    if (frames_.due(now()) && simulation_.delivers_frame()) {
      const double due = now() + simulation_.scenario().camera.delay;
      delayed_.emplace_back(due, cpx::encode(image_of(simulation_.capture().pixels, jpeg_)));
    }
    for (; !delayed_.empty() && delayed_.front().first <= now(); delayed_.pop_front())
      camera_->send(delayed_.front().second, Delivery::kPerishable);
  }

  Simulation& simulation_;
  FlightCommand command_;
  bool started_ = false;
  std::string mode_ = "hovering";
  float nearest_ = INFINITY;
  Every frames_;
  bool jpeg_ = false;
  std::deque<std::pair<double, Buffer>> delayed_;

  std::mutex mutex_;
  std::unique_ptr<StandIn> stand_in_;
  Channel* line_ = nullptr;  // null from when `autopilot_` begins to close
  Channel* camera_ = nullptr;
  std::unique_ptr<Channel> autopilot_;
  std::unique_ptr<Channel> own_camera_;
};

}  // namespace

void serve(const std::vector<Url>& urls, Scenario scenario, const Assets& assets, uint64_t seed,
           bool json) {
  const std::optional<Url> autopilot = only(urls, has_autopilot, "autopilot");
  const std::optional<Url> camera = only(urls, has_camera, "camera");
  const bool piloted = autopilot && autopilot->platform != Platform::kCrazyflie;
  if (autopilot && !piloted) scenario.drone.start.z = 0;
  Simulation simulation(std::move(scenario), assets, seed);
  const GracefulStop until_interrupted;
  Keyboard keyboard;
  Server server(autopilot, camera, simulation);
  fmt::print(stderr, "Serving until Ctrl-C.{}\n",
             piloted ? " P has the pilot take over, and hand back." : "");

  Output output({});
  Every reports(0.5);
  for (double last = now(); !stop_requested(); std::this_thread::sleep_for(seconds(kTick))) {
    const double time = now();
    server.advance(std::min(time - std::exchange(last, time), kLongestStep), keyboard.pressed());
    if (!reports.due(time)) continue;
    output.write(json ? json_text(server.truth(), -1) : server.truth_in_words());
    output.flush();
  }
}

}  // namespace tagalong::link
