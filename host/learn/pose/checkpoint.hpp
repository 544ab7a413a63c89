#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace tagalong::learn {

// Each is the sum of the four L1 losses. Without validation frames, only `training` is set.
struct EpochLosses {
  double training = 0;
  double validation = 0;        // augmented like the training samples
  double plain_validation = 0;  // as recorded
};

// Samples, dropout and the learning rate follow from the step, so no generator needs saving.
struct Checkpoint {
  // Whatever decides the outcome, by the name that users know it by.
  std::map<std::string, std::string> recipe;
  int64_t step = 0;
  double loss_sum = 0;  // of the unfinished epoch
  std::vector<EpochLosses> epochs = {};
  std::vector<float> state = {};
};

// The file is plain data: a line that names the format and its version, a line of JSON, the state
// as little-endian floats, and the CRC-32 of all that.
void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);

// Refuses a damaged file, and one with another recipe.
Checkpoint read_checkpoint(const std::filesystem::path& path,
                           const std::map<std::string, std::string>& recipe);

}  // namespace tagalong::learn
