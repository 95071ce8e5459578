#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ksched::doc {

// Each is empty unless all of `text` is such a number. 3.0 and 1e3 are integers too, as far as a double is exact.
std::optional<std::int64_t> integerIn(std::string_view text);
std::optional<double> doubleIn(std::string_view text);

// As Go writes a finite number in JSON.
std::string jsonNumber(double number);

}  // namespace ksched::doc
