#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <vector>

namespace tagalong::link {

static_assert(std::endian::native == std::endian::little, "numbers are sent as they lie in memory");

using Bytes = std::span<const uint8_t>;
using Buffer = std::vector<uint8_t>;

// What a congested line does with a message.
enum class Delivery {
  kQueued,
  kPerishable,  // dropped, because a newer one follows and a late one would mislead
};
using Send = std::function<void(Bytes, Delivery)>;

template <class... Numbers>
void append(Buffer& out, const Numbers&... numbers) {
  const auto one = [&](const auto& number) {
    out.resize(out.size() + sizeof number);
    std::memcpy(out.data() + out.size() - sizeof number, &number, sizeof number);
  };
  (one(numbers), ...);
}

template <class... Numbers>
Buffer packed(const Numbers&... numbers) {
  Buffer out;
  append(out, numbers...);
  return out;
}

// Takes numbers off the front of `bytes`. False, changing nothing, if there are too few.
template <class... Numbers>
bool take(Bytes& bytes, Numbers&... numbers) {
  if (bytes.size() < (sizeof numbers + ...)) return false;
  ((std::memcpy(&numbers, bytes.data(), sizeof numbers), bytes = bytes.subspan(sizeof numbers)),
   ...);
  return true;
}

}  // namespace tagalong::link
