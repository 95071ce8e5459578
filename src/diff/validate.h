#pragma once

#include "doc/tree.h"

// What keeps a typo from passing. Both checks throw InputError, with the file, the line and the field.
namespace ksched::diff {

// Every key is known and every value is of its field's type. Only an expected Outcome may have `$oneOf` and `$between`.
void validateExpected(const doc::Tree& outcome);
void validateActual(const doc::Tree& outcome);

}  // namespace ksched::diff
