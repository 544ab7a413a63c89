#include "host/io/images.hpp"

#include <opencv2/imgcodecs.hpp>
#include <set>

#include "host/io/error.hpp"
#include "host/io/files.hpp"
#include "host/io/text.hpp"

namespace tagalong {

bool is_image_name(const fs::path& path) {
  static const std::set<std::string> extensions{".png", ".jpg", ".jpeg", ".pgm",  ".ppm",
                                                ".bmp", ".tif", ".tiff", ".webp", ".pnm"};
  return extensions.contains(lower_case(path.extension().native()));
}

std::vector<fs::path> list_images(const fs::path& folder, bool recursive) {
  if (!fs::is_directory(folder)) throw Error("{}: no such folder", folder);
  std::vector<fs::path> images;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != end(entry); ++entry) {
    const bool hidden = entry->path().filename().native().starts_with('.');
    if (hidden || !recursive) entry.disable_recursion_pending();
    if (!hidden && is_image_name(*entry) && !entry->is_directory()) images.push_back(*entry);
  }
  if (images.empty()) throw Error("{}: holds no images", folder);
  sort_naturally(images);
  return images;
}

cv::Mat read_grey(const fs::path& path) {
  std::string bytes = read_file(path, 256 * kMiB);
  cv::Mat image;
  try {
    // Decoding from memory fails on a truncated JPEG, where imread() would pad it with grey.
    image = cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()),
                         cv::IMREAD_GRAYSCALE);
  } catch (const cv::Exception&) {
    image.release();
  }
  if (image.empty()) throw Error("{}: not a readable image; it may be truncated or damaged", path);
  if (!view_of(image).valid()) {
    throw Error("{}: {}x{} is over the limit of {} pixels a side", path, image.cols, image.rows,
                kMaxFrameSide);
  }
  return image;
}

std::string encode_image(const cv::Mat& image, const std::string& extension) {
  std::vector<uint8_t> bytes;
  cv::imencode(extension, image, bytes);
  return {bytes.begin(), bytes.end()};
}

void write_image(const fs::path& path, const cv::Mat& image) {
  if (!is_image_name(path)) throw UsageError("{}: name it .png or .jpg", path);
  write_file(path, encode_image(image, path.extension()));
}

cv::Mat copy_of(const GreyView& view) {
  cv::Mat copy(view.height, view.width, CV_8U);
  for (int y = 0; y < view.height; ++y) {
    uint8_t* row = copy.ptr(y);
    for (int x = 0; x < view.width; ++x) row[x] = view.at(x, y);
  }
  return copy;
}

}  // namespace tagalong
