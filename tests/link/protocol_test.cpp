#include <fmt/ranges.h>

#include "host/link/cpx.hpp"
#include "host/link/steps.hpp"
#include "tests/link/rig.hpp"

namespace tagalong::link::test {
namespace {

using testing::HasSubstr;

std::string refusal(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const std::exception& error) {
    return std::string("refused: ") + error.what();
  }
  return "";
}

TEST(Url, ReadsEachForm) {
  const Url udp = parse_url("MAVLink+UDP://[::1]:14540?id=3");
  EXPECT_EQ(std::tie(udp.transport, udp.host, udp.port, udp.id),
            std::tuple(Transport::kUdp, "::1", 14540, 3));
  const Url serial = parse_url("paparazzi+serial:///dev/Name?baud=115200&id=43");
  EXPECT_EQ(std::tie(serial.platform, serial.host, serial.baud, serial.id),
            std::tuple(Platform::kPaparazzi, "/dev/Name", 115200, 43));
}

TEST(Url, SaysWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"udp://127.0.0.1:1", "PLATFORM+TRANSPORT"},
      {"mavlink://127.0.0.1:1", "udp or udpin or tcp or serial"},
      {"mavlink+tcpin://127.0.0.1:1", "udp or udpin or tcp or serial"},
      {"mavlink+udp://", "no default address"},
      {"mavlink+udpin://:14540", "no default address"},
      {"crazyflie+tcp://127.0.0.1", "no default address"},
      {"mavlink+udp://127.0.0.1:70000", "from 1 to 65535"},
      {"mavlink+udp://127.0.0.1:1?id=0", "from 1 to 254"},
      {"mavlink+udp://127.0.0.1:1?baud=9600", "an option must be id"},
      {"mavlink+serial://ttyUSB0", "whole path"},
      {"aideck+tcp://127.0.0.1:1?frames=jpeg", "takes no options"}};
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(refusal([&] { parse_url(text); }), HasSubstr(cause));
}

// These functions only read text: nothing is opened or looked up.
TEST(Url, ARecordingMaySteerOnlyLoopback) {
  for (const std::string host : {"127.0.0.1", "127.8.9.10", "localhost", "[::1]"})
    EXPECT_EQ(refusal([&] { check_may_steer(parse_url("mavlink+udp://" + host + ":1"), true); }),
              "");
  for (const std::string place :
       {"udp://192.0.2.1:1", "udpin://0.0.0.0:1", "udp://[::]:1", "tcp://127.0.0.1.example:1",
        "udp://localhost.example:1", "udp://0127.0.0.1:1", "serial:///dev/example"}) {
    const Url url = parse_url("mavlink+" + place);
    EXPECT_THAT(refusal([&] { check_may_steer(url, true); }), HasSubstr("only a loopback"));
    EXPECT_EQ(refusal([&] { check_may_steer(url, false); }), "");
  }
}

TEST(Mavlink, MakesTheReferenceFrame) {
  std::string sent;
  const auto autopilot = make_autopilot(
      {.url = parse_url(kPx4),
       .settings = {},
       .send = [&](Bytes bytes, Delivery) { sent = fmt::format("{:02x}", fmt::join(bytes, "")); },
       .say = {}});
  autopilot->steer({{.forward = 1, .yaw_rate = -0.5F}}, 1);
  EXPECT_EQ(sent, "fd3500000001bf540000e8030000" + std::string(24, '0') + "0000803f" +
                      std::string(48, '0') + "0000003fc7050101085769");
}

TEST(RemoteClock, KeepsTheAgeOfLateMessagesAndSurvivesARestart) {
  RemoteClock clock;
  EXPECT_EQ(clock.local(100, 5), 5);
  EXPECT_NEAR(*clock.local(100.1, 5.1), 5.1, 1e-9);
  EXPECT_EQ(clock.local(100.1, 5.2), std::nullopt);
  EXPECT_NEAR(*clock.local(100.2, 7), 5.2, 0.05);
  EXPECT_EQ(clock.local(1, 7.5), std::nullopt);
  EXPECT_EQ(clock.local(2, 8.5), 8.5);
}

TEST(Steps, NoWaypointIsFarOrNearThePersonOrOutsideTheLimits) {
  std::mt19937 random(1);
  const auto within = [&](float size) {
    return std::uniform_real_distribution<float>(-size, size)(random);
  };
  const FollowSettings settings{.fence = {-3, 3, -2, 2}};
  Steps steps({1.45F, 1, 0.3F}, settings);
  for (int i = 0; i < 5000; ++i) {
    const Vector3 here{within(3), within(2), 1.35F + within(0.85F)};
    const Vector3 person{within(5), within(5), 1.6F};
    const Order order{{within(5), within(5), within(2), within(3)}, person};
    const Vector3 to =
        steps.next(order, {.attitude = {.yaw = within(3)}, .position = here}, 0.03 * i).position;
    ASSERT_LE(length(level(to) - level(here)), Steps::kLongest + 1e-4);
    ASSERT_GE(length(level(to) - level(person)),
              std::min(settings.min_distance, length(level(here) - level(person))) - 1e-4);
    ASSERT_TRUE(std::abs(to.x) < 3.001 && std::abs(to.y) < 2.001 && to.z > 0.499 && to.z < 2.201);
  }
}

