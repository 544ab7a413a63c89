#include "core/trackers/lock.hpp"

#include "bench/support/lock_inputs.hpp"
#include "host/eval/tracking_run.hpp"
#include "host/io/workspace.hpp"
#include "tests/support/host.hpp"

namespace tagalong::test {
namespace {

TEST(LockFirmware, AgreesWithTheHostAndFitsTheChip) {
  SKIP_WITHOUT_EMULATOR(bench::Chip::kCortexM4);
  const auto inputs = bench::lock_inputs(7);
  const bench::FirmwareRun run = bench::run_lock_firmware(inputs);
  const auto tracks = run.results<Track>();
  ASSERT_EQ(tracks.size(), inputs.size());

  // The two C libraries round exp and log differently in the last place, and the tracks then part
  // by a fraction of a pixel.
  WithWorkspace<Lock> host("lock", LockSettings{});
  size_t agreed = 0;
  int regained = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Track expected = inputs[i].feed(host);
    agreed += expected.found ? overlap(tracks[i].box, expected.box) > 0.9F : !tracks[i].found;
    if (inputs[i].start.width == 0 && tracks[i].found && !tracks[i - 1].found) ++regained;
  }
  EXPECT_GE(agreed, inputs.size() * 95 / 100);
  EXPECT_GT(regained, 0) << "the footage must take in the frames that search";

  const auto figures = bench::summarise(run);
  EXPECT_LE(figures["instructions_mean"], 3'500'000);
  EXPECT_LE(figures["instructions_max"], 7'000'000);
  EXPECT_LE(figures["ram_bytes"], 60 * 1024 + sizeof(workload::LockInput));
}

TEST(LockOnRealFootage, FollowsPeopleAndSeldomTheWrongThing) {
  SKIP_WITHOUT_DATA();
  std::vector<Contender> lock{{"lock", std::make_shared<WithWorkspace<Lock>>("", LockSettings{})}};
  run_trackers(find_sequences(data("tracking")), {}, lock);
  const TrackingScores mean = mean_of(lock[0].scores);
  EXPECT_GE(mean.auc, 0.55);
  EXPECT_LE(mean.wrong, 0.08);
}

}  // namespace
}  // namespace tagalong::test
