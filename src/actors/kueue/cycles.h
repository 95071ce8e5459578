#pragma once

#include <deque>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "actors/kueue/applicant.h"
#include "actors/kueue/flavors.h"
#include "actors/kueue/quota_tree.h"
#include "actors/kueue/victims.h"
#include "base/symbol.h"
#include "base/time.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "framework/pipeline.h"

// Kueue's scheduler and its Workload controller, after pkg/scheduler/scheduler.go.
namespace ksched::kueue {

class Cycles {
 public:
  // Runs until nothing more is admitted or evicted. It changes no object.
  Cycles(const Cluster& cluster, Warnings& warnings);

  // All but the Workloads that have finished.
  const std::deque<Applicant>& applicants() const { return applicants_; }

 private:
  struct Line {
    std::set<Applicant*, InLine> waiting;
    std::vector<Applicant*> parked;
  };
  struct Head {
    Applicant* applicant;
    Offer offer;
  };

  void takeIn(Applicant& applicant);
  bool keepsQuota(Applicant& applicant) const;
  void enqueue(Applicant& applicant);
  void hold(Applicant& applicant);
  void runChecks(Applicant& applicant) const;

  // Each says whether a Workload has reserved or been evicted.
  bool runRound();
  bool runCycle();
  std::vector<Head> nominate();
  std::vector<Head>::iterator nextOf(std::vector<Head>& heads) const;
  void park(Applicant& applicant);
  void evict(Applicant& victim, Applicant& preemptor, std::string_view reason);
  void notePlacesInLine();

  QuotaTree tree_;
  Ledger ledger_;
  std::deque<Applicant> applicants_;
  std::map<Symbol, Line, ByText> lines_;
  Time clock_ = kNow;
  std::size_t evictionsLeft_ = 0;
  bool linesMoved_ = false;  // in this cycle
};

}  // namespace ksched::kueue
