#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "core/network/marks.hpp"

namespace tagalong::learn {

// A mark, and how far each part of it can be trusted, from 0 to 1.
struct Truth {
  network::Mark mark;
  float head_weight = 1;
  float scale_weight = 1;
  float toward_weight = 1;
  float rightward_weight = 1;
};

// One person's picture, ready to be pasted into scenes.
struct Figure {
  cv::Mat grey;
  cv::Mat alpha;  // empty if the person cannot be cut out
  Truth truth;
  bool has_surroundings = true;  // whether `grey` shows a real place round the person
};

Figure shrunk(const Figure& figure, float factor);

// Keeps the part of a larger picture that a scene can use, at no more than the detail that it
// needs.
Figure trimmed(Figure figure);

// A scene's people come from each group in proportion to its share.
struct FigureGroup {
  std::vector<Figure> figures;
  float share = 1;
};

// Whether the head lies in a picture of this size, with enough detail to learn from.
bool usable(const network::Mark& mark, cv::Size picture);

// The scale that a whole, standing person's mask has if they are of the nominal height.
float standing_scale(const cv::Mat& mask);

// Where the head is under a whole person's mask, given pixels per metre.
Pixel head_under(const cv::Mat& mask, float scale);

}  // namespace tagalong::learn
