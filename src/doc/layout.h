#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ksched::doc {

// Where a value stands in a YAML text, in bytes.
struct Layout {
  enum class Style : std::uint8_t { Scalar, BlockScalar, Flow, Block };

  Style style = Style::Scalar;
  std::size_t begin = 0;  // its anchor included
  std::size_t end = 0;
  std::string anchor;
  // Of an object's member. For any other value the key is empty, and begins and ends at `begin`.
  std::string key;
  std::size_t keyBegin = 0;
  std::size_t keyEnd = 0;
  std::vector<Layout> children;
};

// One for each document that is not empty. `text` is UTF-8 without a byte order mark. Throws InputError.
std::vector<Layout> layoutOf(std::string_view text, std::string_view name);

}  // namespace ksched::doc
