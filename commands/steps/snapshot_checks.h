#pragma once

#include <string_view>

#include "api/snapshot.h"
#include "commands/cli/invocation.h"

// The forms of a snapshot that are checked by scheduling again.
namespace ksched::commands {

// `pod` names a pending pod, or a workload that has one, as for `explain`.
api::Snapshot minimized(const Invocation& invocation, api::Snapshot source, std::string_view pod);

// Throws InputError rather than return a snapshot in which a verdict differs.
api::Snapshot anonymized(const Invocation& invocation, api::Snapshot source);

}  // namespace ksched::commands