std::vector<cpx::Image> images_in(Bytes stream, size_t piece) {
  cpx::Reader reader;
  cpx::ImageAssembler assembler;
  std::vector<cpx::Image> images;
  for (; !stream.empty(); stream = stream.subspan(std::min(piece, stream.size()))) {
    reader.feed(stream.first(std::min(piece, stream.size())), [&](const cpx::Packet& packet) {
      if (auto image = assembler.add(packet.data, 0)) images.push_back(*image);
    });
  }
  return images;
}

TEST(Cpx, APictureCutAnywhereCostsAtMostTheNextOne) {
  std::mt19937 random(2);
  cpx::Image image{60, 40, false, Buffer(2400)};
  std::ranges::generate(image.bytes, [&] { return static_cast<uint8_t>(random()); });
  const Buffer whole = cpx::encode(image);
  for (size_t cut = 0; cut < whole.size(); cut += cut < 40 ? 1 : 37) {
    Buffer stream(whole.begin(), whole.begin() + cut);
    for (int i = 0; i < 3; ++i) stream.insert(stream.end(), whole.begin(), whole.end());
    const std::vector<cpx::Image> images = images_in(stream, 1 + random() % 1500);
    ASSERT_GE(images.size(), 2) << cut;
    EXPECT_EQ(images.back().bytes, image.bytes);
  }
}

Buffer mutated(Buffer bytes, std::mt19937& random) {
  for (int edits = random() % 4; edits > 0 && !bytes.empty(); --edits) {
    const auto at = bytes.begin() + random() % bytes.size();
    const auto run = std::min<ptrdiff_t>(bytes.end() - at, 4);
    switch (random() % 5) {
      case 0:
        std::fill_n(at, run, 0xFF);  // not a number, or the largest one
        break;
      case 1:
        bytes.erase(at, at + run);
        break;
      case 2:
        bytes.insert(at, static_cast<uint8_t>(random()));
        break;
      default:
        *at = static_cast<uint8_t>(random());
    }
  }
  return bytes;
}

// Paparazzi's checksum is mended, or hardly any damage would get past it.
void mend(Buffer& packet) {
  if (packet.size() < 8 || packet[0] != 0x99) return;
  packet[1] = static_cast<uint8_t>(packet.size());
  uint8_t a = 0, b = 0;
  for (size_t i = 1; i + 2 < packet.size(); ++i) b += a += packet[i];
  packet.end()[-2] = a;
  packet.end()[-1] = b;
}

// Real traffic, damaged, goes into both ends under the sanitizers. Afterward the link still works.
TEST(Fuzz, BothEndsOfEachProtocol) {
  std::mt19937 random(3);
  for (const char* platform : {kPx4, kArduPilot, kPaparazzi, kCrazyflie, kStereocam}) {
    Rig rig(platform);
    rig.engage();
    rig.run(1);
    const std::vector<Buffer> up = rig.up.sent, down = rig.down.sent;
    const auto damaged = [&](const std::vector<Buffer>& traffic) {
      Buffer bytes = mutated(traffic[random() % traffic.size()], random);
      mend(bytes);
      return bytes;
    };
    const auto drone = make_stand_in(rig.url, [](Bytes, Delivery) {});
    for (int i = 0; i < 20000; ++i) {
      rig.steering.autopilot().receive(damaged(down), rig.time);
      drone->receive(damaged(up), rig.time);
      const FlightCommand flown = drone->fly(rig.drone, rig.time);
      ASSERT_TRUE(std::isfinite(flown.forward + flown.left + flown.up + flown.yaw_rate));
      if (i % 10 == 0) rig.run(0.005);
    }
    rig.run(5);
    const Condition& heard = rig.steering.autopilot().condition();
    const size_t states = heard.states;
    rig.run(1);
    EXPECT_TRUE(heard.one_way || heard.states > states) << platform;
  }
}

TEST(Fuzz, PicturesAndUrls) {
  std::mt19937 random(4);
  const Buffer picture = cpx::encode(cpx::Image{8, 4, false, Buffer(32, 1)});
  const std::string text = "mavlink+udp://[::1]:14540?id=3&id=4";
  for (int i = 0; i < 5000; ++i) {
    for (const cpx::Image& image : images_in(mutated(picture, random), 16))
      ASSERT_TRUE(image.jpeg || image.bytes.size() == size_t{image.width} * image.height);
    const Buffer bytes = mutated({text.begin(), text.end()}, random);
    Url url;
    if (refusal([&] { url = parse_url({bytes.begin(), bytes.end()}); }).empty()) {
      ASSERT_TRUE(url.port > 0 && url.id > 0 && !url.host.empty());
    }
  }
}

}  // namespace
}  // namespace tagalong::link::test
