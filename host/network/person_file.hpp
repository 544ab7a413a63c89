#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/network/person_detector.hpp"
#include "host/io/workspace.hpp"

namespace tagalong::network {

// A person model together with the bytes that it is read from. Copies share them.
class PersonFile {
 public:
  // `name` starts the message of a refusal.
  PersonFile(std::string bytes, std::string_view name);
  // An empty path is the shipped model.
  static PersonFile open(const std::filesystem::path& path);

  const PersonModel& model() const { return model_; }
  const std::string& bytes() const { return *bytes_; }

 private:
  std::shared_ptr<const std::string> bytes_;
  PersonModel model_;
};

// Whether the file starts as a person model does.
bool is_person_file(const std::filesystem::path& path);

// A detector that owns its model and its workspace.
class OwnedPersonDetector : private PersonFile, public WithWorkspace<PersonDetector> {
 public:
  OwnedPersonDetector(const PersonFile& file, const Camera& camera,
                      const DetectorSettings& settings = {})
      : PersonFile(file), WithWorkspace("the person network", file.model(), camera, settings) {}
};

}  // namespace tagalong::network
