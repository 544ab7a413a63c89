#include "bench/support/python.hpp"

#include "bench/support/process.hpp"
#include "host/io/error.hpp"

namespace tagalong::bench {

nlohmann::ordered_json run_python_peer(const std::string& script,
                                       const std::vector<std::string>& arguments) {
  std::vector<std::string> command{TAGALONG_SOURCE_DIR "/bench/peers/python",
                                   TAGALONG_SOURCE_DIR "/bench/peers/" + script};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const Outcome outcome = run_process(command);
  if (outcome.status != 0) throw Error("bench/peers/{} failed:\n{}", script, outcome.err);
  return nlohmann::ordered_json::parse(outcome.out);
}

}  // namespace tagalong::bench
