#pragma once

#include <functional>

#include "diff/shape.h"
#include "doc/tree.h"

// What keeps a typo from passing. Both checks throw InputError, with the file, the line and the field.
namespace ksched::diff {

// Every key is known and every value is of its field's type. `$oneOf` and `$between` are allowed.
void validateExpected(const doc::Tree& outcome);
void validateActual(const doc::Tree& outcome);

// Whether a valid Outcome states a field, within an entry, that `view` compares and `wanted` accepts.
bool states(const doc::Tree& outcome, View view, const std::function<bool(const Shape&)>& wanted);
bool statesAnything(const doc::Tree& outcome, View view);

}  // namespace ksched::diff
