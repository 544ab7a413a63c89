#pragma once

#include <algorithm>
#include <vector>

#include "host/eval/stopwatch.hpp"

namespace tagalong::bench {

// The median processor time of `work`, in seconds.
template <class Work>
double median_seconds(int repeats, Work work) {
  std::vector<double> times;
  for (int i = 0; i < repeats; ++i) {
    const Stopwatch watch;
    work();
    times.push_back(watch.seconds());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace tagalong::bench
