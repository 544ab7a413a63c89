#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "core/base/arena.hpp"

namespace tagalong::test {

// A core object on exactly the workspace that it asks for, filled with junk.
template <class Object>
class Prepared : public Object {
 public:
  template <class... Arguments>
  explicit Prepared(const Arguments&... arguments) {
    Arena sizing;
    (void)Object::init(arguments..., sizing);
    memory_.assign(sizing.needed(), 0xA5);
    Arena arena(memory_.data(), memory_.size());
    EXPECT_STREQ(Object::init(arguments..., arena).reason(), nullptr);
  }

 private:
  std::vector<uint8_t> memory_;
};

}  // namespace tagalong::test
