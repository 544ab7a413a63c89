#include <numeric>
#include <regex>
#include <set>
#include <sstream>

#include "bench/support/emulator.hpp"
#include "bench/support/networks.hpp"
#include "bench/support/stereoboard.hpp"
#include "tests/support/host.hpp"

namespace tagalong {
namespace {

using bench::Chip;

std::set<std::string> core_symbols(const std::string& which) {
  const test::Outcome listing =
      bench::run_process({"arm-none-eabi-nm", which, "--format=just-symbols",
                          bench::firmware_folder(Chip::kCortexM4) / "core/libtagalong_core.a"});
  EXPECT_EQ(listing.status, 0) << listing.err;
  std::istringstream words(listing.out);
  return {std::istream_iterator<std::string>(words), {}};
}

// The heap, exceptions, RTTI, guards of local statics and destructors at exit would all show here.
TEST(Firmware, TheCoreNeedsOnlyMemoryFunctionsAndFloatMaths) {
  SKIP_WITHOUT_EMULATOR(Chip::kCortexM4);
  const std::set<std::string> defined = core_symbols("--defined-only");
  ASSERT_TRUE(defined.contains("tagalong_step"));
  const std::regex allowed(
      "mem(cpy|set|move|cmp)|(exp|log|sin|cos|atan2|sqrt)f|__cxa_pure_virtual|__aeabi_(u?ldivmod|u?"
      "l2f|f2u?lz)");
  for (const std::string& symbol : core_symbols("--undefined-only")) {
    EXPECT_TRUE(defined.contains(symbol) || std::regex_match(symbol, allowed)) << symbol;
  }
  for (const std::string& symbol : defined)
    EXPECT_FALSE(symbol.starts_with("_GLOBAL__sub_I")) << symbol;
}

TEST(Firmware, PocketKernelsMatchTheirDefinitionsOnTheCortexM4) {
  SKIP_WITHOUT_EMULATOR(Chip::kCortexM4);
  std::vector<uint32_t> seeds(300);
  std::iota(seeds.begin(), seeds.end(), 1);
  const std::string_view input(reinterpret_cast<const char*>(seeds.data()), 4 * seeds.size());
  EXPECT_EQ(run_firmware(Chip::kCortexM4, "pocket_kernels", input, 4).results<uint32_t>(), seeds);
}

class FirmwareOn : public testing::TestWithParam<Chip> {};

TEST_P(FirmwareOn, GivesTheHostsBoxesAndCommands) {
  SKIP_WITHOUT_EMULATOR(GetParam());
  const std::vector<cv::Mat> walk = bench::stereoboard_walk();
  const std::vector<workload::PocketResult> host = bench::follow_on_host(walk);
  const bench::FirmwareRun run = run_firmware(GetParam(), "pocket", bench::joined_pixels(walk),
                                              sizeof(workload::PocketResult));
  const auto chip = run.results<workload::PocketResult>();
  ASSERT_EQ(chip.size(), host.size());
  const auto exact = [](const workload::PocketResult& of) {
    return std::tuple(of.state, of.found, of.box.x, of.box.y, of.box.width, of.box.height);
  };
  for (size_t i = 0; i < host.size(); ++i) {
    ASSERT_EQ(exact(chip[i]), exact(host[i])) << "frame " << i;
    // These pass through each target's own maths library.
    EXPECT_NEAR(chip[i].forward, host[i].forward, 1e-4);
    EXPECT_NEAR(chip[i].yaw_rate, host[i].yaw_rate, 1e-4);
  }
  EXPECT_GT(std::ranges::count(host, int{TAGALONG_TRACKING}, &workload::PocketResult::state), 140);
  EXPECT_LE(run.footprint.static_bytes + run.footprint.stack_bytes,
            GetParam() == Chip::kCortexM4 ? 40 * 1024 : 41 * 1024);
}

INSTANTIATE_TEST_SUITE_P(Chips, FirmwareOn, testing::Values(Chip::kCortexM4, Chip::kRv32imc),
                         [](const auto& chip) {
                           return chip.param == Chip::kCortexM4 ? "CortexM4" : "Rv32imc";
                         });

}  // namespace
}  // namespace tagalong
