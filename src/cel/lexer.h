#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cel/value.h"

namespace ksched::cel {

struct Token {
  enum class Kind : std::uint8_t { Name, Literal, Mark, End };

  Kind kind = Kind::End;
  std::string_view text;
  std::size_t offset = 0;
  Value literal;
};

// The last token is End. Throws NotModelled.
std::vector<Token> tokenize(std::string_view source);

NotModelled badSyntax(std::string_view what, std::size_t offset);

}  // namespace ksched::cel
