#pragma once

#include <functional>
#include <string>

#include "outcome/outcome.h"
#include "page/page.h"

namespace ksched::render {

// "Deployment shop/web"; empty for a pod that belongs to no workload.
using WorkloadOf = std::function<std::string(api::NamespacedName pod)>;

// What an Outcome does not say about its pods.
struct PodFacts {
  WorkloadOf workloadOf;
  std::function<std::string(api::NamespacedName pod)> whySkipped;
};

// What `schedule` prints. A workload's pods with one verdict share a row, unless it is `wide`.
void printSchedule(Page& page, const outcome::Outcome& outcome, const PodFacts& facts, bool wide);

// "kube-scheduler 1.34.3 (the newest kubelet's version)".
std::string describe(const outcome::Basis& basis);
// The last line of a page.
void printComputedAs(Page& page, const outcome::Basis& basis);

// The scheduler's message, or else why PreEnqueue holds the pod.
const std::string& reasonOf(const outcome::PodOutcome& pod);

}  // namespace ksched::render
