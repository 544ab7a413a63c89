#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

namespace tagalong::bench {

// An object of figures, or an object of such objects, one for us and one for each peer.
using Figures = nlohmann::ordered_json;

// Defining one at namespace scope adds it to `./run bench SUITE`: mcu, host or train.
struct Benchmark {
  Benchmark(const std::string& suite, const std::string& name, std::function<Figures()> measure);
};

}  // namespace tagalong::bench
