#include "host/report/sheet.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace tagalong {

cv::Size tile_size(cv::Size picture) {
  const double scale = 160.0 / std::max(picture.width, picture.height);
  return {std::max(cvRound(picture.width * scale), 1),
          std::max(cvRound(picture.height * scale), 1)};
}

cv::Mat resized(const cv::Mat& picture, cv::Size size) {
  const bool shrinks = size.width <= picture.cols && size.height <= picture.rows;
  cv::Mat out;
  cv::resize(picture, out, size, 0, 0, shrinks ? cv::INTER_AREA : cv::INTER_LINEAR_EXACT);
  return out;
}

cv::Mat contact_sheet(const std::vector<cv::Mat>& tiles, int columns) {
  constexpr int kGap = 4;
  const int count = static_cast<int>(tiles.size());
  const cv::Size pitch(std::ranges::max(tiles, {}, &cv::Mat::cols).cols + kGap,
                       std::ranges::max(tiles, {}, &cv::Mat::rows).rows + kGap);
  columns = std::min(columns, count);
  cv::Mat sheet((count + columns - 1) / columns * pitch.height + kGap, columns * pitch.width + kGap,
                tiles[0].type(), cv::Scalar::all(255));
  for (int i = 0; i < count; ++i) {
    const cv::Point corner(kGap + i % columns * pitch.width, kGap + i / columns * pitch.height);
    tiles[i].copyTo(sheet({corner, tiles[i].size()}));
  }
  return sheet;
}

cv::Mat captioned(const cv::Mat& picture, const std::string& text) {
  constexpr int kStrip = 15;
  cv::Mat tile;
  cv::copyMakeBorder(picture, tile, 0, kStrip, 0, 0, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED,
                     cv::Scalar::all(255));
  if (tile.channels() == 1) cv::cvtColor(tile, tile, cv::COLOR_GRAY2BGR);
  cv::putText(tile, text, {1, tile.rows - 4}, cv::FONT_HERSHEY_SIMPLEX, 0.33, {0, 0, 0}, 1,
              cv::LINE_AA);
  return tile;
}

}  // namespace tagalong
