#include "bench/support/kcf_inputs.hpp"
#include "core/trackers/kcf.hpp"
#include "host/io/workspace.hpp"
#include "tests/support/host.hpp"

namespace tagalong::test {
namespace {

TEST(KcfFirmware, AgreesWithTheHostAndFitsTheChip) {
  SKIP_WITHOUT_EMULATOR(bench::Chip::kCortexM4);
  const auto inputs = bench::kcf_inputs();
  const bench::FirmwareRun run = bench::run_kcf_firmware(inputs);
  const auto tracks = run.results<Track>();
  ASSERT_EQ(tracks.size(), inputs.size());

  WithWorkspace<Kcf> host("kcf", KcfSettings::pocket());
  int regained = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    // The two C libraries round exp, log and cos differently in the last place.
    const Track expected = inputs[i].feed(host);
    ASSERT_EQ(tracks[i].found, expected.found) << i;
    if (!expected.found) continue;
    ASSERT_NEAR(tracks[i].confidence, expected.confidence, 0.02F) << i;
    ASSERT_GT(overlap(tracks[i].box, expected.box), 0.98F) << i;
    if (inputs[i].start.width == 0 && !tracks[i - 1].found) ++regained;
  }
  EXPECT_GT(regained, 0) << "the footage must take in the frames that search";

  const auto figures = bench::summarise(run);
  EXPECT_LE(figures["instructions_max"], 3'700'000);
  EXPECT_LE(figures["ram_bytes"], 96 * 1024);
}

}  // namespace
}  // namespace tagalong::test
