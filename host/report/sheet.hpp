#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace tagalong {

// Pictures of one size and type in rows of `columns`, with white lines between them.
cv::Mat contact_sheet(const std::vector<cv::Mat>& tiles, int columns);

// In colour, with a strip of text below.
cv::Mat captioned(const cv::Mat& picture, const std::string& text);

}  // namespace tagalong
