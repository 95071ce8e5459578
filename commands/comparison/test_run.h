#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/comparison/test_case.h"
#include "doc/tree.h"
#include "render/report.h"

namespace ksched::commands {

// All that is kept of a Test once its cluster is freed.
struct TestResult {
  const TestCase* test = nullptr;
  render::Standing standing = render::Standing::Passed;
  render::Report report;
  std::string text;                   // the differences, or the error
  std::string unified;                // only for -o unified
  doc::Tree data;                     // only for -o json and -o yaml
  std::optional<doc::Tree> accepted;  // only for --update, if the expectation must change
};

// On every core. Bad input makes its Test Broken, and the others still run. With --update, then writes the files.
std::vector<TestResult> runTests(const std::vector<TestCase>& tests, const Invocation& invocation);

}  // namespace ksched::commands
