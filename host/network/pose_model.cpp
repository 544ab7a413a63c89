#include "host/network/pose_model.hpp"

#include "core/network/pose_perceiver.hpp"
#include "host/io/files.hpp"
#include "host/io/text.hpp"
#include "host/io/workspace.hpp"
#include "host/network/frontnet.hpp"
#include "host/network/quantise.hpp"

namespace tagalong::network {
namespace {

class IntegerEstimator : public PoseEstimator {
 public:
  IntegerEstimator(ModelFile file, const Camera& frames)
      : PoseEstimator(frames),
        file_(std::move(file)),
        perceiver_("the camera", file_.model(), frames, ParallelFor()) {}

 private:
  Pose run(const GreyView& image) override { return perceiver_.estimate(image); }

  ModelFile file_;
  WithWorkspace<PosePerceiver> perceiver_;
};

class FloatEstimator : public PoseEstimator {
 public:
  FloatEstimator(FloatNetwork network, const Camera& frames)
      : PoseEstimator(frames),
        network_(std::move(network)),
        map_("the camera", frames, network_.camera) {}

 private:
  Pose run(const GreyView& image) override {
    const Camera& own = network_.camera;
    std::vector<uint8_t> input(own.width * own.height);
    map_.apply(image, input.data());
    const std::vector<float> out = network_.run({input.data(), own.width, own.height, own.width});
    return {{out[0], out[1], out[2]}, out[3]};
  }

  FloatNetwork network_;
  WithWorkspace<CameraMap> map_;
};

}  // namespace

Pose PoseEstimator::estimate(const GreyView& image) {
  if (!image.valid() || image.width != camera_.width || image.height != camera_.height) {
    throw Error("a {}x{} frame is not from this {}x{} camera", image.width, image.height,
                camera_.width, camera_.height);
  }
  return run(image);
}

Sighting PoseEstimator::perceive(const Frame& frame) {
  return sighting_of(estimate(frame.image), frame.image, camera_);
}

PoseModel::PoseModel(FloatNetwork network) : network_(std::move(network)) {
  in_floats()->check("the network");
}

const Camera& PoseModel::camera() const {
  return in_floats() != nullptr ? in_floats()->camera : in_integers()->model().camera();
}

Camera PoseModel::camera_for(const CameraChoice& choice, int width, int height) const {
  const bool own_size = width == camera().width && height == camera().height;
  return own_size && !choice.given() ? camera() : choice.resolve(width, height);
}

std::unique_ptr<PoseEstimator> PoseModel::estimator(const Camera& frames) const {
  if (in_floats() != nullptr) return std::make_unique<FloatEstimator>(*in_floats(), frames);
  return std::make_unique<IntegerEstimator>(*in_integers(), frames);
}

bool is_onnx_name(const fs::path& path) { return lower_case(path.extension().native()) == ".onnx"; }

PoseModel load_pose_model(const fs::path& path, OnnxReader* read_onnx) {
  if (fs::is_directory(path)) return PoseModel(read_deployed_frontnet(path));
  if (path.extension() == ".pt" || path.extension() == ".pth") {
    throw Error("{}: a PyTorch checkpoint is not a model; export it to ONNX first", path);
  }
  if (!is_onnx_name(path)) return PoseModel(read_model_file(path));
  if (read_onnx == nullptr) {
    throw Error("{}: ONNX cannot be read here; convert it with `tagalong export`", path);
  }
  FloatNetwork network = read_onnx(path);
  if (is_calibrated(network)) return PoseModel(quantise(network, path.native()));
  return PoseModel(std::move(network));
}

}  // namespace tagalong::network
