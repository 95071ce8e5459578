#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "actors/kueue/applicant.h"
#include "actors/kueue/decision.h"
#include "actors/kueue/quota_tree.h"
#include "actors/kueue/victims.h"
#include "api/kueue.h"
#include "api/symbol_map.h"
#include "base/symbol.h"

// Finding flavors for a Workload, after pkg/scheduler/flavorassigner.
namespace ksched::kueue {

// From the worst to the best.
enum class Mode : std::uint8_t { NoFit, NoVictims, Preempt, Reclaim, Fit };

struct Offer {
  Mode mode = Mode::Fit;  // of its worst resource
  int level = 0;          // above 0 if it borrows
  std::vector<api::KueueWorkload::Assignment> assignments;
  Usage usage;
  std::vector<Slot> lacking;
  Victims victims;
  std::string message;
  Symbol uncovered;
  std::vector<Shortfall> shortfalls;
  std::vector<api::SymbolMap<std::size_t>> resumeAt;
};

// For all its pods, or else for as many as partial admission finds room for.
Offer offerFor(const Ledger& ledger, const Applicant& applicant);

}  // namespace ksched::kueue
