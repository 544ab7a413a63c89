#pragma once

#include <vector>

#include "core/base/arena.hpp"
#include "host/io/error.hpp"

namespace tagalong {

// A core object together with the workspace that its init(arguments..., Arena&) asks for.
template <class Object>
class WithWorkspace : public Object {
 public:
  template <class... Arguments>
  explicit WithWorkspace(std::string_view name, const Arguments&... arguments) {
    Arena sizing;
    (void)Object::init(arguments..., sizing);
    memory_.resize(sizing.needed());
    Arena arena(memory_.data(), memory_.size());
    require(Object::init(arguments..., arena), name);
  }
  WithWorkspace(const WithWorkspace&) = delete;
  WithWorkspace& operator=(const WithWorkspace&) = delete;
  virtual ~WithWorkspace() = default;

 private:
  std::vector<uint8_t> memory_;
};

}  // namespace tagalong
