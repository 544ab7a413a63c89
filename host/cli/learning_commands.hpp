#pragma once

#include <array>

namespace tagalong::cli {

struct LearningCommand {
  const char* name;
  const char* summary;
};

// The top-level commands that only tagalong-learn has. tagalong lists them and hands them over.
inline constexpr LearningCommand kTrain{"train",
                                        "Train a detector or a network, or adapt one to you"};
inline constexpr LearningCommand kDataset{
    "dataset", "Build a pose data set from a recording and motion capture"};
inline constexpr LearningCommand kMasks{"masks", "Segment the nearest person in each image"};
inline constexpr LearningCommand kAugment{"augment", "Preview augmented training samples"};
inline constexpr LearningCommand kExport{"export", "Write a model as ONNX or as firmware source"};
inline constexpr LearningCommand kExperiment{"experiment", "Repeat an experiment from the papers"};
inline constexpr std::array kLearningCommands{kTrain,   kDataset, kMasks,
                                              kAugment, kExport,  kExperiment};

}  // namespace tagalong::cli
