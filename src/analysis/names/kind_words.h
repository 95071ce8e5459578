#pragma once

#include <string_view>

#include "api/object.h"

namespace ksched::analysis {

// The kind of pod, workload or gang that a word names, as kubectl reads it: "deploy", "Deployment" or
// "deployments.apps". Null if it names none.
const api::Kind* kindNamed(std::string_view word);

}  // namespace ksched::analysis
