// The links in real time, between processes on loopback. tests/link has their logic.
#include <csignal>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "bench/support/child.hpp"
#include "bench/support/drawn_walk.hpp"
#include "host/io/csv.hpp"
#include "host/io/images.hpp"
#include "host/link/deck.hpp"
#include "host/link/stand_in.hpp"
#include "tests/support/host.hpp"

namespace tagalong::test {
namespace {

using bench::Child;
using bench::eventually;
using bench::free_address;
using nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

const std::string kProgram = TAGALONG_BUILD_DIR "/bin/tagalong";
constexpr Vector3 kAheadAndLeft{1.9F, 0.45F, 0};

bool says(Child& child, const std::string& words) {
  const auto said = [&] { return child.err().find(words) != std::string::npos; };
  eventually([&] { return said() || !child.running(); });
  return said();
}

// The last whole line of standard output.
json latest(const Child& child) {
  const std::string text = child.out();
  const std::string lines = text.substr(0, text.rfind('\n') + 1);
  if (lines.empty()) return {};
  return json::parse(lines.substr(lines.rfind('\n', lines.size() - 2) + 1));
}

// A simulated drone with a person ahead and to its left, and the command that follows them.
class Rehearsal {
 public:
  Rehearsal(std::string served, std::string link)
      : served_(std::move(served)), link_(std::move(link)) {
    write_file(scratch_ / "left.toml", R"(
      [drone]
      at = [0, 0]
      gusts = 0
      drift = 0
      [camera]
      model = "stereoboard"
      fps = 15
      [[person]]
      at = [1.9, 0.6]
      height = 1.65
    )");
    const bool one_deck = link_.starts_with("crazyflie");
    camera_ = one_deck ? link_.substr(link_.find("://") + 3) : free_address();
    start_sim();
  }

  void start_sim() {
    Words command{kProgram,  "sim",  scratch_ / "left.toml", "--json", "--seed", "2",
                  "--serve", served_};
    if (!link_.starts_with("crazyflie"))
      command.insert(command.end(), {"--serve", "aideck+tcpin://" + camera_});
    sim.emplace(command);
    EXPECT_TRUE(says(*sim, "Serving")) << sim->err();
  }

  void start(const std::string& verb, const Words& options) {
    Words command{kProgram, verb, "aideck+tcp://" + camera_, "--link", link_};
    command.insert(command.end(), options.begin(), options.end());
    companion.emplace(command);
  }

  void follow() { start("follow", {"--tracker", "pocket", "--distance", "1.2"}); }

  // Whether the simulator's truth comes to satisfy `condition`, while `key` is pressed.
  bool reaches(const std::function<bool(const json&)>& condition, const char* key = "") {
    return eventually([&] {
      companion->press(key);
      const json truth = latest(*sim);
      return !truth.is_null() && condition(truth);
    });
  }

  std::optional<Child> sim, companion;

