#include "actors/kueue/quota_tree.h"

#include <algorithm>
#include <limits>

#include "api/field_error.h"
#include "api/object.h"
#include "api/quantity.h"
#include "api/resource_list.h"
#include "api/symbol_map.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/text.h"
#include "cluster/resources.h"

namespace ksched::kueue {

namespace {

// Far above any real quota, and far enough below 2^63 for sums.
constexpr std::int64_t kEndless = std::int64_t{1} << 54;

std::int64_t boundedAmount(Symbol resource, const api::Quantity& quantity) {
  return quantity > quantityOf(resource, kEndless) ? kEndless : std::max<std::int64_t>(amountOf(resource, quantity), 0);
}

void readQuotas(const std::vector<api::ResourceGroup>& groups, const std::optional<api::Quantity>& weight,
                Branch& branch) {
  if (weight) branch.weight = static_cast<double>(weight->nanos()) / 1e9;
  for (const api::ResourceGroup& group : groups) {
    for (const api::FlavorQuotas& flavor : group.flavors) {
      for (const auto& [name, nominal, borrowing, lending] : flavor.resources) {
        Account& account = branch.open({flavor.name, name});
        account.quota = account.nominal = boundedAmount(name, nominal);
        if (borrowing) account.borrowingLimit = boundedAmount(name, *borrowing);
        if (lending) account.lendingLimit = boundedAmount(name, *lending);
      }
    }
  }
}

void gather(Branch& branch) {
  for (Branch* child : branch.children) {
    gather(*child);
    branch.height = std::max(branch.height, child->height + 1);
    for (const Account& lent : child->accounts) {
      Account& account = branch.open(lent.slot);
      account.quota = std::min(account.quota + lent.quota - lent.kept(), 256 * kEndless);
    }
  }
}

std::string whyInactive(const Cluster& cluster, const api::ClusterQueue& queue) {
  std::vector<Symbol> flavors;
  for (const api::ResourceGroup& group : queue.resourceGroups) {
    for (const api::FlavorQuotas& flavor : group.flavors) {
      if (cluster.find<api::ResourceFlavor>(flavor.name) == nullptr) flavors.push_back(flavor.name);
    }
  }
  std::vector<Symbol> missing;
  std::vector<Symbol> inactive;
  for (const api::ClusterQueue::CheckRule& rule : queue.checks) {
    const auto* check = cluster.find<api::AdmissionCheck>(rule.name);
    const api::Condition* active = check != nullptr ? api::findCondition(check->conditions, "Active") : nullptr;
    if (active == nullptr || active->status != "True") (check == nullptr ? missing : inactive).push_back(rule.name);
  }
  sortUnique(missing, ByText());
  sortUnique(inactive, ByText());
  std::vector<std::string> parts;
  if (queue.terminating()) return "is being deleted";
  if (queue.stopPolicy > api::StopPolicy::None) parts.emplace_back("is stopped");
  if (!flavors.empty()) parts.push_back("references missing ResourceFlavor(s): " + join(flavors, ","));
  if (!missing.empty()) parts.push_back("references missing AdmissionCheck(s): " + join(missing, ","));
  if (!inactive.empty()) parts.push_back("references inactive AdmissionCheck(s): " + join(inactive, ","));
  return join(parts, ", ");
}

}  // namespace

void addTo(Usage& usage, Slot slot, std::int64_t amount) {
  const auto found = std::ranges::find(usage, slot, &Usage::value_type::first);
  std::int64_t& sum = found != usage.end() ? found->second : usage.emplace_back(slot, 0).second;
  sum = std::min(sum + std::clamp<std::int64_t>(amount, 0, 2 * kEndless), 2 * kEndless);
}

std::int64_t amountIn(const Usage& usage, Slot slot) {
  const auto found = std::ranges::find(usage, slot, &Usage::value_type::first);
  return found != usage.end() ? found->second : 0;
}

std::string quantityText(Symbol resource, std::int64_t amount) {
  using enum api::Quantity::Format;
  if (resource == api::kCpu) return toString(api::Quantity::ofMillis(amount));
  return toString(
      api::Quantity::ofUnits(amount, api::isInBytes(resource) && amount % 1024 == 0 ? BinarySI : DecimalSI));
}

Account Branch::account(Slot slot) const {
  const auto found = std::ranges::find(accounts, slot, &Account::slot);
  return found != accounts.end() ? *found : Account();
}

Account& Branch::open(Slot slot) {
  const auto found = std::ranges::find(accounts, slot, &Account::slot);
  return found != accounts.end() ? *found : accounts.emplace_back(Account{slot});
}

std::int64_t Branch::free(Slot slot) const {
  const Account own = account(slot);
  std::int64_t amount = parent != nullptr ? own.spare() + parent->free(slot) : own.quota - own.use;
  if (parent != nullptr && own.borrowingLimit) amount = std::min(amount, own.quota + *own.borrowingLimit - own.use);
  return queue != nullptr ? std::max<std::int64_t>(amount, 0) : amount;
}

std::int64_t Branch::most(Slot slot) const {
  const Account own = account(slot);
  if (parent == nullptr) return own.quota;
  return std::min(own.kept() + parent->most(slot), own.borrowingLimit ? own.quota + *own.borrowingLimit : INT64_MAX);
}

bool Branch::borrowsWith(Slot slot, std::int64_t amount) const {
  const Account own = account(slot);
  return own.use + amount > own.quota;
}

bool Branch::isOver(const std::vector<Slot>& slots) const {
  return std::ranges::any_of(slots, [&](Slot slot) { return borrowsWith(slot, 0); });
}

bool Branch::fits(const Usage& usage) const {
  return std::ranges::all_of(usage, [&](const auto& one) { return one.second <= free(one.first); });
}

Branch::Home Branch::homeOf(Slot slot, std::int64_t amount) const {
  if (parent == nullptr || !borrowsWith(slot, amount)) return {height, parent != nullptr};
  return parent->homeOf(slot, amount - account(slot).spare());
}

double Branch::share() const {
  if (parent == nullptr) return 0;
  api::SymbolMap<double> borrowed;
  api::SymbolMap<double> lendable;
  for (const Account& own : accounts)
    borrowed[own.slot.resource] += static_cast<double>(std::max<std::int64_t>(own.use - own.quota, 0));
  for (const Account& any : root().accounts) lendable[any.slot.resource] += static_cast<double>(parent->most(any.slot));
  double largest = 0;
  for (const auto& [resource, amount] : borrowed) {
    if (lendable.get(resource) > 0) largest = std::max(largest, amount / lendable.get(resource));
  }
  if (largest == 0) return 0;
  // Without a weight it comes after all that have one, and among its like by what it borrows.
  constexpr double kLeastWeight = 1e-18;
  return largest / std::max(weight, kLeastWeight);
}

void Branch::charge(const Usage& usage, int sign) {
  for (const auto& [slot, amount] : usage) {
    std::int64_t change = sign * amount;
    for (Branch* branch = this; branch != nullptr && change != 0; branch = branch->parent) {
      Account& own = branch->open(slot);
      const std::int64_t above = std::max<std::int64_t>(own.use - own.kept(), 0);
      own.use = wrappingAdd(own.use, change);
      change = std::max<std::int64_t>(own.use - own.kept(), 0) - above;
    }
  }
}

QuotaTree::QuotaTree(const Cluster& cluster, Warnings& warnings) {
  for (const auto* object : cluster.all<api::Cohort>()) cohort(cluster, object->metadata.name, warnings);
  for (const auto* object : cluster.all<api::ClusterQueue>()) {
    Branch& branch = branches_.emplace_back(
        Branch{.name = object->metadata.name, .queue = object, .whyInactive = whyInactive(cluster, *object)});
    queues_[branch.name] = &branch;
    readQuotas(object->resourceGroups, object->fairWeight, branch);
    if (object->cohortName.empty()) continue;
    branch.parent = &cohort(cluster, object->cohortName, warnings);
    branch.parent->children.push_back(&branch);
  }
  for (Branch& branch : branches_) {
    if (branch.parent == nullptr) gather(branch);
  }
}

Branch& QuotaTree::cohort(const Cluster& cluster, Symbol name, Warnings& warnings, int depth) {
  constexpr int kDeepest = 100;
  if (Branch* known = entryOrEmpty(cohorts_, name)) return *known;
  Branch& branch = branches_.emplace_back(Branch{name});
  cohorts_[name] = &branch;
  const auto* object = cluster.find<api::Cohort>(name);
  if (object == nullptr) return branch;
  readQuotas(object->resourceGroups, object->fairWeight, branch);
  if (object->parentName.empty()) return branch;
  const auto checkDepth = [&](int levels) {
    if (levels >= kDeepest)
      throw api::badField(*object, "spec.parentName", concat("Cohorts are nested more than ", kDeepest, " deep"));
  };
  checkDepth(depth);
  Branch& parent = cohort(cluster, object->parentName, warnings, depth + 1);
  for (const Branch* above = &parent; above != nullptr; above = above->parent) checkDepth(++depth);
  if (&parent.root() == &branch) {
    warnings.push_back(
        {"NotModelled",
         concat("Cohort ", name,
                " is its own ancestor. Kueue admits nothing in such a tree; this answer leaves out its parentName")});
    return branch;
  }
  branch.parent = &parent;
  parent.children.push_back(&branch);
  return branch;
}

}  // namespace ksched::kueue
