#pragma once

#include <optional>
#include <string>

#include "commands/cli/invocation.h"
#include "live/live.h"
#include "live/process.h"

// From kubectl's flags to a live cluster.
namespace ksched::commands {

// As kubectl reads the flag: a number is seconds, and 0 is no limit.
std::optional<live::Clock::duration> requestTimeoutOf(const Invocation& invocation);

// With no -f, or with --live.
bool readsLive(const Invocation& invocation);

// Finds the context that the flags mean, and notes it in `invocation`, so that manifests, results and printed commands
// all refer to it. The flags are added to `kubectl`. Throws InputError if there is no such context.
live::Options chooseCluster(const Invocation& invocation, live::Kubectl kubectl = {});

// "context staging"; empty if there is nothing to name.
std::string describe(const LiveSource& source);

}  // namespace ksched::commands
