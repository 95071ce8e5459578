#pragma once

#include <functional>
#include <string>

#include "commands/cli/command.h"
#include "commands/cli/invocation.h"
#include "commands/steps/session.h"
#include "doc/writer.h"
#include "outcome/outcome.h"
#include "page/page.h"
#include "render/report.h"

namespace ksched::commands {

using PrintText = std::function<void(Page& page, bool wide)>;

// A command's results in each form that -o can name. Only the one named is made.
struct Results {
  PrintText printText;
  std::function<void(doc::Writer& out)> writeData;
  std::function<render::Report()> report;  // also for --junit
  std::function<std::string()> unified;
};

void printResults(const Invocation& invocation, const Results& results);

// Prints a finished Outcome, calling `printText` for text and wide, and applies --fail-on.
Exit printOutcome(Session& session, outcome::Outcome& outcome, const PrintText& printText);

// Throws InputError if a report for CI is asked for without --fail-on, which it reports on.
void checkReportIsAsked(const Invocation& invocation);

// What `print` puts on a page that is no terminal.
std::string plainText(const std::function<void(Page& page)>& print);

}  // namespace ksched::commands
