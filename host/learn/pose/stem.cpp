#include "host/learn/pose/stem.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/custom_function.h>

#include "host/learn/pose/backend.hpp"
#include "host/learn/pose/stem_kernels.hpp"

namespace tagalong::learn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

template <class Work>
void for_each_image(const at::Tensor& images, Work work) {
  const int height = images.size(2);
  const int width = images.size(3);
  const uint8_t* pixels = images.const_data_ptr<uint8_t>();
  in_parallel(images.size(0), [&](int64_t i) {
    work(i, GreyView{pixels + i * height * width, width, height, width});
  });
}

template <class Value>
Value* item(const at::Tensor& batch, int64_t index) {
  return batch.data_ptr<Value>() + index * batch.stride(0);
}

struct FusedStem : torch::autograd::Function<FusedStem> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& images,
                            const at::Tensor& weights, const at::Tensor& biases) {
    const int channels = weights.size(0);
    const at::Tensor taps = weights.flatten(1).t().contiguous();
    const stem::Filters filters{taps.const_data_ptr<float>(), biases.const_data_ptr<float>(),
                                channels};
    const std::array<int64_t, 4> shape{images.size(0), channels, images.size(2) / 4,
                                       images.size(3) / 4};
    at::Tensor out = at::empty(shape, at::kFloat, at::MemoryFormat::ChannelsLast);
    const at::Tensor winners = at::empty(shape, at::kUInt16, at::MemoryFormat::ChannelsLast);
    for_each_image(images, [&](int64_t i, const GreyView& image) {
      stem::forward(image, filters, item<float>(out, i), item<uint16_t>(winners, i));
    });
    context->save_for_backward({images, out, winners});
    return out;
  }

  // Each image has sums of its own, so the threads share nothing.
  static variable_list backward(AutogradContext* context, const variable_list& incoming) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor& out = saved[1];
    const at::Tensor gradients = incoming[0].contiguous(at::MemoryFormat::ChannelsLast);
    const int channels = out.size(1);
    const at::Tensor weights =
        at::zeros({out.size(0), channels, 1, stem::kKernel, stem::kPaddedKernel});
    const at::Tensor biases = at::zeros({out.size(0), channels});
    for_each_image(saved[0], [&](int64_t i, const GreyView& image) {
      stem::add_gradients(
          image,
          {item<float>(out, i), item<float>(gradients, i), item<uint16_t>(saved[2], i), channels},
          item<float>(weights, i), item<float>(biases, i));
    });
    return {at::Tensor(), weights.sum(0).narrow(3, 0, stem::kKernel), biases.sum(0)};
  }
};

}  // namespace

at::Tensor fused_stem(const at::Tensor& images, const at::Tensor& weights,
                      const at::Tensor& biases) {
  return FusedStem::apply(images, weights, biases);
}

ChannelStatistics stem_statistics(const at::Tensor& images, const at::Tensor& weights) {
  constexpr int kTaps = stem::kTaps;
  const at::Tensor each = at::empty({images.size(0), kTaps + 1, kTaps + 1}, at::kInt);
  for_each_image(images, [&](int64_t i, const GreyView& image) {
    stem::patch_moments(image, item<int32_t>(each, i));
  });
  // The sums are exact, and doubles keep the difference of squares accurate.
  const at::Tensor sums = each.sum(0, false, at::kDouble);
  const at::Tensor moments = (sums / sums[kTaps][kTaps]).narrow(1, 0, kTaps);
  const at::Tensor mean = moments[kTaps];
  const at::Tensor covariance = moments.narrow(0, 0, kTaps) - mean.outer(mean);
  const at::Tensor filters = weights.flatten(1).to(at::kDouble);
  return {filters.mv(mean).to(at::kFloat),
          (filters.mm(covariance) * filters).sum(1).to(at::kFloat)};
}

}  // namespace tagalong::learn
