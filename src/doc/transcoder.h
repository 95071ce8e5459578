#pragma once

#include <string>
#include <string_view>

#include "base/input_error.h"
#include "base/warning.h"

namespace ksched::doc {

// What the JSON no longer shows of the YAML.
struct YamlTraces {
  bool hasMergeKeys = false;  // so a repeated key may be no mistake
  Warnings changedKeys;       // such as `on`, which is read as true
};

// Replaces `json` with one JSON value for each YAML document, each value on its source line. A merge key (`<<`)
// becomes repeated keys, of which the last wins. Bad YAML throws InputError.
YamlTraces transcode(std::string_view yaml, Origin start, std::string& json);

}  // namespace ksched::doc
