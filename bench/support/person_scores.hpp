#pragma once

#include <filesystem>

#include "host/network/person_file.hpp"

// The person network on real frames that it never learnt from. `data` is TAGALONG_DATA.
namespace tagalong::bench {

struct FlorenceScores {
  double position_error;  // m, with a miss as 1 m
  double missed;          // share of the views
  double facing_error;    // rad
  double range_ratio;     // the median of estimate over truth
};
FlorenceScores score_on_florence(const network::PersonFile& model,
                                 const std::filesystem::path& data);

// The mean error in rad of one person turning full circle, pasted on rooms as a Himax would see
// them from `distance` m. A miss counts as a quarter turn, which is what guessing scores.
double score_facing(const network::PersonFile& model, const std::filesystem::path& data,
                    float distance);

// The share of the labelled stereoboard frames whose likeliest head lies in the label's box.
double score_heads_found(const network::PersonFile& model, const std::filesystem::path& data);

// The share of empty Himax frames in which anyone is marked.
double score_false_alarms(const network::PersonFile& model, const std::filesystem::path& data);

}  // namespace tagalong::bench
