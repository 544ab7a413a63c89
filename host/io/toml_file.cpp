#include "host/io/toml_file.hpp"

#include <fmt/ranges.h>

#include <toml++/toml.h>
#include <algorithm>

#include "host/io/error.hpp"
#include "host/io/text.hpp"

namespace tagalong {
namespace {

constexpr size_t kLargest = size_t{256} * 1024;  // bytes
// The parser limits nested brackets but not dotted keys, and frees both recursively.
constexpr ptrdiff_t kMostDotsInALine = 2000;

std::optional<double> number_in(const toml::node& node, double least, double most) {
  const std::optional<double> value = node.is_number() ? node.value<double>() : std::nullopt;
  // As floats, since that is how the limits of settings are kept.
  const auto inside = [&](float number) {
    return number >= static_cast<float>(least) && number <= static_cast<float>(most);
  };
  return value && std::abs(*value) < 1e30 && inside(static_cast<float>(*value)) ? value
                                                                                : std::nullopt;
}

}  // namespace

struct TomlTable::Node {
  std::shared_ptr<const toml::table> file;
  std::string name;
  const toml::table* table;

  const toml::node* find(const std::string& key) const { return table->get(key); }
  TomlTable child(const toml::table& inner) const {
    return TomlTable(std::make_shared<Node>(Node{file, name, &inner}));
  }
};

TomlTable TomlTable::open(const std::filesystem::path& path) {
  std::error_code ignored;
  if (const auto size = file_size(path, ignored); !ignored && size > kLargest)
    throw Error("{}: over the limit of {} KiB", path, kLargest / 1024);
  return parse(read_text(path), path.string());
}

TomlTable TomlTable::parse(const std::string& text, const std::string& name) {
  if (text.size() > kLargest) throw Error("{}: over the limit of {} KiB", name, kLargest / 1024);
  int line = 1;
  for (auto start = text.begin(); start != text.end(); ++line) {
    const auto end = std::find(start, text.end(), '\n');
    if (std::count(start, end, '.') > kMostDotsInALine)
      throw Error("{}:{}: the line has over {} dots", name, line, kMostDotsInALine);
    start = end == text.end() ? end : end + 1;
  }
  try {
    const auto file = std::make_shared<const toml::table>(toml::parse(text));
    return TomlTable(std::make_shared<Node>(Node{file, name, file.get()}));
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: {}", name, error.source().begin.line, error.description());
  }
}

void TomlTable::refuse(const std::string& key, const std::string& reason) const {
  const toml::node* value = node_->find(key);
  const auto line = (value != nullptr ? value : node_->table)->source().begin.line;
  throw Error("{}:{}: {}", node_->name, std::max(line, 1U), reason);
}

void TomlTable::allow(const std::vector<std::string>& keys) const {
  for (const auto& entry : *node_->table) {
    const std::string key(entry.first.str());
    if (std::ranges::count(keys, key) > 0) continue;
    if (std::ranges::count(keys, lower_case(key)) > 0)
      refuse(key, fmt::format("unknown key {:?}; keys are in lower case", key));
    refuse(key, fmt::format("unknown key {:?}; the keys here are {}", key, fmt::join(keys, ", ")));
  }
}

bool TomlTable::has(const std::string& key) const { return node_->find(key) != nullptr; }

void TomlTable::read(const std::string& key, float& value, double least, double most) const {
  if (!has(key)) return;
  const std::optional<double> number = number_in(*node_->find(key), least, most);
  if (!number) refuse(key, fmt::format("{} must be a number from {:g} to {:g}", key, least, most));
  value = static_cast<float>(*number);
}

void TomlTable::read(const std::string& key, int& value, int least, int most) const {
  if (!has(key)) return;
  const std::optional<int64_t> number = node_->find(key)->value_exact<int64_t>();
  if (!number || *number < least || *number > most)
    refuse(key, fmt::format("{} must be a whole number from {} to {}", key, least, most));
  value = static_cast<int>(*number);
}

void TomlTable::read(const std::string& key, bool& value) const {
  if (!has(key)) return;
  const std::optional<bool> flag = node_->find(key)->value_exact<bool>();
  if (!flag) refuse(key, key + " must be true or false");
  value = *flag;
}

void TomlTable::read(const std::string& key, std::string& value) const {
  if (!has(key)) return;
  const std::optional<std::string> text = node_->find(key)->value_exact<std::string>();
  if (!text) refuse(key, key + " must be text in quotes");
  value = *text;
}

std::optional<size_t> TomlTable::choice(const std::string& key,
                                        const std::vector<std::string>& names) const {
  if (!has(key)) return {};
  const auto text = node_->find(key)->value_exact<std::string>();
  const auto found = std::ranges::find(names, lower_case(text.value_or("")));
  if (found == names.end())
    refuse(key, fmt::format("{} must be one of \"{}\"", key, fmt::join(names, "\", \"")));
  return found - names.begin();
}

std::vector<float> TomlTable::numbers(const std::string& key, size_t count, double least,
                                      double most) const {
  std::vector<float> values;
  if (!has(key)) return values;
  const toml::array* list = node_->find(key)->as_array();
  for (size_t index = 0; list != nullptr && list->size() == count && index < count; ++index) {
    if (const auto number = number_in((*list)[index], least, most))
      values.push_back(static_cast<float>(*number));
  }
  if (values.size() != count) {
    refuse(key, fmt::format("{} must be a list of {} numbers, each from {:g} to {:g}", key, count,
                            least, most));
  }
  return values;
}

TomlTable TomlTable::table(const std::string& key) const {
  static const toml::table empty;
  if (!has(key)) return node_->child(empty);
  const toml::table* inner = node_->find(key)->as_table();
  if (inner == nullptr) refuse(key, fmt::format("{0} must be a table, such as [{0}]", key));
  return node_->child(*inner);
}

std::vector<TomlTable> TomlTable::tables(const std::string& key, size_t most) const {
  std::vector<TomlTable> children;
  if (!has(key)) return children;
  const toml::array* list = node_->find(key)->as_array();
  if (list == nullptr || (!list->empty() && !list->is_array_of_tables()))
    refuse(key, fmt::format("{0} must be a list of tables: [[{0}]], or [{{...}}, {{...}}]", key));
  if (list->size() > most) refuse(key, fmt::format("{} may have at most {} entries", key, most));
  for (const toml::node& item : *list) children.push_back(node_->child(*item.as_table()));
  return children;
}

}  // namespace tagalong
