#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cluster/cluster.h"
#include "outcome/pod_outcome.h"

// The pods that preemption evicts.
namespace ksched::analysis {

using Victims = std::vector<api::NamespacedName>;

Victims victimsOf(const std::vector<outcome::PodOutcome>& preemptors);
Edits evictionsOf(const Victims& victims);

// "shop/low-1 (priority 10), shop/high-1 (priority 900)".
std::string victimNames(const Cluster& cluster, const Victims& victims);

// Whether a scheduler's message says that the pod keeps its nominated node, and waits for its victims to leave it.
bool waitsForVictims(std::string_view message);

}  // namespace ksched::analysis
