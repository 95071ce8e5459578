#pragma once

#include "commands/cli/command.h"
#include "commands/comparison/diff_sides.h"
#include "commands/steps/session.h"
#include "diff/shape.h"

namespace ksched::commands {

// What sets one `diff` command apart.
struct DiffSubject {
  diff::View view;
  // The finished Outcome of a world.
  outcome::Outcome& (*compute)(Session& session, outcome::Detail detail);
  // For --observed: what the snapshot records, and what it should. Null if the command has no such flag.
  Sides (*observe)(Session& session) = nullptr;
  bool impliesDetail = false;  // it compares what only --detail computes
};

const DiffSubject& subjectOf(const Command& diffCommand);

}  // namespace ksched::commands
