#include "host/learn/masks/segmenter.hpp"

#include <fmt/ranges.h>

#include <opencv2/core.hpp>

#include "core/base/math.hpp"
#include "host/io/error.hpp"
#include "host/learn/masks/decoding.hpp"
#include "host/report/sheet.hpp"

namespace tagalong {
namespace {

using Kind = Segmenter::Kind;

constexpr int kMaxInputSide = 4096;
constexpr double kYoloPadding = 114;

Kind kind_of(const OnnxSession& session) {
  const std::vector<Tensor>& outputs = session.outputs();
  if (outputs.size() == 2 && outputs[0].shape.size() == 3 && outputs[1].shape.size() == 4) {
    return Kind::kYolo;
  }
  if (outputs.size() != 4 || std::ranges::none_of(outputs, &Tensor::whole_numbers)) {
    return Kind::kSemantic;
  }
  // The zoo's masks are 28x28, to be stretched over their boxes; torchvision's fill the image.
  const Tensor& masks = outputs.back();
  const bool small = !masks.shape.empty() && masks.shape.back() == 28;
  return small || masks.name == "6887" ? Kind::kZooMaskRcnn : Kind::kTorchvisionMaskRcnn;
}

const char* usual_range(Kind kind, const OnnxSession& session) {
  if (session.input().whole_numbers) return "bytes";
  if (kind == Kind::kZooMaskRcnn) return "caffe";
  if (kind != Kind::kSemantic) return "unit";
  const std::vector<int64_t>& shape = session.outputs().at(0).shape;
  return shape.size() == 4 && shape[1] == kPascalClasses ? "imagenet" : "signed";
}

cv::Size scaled(cv::Size size, double factor) {
  return {std::max(cvRound(size.width * factor), 1), std::max(cvRound(size.height * factor), 1)};
}

cv::Size padded(cv::Size size) {
  return {math::round_up(size.width, 32), math::round_up(size.height, 32)};
}

}  // namespace

Segmenter::Segmenter(const std::filesystem::path& model, SegmenterSettings settings)
    : path_(model),
      settings_(std::move(settings)),
      session_(model, settings_.threads),
      kind_(kind_of(session_)) {
  const std::vector<int64_t>& shape = session_.input().shape;
  const auto refuse = [&] {
    return Error("{}: its input is {}, not one image of 1 or 3 channels and up to {} pixels a side",
                 model, shape, kMaxInputSide);
  };
  if (shape.size() != 3 && (shape.size() != 4 || shape[0] > 1)) throw refuse();
  const int64_t* sizes = &shape[shape.size() - 3];
  if (std::max({sizes[0], sizes[1], sizes[2]}) > kMaxInputSide) throw refuse();
  channels_last_ = sizes[2] == 1 || sizes[2] == 3;
  const auto channels = static_cast<int>(sizes[channels_last_ ? 2 : 0]);
  if (channels == 2 || channels > 3) throw refuse();
  if (channels == 1) channels_ = 1;
  if (!channels_last_) ++sizes;
  fixed_size_ = {static_cast<int>(sizes[1]), static_cast<int>(sizes[0])};
  if (settings_.input_range.empty()) settings_.input_range = usual_range(kind_, session_);
}

std::pair<cv::Size, cv::Size> Segmenter::place(cv::Size image) const {
  const double longer = std::max(image.width, image.height);
  if (!fixed_size_.empty()) {
    cv::Size picture = scaled(image, std::min(1.0 * fixed_size_.width / image.width,
                                              1.0 * fixed_size_.height / image.height));
    // A coarse grid of outputs does better on people stretched wider, and worse on narrower ones.
    if (kind_ == Kind::kSemantic) picture.width = fixed_size_.width;
    return {fixed_size_, picture};
  }
  if (kind_ == Kind::kTorchvisionMaskRcnn) {  // It resizes for itself.
    const cv::Size picture = scaled(image, std::min(1.0, 1333 / longer));
    return {picture, picture};
  }
  const double zoo_factor = std::min(800.0 / std::min(image.width, image.height), 1333 / longer);
  const cv::Size picture = scaled(image, kind_ == Kind::kZooMaskRcnn ? zoo_factor : 640 / longer);
  return {padded(picture), picture};
}

std::vector<Tensor> Segmenter::run(const cv::Mat& grey, cv::Size canvas) const {
  const InputRange& range = kInputRanges.at(settings_.input_range);
  std::vector<cv::Mat> planes(channels_);
  for (int c = 0; c < channels_; ++c) {
    const double gain = 1 / range.scale.at(c), shift = -range.mean.at(c) * gain;
    planes[c] = cv::Mat(canvas, CV_32F, kind_ == Kind::kYolo ? kYoloPadding * gain + shift : 0.0);
    grey.convertTo(planes[c]({{}, grey.size()}), CV_32F, gain, shift);
  }
  cv::Mat values;
  std::vector<int64_t> shape{canvas.height, canvas.width};
  shape.insert(channels_last_ ? shape.end() : shape.begin(), channels_);
  if (session_.input().shape.size() == 4) shape.insert(shape.begin(), 1);
  if (channels_last_) {
    cv::merge(planes, values);
  } else {
    cv::vconcat(planes, values);
  }
  return session_.run(shape, values);
}

cv::Mat Segmenter::nearest_person(const cv::Mat& grey) const {
  const auto [canvas, picture] = place(grey.size());
  const std::vector<Tensor> outputs = run(resized(grey, picture), canvas);
  const Decoding decoding{grey.size(), canvas, picture, settings_.threshold,
                          settings_.person_class};
  try {
    if (kind_ == Kind::kSemantic) return decoding.semantic(outputs[0]);
    if (kind_ == Kind::kYolo) return decoding.yolo(outputs[0], outputs[1]);
    return decoding.mask_rcnn(outputs, kind_ == Kind::kZooMaskRcnn);
  } catch (const Error& error) {
    throw Error("{}: {}", path_, error.what());
  }
}

}  // namespace tagalong
