#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tagalong {

// One table of a TOML file that a user wrote. Each refusal is an Error that names the file, the
// line and the reason. A key that is absent leaves the value as it was.
class TomlTable {
 public:
  static TomlTable open(const std::filesystem::path& path);
  // `name` stands for the file in messages.
  static TomlTable parse(const std::string& text, const std::string& name);

  // Call it first: refuses any other key, so that a misspelt one is not taken for a missing one.
  void allow(const std::vector<std::string>& keys) const;
  bool has(const std::string& key) const;

  void read(const std::string& key, float& value, double least, double most) const;
  void read(const std::string& key, int& value, int least, int most) const;
  void read(const std::string& key, bool& value) const;
  void read(const std::string& key, std::string& value) const;
  // The place of the key's text among `names`, in any letter case.
  std::optional<size_t> choice(const std::string& key, const std::vector<std::string>& names) const;
  // A list of exactly `count` numbers, or an empty one if the key is absent.
  std::vector<float> numbers(const std::string& key, size_t count, double least, double most) const;

  // An absent table reads as an empty one.
  TomlTable table(const std::string& key) const;
  std::vector<TomlTable> tables(const std::string& key, size_t most) const;

  // At the key's line, or the table's if it has no such key.
  [[noreturn]] void refuse(const std::string& key, const std::string& reason) const;

 private:
  struct Node;
  explicit TomlTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

}  // namespace tagalong
