#pragma once

#include <array>
#include <string_view>

#include "cel/expression.h"

namespace ksched::cel {

struct BinaryOperator {
  std::string_view mark;
  Op op;
  int precedence;
};

constexpr std::array<BinaryOperator, 12> kBinaryOperators{{
    {"==", Op::Equal, 0},
    {"!=", Op::NotEqual, 0},
    {"<", Op::Less, 0},
    {"<=", Op::LessOrEqual, 0},
    {">", Op::Greater, 0},
    {">=", Op::GreaterOrEqual, 0},
    {"in", Op::In, 0},
    {"+", Op::Add, 1},
    {"-", Op::Subtract, 1},
    {"*", Op::Multiply, 2},
    {"/", Op::Divide, 2},
    {"%", Op::Modulo, 2},
}};

// No operand of these may be an Error.
Value applyBinary(Op op, const Value& left, const Value& right, Budget& budget);
Value applyUnary(Op op, const Value& operand);
// Select, SelectOptional or Has.
Value applySelect(Op op, const Value& container, const Value& key, Budget& budget);

}  // namespace ksched::cel
