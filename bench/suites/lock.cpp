#include "bench/benchmark.hpp"
#include "bench/support/lock_inputs.hpp"
#include "core/trackers/tracker.hpp"

namespace tagalong::bench {
namespace {

const Benchmark firmware("mcu", "lock", [] {
  const FirmwareRun run = run_lock_firmware(lock_inputs(1));
  Figures figures = summarise(run);
  figures["frames"] = run.instructions.size();
  figures["frames_lost"] = std::ranges::count(run.results<Track>(), false, &Track::found);
  return figures;
});

}  // namespace
}  // namespace tagalong::bench
