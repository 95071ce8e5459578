#pragma once

#include <cstdint>
#include <optional>

#include "actors/knative/problem.h"

namespace ksched::knative {

// What the autoscaler's periodic pass would set the StatefulSet to. Empty where the real one has no answer: a pod's
// Node is absent, or it would divide by no usable nodes.
std::optional<std::int64_t> wantedReplicas(const Problem& problem);

}  // namespace ksched::knative
