#include "core/network/engine.hpp"

#include "core/base/checksum.hpp"

namespace tagalong::network {
namespace {

size_t aligned(size_t bytes) { return math::round_up(bytes, Arena::kAlignment); }

LayerShape shape_of(const Model& model, const EngineSettings& settings, int layer) {
  if (settings.width == 0) return model.layer(layer).shape;
  LayerShape shape;
  for (int i = 0, width = settings.width, height = settings.height; i <= layer; ++i) {
    shape = model.layer(i).shape;
    shape.input_width = width;
    shape.input_height = height;
    width = shape.width();
    height = shape.height();
  }
  return shape;
}

// Layer -1 is the input.
size_t buffer_bytes(const Model& model, const EngineSettings& settings, int layer) {
  if (layer < 0) {
    const LayerShape first = shape_of(model, settings, 0);
    return settings.holds_input ? aligned(first.input_width * first.input_height) : 0;
  }
  const bool last = layer + 1 == model.layer_count();
  return aligned(shape_of(model, settings, layer).outputs() * (last ? sizeof(int32_t) : 1));
}

// A layer is split by tiles or, where that leaves the busiest worker more to do, by channels.
struct Split {
  Split(const LayerShape& shape, int workers)
      : tiles(shape.tiles()),
        groups((shape.channels + kernels::kChannelGroup - 1) / kernels::kChannelGroup),
        by_channels(math::round_up(groups, workers) * tiles <
                    math::round_up(tiles, workers) * groups),
        shares(math::min(workers, by_channels ? groups : tiles)) {}

  int tiles;
  int groups;
  bool by_channels;
  int shares;
};

struct LayerJob {
  kernels::Convolution whole;
  Split split;
  uint8_t* scratch;
};

void run_share(void* layer_job, int index) {
  const LayerJob& job = *static_cast<const LayerJob*>(layer_job);
  const Split& split = job.split;
  kernels::Convolution share = job.whole;
  if (split.by_channels) {
    share.first_channel = split.groups * index / split.shares * kernels::kChannelGroup;
    share.end_channel = math::min(
        split.groups * (index + 1) / split.shares * kernels::kChannelGroup, share.end_channel);
  } else {
    share.first_tile = split.tiles * index / split.shares;
    share.end_tile = split.tiles * (index + 1) / split.shares;
  }
  const size_t bytes = kernels::fast::measure_convolution(share.filters.shape).scratch_bytes;
  kernels::fast::convolve(share, job.scratch + index * aligned(bytes));
}

// The most that any layer needs for its input, its output and its workers' scratch.
size_t working_bytes(const Model& model, const EngineSettings& settings,
                     kernels::MeasureConvolution* measure) {
  size_t most = 0;
  for (int i = 0; i < model.layer_count(); ++i) {
    const LayerShape shape = shape_of(model, settings, i);
    const int shares = Split(shape, settings.parallel.workers).shares;
    most = math::max(most, buffer_bytes(model, settings, i - 1) + buffer_bytes(model, settings, i) +
                               shares * aligned(measure(shape).scratch_bytes));
  }
  return most;
}

}  // namespace

size_t Engine::scratch_bytes(const Model& model, const EngineSettings& settings) {
  return working_bytes(model, settings, kernels::fast::measure_convolution);
}

size_t Engine::firmware_workspace_bytes(const Model& model, const EngineSettings& settings) {
  Arena sizing;
  sizing.take<kernels::Filters>(model.layer_count());
  sizing.take<uint8_t>(working_bytes(model, settings, kernels::wide_tile_memory));
  return sizing.needed();
}

Status Engine::init(const Model& model, const EngineSettings& settings, Arena& arena) {
  if (!model.is_open()) return Status::refused("the model is not open");
  const ParallelFor& parallel = settings.parallel;
  if (!math::within(parallel.workers, 1, kMaxWorkers)) {
    return Status::refused("there must be 1 to 64 workers");
  }
  if (parallel.workers > 1 && parallel.run == nullptr) {
    return Status::refused("several workers need a function that runs them");
  }
  model_ = model;
  settings_ = settings;
  layers_ = arena.take<kernels::Filters>(model.layer_count());
  LayerShape before;
  for (int i = 0; i < model.layer_count(); ++i) {
    kernels::Filters filters = model.filters(i);
    filters.shape = shape_of(model, settings, i);
    const LayerShape& shape = filters.shape;
    if (const Status status = check_shape(shape, i > 0 ? &before : nullptr, false); !status.ok()) {
      return status;
    }
    before = shape;
    auto* prepared = arena.take<uint8_t>(kernels::fast::measure_convolution(shape).prepared_bytes);
    if (prepared == nullptr) continue;
    kernels::fast::prepare_filters(filters, prepared);
    filters.prepared = prepared;
    layers_[i] = filters;
  }
  memory_bytes_ = scratch_bytes(model, settings);
  memory_ =
      settings.scratch != nullptr ? settings.scratch->bytes : arena.take<uint8_t>(memory_bytes_);
  return arena.status();
}

uint8_t* Engine::buffer(int index) const {
  return index % 2 == 0 ? memory_
                        : memory_ + memory_bytes_ - buffer_bytes(model_, settings_, index);
}

uint8_t* Engine::input_buffer() const { return settings_.holds_input ? buffer(-1) : nullptr; }

LayerOutput Engine::run_layer(int index, const GreyView& image) {
  const LayerShape& shape = layers_[index].shape;
  uint8_t* const output = buffer(index);
  LayerJob job{{layers_[index], image.data, image.stride, image.step, output, 0, shape.tiles(), 0,
                shape.channels},
               Split(shape, settings_.parallel.workers),
               memory_ + buffer_bytes(model_, settings_, index & ~1)};
  if (index > 0) {
    job.whole.input = buffer(index - 1);
    job.whole.input_stride = shape.input_width * shape.input_channels;
    job.whole.input_step = shape.input_channels;
  }
  if (job.split.shares == 1) {
    run_share(&job, 0);
  } else {
    settings_.parallel.run(settings_.parallel.context, job.split.shares, run_share, &job);
  }
  const size_t count = shape.outputs();
  if (index + 1 < model_.layer_count()) return {output, count};
  const OutputScale* scales = model_.output_scales();
  auto* sums = reinterpret_cast<int32_t*>(output);
  for (size_t i = 0; i < count; ++i) sums[i] += scales[i % shape.channels].bias;
  return {output, count * sizeof(int32_t)};
}

const int32_t* Engine::run(const GreyView& image) {
  for (int i = 0; i < model_.layer_count(); ++i) run_layer(i, image);
  return reinterpret_cast<const int32_t*>(buffer(model_.layer_count() - 1));
}

int Engine::first_difference(const GreyView& image, const uint32_t* checksums) {
  for (int i = 0; i < model_.layer_count(); ++i) {
    const LayerOutput output = run_layer(i, image);
    if (crc32(output.bytes, output.size) != checksums[i]) return i;
  }
  return -1;
}

}  // namespace tagalong::network
