#pragma once

#include <string>

#include "evidence/proposal.h"

namespace ksched {

// "kubectl uncordon wk-1".
std::string kubectlLine(const Command& arguments);

}  // namespace ksched
