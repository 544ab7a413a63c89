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

// Memory that holds nothing between calls, so that several objects can use it in turn.
struct Scratch {
  uint8_t* bytes = nullptr;  // null while a workspace is only being counted
};

struct EngineSettings {
  ParallelFor parallel;
  bool holds_input = false;  // whether input_buffer() is needed
  // The size of the input, for a fully convolutional model. 0 is the size of its camera.
  int width = 0;
  int height = 0;
  // Engine::scratch_bytes() that others may use between runs, aligned as an Arena's are. Without
  // it the engine takes its own.
  const Scratch* scratch = nullptr;
};

struct LayerOutput {
  const uint8_t* bytes;
  size_t size;
};

// Runs a model in integers. The result is the same on every processor and for any split.
class Engine {
 public:
  Status init(const Model& model, const EngineSettings& settings, Arena& arena);
  static size_t scratch_bytes(const Model& model, const EngineSettings& settings);
  // Enough for init() with the plain or the Arm DSP kernels, whichever machine works it out.
  static size_t firmware_workspace_bytes(const Model& model, const EngineSettings& settings);

  // Room for one input among the activations. It lasts until the second layer runs.
  uint8_t* input_buffer() const;

  const LayerShape& output_shape() const { return layers_[model_.layer_count() - 1].shape; }

  // `image` has the size of the input. The outputs last until the next run.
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
