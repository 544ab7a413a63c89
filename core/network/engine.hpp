#pragma once

#include "core/base/arena.hpp"
#include "core/image/view.hpp"
#include "core/network/model.hpp"

namespace tagalong::network {

constexpr int kMaxWorkers = 64;

// Splits each layer over several cores. `run` must call task(job, i) once for each i below `count`,
// in any order or all at once, and return when all have ended. `count` is at most `workers`.
struct ParallelFor {
  using Job = void(void* job, int index);

  int workers = 1;
  void (*run)(void* context, int count, Job* task, void* job) = nullptr;
  void* context = nullptr;
};

struct EngineSettings {
  ParallelFor parallel;
  bool holds_input = false;  // whether input_buffer() is needed
};

struct LayerOutput {
  const uint8_t* bytes;
  size_t size;
};

// Runs a model in integers. The result is the same on every processor and for any split.
class Engine {
 public:
  Status init(const Model& model, const EngineSettings& settings, Arena& arena);
  // Enough for init() with the plain or the Arm DSP kernels, whichever machine works it out.
  static size_t firmware_workspace_bytes(const Model& model, const EngineSettings& settings);

  // Room for one input among the activations. It lasts until the second layer runs.
  uint8_t* input_buffer() const;

  // `image` has the size of the model's camera. The outputs last until the next run.
  const int32_t* run(const GreyView& image);
  // One step of run(), for looking inside. Layers must run in order from 0.
  LayerOutput run_layer(int index, const GreyView& image);
  // The first layer whose output for `image` does not have the CRC-32 given, or -1.
  int first_difference(const GreyView& image, const uint32_t* checksums);

 private:
  uint8_t* buffer(int index) const;

  Model model_;
  EngineSettings settings_;
  kernels::Filters* layers_ = nullptr;
  // Layers write to its two ends in turn, with their scratch memory in between.
  uint8_t* memory_ = nullptr;
  size_t memory_bytes_ = 0;
};

}  // namespace tagalong::network
