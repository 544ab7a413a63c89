#pragma once

#include <vector>

#include "host/link/url.hpp"
#include "host/sim/scenario.hpp"

namespace tagalong::link {

// `sim --serve`: plays the drone of a scenario in real time, at these addresses, until Ctrl-C. The
// people wait for its first command. It prints the truth twice a second.
void serve(const std::vector<Url>& urls, Scenario scenario, const Assets& assets, uint64_t seed,
           bool json);

}  // namespace tagalong::link
