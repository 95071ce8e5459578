#pragma once

#include <string>
#include <vector>

#include "commands/comparison/test_case.h"

namespace ksched::commands {

// The Tests in these files, and at any depth in these folders, in the order of their paths.
std::vector<TestCase> findTests(const std::vector<std::string>& paths);

}  // namespace ksched::commands
