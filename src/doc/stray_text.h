#pragma once

#include <string_view>

#include "base/input_error.h"

namespace ksched::doc {

// For a document that could not be read: throws InputError if it holds what a terminal, kubectl or helm printed around
// the YAML. The message names that text without quoting it, as a command line may hold a password.
void refuseStrayText(std::string_view text, Origin start);

}  // namespace ksched::doc
