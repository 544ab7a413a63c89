#include "host/pose/prediction.hpp"

#include <cmath>
#include <mutex>

#include "host/io/images.hpp"
#include "host/io/parallel_reading.hpp"

namespace tagalong {

std::vector<PosePredictions> predict_poses(const std::vector<network::PoseModel>& models,
                                           const std::vector<PoseRecord>& records,
                                           const CameraChoice& camera) {
  std::vector<PosePredictions> predictions(models.size(), PosePredictions(records.size()));
  std::vector<std::unique_ptr<network::PoseEstimator>> estimators(models.size());
  std::vector<std::mutex> in_use(models.size());
  read_in_parallel("frames", records.size(), [&](size_t i) {
    const cv::Mat image = read_grey(records[i].image);
    for (size_t m = 0; m < models.size(); ++m) {
      const std::lock_guard lock(in_use[m]);
      auto& estimator = estimators[m];
      if (!estimator ||
          cv::Size(estimator->camera().width, estimator->camera().height) != image.size()) {
        estimator = models[m].estimator(models[m].camera_for(camera, image.cols, image.rows));
      }
      const auto [head, phi] = estimator->estimate(view_of(image));
      if (std::isfinite(head.x + head.y + head.z + phi)) {
        predictions[m][i] = PoseLabel{head.x, head.y, head.z, phi};
      }
    }
  });
  return predictions;
}

}  // namespace tagalong
