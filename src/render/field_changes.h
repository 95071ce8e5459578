#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "page/page.h"

// Two values of one field, side by side.
namespace ksched::render {

struct FieldChange {
  std::string path;
  std::string expected;
  std::string actual;
  bool isProse = false;  // both are long text, which a word diff shows best

  auto operator<=>(const FieldChange&) const = default;
};

FieldChange textChange(std::string path, std::string expected, std::string actual);

// "- Scheduled  + Unschedulable", or a word diff, after the path.
void printFieldChanges(Page& page, const std::vector<FieldChange>& changes, std::size_t indent, bool wide);
// "and 3 more changes: see -o wide", unless there are none.
void printChangesLeftOut(Page& page, std::size_t count);

}  // namespace ksched::render
