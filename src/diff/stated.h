#pragma once

#include <functional>

#include "diff/shape.h"
#include "doc/tree.h"

// What an expected Outcome asks for.
namespace ksched::diff {

// Whether a valid Outcome states a field, within an entry, that `view` compares and `wanted` accepts.
bool states(const doc::Tree& outcome, View view, const std::function<bool(const Shape&)>& wanted);
bool statesAnything(const doc::Tree& outcome, View view);

}  // namespace ksched::diff
