#include "host/learn/pose/samples.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "host/learn/pose/backend.hpp"

namespace tagalong::learn {
namespace {

// Writes sample `index`, at 160x96, and returns its label.
using Draw = std::function<PoseLabel(int64_t index, uint8_t* out)>;

Batch draw_batch(const Camera& camera, int64_t first, int64_t count, const Draw& draw) {
  const cv::Size size(camera.width, camera.height);
  Batch batch{size.width, size.height, std::vector<uint8_t>(count * size.area()),
              std::vector<float>(count * kOutputs)};
  in_parallel(count, [&](int64_t i) {
    const cv::Mat slot(size, CV_8U, &batch.pixels[i * size.area()]);
    const bool halved = size.width != kPoseWidth;
    const cv::Mat sample = halved ? cv::Mat(kPoseHeight, kPoseWidth, CV_8U) : slot;
    std::ranges::copy(draw(first + i, sample.data), &batch.labels[i * kOutputs]);
    if (halved) cv::resize(sample, slot, size, 0, 0, cv::INTER_AREA);
  });
  return batch;
}

Answers answers_to(const Predictor& predictor, const Camera& camera, int64_t count,
                   const Draw& draw) {
  constexpr int64_t kBatchSize = 64;
  Answers answers;
  for (int64_t first = 0; first < count; first += kBatchSize) {
    const Batch batch = draw_batch(camera, first, std::min(kBatchSize, count - first), draw);
    std::ranges::copy(predictor(batch), std::back_inserter(answers.predicted));
    std::ranges::copy(batch.labels, std::back_inserter(answers.labels));
  }
  return answers;
}

}  // namespace

Batch random_batch(const Augmenter& augmenter, const Camera& camera, int64_t step, int size) {
  return draw_batch(camera, 0, size,
                    [&](int64_t i, uint8_t* out) { return augmenter.sample(step, i, out); });
}

double Answers::loss() const {
  return kOutputs * cv::norm(predicted, labels, cv::NORM_L1) / static_cast<double>(labels.size());
}

PosePredictions Answers::poses() const {
  PosePredictions poses(predicted.size() / kOutputs);
  for (size_t i = 0; i < poses.size(); ++i) {
    std::copy_n(&predicted[i * kOutputs], kOutputs, poses[i].emplace().begin());
  }
  return poses;
}

Answers answers_to_frames(const Predictor& predictor, const Camera& camera, const PoseSet& frames) {
  return answers_to(predictor, camera, std::ssize(frames), [&](int64_t i, uint8_t* out) {
    std::copy_n(frames[i].level_view().data, Augmenter::kSampleBytes, out);
    return frames[i].record.label;
  });
}

Answers answers_to_samples(const Predictor& predictor, const Camera& camera,
                           const Augmenter& augmenter) {
  return answers_to(predictor, camera, std::ssize(augmenter.frames()),
                    [&](int64_t i, uint8_t* out) { return augmenter.sample_of(i, 0, i, out); });
}

}  // namespace tagalong::learn
