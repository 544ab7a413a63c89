#include "host/link/session.hpp"

#include <csignal>
#include <utility>

#include "host/io/error.hpp"
#include "host/link/deck.hpp"
#include "host/link/dry_run.hpp"

namespace tagalong::link {
namespace {

constexpr double kTick = 0.01;             // s
constexpr double kDronePatience = 10;      // s for its first word
constexpr double kTelemetryPatience = 20;  // s more; a Crazyflie first lists its variables
constexpr size_t kMostUnsaid = 10000;

constexpr const char* kCrazyflieWarning =
    R"(This takes control of the Crazyflie AWAY FROM THE RADIO.
Do it on the ground, with every Crazyradio client disconnected. These keys are then its only controls:

  SPACE  stop and hover      X  cut the motors      L  land      T  take off      F  follow

They travel by Wi-Fi. While that is down, the Crazyflie hovers until its battery is empty.
)";

constexpr const char* kStereocamWarning =
    R"(Paparazzi's follow_me module CANNOT HOVER and has no time-out.
When this program ends or the line is cut, the drone keeps its last lean until the pilot takes over.
)";

void pause() { std::this_thread::sleep_for(seconds(kTick)); }

// A closed pipe or terminal must end the flight in good order, instead of killing the program.
void outlive_the_terminal() {
  (void)std::signal(SIGPIPE, SIG_IGN);
  const auto as_interrupt = [](int) {
    if (!stop_requested()) (void)std::raise(SIGTERM);
  };
  if (std::signal(SIGHUP, as_interrupt) == SIG_IGN) (void)std::signal(SIGHUP, SIG_IGN);
}

// Unlike fmt::print(), it does not throw when the terminal has gone.
void print(const std::string& line) { (void)std::fprintf(stderr, "%s\n", line.c_str()); }

}  // namespace

Session::Session(const Url& url, const FollowSettings& settings, bool dry_run)
    : url_(url),
      dry_run_(dry_run),
      steering_({.url = url,
                 .settings = settings,
                 .send =
                     [this](Bytes bytes, Delivery delivery) {
                       if (line_ != nullptr) line_->send(bytes, delivery);
                     },
                 .say = [this](const std::string& words) { say(words); },
                 .trace = dry_run ? Say([this](const std::string& packet) {
                   say(fmt::format("{:.3f} s: would send {}", now(), packet));
                 })
                                  : Say()}) {
  if (!dry_run) ask_consent();
  outlive_the_terminal();
  const Listener listener{[this](Bytes bytes) {
    return with(
        [&](Steering& steering, double time) { return steering.autopilot().receive(bytes, time); });
  }};
  const auto open = url.platform == Platform::kCrazyflie ? open_deck_channel : open_channel;
  channel_ = (dry_run ? open_dry_channel : open)(url, listener);
  with([&](Steering&, double) { line_ = channel_.get(); });
  thread_ = std::jthread([this](const std::stop_token& stop) {
    for (; !stop.stop_requested(); pause()) control();
  });
}

Session::~Session() {
  with([](Steering& steering, double time) { steering.end(time); });
  while (with([](Steering& steering, double time) { return steering.stopping(time); })) pause();
  stay_while_unpiloted();
  thread_ = {};
  with([&](Steering& steering, double) {
    steering.autopilot().leave();
    line_ = nullptr;
  });
  channel_.reset();
  attend();
}

void Session::ask_consent() {
  const bool by_keys = displaces_pilot(url_.platform);
  if (!by_keys && url_.platform != Platform::kStereocam) return;
  print(by_keys ? kCrazyflieWarning : kStereocamWarning);
  if (!by_keys && is_loopback(url_)) return;
  if (keyboard_.alive()) print("Press Enter to go on, or Ctrl-C to leave it alone.");
  for (; keyboard_.pressed().find_first_of("\r\n") == std::string::npos; pause()) {
    if (stop_requested()) throw Error("{}: left alone", url_.text);
    if (!keyboard_.alive()) throw Error("{}: needs a keyboard; run it in a terminal", url_.text);
  }
}

void Session::say(const std::string& words) {
  if (unsaid_.size() == kMostUnsaid) unsaid_.pop_front();
  unsaid_.push_back(words);
}

void Session::control() {
  const std::string keys = keyboard_.pressed();
  with([&](Steering& steering, double time) {
    keys_lost_ = displaces_pilot(url_.platform) && !dry_run_ && !keyboard_.alive();
    if (stop_requested() || keys_lost_) steering.end(time);
    for (const char key : keys) steering.press(key, time);
    steering.tick(time);
  });
}

bool Session::attend() {
  const auto [words, keys_lost] =
      with([&](Steering&, double) { return std::pair(std::exchange(unsaid_, {}), keys_lost_); });
  for (const std::string& line : words) print(line);
  return !stop_requested() && !keys_lost;
}

bool Session::wait_for_drone() {
  for (const double start = now(); attend(); pause()) {
    const Condition drone =
        with([](Steering& steering, double) { return steering.autopilot().condition(); });
    const double waited = now() - start;
    if (!drone.name.empty()) {
      if (drone.states > 0 || drone.one_way || !drone.fault.empty() ||
          waited > kDronePatience + kTelemetryPatience) {
        return true;
      }
    } else if (waited > kDronePatience) {
      const std::string cause = drone.stranger.empty() ? channel_->trouble() : drone.stranger;
      throw Error("{}: no answer from the drone in {} s{}{}", url_.text, kDronePatience,
                  cause.empty() ? "" : ": ", cause);
    }
  }
  return false;
}

// The keys must go on working for as long as nobody else can fly the drone.
void Session::stay_while_unpiloted() {
  const auto unpiloted = [&] {
    return !dry_run_ &&
           with([](Steering& steering, double) { return steering.autopilot().flies_unpiloted(); });
  };
  if (attend() && unpiloted()) print("It is hovering. L lands, X cuts the motors, Ctrl-C leaves.");
  while (attend() && unpiloted()) pause();
  if (unpiloted())
    print("IT IS STILL FLYING. Run this command again and press L, or land it by the radio.");
}

}  // namespace tagalong::link
