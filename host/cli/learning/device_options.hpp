#pragma once

#include <opencv2/core/utility.hpp>

#include "host/cli/options.hpp"
#include "host/io/error.hpp"
#include "host/learn/pose/backend.hpp"

namespace tagalong::cli {

// Where a network trains.
struct DeviceOptions {
  std::string device = "auto";
  int threads = 0;

  void declare(CLI::App& app) {
    app.add_option("--device", device, "auto is CUDA where LibTorch has it")
        ->check(CLI::IsMember({"auto", "cpu", "cuda"}));
    app.add_option("--threads", threads, "0 is one for each core")->check(between(0, 256));
  }

  // Call it before loading any data.
  learn::Backend set_up() const {
    learn::use_threads(threads);
    if (threads > 0) cv::setNumThreads(threads);
    if (device != "cpu" && learn::cuda_available()) return learn::Backend::kCuda;
    if (device == "cuda") throw Error("--device cuda: this LibTorch lacks CUDA, or finds no GPU");
    return learn::Backend::kProcessor;
  }
};

}  // namespace tagalong::cli
