#include "bench/support/crazyflie.hpp"

#include "bench/benchmark.hpp"

namespace tagalong::bench {
namespace {

const Benchmark crazyflie("mcu", "crazyflie", [] {
  const CrazyflieRun run = run_crazyflie();
  Figures figures{{"deck", summarise(run.deck)}, {"helm", summarise(run.helm)}};
  // That estimate is for a Cortex-M4 that handles frames.
  for (Figures& half : figures) half.erase("estimated_fps");
  figures["deck"]["stack_bytes"] = run.deck.footprint.stack_bytes;
  figures["helm"]["stack_bytes"] = run.helm.footprint.stack_bytes;
  return figures;
});

}  // namespace
}  // namespace tagalong::bench
