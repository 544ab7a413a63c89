#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host/io/images.hpp"
#include "host/io/source.hpp"
#include "host/io/text.hpp"
#include "host/replay/flight_report.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using nlohmann::json;
using test::tagalong;
using testing::HasSubstr;
using testing::Not;

// As version 0.1.0 wrote them.
std::string old_line(int frame, double range = 2, const std::string& state = "tracking") {
  return fmt::format(
      R"({{"version":1,"frame":{0},"file":"{0}","time":{1},"state":"{3}","sighting":{{"box":[16,12,8,24],)"
      R"("bearing":0.0,"range":{2},"range_from":"box","facing":null,"confidence":0.9}},)"
      R"("reference":{{"yaw":0,"altitude":0,"forward":0}},"command":{{"forward":0.1,"left":0,"up":0,"yaw_rate":0}}}})"
      "\n",
      frame, frame / 10.0, range, state);
}

// What the page's script plays.
json data_of(const std::string& page) {
  const std::string_view opening = R"(type="application/json">)";
  const size_t start = page.find(opening) + opening.size();
  return json::parse(page.substr(start, page.find("</script>", start) - start));
}

class Replay : public testing::Test {
 protected:
  FlightLog read(const std::string& text) const {
    write_file(log, text);
    return read_flight_log(log);
  }

  test::Scratch folder;
  fs::path log = folder / "flight.jsonl";
  fs::path report = folder / "report.html";
};

TEST_F(Replay, AnOldLogPlaysWithItsFootage) {
  write_file(log, old_line(0) + old_line(1, 3) + old_line(2));
  fs::create_directory(folder / "frames");
  for (const char* name : {"0.png", "1.png"})
    write_image(folder / "frames" / name, cv::Mat1b(48, 64, 99));
  EXPECT_THAT(tagalong({"replay", log, folder / "frames", "--report", report}).err,
              HasSubstr("lacks frames"));
  EXPECT_FALSE(fs::exists(report));
  write_image(folder / "frames/2.png", cv::Mat1b(48, 64, 99));
  ASSERT_EQ(tagalong({"replay", log, folder / "frames", "--report", report}).status, 0);
  const json data = data_of(read_text(report));
  EXPECT_EQ(data["moments"][1]["people"][0], json({3, 0}));
  EXPECT_EQ(data["stills"][2]["box"], json({0.25, 0.25, 0.125, 0.5}));
  EXPECT_NE(tagalong({"replay", log, "--report", log}).status, 0);
}

TEST_F(Replay, ALongLogMakesASmallPageThatKeepsItsRareEvents) {
  FlightLog long_log = read(old_line(0) + old_line(1, 77, "lost"));
  const LogEntry usual = long_log.entries[0], rare = long_log.entries[1];
  long_log.entries.assign(100'000, usual);
  long_log.entries[54'321] = rare;
  for (size_t i = 0; i < long_log.entries.size(); ++i) long_log.entries[i].time = i / 30.0;
  const std::string page = flight_report({"long", long_log});
  EXPECT_LT(page.size(), 400'000);
  EXPECT_THAT(page, HasSubstr(">lost</text>"));
  EXPECT_THAT(page, HasSubstr(">60</text>")) << "the distance axis reaches the peak";
}

TEST_F(Replay, TextFromTheLogStaysText) {
  const std::string page = flight_report({"<i>", read(old_line(0, 2, "</script><b>"))});
  EXPECT_THAT(page, Not(HasSubstr("<b>")));
  EXPECT_THAT(page, Not(HasSubstr("<i>")));
  EXPECT_THAT(data_of(page)["moments"][0]["status"].get<std::string>(), HasSubstr("</script><b>"));
}

TEST_F(Replay, ReadsLogsAsEditorsAndPowerCutsLeaveThem) {
  const FlightLog saved = read("\xEF\xBB\xBF" + old_line(5) + "\r\n" + old_line(6) + old_line(2) +
                               old_line(3).substr(0, 50));
  ASSERT_EQ(saved.entries.size(), 3);
  EXPECT_NEAR(saved.entries[2].time, 0.1, 1e-9);
  EXPECT_THAT(saved.notes, testing::ElementsAre(HasSubstr("Line 5"), HasSubstr("steps back")));
}

TEST_F(Replay, RefusesOtherFilesByLineAndCause) {
  EXPECT_ERROR(read("\n"), "the log is empty");
  EXPECT_ERROR(read(old_line(0) + "1,2,3,4\n" + old_line(1)), "flight.jsonl:2: not JSON");
  EXPECT_ERROR(read(R"({"time":0})"), ":1: not a line of a `follow` log");
  EXPECT_ERROR(read(R"({"time":"noon","state":"lost"})"), "time must be a number, not string");
  EXPECT_ERROR(read(R"({"version":2})"), "newer Tagalong");
  EXPECT_ERROR(read(std::string(5000, '[')), "too deeply nested");
}

TEST_F(Replay, ASimulatedFlightIsFilmedWithoutChangingIt) {
  write_file(
      folder / "short.toml",
      "duration = 1\n[drone]\nat = [0, 0]\n[camera]\ndrops = 0.3\n[[person]]\nat = [2.5, 0]\n");
  const std::vector<std::string> sim{"sim", folder / "short.toml", "--tracker", "ideal", "--json"};
  std::vector<std::string> filming = sim;
  filming.insert(filming.end(), {"--log", log, "--video", folder / "a.mp4", "--report", report});
  const test::Outcome outcome = tagalong(filming);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, tagalong(sim).out);
  EXPECT_EQ(Source({folder / "a.mp4"}).length(), 30);
  const json filmed = data_of(read_text(report));
  EXPECT_THAT(filmed["stills"].at(29)["outside"].get<std::string>(),
              testing::StartsWith("data:image/jpeg"));
  EXPECT_EQ(filmed["moments"][0]["people"][0], json({2.5, 0}));
  ASSERT_EQ(tagalong({"replay", log, "--report", report}).status, 0);
  EXPECT_EQ(data_of(read_text(report))["moments"], filmed["moments"]);
}

TEST_F(Replay, TheDemoEndsInAVideoAndAReportThatNeedsNothingElse) {
  ASSERT_EQ(tagalong({"demo", "--out", folder.path()}).status, 0);
  EXPECT_EQ(Source({folder / "follow.mp4"}).length(),
            read_flight_log(folder / "follow.jsonl").entries.size());
  const std::string page = read_text(report);
  EXPECT_THAT(page, HasSubstr("Position error"));
  EXPECT_THAT(page, Not(HasSubstr(" src=\"")));
  EXPECT_THAT(page, Not(HasSubstr("href=")));
}

}  // namespace
}  // namespace tagalong
