#pragma once

#include <string>
#include <string_view>

#include "base/input_error.h"

namespace ksched::doc {

// Replaces `json` with one JSON value for each YAML document, each value on its source line. A merge key (`<<`)
// becomes repeated keys, of which the last wins; returns whether there was one. Bad YAML throws InputError.
bool transcode(std::string_view yaml, Origin start, std::string& json);

}  // namespace ksched::doc
