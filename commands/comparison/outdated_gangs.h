#pragma once

#include "base/warning.h"
#include "diff/compare.h"

namespace ksched::commands {

// For what is expected of a gang of scheduler-plugins, and only its releases before v0.26 wrote.
Warnings outdatedGangExpectations(const diff::Comparison& comparison);

}  // namespace ksched::commands
