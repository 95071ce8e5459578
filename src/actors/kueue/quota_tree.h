#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "api/kueue.h"
#include "base/maps.h"
#include "base/symbol.h"
#include "base/warning.h"
#include "cluster/cluster.h"

// Quotas of ClusterQueues and Cohorts, after pkg/cache/scheduler/resource_node.go.
namespace ksched::kueue {

// One resource of one flavor. Amounts are millicores for cpu, and whole units for the rest.
struct Slot {
  Symbol flavor;
  Symbol resource;
  bool operator==(const Slot&) const = default;
};

// A short list, with each Slot once.
using Usage = std::vector<std::pair<Slot, std::int64_t>>;
void addTo(Usage& usage, Slot slot, std::int64_t amount);
std::int64_t amountIn(const Usage& usage, Slot slot);

// As Kueue prints it.
std::string quantityText(Symbol resource, std::int64_t amount);

struct Account {
  Slot slot;
  std::int64_t nominal = 0;
  std::optional<std::int64_t> borrowingLimit;
  std::optional<std::int64_t> lendingLimit;
  std::int64_t quota = 0;  // with what its children lend
  std::int64_t use = 0;

  std::int64_t kept() const { return lendingLimit ? std::max<std::int64_t>(quota - *lendingLimit, 0) : 0; }
  std::int64_t spare() const { return std::max<std::int64_t>(kept() - use, 0); }
};

// A ClusterQueue or a Cohort.
struct Branch {
  Symbol name;
  const api::ClusterQueue* queue = nullptr;  // null for a Cohort
  Branch* parent = nullptr;
  std::vector<Branch*> children;  // by name, Cohorts first
  std::vector<Account> accounts;
  int height = 0;
  double weight = 1;
  std::string whyInactive;  // of a ClusterQueue: "is stopped"

  Account account(Slot slot) const;
  std::int64_t free(Slot slot) const;
  std::int64_t most(Slot slot) const;
  bool borrowsWith(Slot slot, std::int64_t amount) const;
  bool isOver(const std::vector<Slot>& slots) const;
  bool fits(const Usage& usage) const;
  const Branch& root() const { return parent != nullptr ? parent->root() : *this; }

  // The lowest Branch, from here up, whose own quota holds the amount; the root if none does.
  struct Home {
    int level = 0;
    bool isBelowRoot = false;
  };
  Home homeOf(Slot slot, std::int64_t amount) const;

  // For fair sharing: the largest part that it borrows of what its tree lends of a resource, by its weight.
  double share() const;

  // `sign` is 1 or -1.
  void charge(const Usage& usage, int sign);
  Account& open(Slot slot);
};

class QuotaTree {
 public:
  QuotaTree(const Cluster& cluster, Warnings& warnings);
  QuotaTree(const QuotaTree&) = delete;
  QuotaTree& operator=(const QuotaTree&) = delete;

  // Null if there is no such ClusterQueue.
  Branch* queue(Symbol name) const { return entryOrEmpty(queues_, name); }

 private:
  Branch& cohort(const Cluster& cluster, Symbol name, Warnings& warnings, int depth = 0);

  std::deque<Branch> branches_;
  std::unordered_map<Symbol, Branch*> queues_;
  std::unordered_map<Symbol, Branch*> cohorts_;
};

}  // namespace ksched::kueue
