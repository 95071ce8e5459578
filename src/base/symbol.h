#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace ksched {

// An interned string: one word, compared as an integer, alive until the process ends. Interning is thread-safe.
// It has no `<` on purpose; sort with ByText.
class Symbol {
 public:
  constexpr Symbol() = default;
  explicit Symbol(std::string_view text);

  std::string_view text() const { return entry_ != nullptr ? std::string_view(entry_->chars, entry_->size) : ""; }
  std::string str() const { return std::string(text()); }
  bool empty() const { return entry_ == nullptr; }
  // Depends on the text alone, so it is the same in every run.
  std::uint64_t hash() const { return entry_ != nullptr ? entry_->hash : 0; }

  bool operator==(const Symbol&) const = default;
  bool operator==(std::string_view other) const { return text() == other; }

  struct Entry {
    std::uint64_t hash;
    std::size_t size;
    const char* chars;
  };

 private:
  const Entry* entry_ = nullptr;
};

struct ByText {
  bool operator()(Symbol a, Symbol b) const { return a != b && a.text() < b.text(); }
};

}  // namespace ksched

template <>
struct std::hash<ksched::Symbol> {
  std::size_t operator()(ksched::Symbol symbol) const noexcept { return symbol.hash(); }
};
