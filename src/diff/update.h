#pragma once

#include "diff/compare.h"

namespace ksched::diff {

// `expected`, changed as little as possible so that it agrees with `actual`. What it leaves unstated stays so.
doc::Tree updated(const doc::Tree& expected, const doc::Tree& actual, const Options& options);

}  // namespace ksched::diff
