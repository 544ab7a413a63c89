#pragma once

#include "host/render/geometry.hpp"

// What a built-in person looks like. Heights are in metres on a figure 1.72 m tall; on the head
// they are measured from the ears.
namespace tagalong::render {

constexpr float kFigureHeight = 1.72F;
constexpr float kEarHeight = 1.595F;

enum class Hair { kBald, kShort, kBushy, kLoose, kPonytail, kBun };
enum class Hat { kNone, kCap, kBeanie };
enum class Pattern { kPlain, kStripes, kChecks, kPrint, kBlock, kSpots };
enum class Neckline { kRound, kVee, kCollar, kHood };

struct Appearance {
  explicit Appearance(cv::RNG& random);

  // The lowest hair at an angle from the nose.
  float hairline(float angle) const;
  float hat_line(float angle) const { return 0.035F + 0.02F * std::cos(angle); }

  bool woman;
  float belly;
  float jaw;  // its width, as a multiple
  cv::Scalar skin;

  Hair hair;
  cv::Scalar hair_colour;
  float hair_depth;
  float forehead;  // where the hair starts
  float hair_end;  // of loose hair
  Hat hat;
  float beard;  // 0 to 1
  bool glasses;

  cv::Scalar top;
  cv::Scalar second;  // of the pattern, or of the shirt under a jacket
  Pattern pattern;
  Neckline neckline;
  bool open_jacket;
  float hem;
  float sleeve_end;
  float slack;  // metres between the body and the top

  cv::Scalar bottom;
  float trouser_end;
  float trouser_radius;
  float skirt_end;  // of a skirt or coat; 0 without one
  bool long_top;    // the skirt is part of the top
  cv::Scalar shoes;
  bool backpack;
  cv::Scalar accessory;  // of the hat and the backpack
};

// The grey of clothes, from black to white. Dark ones are the more common.
float cloth_grey(cv::RNG& random, float darkness);

// A part's place in the texture: it is unrolled with the front in the middle and the top up.
struct Sheet {
  int left, top, width, height;  // texels
  float low, high;               // the heights that it spans
  float radius;                  // by which metres across become an angle

  cv::Point2f texel(float angle, float z) const {
    return {1 + (width - 2) * (0.5F + angle / (2 * kPi)),
            1 + (height - 2) * std::clamp((high - z) / (high - low), 0.0F, 1.0F)};
  }
};

constexpr int kAtlasSide = 256;
constexpr Sheet kHeadSheet{0, 0, 192, 96, -0.11F, 0.125F, 0.075F};
constexpr Sheet kHairSheet{192, 0, 64, 64, -0.4F, 0.2F, 0.08F};
constexpr Sheet kEarSheet{192, 64, 32, 32, -0.03F, 0.03F, 0.01F};
constexpr Sheet kAccessorySheet{224, 64, 32, 32, 0.95F, 1.42F, 0.12F};
constexpr Sheet kTrunkSheet{0, 96, 128, 112, 0.8F, 1.56F, 0.16F};
constexpr Sheet kSkirtSheet{0, 208, 128, 48, 0.25F, 1.05F, 0.18F};
constexpr Sheet kArmSheet{128, 96, 64, 160, 0.67F, 1.43F, 0.05F};
constexpr Sheet kLegSheet{192, 96, 64, 160, 0, 0.96F, 0.07F};

cv::Mat3b paint_atlas(const Appearance& look, cv::RNG& random);

}  // namespace tagalong::render
