#include "host/network/pose_model.hpp"

#include <cmath>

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

class PersonEstimator : public PoseEstimator {
 public:
  PersonEstimator(const PersonFile& file, const Camera& frames, float person_height)
      : PoseEstimator(frames), detector_(file, frames, {person_height}) {}

 private:
  Sighting judge(const GreyView& image) override { return detector_.perceive({image, {}}); }
  Pose run(const GreyView& image) override {
    const Sighting nearest = judge(image);
    return nearest.found ? Pose{nearest.position, nearest.facing} : Pose{{NAN, NAN, NAN}, NAN};
  }

  OwnedPersonDetector detector_;
};

}  // namespace

void PoseEstimator::check_size(const GreyView& image) const {
  if (!image.valid() || image.width != camera_.width || image.height != camera_.height) {
    throw Error("a {}x{} frame is not from this {}x{} camera", image.width, image.height,
                camera_.width, camera_.height);
  }
}

Pose PoseEstimator::estimate(const GreyView& image) {
  check_size(image);
  return run(image);
}

Sighting PoseEstimator::perceive(const Frame& frame) {
  check_size(frame.image);
  return judge(frame.image);
}

PoseModel::PoseModel(FloatNetwork network) : network_(std::move(network)) {
  in_floats()->check("the network");
}

const Camera& PoseModel::camera() const {
  if (of_people() != nullptr) return of_people()->model().finder.camera();
  return in_floats() != nullptr ? in_floats()->camera : in_integers()->model().camera();
}

Camera PoseModel::camera_for(const CameraChoice& choice, int width, int height) const {
  const bool own_size = width == camera().width && height == camera().height;
  return own_size && !choice.given() ? camera() : choice.resolve(width, height);
}

std::unique_ptr<PoseEstimator> PoseModel::estimator(const Camera& frames,
                                                    float person_height) const {
  if (of_people() != nullptr)
    return std::make_unique<PersonEstimator>(*of_people(), frames, person_height);
  if (in_floats() != nullptr) return std::make_unique<FloatEstimator>(*in_floats(), frames);
  return std::make_unique<IntegerEstimator>(*in_integers(), frames);
}

bool is_onnx_name(const fs::path& path) { return lower_case(path.extension().native()) == ".onnx"; }

PoseModel load_pose_model(const fs::path& path, OnnxReader* read_onnx) {
  if (path.empty() || is_person_file(path)) return PoseModel(PersonFile::open(path));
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
