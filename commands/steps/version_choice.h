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

// The first that there is: the server's version, a pinned one, the kube-scheduler pod's image tag, the newest
// kubelet's, the newest checked.
VersionChoice versionShownBy(const api::Snapshot& snapshot);

// Makes versionShownBy() give this choice, whatever becomes of the objects.
void pinVersion(api::Snapshot& snapshot, const VersionChoice& choice);

// What `flag` says, if it is given. Throws InputError if that is no version.
std::optional<VersionChoice> versionAskedFor(const Invocation& invocation, const Flag& flag);

}  // namespace ksched::commands
