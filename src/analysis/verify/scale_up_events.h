#pragma once

#include <string_view>

#include "api/event.h"
#include "outcome/scale_up.h"

namespace ksched::analysis {

// Whether the event is that autoscaler's word on whether a pod gets a node.
bool isVerdictOf(const api::Event& event, std::string_view autoscaler);

// Their texts change between releases, and the order of their parts between runs. So a text counts as a set of words,
// and only for a refusal.
bool eventAgrees(const api::Event& event, const outcome::ScaleUp& ours);
bool resultAgrees(const api::Event& event, const outcome::ScaleUp& ours);

}  // namespace ksched::analysis
