#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <future>
#include <opencv2/imgproc.hpp>

#include "bench/support/crazyflie.hpp"
#include "bench/support/drawn_walk.hpp"
#include "bench/support/standing_person.hpp"
#include "core/link/pprz_conversions.hpp"
#include "core/onboard/coprocessor.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using bench::Chip;

constexpr Vector3 kAheadAndLeft{2.3F, 0.4F, 0};
constexpr uint32_t kFrameUs = 40'000;
constexpr uint8_t kAircraft = 43;

class OwnedEye {
 public:
  OwnedEye(const tagalong_config& config, int turns) : memory_(tagalong_eye_bytes(&config, turns)) {
    EXPECT_STREQ(tagalong_eye_create(&config, turns, memory_.data(), memory_.size(), &eye),
                 nullptr);
  }
  tagalong_eye* eye = nullptr;

 private:
  std::vector<uint8_t> memory_;
};

// A Bebop's frames are UYVY, large, and lie on their side: rows run to the right, and columns up.
TEST(Onboard, AnEyeOnTurnedFramesSteersAHelmOnAnotherClock) {
  tagalong_config config = tagalong_default_config(&tagalong_pocket, 128, 96, 57.4F);
  const float focal = 3 * config.camera.fx;
  config.camera = {288 + 60, 384, focal, focal, 144 + 60, 192, {}};
  const OwnedEye owned(config, 1);
  config.perceiver = &tagalong_external;
  config.distance = 1.5F;
  tagalong_helm helm{};
  tagalong_order order{};
  uint8_t follow = 1;
  const DrawnWalk walk;
  for (uint32_t index = 0; index < 20; ++index) {
    cv::Mat luma;
    cv::resize(walk.picture(kAheadAndLeft, index), luma, {}, 3, 3);
    cv::rotate(luma, luma, cv::ROTATE_90_CLOCKWISE);
    cv::copyMakeBorder(luma, luma, 0, 0, 60, 0, cv::BORDER_REPLICATE);
    cv::Mat uyvy;
    cv::merge(std::vector{cv::Mat(luma.size(), CV_8U, 128), luma}, uyvy);
    const uint32_t eye_us = (index - 10) * kFrameUs;
    const tagalong_frame frame{uyvy.data, 2 * uyvy.cols, TAGALONG_UYVY, eye_us};
    tagalong_packet sighting;
    ASSERT_STREQ(tagalong_eye_look(owned.eye, &frame, &order.beacon, eye_us - 9000, &sighting),
                 nullptr);
    tagalong_helm_add_sighting(&helm, &sighting);
    tagalong_helm_tick(&helm, &config, 777'000'000 + index * kFrameUs, 1, &follow, &order);
  }
  EXPECT_EQ(order.action, TAGALONG_STEER);
  EXPECT_NEAR(order.result.bearing, std::atan2(kAheadAndLeft.y, kAheadAndLeft.x), 0.02);
  EXPECT_NEAR(order.result.range, 2.33, 0.35);
  EXPECT_NEAR(order.result.up, 0, 0.25);
  EXPECT_GT(order.result.forward, 0.2);
  EXPECT_GT(order.result.yaw_rate, 0.2);
}

