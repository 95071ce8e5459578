#pragma once

#include <string_view>

// The values of Proposal::action that code outside their plugin tells apart.
namespace ksched {

constexpr std::string_view kLowerRequest = "lower-request";
// Its one command takes the names of further nodes at its end.
constexpr std::string_view kUncordon = "uncordon";

}  // namespace ksched
