#pragma once

#include <string>
#include <vector>

#include "bench/mcu/person_input.hpp"
#include "bench/support/emulator.hpp"

namespace tagalong::bench {

struct PersonFootage {
  std::string name;
  tagalong_camera camera;
  std::vector<workload::PersonInput> inputs;

  FirmwareRun run_on(Chip chip) const;
  std::vector<workload::PersonResult> run_on_host() const;
};

// The stereoboard's walk; Florence's views in their order, each a jump of the camera; and the same
// walk from a given box, widened to 160x96. Without TAGALONG_DATA they are drawn.
std::vector<PersonFootage> person_footage();

}  // namespace tagalong::bench
