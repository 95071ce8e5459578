#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace ksched::knative {

// The value of `key` in a plugin's Args, as Go decodes them into a struct of that one integer with unknown fields
// disallowed: the key matches in any case and defaults to 0, and text after the object is not read.
// Empty where Go fails, as for a value outside -max-1 to max.
std::optional<std::int64_t> readArgument(std::string_view json, std::string_view key, std::int64_t max);

}  // namespace ksched::knative
