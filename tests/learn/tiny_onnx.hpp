#pragma once

#include <string>
#include <vector>

#include "host/io/files.hpp"

namespace tagalong::test {

// Writes a small ONNX graph, field by field, with the numbers of onnx.proto.
class TinyOnnx {
 public:
  using Shape = std::vector<int64_t>;  // -1 leaves a size open
  enum Type { kFloat = 1, kInt64 = 7 };

  explicit TinyOnnx(const Shape& input) : graph_(field(11, declared("image", input, kFloat))) {}

  void constant(const std::string& name, const Shape& shape, const std::vector<float>& values) {
    std::string tensor;
    for (const int64_t size : shape) tensor += field(1, size);
    const std::string bytes(reinterpret_cast<const char*>(values.data()), 4 * values.size());
    graph_ += field(5, tensor + field(2, kFloat) + field(8, name) + field(9, bytes));
  }

  // With at most one attribute, a whole number.
  void node(const std::string& operation, const std::vector<std::string>& inputs,
            const std::string& result, const std::string& attribute = "", int value = 0) {
    std::string node = field(2, result) + field(4, operation);
    for (const std::string& input : inputs) node += field(1, input);
    if (!attribute.empty()) node += field(5, field(1, attribute) + field(3, value) + field(20, 2));
    graph_ += field(1, node);
  }

  void output(const std::string& name, const std::string& from, const Shape& shape,
              Type type = kFloat) {
    node("Cast", {from}, name, "to", type);
    graph_ += field(12, declared(name, shape, type));
  }

  void constant_output(const std::string& name, const Shape& shape,
                       const std::vector<float>& values, Type type = kFloat) {
    constant(name + "_values", shape, values);
    output(name, name + "_values", shape, type);
  }

  fs::path save(const fs::path& path) const {
    write_file(path, field(1, 7) + field(7, graph_ + field(2, "test")) + field(8, field(2, 12)));
    return path;
  }

 private:
  static std::string varint(uint64_t value) {
    std::string bytes;
    for (; value >= 128; value >>= 7) bytes += static_cast<char>(value | 128);
    return bytes + static_cast<char>(value);
  }
  static std::string field(int number, int64_t value) {
    return varint(number << 3) + varint(value);
  }
  static std::string field(int number, const std::string& bytes) {
    return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
  }
  static std::string declared(const std::string& name, const Shape& shape, Type type) {
    std::string sizes;
    for (const int64_t size : shape) sizes += field(1, size < 0 ? std::string() : field(1, size));
    return field(1, name) + field(2, field(1, field(1, type) + field(2, sizes)));
  }

  std::string graph_;
};

}  // namespace tagalong::test
