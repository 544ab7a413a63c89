#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace tagalong::bench {

// Runs a script of bench/peers/ and returns the JSON that it prints. The first call installs
// bench/peers/environment.yml into build/peers, or into the folder that TAGALONG_PEERS names.
nlohmann::ordered_json run_python_peer(const std::string& script,
                                       const std::vector<std::string>& arguments = {});

}  // namespace tagalong::bench
