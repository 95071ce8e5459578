#pragma once

#include "release/version.h"

namespace ksched::release {

// Volcano is built with this release's plugins, whatever the cluster runs.
inline constexpr Version kVersionInVolcano{.minor = 35, .patch = 4};

}  // namespace ksched::release
