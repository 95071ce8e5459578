#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "base/warning.h"

// What `test`, `diff`, `verify` and --fail-on checked, in the forms that CI systems read. Each form escapes its text.
namespace ksched::render {

enum class Standing : std::uint8_t { Passed, Failed, Skipped, Broken };

// One pod, gang or vpod.
struct Check {
  std::string suite;  // the command, or the test
  std::string name;
  Standing standing = Standing::Passed;
  std::string summary;   // one line, unless it passed
  std::string detail;    // the text diff
  std::string workload;  // failures of one workload are reported once; empty if it stands alone
  Origin origin;         // the line to annotate
};

struct Report {
  std::string headline;
  std::vector<Check> checks;
  Warnings warnings;

  std::size_t count(Standing standing) const;
};

void writeJunit(std::ostream& out, const Report& report);
void writeGithub(std::ostream& out, const Report& report);
void writeMarkdown(std::ostream& out, const Report& report);

}  // namespace ksched::render
