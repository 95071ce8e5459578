#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "doc/tree.h"

namespace ksched::commands {

// Where an expected Outcome is kept: a file of its own, or the `expect` of a Test.
struct Expectation {
  std::string path;
  std::size_t document = 0;
  std::optional<doc::Tree> inTest;  // the Test's `expect`, as it was read; a null Tree if it has none

  // False if there is no such file, it is empty, or the Test has no `expect`, or an empty one.
  bool exists() const;
  // Whether it is in a plain UTF-8 file, which write() needs if it exists.
  bool isEditable() const;
  // Valid, or it throws InputError. One that does not exist yet states nothing.
  doc::Tree read() const;
  void write(const doc::Tree& outcome) const;
  // What write() would change, as a unified diff.
  std::string patch(const doc::Tree& before, const doc::Tree& after) const;
};

}  // namespace ksched::commands
