#pragma once

#include <span>

#include "plugins/dra/device_picker.h"

namespace ksched::plugins::dra {

// What counting alone says about a search.
struct Forecast {
  bool hopeless = false;  // it would end with no answer and no error
  double placements = 1;  // roughly how many the real allocator tries before it knows that
};

Forecast forecast(const Cluster& cluster, NodeId node, const Plan& plan, std::span<const Candidate> candidates);

}  // namespace ksched::plugins::dra
