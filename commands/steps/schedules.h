#pragma once

#include "commands/steps/flags.h"
#include "commands/steps/session.h"

namespace ksched::commands {

// The Outcome of `schedule` or `schedule --each`, finished. It has vpods if the input asks for them.
outcome::Outcome& scheduled(Session& session, outcome::Detail detail, Mode mode);

}  // namespace ksched::commands
