#pragma once

#include <vector>

#include "bench/mcu/tracker_input.hpp"
#include "bench/support/emulator.hpp"

namespace tagalong::bench {

// The stereoboard's recordings, or drawn footage without TAGALONG_DATA. Either way the target is
// followed, lost and found again, and one box fills the frame.
std::vector<workload::KcfInput> kcf_inputs();

FirmwareRun run_kcf_firmware(const std::vector<workload::KcfInput>& inputs);

}  // namespace tagalong::bench