 private:
  Scratch scratch_;
  std::string served_, link_, camera_;
};

bool went_forward_and_left(const json& truth) {
  return truth["position"][0] > 0.25 && truth["yaw"] > 0.1;
}
bool hovers(const json& truth) { return truth["speed"] < 0.03 && truth["position"][2] > 0.5; }

void expect_a_flight_that_ends_in_a_hover(Rehearsal& flight) {
  flight.follow();
  ASSERT_TRUE(flight.reaches(went_forward_and_left)) << flight.companion->err();
  flight.companion->signal(SIGINT);
  EXPECT_EQ(flight.companion->status(), 0);
  EXPECT_THAT(flight.companion->err(), HasSubstr("Pre-flight check"));
  EXPECT_TRUE(flight.reaches(hovers));
  EXPECT_GT(latest(*flight.sim)["min_distance"], 0.5);
}

TEST(ClosedLoop, Px4OverUdp) {
  const std::string address = free_address();
  Rehearsal flight("mavlink+udpin://" + address, "mavlink+udp://" + address);
  expect_a_flight_that_ends_in_a_hover(flight);
}

TEST(ClosedLoop, ArduPilotOverASerialLine) {
  const bench::Terminal drone, companion;
  const std::jthread cable([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(link::seconds(0.005))) {
      drone.write(companion.read());
      companion.write(drone.read());
    }
  });
  Rehearsal flight("mavlink+serial://" + drone.device() + "?autopilot=ardupilot",
                   "mavlink+serial://" + companion.device());
  expect_a_flight_that_ends_in_a_hover(flight);
}

TEST(ClosedLoop, PaparazziWhichSendsFirst) {
  const std::string address = free_address() + "?id=43";
  Rehearsal flight("paparazzi+udp://" + address, "paparazzi+udpin://" + address);
  expect_a_flight_that_ends_in_a_hover(flight);
}

TEST(ClosedLoop, TheStereoCamerasMessage) {
  const std::string address = free_address();
  Rehearsal flight("stereocam+udpin://" + address, "stereocam+udp://" + address);
  flight.follow();
  EXPECT_TRUE(says(*flight.companion, "CANNOT HOVER"));
  EXPECT_TRUE(flight.reaches(went_forward_and_left)) << flight.companion->err();
}

TEST(ClosedLoop, ACrazyflieFromTakeOffToLanding) {
  const std::string address = free_address();
  Rehearsal flight("crazyflie+tcpin://" + address, "crazyflie+tcp://" + address);
  flight.follow();
  ASSERT_TRUE(says(*flight.companion, "Press Enter"));
  flight.companion->press("\n");
  ASSERT_TRUE(says(*flight.companion, "Not steering: it is on the ground"));
  ASSERT_TRUE(flight.reaches([](const json& truth) { return truth["mode"] == "flying"; }, "t"));
  ASSERT_TRUE(flight.reaches(went_forward_and_left, "f")) << flight.companion->err();
  EXPECT_TRUE(flight.reaches(hovers, " "));
  EXPECT_TRUE(flight.reaches([](const json& truth) { return truth["mode"] == "motors off"; }, "l"));
  flight.companion->signal(SIGINT);
  EXPECT_EQ(flight.companion->status(), 0);
}

TEST(ClosedLoop, TheLinkAndTheCameraReconnectAfterACut) {
  const std::string address = free_address();
  Rehearsal flight("mavlink+tcpin://" + address + "?autopilot=ardupilot",
                   "mavlink+tcp://" + address);
  flight.follow();
  ASSERT_TRUE(says(*flight.companion, "Following."));
  flight.sim.reset();
  ASSERT_TRUE(says(*flight.companion, "no heartbeat"));
  flight.start_sim();
  EXPECT_TRUE(flight.reaches(went_forward_and_left)) << flight.companion->err();
}

TEST(Record, SavesFramesWithStateAndFollowReplaysThem) {
  const Scratch scratch;
  const std::string address = free_address();
  Rehearsal flight("mavlink+udpin://" + address, "mavlink+udp://" + address);
  flight.start("record", {"--out", scratch / "clip"});
  ASSERT_TRUE(eventually([&] { return fs::exists(scratch / "clip/000015.png"); }));
  flight.companion->signal(SIGINT);
  ASSERT_EQ(flight.companion->status(), 0);
  EXPECT_EQ(latest(*flight.sim)["time"], 0) << "it must not steer";

  const Csv table(scratch / "clip/state.csv", {"file", "time", "z"});
  const Outcome replay = tagalong({"follow", scratch / "clip", "--camera", "stereoboard"});
  ASSERT_EQ(replay.status, 0) << replay.err;
  std::istringstream lines(replay.out);
  int with_state = 0;
  for (const Csv::Row& row : table.rows()) {
    json entry;
    lines >> entry;
    EXPECT_NEAR(entry["time"], row.number("time") - table.rows()[0].number("time"), 1e-4);
    if (!row.number_or_empty("z")) continue;
    EXPECT_NEAR(entry["drone"]["position"][2], 1.5, 0.1);
    ++with_state;
  }
  EXPECT_GT(with_state, 0);
  EXPECT_THAT(tagalong({"record", scratch / "clip", "--out", scratch / "clip"}).err,
              HasSubstr("name a new folder"));
}

// A recording of a person ahead and to the left, and a port on which ArduPilot keeps what it hears.
class Recorded : public testing::Test {
 protected:
  static constexpr int kFrames = 45;

  Recorded() {
    for (int i = 0; i < kFrames; ++i)
      write_image(scratch / fmt::format("{}.png", i), DrawnWalk().picture(kAheadAndLeft, i));
    const link::Url url =
        link::parse_url("mavlink+udpin://" + address_ + "?autopilot=ardupilot", link::Side::kDrone);
    const std::scoped_lock lock(mutex_);
    stand_in_ = link::make_stand_in(url, [this](link::Bytes bytes, link::Delivery) {
      outbox_.emplace_back(bytes.begin(), bytes.end());
    });
    channel_ = link::open_channel(url, {[this](link::Bytes bytes) {
                                    const std::scoped_lock inside(mutex_);
                                    heard_.emplace_back(bytes.begin(), bytes.end());
                                    return stand_in_->receive(bytes, link::now());
                                  }});
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(link::seconds(0.01))) {
        const std::scoped_lock inside(mutex_);
        stand_in_->fly({.has_position = true, .position = {0, 0, 1.5F}}, link::now());
        for (const link::Buffer& packet : std::exchange(outbox_, {}))
          channel_->send(packet, link::Delivery::kQueued);
      }
    });
  }

  Outcome follow(const Words& options, const std::string& link = "") {
    Words command{"follow",     scratch.path(),
                  "--link",     link.empty() ? "mavlink+udp://" + address_ : link,
                  "--tracker",  "pocket",
                  "--distance", "1"};
    command.insert(command.end(), options.begin(), options.end());
    return tagalong(command);
  }

  // The forward speed of each set-point so far.
  std::vector<float> speeds() {
    constexpr size_t kId = 7, kForward = 26;
    const std::scoped_lock lock(mutex_);
    std::vector<float> found;
    for (const link::Buffer& packet : heard_) {
      if (packet[kId] == 84) std::memcpy(&found.emplace_back(), &packet[kForward], sizeof(float));
    }
    return found;
  }

  size_t packets() {
    const std::scoped_lock lock(mutex_);
    return heard_.size();
  }

  Scratch scratch;

 private:
  std::string address_ = free_address();
  std::mutex mutex_;
  std::vector<link::Buffer> heard_, outbox_;
  std::unique_ptr<link::StandIn> stand_in_;
  std::unique_ptr<link::Channel> channel_;
  std::jthread thread_;
};

