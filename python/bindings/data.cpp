#include "host/io/error.hpp"
#include "host/io/images.hpp"
#include "host/io/source.hpp"
#include "host/learn/augment/augmenter.hpp"
#include "host/network/frontnet.hpp"
#include "host/pose/clip_writer.hpp"
#include "python/bindings/binding.hpp"

namespace tagalong::python {
namespace {

using Path = std::filesystem::path;
using Sample = std::tuple<GreyArray, Quadruple>;

Sample sample_of(const cv::Mat& image, const PoseLabel& label) {
  return {array_of(image), {label[kPoseX], label[kPoseY], label[kPoseZ], label[kPosePhi]}};
}

class Frames {
 public:
  Frames(const Path& name, double fps) : source_({.name = name, .fps = fps}) {}

  std::tuple<GreyArray, double> next() {
    std::optional<Capture> capture;
    {
      const Working working(mutex_);
      capture = source_.next();
    }
    if (!capture) throw nb::stop_iteration();
    const GreyView& image = capture->frame.image;
    return {array_of(image.step == 1 ? capture->pixels : copy_of(image)), capture->time};
  }

 private:
  Source source_;
  std::mutex mutex_;
};

void bind_augmenter(nb::module_& module) {
  const auto checked = [](const Augmenter& self, size_t index) {
    if (index >= self.frames().size()) throw nb::index_error("there is no such frame");
    return index;
  };
  nb::class_<Augmenter>(module, "Augmenter",
                        "A pose data set in memory, and training samples of 96x160 from it.")
      .def(
          "__init__",
          [](Augmenter* self, const Path& data, const std::vector<Path>& backgrounds,
             const std::string& camera, std::optional<double> fov,
             const std::vector<std::string>& subjects, const std::vector<std::string>& rooms,
             uint64_t seed, double background_share, bool pitch, bool photometric, double vignette,
             bool mirror) {
            const nb::gil_scoped_release released;
            if (!math::within(background_share, 0.0, 1.0) || !math::within(vignette, 0.0, 1.0)) {
              throw Error("background_share and vignette must be 0 to 1");
            }
            const bool swaps = !backgrounds.empty();
            new (self) Augmenter(load_pose_set({data, {camera, fov}, {}, {subjects, rooms}},
                                               swaps ? WithMasks::kYes : WithMasks::kNo),
                                 swaps ? std::make_shared<Backgrounds>(backgrounds) : nullptr,
                                 {background_share, pitch, photometric, vignette, mirror}, seed);
          },
          "data"_a, nb::kw_only(), "backgrounds"_a = nb::tuple(), "camera"_a = "",
          "fov"_a = nb::none(), "subjects"_a = nb::tuple(), "rooms"_a = nb::tuple(), "seed"_a = 0,
          "background_share"_a = AugmentSettings().background_share, "pitch"_a = true,
          "photometric"_a = true, "vignette"_a = AugmentSettings().vignette, "mirror"_a = true)
      .def("__len__", [](const Augmenter& self) { return self.frames().size(); })
      .def(
          "sample",
          [checked](const Augmenter& self, size_t index, uint64_t epoch) {
            cv::Mat image(kPoseHeight, kPoseWidth, CV_8U);
            const PoseLabel label = [&] {
              const nb::gil_scoped_release released;
              return self.sample_of(checked(self, index), epoch, index, image.data);
            }();
            return sample_of(image, label);
          },
          "index"_a, "epoch"_a = 0,
          "A frame, augmented, and its (x, y, z, phi). They depend only on the seed and these.")
      .def(
          "plain",
          [checked](const Augmenter& self, size_t index) {
            const PoseFrame& frame = self.frames()[checked(self, index)];
            return sample_of(frame.level_view().clone(), frame.record.label);
          },
          "index"_a, "The same without augmentation, as networks are scored on it.");
}

// For tagalong.convert.
void write_clip(const Path& folder, const std::string& name, const std::vector<ImageArray>& images,
                const std::vector<Quadruple>& labels, const std::vector<double>& times,
                bool replace) {
  const nb::gil_scoped_release released;
  cv::Mat scratch;
  const GreyView first = grey_view(images.at(0), scratch);
  ClipWriter clip(folder, {name, "", ""}, network::frontnet_camera(first.width, first.height),
                  replace);
  for (size_t i = 0; i < images.size(); ++i) {
    const auto [x, y, z, phi] = labels.at(i);
    clip.add(copy_of(grey_view(images[i], scratch)), i, times.at(i), {x, y, z, phi});
  }
  clip.commit();
}

}  // namespace

void bind_data(nb::module_& module) {
  nb::class_<Frames>(module, "Frames",
                     "Yields (grey image, seconds) from a video, a folder, a camera or a stream.")
      .def(nb::init<const Path&, double>(), "source"_a, nb::kw_only(), "fps"_a = 30,
           nb::call_guard<nb::gil_scoped_release>())
      .def(
          "__iter__", [](Frames& self) -> Frames& { return self; }, nb::rv_policy::none)
      .def("__next__", &Frames::next);
  bind_augmenter(module);
  module.def("write_clip", write_clip, "folder"_a, "name"_a, "images"_a, "labels"_a, "times"_a,
             "replace"_a);
}

}  // namespace tagalong::python
