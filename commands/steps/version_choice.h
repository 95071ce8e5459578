#pragma once

#include <optional>
#include <string_view>

#include "api/snapshot.h"
#include "commands/cli/invocation.h"
#include "release/release.h"

namespace ksched::commands {

struct VersionChoice {
  release::Version version;
  std::string_view from;  // an Outcome's `basis.versionFrom`
};

// The server's version, else the kube-scheduler pod's image tag, else the newest kubelet's, else the newest checked.
VersionChoice versionShownBy(const api::Snapshot& snapshot);

// What --kube-version says, if it is given.
std::optional<VersionChoice> versionAskedFor(const Invocation& invocation);

// Throws InputError, naming `flag`.
VersionChoice versionGiven(std::string_view text, std::string_view flag);

}  // namespace ksched::commands
