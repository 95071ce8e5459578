#pragma once

#include <optional>
#include <string>

#include "api/object.h"
#include "cluster/cluster.h"
#include "evidence/evidence.h"
#include "evidence/proposal.h"

namespace ksched::kueue {

struct Advice {
  std::string cause;  // a clause
  Background background;
  Proposals proposals;
};

// Why Kueue holds back a Job, a pod or a Workload. Unset if it does not.
std::optional<Advice> adviceFor(const Cluster& cluster, const api::Object& object);

// For a Job or a Workload that only this run has admitted: a sentence that says so. Otherwise empty.
std::string admissionNote(const Cluster& cluster, const api::Object& object);

}  // namespace ksched::kueue
