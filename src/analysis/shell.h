#pragma once

#include <string>
#include <string_view>

#include "framework/proposal.h"

namespace ksched::analysis {

// One word for a POSIX shell, quoted only if it needs to be.
std::string shellWord(std::string_view word);

// "kubectl uncordon wk-1".
std::string kubectlLine(const Command& arguments);

}  // namespace ksched::analysis
