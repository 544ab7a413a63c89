#pragma once

namespace tagalong {

// Success, or the reason for a refusal as a string literal.
class [[nodiscard]] Status {
 public:
  constexpr Status() = default;
  static constexpr Status refused(const char* reason) { return Status(reason); }

  constexpr bool ok() const { return reason_ == nullptr; }
  constexpr const char* reason() const { return reason_; }

 private:
  constexpr explicit Status(const char* reason) : reason_(reason) {}
  const char* reason_ = nullptr;
};

}  // namespace tagalong
