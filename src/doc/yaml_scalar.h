#pragma once

#include <string>
#include <string_view>

namespace ksched::doc {

// If Kubernetes reads the unquoted YAML scalar as null, a boolean or a number, appends that as JSON and returns true.
// Its YAML is 1.1: `yes` is true and `010` is 8.
bool resolvePlainScalar(std::string_view text, std::string& json);

}  // namespace ksched::doc
