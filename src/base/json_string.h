#pragma once

#include <string>
#include <string_view>

namespace ksched {

// Text as a JSON string, with its quotes.
void appendJsonString(std::string& out, std::string_view text);

}  // namespace ksched
