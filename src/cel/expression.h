#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "cel/value.h"

namespace re2 {
class RE2;
}

namespace ksched::cel {

struct Function;  // cel/functions.h

enum class Op : std::uint8_t {
  Literal,
  Variable,
  List,
  Map,  // keys and values in turn
  // Operands: the container and the key.
  Select,
  SelectOptional,
  Has,

  Not,
  Negate,
  And,  // these two take any number of operands
  Or,
  Conditional,
  OrValue,
  OrOptional,
  Call,  // a method's receiver is the first operand

  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  In,
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,

  // These give a new variable to all operands but the first.
  Bind,
  All,
  Exists,
  ExistsOne,
  Filter,
  Transform,  // the `map` macro; a test may precede its body
};

struct Expression {
  Op op = Op::Literal;
  std::vector<Expression> operands;
  Value literal;
  std::size_t slot = 0;  // of a Variable, in order of binding; `device` is 0
  const Function* function = nullptr;
  std::shared_ptr<const re2::RE2> pattern;  // a Call's literal regular expression
  std::size_t height = 1;
};

}  // namespace ksched::cel
