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

// What `flag` says, if it is given. Throws InputError if that is no version.
std::optional<VersionChoice> versionAskedFor(const Invocation& invocation, const Flag& flag);

}  // namespace ksched::commands
