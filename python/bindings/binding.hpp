#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <mutex>
#include <opencv2/core/mat.hpp>

#include "core/image/box.hpp"
#include "core/image/camera.hpp"

namespace tagalong {
struct PerceiverChoice;
}

// What the files of the Python module share.
namespace tagalong::python {

namespace nb = nanobind;
using namespace nb::literals;

using OptionalPath = std::optional<std::filesystem::path>;
using Triple = std::tuple<float, float, float>;
using Quadruple = std::tuple<float, float, float, float>;

inline Triple tuple_of(const Vector3& point) { return {point.x, point.y, point.z}; }
inline Quadruple tuple_of(const Box& box) { return {box.x, box.y, box.width, box.height}; }
inline Box box_of(const Quadruple& box) {
  return {std::get<0>(box), std::get<1>(box), std::get<2>(box), std::get<3>(box)};
}

// Of any type, so that a wrong one is refused by name instead of being converted.
using ImageArray = nb::ndarray<nb::ro, nb::device::cpu>;
using GreyArray = nb::ndarray<nb::numpy, uint8_t, nb::ndim<2>>;

// Grey pixels are read in place. Colour, in OpenCV's order, is turned to grey in `scratch`.
GreyView grey_view(const ImageArray& image, cv::Mat& scratch);
// Shares the pixels, and keeps them alive.
GreyArray array_of(const cv::Mat& grey);

int64_t microseconds(double seconds);
// As --tracker and --model choose it.
PerceiverChoice perceiver_choice(const std::optional<std::string>& tracker,
                                 const OptionalPath& model);

// Lets other Python threads run, and keeps them out of one object meanwhile.
class Working {
 public:
  explicit Working(std::mutex& object) : lock_(object) {}

 private:
  nb::gil_scoped_release released_;
  std::lock_guard<std::mutex> lock_;
};

void bind_records(nb::module_& module);
void bind_tracking(nb::module_& module);
void bind_networks(nb::module_& module);
void bind_following(nb::module_& module);
void bind_simulation(nb::module_& module);
void bind_data(nb::module_& module);

}  // namespace tagalong::python
