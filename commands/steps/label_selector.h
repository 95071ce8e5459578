#pragma once

#include <string_view>

#include "api/selector.h"

namespace ksched::commands {

// kubectl's syntax: "app=web,tier in (a,b),!canary". Throws InputError, naming `flag`.
api::LabelSelector parseSelector(std::string_view text, std::string_view flag);

}  // namespace ksched::commands
