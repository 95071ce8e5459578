#pragma once

#include <functional>
#include <string_view>

#include "outcome/outcome.h"
#include "release/release.h"

namespace ksched::analysis {

// Called from several threads.
using ReplayOn = std::function<outcome::Outcome(const release::Release&)>;

// If a replay on `version` left pods waiting, repeats it on the other releases, and notes in each pod's history which
// of them schedule it in time. `featureGates` go with every release that accepts them.
void compareReleases(outcome::Outcome& replayed, release::Version version, std::string_view featureGates,
                     const ReplayOn& replayOn);

}  // namespace ksched::analysis
