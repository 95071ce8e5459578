#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "commands/cli/invocation.h"
#include "commands/comparison/expectation.h"

// The kschedctl/v1 Test: a `diff` command, kept in a file with what it expects. Bad input throws InputError.
namespace ksched::commands {

struct TestCase {
  std::string name;  // the file's path, then its own name if it has one
  Origin origin;
  std::vector<std::string> words;          // the command line, with paths as written
  std::optional<Expectation> expectation;  // unset if the flags say what to compare with
  std::string trouble;                     // why its file could not be read
};

// Throws if the document is meant as a Test, and its apiVersion or kind is wrong.
bool isTest(const doc::Tree& document);

// The Test that is document `index` of the file `path`.
TestCase readTest(const std::string& path, const std::vector<doc::Tree>& documents, std::size_t index);

// The Test's command, with every path taken from the folder of its file.
Invocation invocationOf(const TestCase& test, const Stream& messages);

}  // namespace ksched::commands
