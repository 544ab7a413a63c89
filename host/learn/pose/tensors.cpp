#include "host/learn/pose/tensors.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/full.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/zeros_like.h>
#include <malloc.h>

#include "host/learn/pose/stem.hpp"

namespace tagalong::learn {

bool cuda_available() { return at::detail::getCUDAHooks().hasCUDA(); }

void use_threads(int threads) {
  if (threads > 0) at::set_num_threads(threads);
  // Resuming is exact only if cuDNN adds in a fixed order.
  at::globalContext().setDeterministicCuDNN(true);
  // Its 10-bit products would blur the rounding that fine-tuning imitates.
  at::globalContext().setAllowTF32CuDNN(false);
  // Otherwise every step returns its tensors to the system and faults them in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

void in_parallel(int64_t count, const std::function<void(int64_t)>& work) {
  at::parallel_for(0, count, 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) work(i);
  });
}

at::Device device_of(Backend backend) { return backend == Backend::kCuda ? at::kCUDA : at::kCPU; }

at::Tensor to_tensor(std::span<const float> values, at::IntArrayRef shape, Backend backend) {
  const auto layout =
      shape.size() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
  return at::from_blob(const_cast<float*>(values.data()), std::ssize(values))
      .view(shape)
      .clone(layout)
      .to(device_of(backend));
}

std::vector<float> to_values(const at::Tensor& tensor) {
  const at::Tensor dense = tensor.detach().cpu().contiguous();
  return {dense.const_data_ptr<float>(), dense.const_data_ptr<float>() + dense.numel()};
}

at::Tensor images_of(const Batch& batch, Backend backend) {
  return at::from_blob(const_cast<uint8_t*>(batch.pixels.data()), std::ssize(batch.pixels),
                       at::kByte)
      .view({batch.size(), 1, batch.height, batch.width})
      .to(device_of(backend));
}

at::Tensor Affine::convolve(const at::Tensor& input) const {
  return at::conv2d(input.to(at::kFloat), weights, biases, shape.stride, shape.padding);
}

at::Tensor Affine::pool(const at::Tensor& input) const {
  return shape.pool > 1 ? at::max_pool2d(input, shape.pool) : input;
}

// With the channels moved last, flattening copies nothing.
at::Tensor Affine::dense(const at::Tensor& input) const {
  return at::linear(input.movedim(1, -1).flatten(1), weights.movedim(1, -1).flatten(1), biases);
}

std::array<int64_t, 4> weight_sizes(const network::LayerShape& shape) {
  return {shape.channels, shape.input_channels, shape.kernel_height, shape.kernel_width};
}

void copy_layers(const std::vector<Affine>& layers, network::FloatNetwork& network) {
  for (size_t i = 0; i < layers.size(); ++i) {
    network.layers[i].weights = to_values(layers[i].weights);
    network.layers[i].biases = to_values(layers[i].biases);
  }
}

at::Tensor run_folded(const std::vector<Affine>& layers, const at::Tensor& images, Backend backend,
                      const std::function<at::Tensor(size_t, const at::Tensor&)>& after) {
  at::Tensor x = images;
  for (size_t i = 0; i + 1 < layers.size(); ++i) {
    const Affine& layer = layers[i];
    x = i == 0 && backend == Backend::kProcessor ? fused_stem(x, layer.weights, layer.biases)
                                                 : layer.pool(layer.convolve(x).relu_());
    if (after) x = after(i, x);
  }
  return layers.back().dense(x);
}

at::Tensor Adam::add(const at::Tensor& parameter) {
  means.push_back(at::zeros_like(parameter));
  squares.push_back(at::zeros_like(parameter));
  return parameters.emplace_back(parameter).requires_grad_();
}

void Adam::minimise(const at::Tensor& loss, int64_t step, double learning_rate,
                    double weight_decay) {
  loss.backward();
  const at::NoGradGuard no_gradients;
  std::vector<at::Tensor> gradients;
  gradients.reserve(parameters.size());
  for (const at::Tensor& parameter : parameters) {
    gradients.push_back(std::exchange(parameter.mutable_grad(), at::Tensor()));
  }
  const std::vector steps(parameters.size(), at::full({}, step + 1, loss.options()));
  at::_fused_adamw_(parameters, gradients, means, squares, {}, steps, learning_rate, /*beta1=*/0.9,
                    /*beta2=*/0.999, weight_decay, /*eps=*/1e-8, /*amsgrad=*/false,
                    /*maximize=*/false);
}

}  // namespace tagalong::learn
