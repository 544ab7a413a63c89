#pragma once

#include <filesystem>
#include <memory>
#include <variant>

#include "core/network/pose.hpp"
#include "host/io/camera_choice.hpp"
#include "host/network/float_network.hpp"
#include "host/network/model_file.hpp"
#include "host/network/person_file.hpp"

namespace tagalong::network {

// A model at work on one camera's frames, with the memory that takes. Use each from one thread.
class PoseEstimator : public Perceiver {
 public:
  explicit PoseEstimator(const Camera& camera) : camera_(camera) {}
  virtual ~PoseEstimator() = default;

  // The network's answer as it is, for scoring: NaN for nobody. Both refuse a frame of another
  // size.
  Pose estimate(const GreyView& image);
  // The same, once sighting_of() has judged it.
  Sighting perceive(const Frame& frame) override;

  const Camera& camera() const { return camera_; }

 private:
  virtual Pose run(const GreyView& image) = 0;
  virtual Sighting judge(const GreyView& image) { return sighting_of(run(image), image, camera_); }
  void check_size(const GreyView& image) const;

  Camera camera_;
};

// Whatever --model names. Commands get one from cli::open_model().
class PoseModel {
 public:
  explicit PoseModel(ModelFile file) : network_(std::move(file)) {}
  explicit PoseModel(FloatNetwork network);
  explicit PoseModel(PersonFile file) : network_(std::move(file)) {}

  // The camera that the network was trained for.
  const Camera& camera() const;
  // What `choice` says of frames of this size, or else the model's own camera if it has that size.
  Camera camera_for(const CameraChoice& choice, int width, int height) const;

  // It may outlive the model. `person_height`, in m, matters to a person model alone.
  std::unique_ptr<PoseEstimator> estimator(const Camera& frames,
                                           float person_height = kNominalHeight) const;

  // Exactly one of these is not null.
  const PersonFile* of_people() const { return std::get_if<PersonFile>(&network_); }
  const ModelFile* in_integers() const { return std::get_if<ModelFile>(&network_); }
  const FloatNetwork* in_floats() const { return std::get_if<FloatNetwork>(&network_); }

 private:
  std::variant<ModelFile, FloatNetwork, PersonFile> network_;
};

bool is_onnx_name(const std::filesystem::path& path);

// An empty path is the shipped person model.
// A model file, the folder of IDSIA's deployed network, or ONNX where `read_onnx` is given. ONNX
// runs in integers if it is quantised, and otherwise in floating point.
using OnnxReader = FloatNetwork(const std::filesystem::path& path);
PoseModel load_pose_model(const std::filesystem::path& path, OnnxReader* read_onnx = nullptr);

}  // namespace tagalong::network
