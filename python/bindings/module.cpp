#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgproc.hpp>

#include "host/io/error.hpp"
#include "host/io/images.hpp"
#include "python/bindings/binding.hpp"

namespace tagalong::python {

GreyView grey_view(const ImageArray& image, cv::Mat& scratch) {
  if (image.dtype() != nb::dtype<uint8_t>()) throw Error("an image's dtype must be uint8");
  const size_t channels = image.ndim() == 3 ? image.shape(2) : image.ndim() == 2 ? 1 : 0;
  if (channels != 1 && channels != 3 && channels != 4) {
    throw Error("an image's shape must be (rows, columns), or that with 1, 3 or 4 channels");
  }
  if (image.size() == 0 || std::max(image.shape(0), image.shape(1)) > kMaxFrameSide) {
    throw Error("an image must be 1 to {} pixels on each side", kMaxFrameSide);
  }
  const GreyView first{static_cast<const uint8_t*>(image.data()), static_cast<int>(image.shape(1)),
                       static_cast<int>(image.shape(0)), image.stride(0), image.stride(1)};
  if (channels == 1) return first;

  cv::Mat colour;
  const auto pixel_bytes = static_cast<ptrdiff_t>(channels);
  if (image.stride(2) == 1 && first.step == pixel_bytes &&
      first.stride >= first.width * first.step) {
    colour = cv::Mat(first.height, first.width, CV_8UC(channels), const_cast<uint8_t*>(first.data),
                     first.stride);
  } else {  // such as frame[:, :, ::-1]
    std::vector<cv::Mat> planes;
    for (GreyView plane = first; planes.size() < channels; plane.data += image.stride(2)) {
      planes.push_back(copy_of(plane));
    }
    cv::merge(planes, colour);
  }
  cv::cvtColor(colour, scratch, cv::COLOR_BGR2GRAY);
  return view_of(scratch);
}

GreyArray array_of(const cv::Mat& grey) {
  const nb::capsule owner(new cv::Mat(grey),
                          [](void* kept) noexcept { delete static_cast<cv::Mat*>(kept); });
  return {grey.data,
          {static_cast<size_t>(grey.rows), static_cast<size_t>(grey.cols)},
          owner,
          {static_cast<int64_t>(grey.step[0]), 1}};
}

int64_t microseconds(double seconds) {
  if (!math::within(seconds, -1e12, 1e12)) throw Error("{} is not a time in seconds", seconds);
  return std::llround(1e6 * seconds);
}

}  // namespace tagalong::python

NB_MODULE(_native, module) {  // NOLINT: the macro's own names and parameters
  using namespace tagalong::python;
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  module.attr("VERSION") = TAGALONG_VERSION;
  const nb::exception<tagalong::Error> error(module, "Error", PyExc_ValueError);
  bind_records(module);
  bind_tracking(module);
  bind_networks(module);
  bind_following(module);
  bind_simulation(module);
  bind_data(module);
}
