#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <vector>

#include "core/image/box.hpp"
#include "core/image/view.hpp"

namespace tagalong {

bool is_image_name(const std::filesystem::path& path);

// The images in a folder, or in its whole tree, in natural order. Hidden files are left out.
std::vector<std::filesystem::path> list_images(const std::filesystem::path& folder,
                                               bool recursive = false);

// Any depth, channels and EXIF rotation, as upright 8-bit grey.
cv::Mat read_grey(const std::filesystem::path& path);

// `extension` chooses the format, as in ".png".
std::string encode_image(const cv::Mat& image, const std::string& extension);
void write_image(const std::filesystem::path& path, const cv::Mat& image);

inline GreyView view_of(const cv::Mat& grey) {
  return {grey.data, grey.cols, grey.rows, static_cast<ptrdiff_t>(grey.step[0])};
}
cv::Mat copy_of(const GreyView& view);

}  // namespace tagalong
