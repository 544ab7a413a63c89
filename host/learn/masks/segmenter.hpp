#pragma once

#include <array>
#include <map>
#include <optional>

#include "host/learn/masks/onnx_session.hpp"

namespace tagalong {

// The red, green and blue that a model wants for a grey level: (level - mean) / scale.
struct InputRange {
  std::array<double, 3> mean;
  std::array<double, 3> scale;
};

inline const std::map<std::string, InputRange> kInputRanges{
    {"bytes", {{0, 0, 0}, {1, 1, 1}}},
    {"unit", {{0, 0, 0}, {255, 255, 255}}},
    {"signed", {{127.5, 127.5, 127.5}, {127.5, 127.5, 127.5}}},
    {"imagenet", {{123.675, 116.28, 103.53}, {58.395, 57.12, 57.375}}},
    {"caffe", {{102.9801, 115.9465, 122.7717}, {1, 1, 1}}}};

// What is left open follows from the kind of model.
struct SegmenterSettings {
  float threshold = 0.5F;  // the least score of a person, or of a semantic model's pixel
  std::optional<int> person_class = {};
  std::string input_range = {};  // a key of kInputRanges
  int threads = 0;
};

// A pretrained ONNX segmenter, whose kind is known by its outputs.
class Segmenter {
 public:
  enum class Kind { kZooMaskRcnn, kTorchvisionMaskRcnn, kYolo, kSemantic };

  Segmenter(const std::filesystem::path& model, SegmenterSettings settings);

  Kind kind() const { return kind_; }

  // 255 on the person with the largest box, and all 0 if there is nobody.
  cv::Mat nearest_person(const cv::Mat& grey) const;

 private:
  // The size of the model's input, and of the picture in its top left corner.
  std::pair<cv::Size, cv::Size> place(cv::Size image) const;
  std::vector<Tensor> run(const cv::Mat& grey, cv::Size canvas) const;

  std::filesystem::path path_;
  SegmenterSettings settings_;
  OnnxSession session_;
  Kind kind_;
  bool channels_last_ = false;
  int channels_ = 3;
  cv::Size fixed_size_;  // empty if the model takes any
};

}  // namespace tagalong
