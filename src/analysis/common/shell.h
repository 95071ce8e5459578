#pragma once

#include <string>

#include "evidence/proposal.h"

namespace ksched::analysis {

// "kubectl uncordon wk-1".
std::string kubectlLine(const Command& arguments);

}  // namespace ksched::analysis
