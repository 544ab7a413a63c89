#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/images.hpp"
#include "host/network/frontnet.hpp"
#include "host/network/pose_model.hpp"
#include "host/network/quantise.hpp"
#include "python/bindings/binding.hpp"

namespace tagalong::python {
namespace {

using network::PoseModel;
using Numbers = nb::ndarray<const float, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

class Network {
 public:
  Network(PoseModel model, CameraChoice camera)
      : model_(std::move(model)), camera_(std::move(camera)) {}

  Quadruple run(const ImageArray& image) {
    const Working working(mutex_);
    const GreyView view = grey_view(image, scratch_);
    const network::Pose pose = estimator_for(view).estimate(view);
    return {pose.head.x, pose.head.y, pose.head.z, pose.phi};
  }

  Sighting perceive(const ImageArray& image) {
    const Working working(mutex_);
    const GreyView view = grey_view(image, scratch_);
    return estimator_for(view).perceive({view, {}});
  }

  Network* quantise(const std::vector<ImageArray>& images) const {
    const nb::gil_scoped_release released;
    if (model_.in_floats() == nullptr) throw Error("the network is already quantised");
    if (images.empty()) throw Error("quantising needs typical images; a hundred are enough");
    const Camera& own = model_.camera();
    std::vector<cv::Mat> scratch(images.size());
    std::vector<GreyView> views;
    for (const ImageArray& image : images) {
      const GreyView view = grey_view(image, scratch[views.size()]);
      views.push_back(view);
      if (view.width != own.width || view.height != own.height) {
        throw Error("image {} is {}x{}, and the network takes {}x{}", views.size() - 1, view.width,
                    view.height, own.width, own.height);
      }
    }
    network::FloatNetwork calibrated = *model_.in_floats();
    network::calibrate(calibrated, views);
    return new Network(PoseModel(network::quantise(calibrated)), camera_);
  }

  void save(const fs::path& path) const {
    if (model_.in_integers() == nullptr) throw Error("{}: quantise the network first", path);
    if (path.extension() != network::kModelExtension) {
      throw Error("{}: a model's name must end in {}", path, network::kModelExtension);
    }
    write_file(path, model_.in_integers()->bytes());
  }

  const PoseModel& model() const { return model_; }

 private:
  network::PoseEstimator& estimator_for(const GreyView& image) {
    if (!estimator_ || estimator_->camera().width != image.width ||
        estimator_->camera().height != image.height) {
      estimator_ = model_.estimator(model_.camera_for(camera_, image.width, image.height));
    }
    return *estimator_;
  }

  PoseModel model_;
  CameraChoice camera_;
  std::unique_ptr<network::PoseEstimator> estimator_;
  cv::Mat scratch_;
  std::mutex mutex_;
};

// For tagalong.convert: each layer's weights and biases, flat, with batch normalisation folded in.
Network* make_frontnet(int width, const std::vector<std::tuple<Numbers, Numbers>>& layers) {
  const auto channels = static_cast<int>(std::get<1>(layers.at(0)).size());
  network::FloatNetwork made = network::frontnet_layers(width, channels);
  for (size_t i = 0; i < made.layers.size(); ++i) {
    const auto& [weights, biases] = layers.at(i);
    made.layers[i].weights.assign(weights.data(), weights.data() + weights.size());
    made.layers[i].biases.assign(biases.data(), biases.data() + biases.size());
  }
  return new Network(PoseModel(std::move(made)), {});
}

}  // namespace

void bind_networks(nb::module_& module) {
  nb::class_<Network>(module, "Network",
                      "A pose network, by default the shipped one. Images that are not of its own "
                      "size need camera or fov.")
      .def(
          "__init__",
          [](Network* self, const OptionalPath& model, const std::string& camera,
             std::optional<double> fov) {
            new (self) Network(network::load_pose_model(model.value_or("")), {camera, fov});
          },
          "model"_a = nb::none(), nb::kw_only(), "camera"_a = "", "fov"_a = nb::none())
      .def("__call__", &Network::run, "image"_a,
           "Its (x, y, z, phi) for the image, whether or not anyone is there.")
      .def("perceive", &Network::perceive, "image"_a, "The same, judged as it is in flight.")
      .def("quantise", &Network::quantise, "images"_a,
           "An int8 copy, calibrated on typical images of its own size.")
      .def("save", &Network::save, "path"_a, "Writes a quantised network as NAME.tgnn.")
      .def_prop_ro(
          "shape",
          [](const Network& self) {
            const Camera& camera = self.model().camera();
            return std::tuple(camera.height, camera.width);
          },
          "The rows and columns of its own images.");
  module.def("make_frontnet", make_frontnet, "width"_a, "layers"_a);
}

}  // namespace tagalong::python
