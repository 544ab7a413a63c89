#include <hwy/targets.h>

#include <chrono>
#include <ctime>

#include "bench/benchmark.hpp"
#include "bench/support/drawn_poses.hpp"
#include "bench/support/process.hpp"
#include "bench/support/python.hpp"
#include "host/learn/pose/training.hpp"

namespace tagalong::bench {
namespace {

constexpr int kThreads = 2;
constexpr int kBatch = 64;
constexpr int kRounds = 3;
constexpr int kSteps = 20;

// Each step's time on the clock, and on the processor over all threads.
struct StepTimes {
  std::vector<double> seconds;
  std::vector<double> processor_seconds;

  void add_ours(learn::Training& training) {
    for (int i = 0; i < kSteps; ++i) {
      const auto start = std::chrono::steady_clock::now();
      const std::clock_t processor_start = std::clock();
      training.step();
      seconds.push_back(
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
      processor_seconds.push_back(1.0 * (std::clock() - processor_start) / CLOCKS_PER_SEC);
    }
  }

  void add_pytorch(const std::string& layout) {
    const Figures times = run_python_peer(
        "train_frontnet.py",
        {std::to_string(kThreads), std::to_string(kBatch), std::to_string(kSteps), layout});
    for (const double time : times["seconds"]) seconds.push_back(time);
    for (const double time : times["processor_seconds"]) processor_seconds.push_back(time);
  }

  static double rate(std::vector<double> times) {
    std::ranges::sort(times);
    return kBatch / times[times.size() / 2];
  }

  Figures figures() const {
    return {{"samples_per_s", rate(seconds)}, {"samples_per_processor_s", rate(processor_seconds)}};
  }
};

Figures measure() {
  // Where LibTorch is held to AVX2, so are our kernels.
  const char* capability = std::getenv("ATEN_CPU_CAPABILITY");
  if (capability != nullptr && capability == std::string_view("avx2")) {
    hwy::DisableTargets(HWY_AVX2 - 1);
  }
  const Scratch data;
  draw_pose_data(data.path(), 100);
  learn::use_threads(kThreads);
  learn::Training training(load_pose_set({data.path(), {}, {}, {}}, WithMasks::kYes),
                           std::make_shared<Backgrounds>(std::vector{data / "backgrounds"}), {},
                           learn::Backend::kProcessor);
  // In turns, so that other work on the machine weighs on all alike.
  StepTimes ours, channels_last, as_published;
  for (int round = 0; round < kRounds; ++round) {
    ours.add_ours(training);
    channels_last.add_pytorch("channels_last");
    as_published.add_pytorch("contiguous_format");
  }
  return {{"times_channels_last",
           StepTimes::rate(ours.seconds) / StepTimes::rate(channels_last.seconds)},
          {"Tagalong, augmented", ours.figures()},
          {"PyTorch, channels-last", channels_last.figures()},
          {"PyTorch, as the authors wrote it", as_published.figures()}};
}

const Benchmark benchmark("train", "frontnet", measure);

}  // namespace
}  // namespace tagalong::bench
