#include <csignal>
#include <fstream>
#include <opencv2/imgproc.hpp>
#include <thread>

#include "bench/benchmark.hpp"
#include "bench/support/child.hpp"
#include "bench/support/drawn_walk.hpp"
#include "host/io/error.hpp"
#include "host/link/deck.hpp"
#include "host/link/stand_in.hpp"
#include "host/report/quantile.hpp"

namespace tagalong::bench {
namespace {

constexpr int kFramesInAnHour = 30 * 3600;
constexpr int kTimedFrames = 1800;
constexpr int kPictures = 120;

// The AI-deck and ArduPilot, for a `follow` in another process.
class Drone {
 public:
  Drone() {
    const DrawnWalk walk;
    for (int i = 0; i < kPictures; ++i) {
      cv::Mat picture;
      cv::resize(walk.frame(std::min(i, kPictures - i)), picture, {324, 244});
      pictures_.push_back(link::cpx::encode(link::image_of(picture, /*jpeg=*/false)));
    }
    const link::Url url = link::parse_url("mavlink+udpin://" + autopilot + "?autopilot=ardupilot",
                                          link::Side::kDrone);
    stand_in_ = link::make_stand_in(
        url, [this](link::Bytes bytes, link::Delivery delivery) { line_->send(bytes, delivery); });
    line_ = link::open_channel(url, {[this](link::Bytes bytes) {
                                 constexpr size_t kId = 7, kSetpoint = 84;
                                 if (bytes[kId] == kSetpoint) commands_.put(link::now());
                                 const std::scoped_lock lock(mutex_);
                                 return stand_in_->receive(bytes, link::now());
                               }});
    deck_ = link::open_channel(link::parse_url("aideck+tcpin://" + camera, link::Side::kDrone),
                               {[](link::Bytes) { return true; }});
  }

  // Sends a frame, and returns the seconds until a command comes.
  double exchange() {
    {
      const std::scoped_lock lock(mutex_);
      stand_in_->fly({.has_position = true, .position = {0, 0, 1.5F}}, link::now());
    }
    commands_.take(0);
    const double sent = link::now();
    deck_->send(pictures_[frames_++ % kPictures], link::Delivery::kQueued);
    constexpr double kPatience = 0.04;  // s; after 0.05 a command comes without a frame
    return commands_.take(kPatience).value_or(sent + kPatience) - sent;
  }

  const std::string autopilot = free_address();
  const std::string camera = free_address();

 private:
  std::vector<link::Buffer> pictures_;
  size_t frames_ = 0;
  std::mutex mutex_;
  link::Newest<double> commands_;
  std::unique_ptr<link::StandIn> stand_in_;
  std::unique_ptr<link::Channel> line_;
  std::unique_ptr<link::Channel> deck_;
};

// Of all its threads.
double processor_seconds(const Child& child) {
  clockid_t clock = 0;
  timespec time{};
  clock_getcpuclockid(child.id(), &clock);
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double resident_mib(const Child& child) {
  double total_pages = 0, resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", child.id())) >> total_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

Figures measure() {
  Drone drone;
  const std::string program = TAGALONG_BUILD_DIR "/bin/tagalong";
  Child follow({program, "follow", "aideck+tcp://" + drone.camera, "--camera", "stereoboard",
                "--link", "mavlink+udp://" + drone.autopilot, "--log", "/dev/null"});
  const bool following = eventually([&] {
    drone.exchange();
    return follow.err().find("Following.") != std::string::npos;
  });
  if (!following) throw Error("`follow` did not engage:\n{}", follow.err());

  std::vector<double> latencies, work;
  for (int i = 0; i < kTimedFrames; ++i) {
    const double before = processor_seconds(follow);
    latencies.push_back(drone.exchange());
    std::this_thread::sleep_for(link::seconds(std::max(0.0, 1 / 30.0 - latencies.back())));
    // After the pause, so that it counts all of the period's work: telemetry, ticks and the log
    // too.
    work.push_back(processor_seconds(follow) - before);
  }
  const double early = resident_mib(follow);
  for (int i = kTimedFrames; i < kFramesInAnHour; ++i) drone.exchange();
  const double late = resident_mib(follow);
  follow.signal(SIGINT);
  if (follow.status() != 0) throw Error("`follow` failed:\n{}", follow.err());
  const std::string said = follow.err();
  return {{"latency_median_ms", 1000 * quantile(latencies, 0.5)},
          {"latency_p99_ms", 1000 * quantile(latencies, 0.99)},
          {"processor_median_ms", 1000 * quantile(work, 0.5)},
          {"processor_p99_ms", 1000 * quantile(work, 0.99)},
          {"frames", std::stoi(said.substr(said.rfind('\n', said.size() - 2) + 1))},
          {"memory_after_a_minute_mib", early},
          {"memory_after_an_hour_mib", late}};
}

const Benchmark benchmark("host", "link", measure);

}  // namespace
}  // namespace tagalong::bench
