#pragma once

#include <vector>

#include "bench/mcu/tracker_input.hpp"
#include "bench/support/emulator.hpp"

namespace tagalong::bench {

// The opening frames of one in `every` of the tracking sequences, or of drawn footage without
// TAGALONG_DATA. Each has a spell of noise, so that the target is lost and searched for.
std::vector<workload::LockInput> lock_inputs(size_t every);

FirmwareRun run_lock_firmware(const std::vector<workload::LockInput>& inputs);

}  // namespace tagalong::bench