TEST_F(Recorded, ItPlaysAtItsOwnRateAndEndsWithZero) {
  const double start = link::now();
  const Outcome outcome = follow({"--fps", "15"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(link::now() - start, 2 + (kFrames - 1) / 15.0);
  EXPECT_THAT(speeds(), testing::Contains(testing::Gt(0))) << outcome.err;
  EXPECT_TRUE(eventually([&] { return speeds().back() == 0; }));
}

TEST_F(Recorded, AnErrorEndsWithZeroAndKeepsTheLog) {
  write_file(scratch / fmt::format("{}.png", kFrames), "damaged");
  const Outcome outcome = follow({"--fps", "15", "--log", scratch / "log.jsonl"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("not a readable image"));
  EXPECT_THAT(speeds(), testing::Contains(testing::Gt(0))) << outcome.err;
  EXPECT_TRUE(eventually([&] { return speeds().back() == 0; }));
  EXPECT_THAT(read_file(scratch / "log.jsonl", kMiB), HasSubstr("tracking"));
}

TEST_F(Recorded, ADryRunShowsPacketsAndSendsNone) {
  const Outcome outcome = follow({"--dry-run"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("would send SET_POSITION_TARGET_LOCAL_NED forward"));
  EXPECT_EQ(packets(), 0);
}

TEST_F(Recorded, TheCheckAloneReportsAndNeverSteers) {
  const Outcome outcome = follow({"--check", "--fps", "2"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("FAULT      following needs 5 frames a second"));
  EXPECT_THAT(outcome.out, HasSubstr("set GUID_TIMEOUT to 0.5"));
  EXPECT_THAT(speeds(), testing::IsEmpty());
}

TEST_F(Recorded, ACrazyflieIsLeftAloneWithoutAKeyboard) {
  const Outcome outcome = follow({}, "crazyflie+tcp://" + free_address());
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("needs a keyboard"));
}

TEST(Deck, GivesTheNewestPictureRawBayerOrJpeg) {
  const std::string address = free_address();
  const auto deck =
      link::open_channel(link::parse_url("aideck+tcpin://" + address, link::Side::kDrone),
                         {[](link::Bytes) { return true; }});
  std::atomic<int> grey = 50;
  const std::jthread camera([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(link::seconds(0.02))) {
      const cv::Mat1b picture(244, 324, grey);
      deck->send(link::cpx::encode(link::image_of(picture, grey > 100)),
                 link::Delivery::kPerishable);
    }
  });
  Source source({"aideck+tcp://" + address, Layout::kBayer});
  EXPECT_EQ(source.next()->frame.image.at(323, 243), 50);
  grey = 200;
  EXPECT_TRUE(eventually([&] { return source.next()->frame.image.at(10, 10) == 200; }));
}

TEST(Deck, ADamagedJpegIsDroppedOrKeepsItsSize) {
  const link::cpx::Image whole = link::image_of(DrawnWalk().frame(0), /*jpeg=*/true);
  cv::RNG random(1);
  testing::internal::CaptureStderr();
  for (int i = 0; i < 500; ++i) {
    link::cpx::Image image = whole;
    image.bytes[random.uniform(0, 400)] = random;
    if (i % 2 == 0) image.bytes.resize(random.uniform(1, static_cast<int>(image.bytes.size())));
    const cv::Mat pixels = link::pixels_of(image);
    EXPECT_TRUE(pixels.empty() || pixels.size() == cv::Size(128, 96));
  }
  testing::internal::GetCapturedStderr();
}

void expect_peer_to_agree(const std::string& script) {
  const Scratch scratch;
  std::string frames;
  for (int i = 0; i < 10; ++i) {
    const cv::Mat picture = DrawnWalk().picture(kAheadAndLeft, i);
    frames.append(picture.ptr<char>(), picture.total());
  }
  write_file(scratch / "frames", frames);
  const fs::path peers = TAGALONG_SOURCE_DIR "/tests/peers";
  const Outcome outcome =
      bench::run_process({peers / "python", peers / script, kProgram, scratch / "frames"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(IndependentPeers, PymavlinkAgrees) { expect_peer_to_agree("check_mavlink.py"); }
TEST(IndependentPeers, CflibAgrees) { expect_peer_to_agree("check_crazyflie.py"); }

}  // namespace
}  // namespace tagalong::test