TEST(Onboard, TheCrazyfliesTwoChipsSteerAsTheHostDoesAndFitTheirMemory) {
  SKIP_WITHOUT_EMULATOR(Chip::kRv32imc);
  SKIP_WITHOUT_EMULATOR(Chip::kCortexM4);
  const bench::CrazyflieRun run = bench::run_crazyflie();
  const auto on_chips = run.helm.results<workload::HelmOutput>();
  ASSERT_EQ(on_chips.size(), run.on_host.size());
  for (size_t i = 0; i < on_chips.size(); ++i) {
    EXPECT_EQ(on_chips[i].action, run.on_host[i].action) << i;
    EXPECT_NEAR(on_chips[i].forward, run.on_host[i].forward, 1e-3) << i;
    EXPECT_NEAR(on_chips[i].yaw_rate, run.on_host[i].yaw_rate, 1e-3) << i;
  }
  EXPECT_EQ(on_chips.back().action, TAGALONG_STEER);
  EXPECT_GT(on_chips.back().forward, 0.1);
  EXPECT_GT(on_chips.back().yaw_rate, 0.2);

  // ports/crazyflie/oot-config gives 6 KiB of stack, of which 1 KiB is for the firmware's calls.
  EXPECT_LE(run.helm.footprint.stack_bytes, 5 * 1024);
  EXPECT_LE(run.helm.footprint.static_bytes + 6 * 1024, 36'000);
}

template <class Message>
std::string packet_of(const Message& message, uint8_t sender = kAircraft) {
  const auto packet = pprz::encode(sender, pprz::kGround, message);
  return {reinterpret_cast<const char*>(packet.data), packet.size};
}

std::string status(uint8_t mode, uint8_t sender = kAircraft) {
  return packet_of(pprz::RotorcraftStatus{.mode = mode, .in_flight = 1}, sender);
}

template <class Message>
std::vector<Message> messages_in(std::string_view bytes) {
  std::vector<Message> found;
  pprz::Parser().feed(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(),
                      [&](const pprz::Packet& packet) {
                        if (Message message; packet.decode(message)) found.push_back(message);
                      });
  return found;
}

TEST(Onboard, TheCoprocessorStepsOnlyAfterItsOwnAircraftEntersGuidedMode) {
  using Mode = pprz::RotorcraftStatus;
  static std::string sent;
  const tagalong_config config = tagalong_default_config(&tagalong_pocket, 128, 96, 57.4F);
  const OwnedEye owned(config, 0);
  Coprocessor coprocessor;
  coprocessor.init(owned.eye, config,
                   [](const uint8_t* bytes, size_t count) { sent.append(bytes, bytes + count); });
  const DrawnWalk walk;
  uint32_t now_us = 0;
  const std::string hovering = packet_of(pprz::FlightParameters{.up = 400});
  const auto steps_in_a_second = [&](const std::string& heard) {
    sent.clear();
    for (int frame = 0; frame < 25; ++frame) {
      now_us += kFrameUs;
      for (const char byte : heard + hovering) coprocessor.receive(byte, now_us);
      const cv::Mat picture = walk.picture(kAheadAndLeft, now_us / kFrameUs);
      coprocessor.add_frame({picture.data, 128, TAGALONG_GREY, now_us});
      coprocessor.tick(now_us);
    }
    return messages_in<pprz::GuidedSetpoint>(sent).size();
  };
  EXPECT_EQ(steps_in_a_second(status(Mode::kGuided)), 0) << "it was restarted in flight";
  EXPECT_EQ(steps_in_a_second(status(Mode::kNav)), 0);
  EXPECT_EQ(steps_in_a_second(status(Mode::kGuided, kAircraft + 1)), 0);
  EXPECT_GT(steps_in_a_second(status(Mode::kGuided)), 15);
  EXPECT_EQ(steps_in_a_second(status(Mode::kAttitudeDirect)), 0);
  EXPECT_GT(steps_in_a_second(status(Mode::kGuided)), 15);
  steps_in_a_second("");
  steps_in_a_second("");
  EXPECT_EQ(steps_in_a_second(""), 0) << "it no longer knows the mode";
}

// The image under QEMU, with a pipe as the UART's input. Frames are appended to its input.bin.
class Stereoboard {
 public:
  Stereoboard() {
    mkfifo((folder_ / "uart.in").c_str(), 0600);
    uart_ = open((folder_ / "uart.in").c_str(), O_RDWR);
    camera_ = open((folder_ / "input.bin").c_str(), O_WRONLY | O_CREAT, 0600);
    write_file(folder_ / "uart.out", "");
    auto command = bench::emulator_command(
        Chip::kCortexM4, bench::firmware_folder(Chip::kCortexM4) / "bin/stereoboard.elf");
    *(std::ranges::find(command, "-serial") + 1) = "pipe:uart";
    run_ = std::async(std::launch::async, bench::run_process, command, folder_.path());
  }
  ~Stereoboard() {
    put(camera_, "\xFF\xFF\xFF\xFF");
    const test::Outcome outcome = run_.get();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    close(uart_);
    close(camera_);
  }

  void hear(const std::string& bytes) const { put(uart_, bytes); }

  // Shows frames until it has sent five of these in all, and returns the last.
  template <class Message>
  std::optional<Message> show_until_it_sends() {
    for (int frame = 0; frame < 300; ++frame) {
      const uint32_t time_us = ++frames_ * kFrameUs;
      const cv::Mat pair = scene_.next_frame();
      put(camera_, {reinterpret_cast<const char*>(&time_us), sizeof time_us});
      put(camera_, {pair.ptr<char>(), pair.total()});
      if (run_.wait_for(std::chrono::milliseconds(100)) == std::future_status::ready) break;
      const auto sent = messages_in<Message>(read_file(folder_ / "uart.out", kMiB));
      if (sent.size() >= 5) return sent.back();
    }
    return {};
  }

 private:
  static void put(int file, std::string_view bytes) {
    EXPECT_EQ(write(file, bytes.data(), bytes.size()), bytes.size());
  }

  test::Scratch folder_;
  bench::StandingPerson scene_{"stereoboard"};
  uint32_t frames_ = 0;
  int uart_;
  int camera_;
  std::future<test::Outcome> run_;
};

TEST(Onboard, TheStereoboardImageSpeaksPprzlinkOnItsUart) {
  SKIP_WITHOUT_EMULATOR(Chip::kCortexM4);
  Stereoboard board;
  const auto seen = board.show_until_it_sends<pprz::StereocamFollowMe>();
  ASSERT_TRUE(seen);
  const pprz::StereocamFollowMe truth = pprz::follow_me_of(bench::StandingPerson::kPlace);
  EXPECT_NEAR(seen->column, truth.column, 5);
  EXPECT_NEAR(seen->distance, truth.distance, 15);

  board.hear(status(pprz::RotorcraftStatus::kNav) + "\x99\x09noise" +
             status(pprz::RotorcraftStatus::kGuided));
  const auto step = board.show_until_it_sends<pprz::GuidedSetpoint>();
  ASSERT_TRUE(step);
  EXPECT_EQ(std::tuple(step->aircraft, step->flags), std::tuple(kAircraft, 0x0F));
  EXPECT_GT(step->x, 0);
  EXPECT_LT(step->yaw, 0);
}

}  // namespace
}  // namespace tagalong
