#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace tagalong {

inline const cv::Scalar kMarkColour{0, 160, 255};

// 160 pixels along the longer side, in the picture's proportions.
cv::Size tile_size(cv::Size picture);
cv::Mat resized(const cv::Mat& picture, cv::Size size);

// Pictures of one type in rows of `columns`, with white lines between them.
cv::Mat contact_sheet(const std::vector<cv::Mat>& tiles, int columns);

// In colour, with a strip of text below.
cv::Mat captioned(const cv::Mat& picture, const std::string& text);

}  // namespace tagalong
