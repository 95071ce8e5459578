#pragma once

#include <functional>

#include "commands/session.h"
#include "outcome/outcome.h"
#include "render/page.h"

namespace ksched::commands {

using PrintText = std::function<void(render::Page& page, bool wide)>;

// Prints a finished Outcome in the form that -o names, calling `printText` for text and wide. Then applies --fail-on
// and --junit.
Exit printOutcome(const Session& session, const outcome::Outcome& outcome, const PrintText& printText);

}  // namespace ksched::commands
