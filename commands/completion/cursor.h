#pragma once

#include <string>

#include "commands/cli/parse.h"
#include "commands/completion/candidates.h"

namespace ksched::commands {

// A command line, cut at the word that the cursor is in.
struct CutLine {
  Words before;
  std::string typed;
  Words after;
};

// What may replace the typed word or, in `--flag=value`, its value: sorted, and safe to print. A mistake on the line or
// in its snapshot gives none. `own` is the invocation that asks.
Candidates candidatesAt(CutLine line, const Invocation& own);

}  // namespace ksched::commands
