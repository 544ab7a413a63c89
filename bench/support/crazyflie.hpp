#pragma once

#include "bench/mcu/crazyflie_input.hpp"
#include "bench/support/emulator.hpp"

namespace tagalong::bench {

// A rendered person stands ahead and to the left of a hovering Crazyflie, for 30 frames.
struct CrazyflieRun {
  std::vector<workload::HelmOutput> on_host;
  FirmwareRun deck;  // RV32IMC, from the frames and the host's beacons
  FirmwareRun helm;  // the Cortex-M4, from the packets of `deck`
};
CrazyflieRun run_crazyflie();

}  // namespace tagalong::bench
