#pragma once

#include <string_view>
#include <vector>

#include "actors/kueue/applicant.h"
#include "actors/kueue/config.h"
#include "actors/kueue/quota_tree.h"
#include "cluster/cluster.h"

// Whom a Workload preempts, after pkg/scheduler/preemption.
namespace ksched::kueue {

struct Victim {
  Applicant* workload;
  std::string_view reason;
};
using Victims = std::vector<Victim>;

// What a cycle decides against.
struct Ledger {
  const Cluster& cluster;
  Config config;
  Holders holders;
};

// Those without whom `wanted` fits; none if there are no such. `lacking` is what does not fit now. All quotas are left
// as they were.
Victims victimsFor(const Ledger& ledger, const Applicant& preemptor, const Usage& wanted,
                   const std::vector<Slot>& lacking);

// `sign` is -1 to take their usage away, and 1 to put it back.
void charge(const Victims& victims, int sign);

}  // namespace ksched::kueue
