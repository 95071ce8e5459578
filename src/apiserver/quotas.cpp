#include "apiserver/quotas.h"

#include <algorithm>
#include <map>
#include <set>

#include "api/storage.h"
#include "api/well_known.h"
#include "apiserver/usage.h"
#include "base/maps.h"
#include "base/text.h"
#include "cluster/owner.h"

namespace ksched::apiserver {
namespace {

void addQuotaNames(const api::ResourceRequirements& resources, api::ResourceList& usage) {
  for (const auto& [name, amount] : resources.requests) {
    if (api::isComputeResource(name) || api::isHugePages(name)) usage[name] = amount;
    usage[Symbol(concat("requests.", name))] = amount;
  }
  for (const auto& [name, amount] : resources.limits) {
    if (api::isComputeResource(name)) usage[Symbol(concat("limits.", name))] = amount;
  }
}

api::ResourceList quotaUsage(const api::Pod& pod, const release::Release& release) {
  api::ResourceList usage{{Symbol("count/pods"), api::Quantity::ofUnits(1)}};
  if (pod.ended() || pod.abandoned) return usage;
  usage[api::kPods] = api::Quantity::ofUnits(1);
  addQuotaNames(totalsOf(pod, release), usage);
  return usage;
}

api::ResourceList quotaUsage(const api::VolumeClaimSpec& claim) {
  api::ResourceList usage{{Symbol("count/persistentvolumeclaims"), api::Quantity::ofUnits(1)}};
  for (const std::string& prefix :
       {std::string(), concat(claim.storageClassName.value_or(Symbol()), ".storageclass.storage.k8s.io/")}) {
    usage[Symbol(prefix + "persistentvolumeclaims")] = api::Quantity::ofUnits(1);
    usage[Symbol(prefix + "requests.storage")] = claim.resources.requests.get(api::kStorage);
  }
  return usage;
}

bool isBestEffort(const api::PodSpec& spec) {
  const auto asksNothing = [](const api::ResourceRequirements& resources) {
    return resources.requests.get(api::kCpu).isZero() && resources.requests.get(api::kMemory).isZero() &&
           resources.limits.get(api::kCpu).isZero() && resources.limits.get(api::kMemory).isZero();
  };
  const auto idle = [&](const api::Container& container) { return asksNothing(container.resources); };
  return asksNothing(*spec.resources) && std::all_of(spec.containers.begin(), spec.containers.end(), idle) &&
         std::all_of(spec.initContainers.begin(), spec.initContainers.end(), idle);
}

bool reachesOtherNamespaces(const api::PodAffinity& affinity) {
  const auto reaches = [](const api::PodAffinityTerm& term) {
    return !term.namespaces.empty() || term.namespaceSelector;
  };
  return std::any_of(affinity.required.begin(), affinity.required.end(), reaches) ||
         std::any_of(affinity.preferred.begin(), affinity.preferred.end(),
                     [&](const auto& term) { return reaches(term.podAffinityTerm); });
}

bool isInScope(const api::PodSpec& spec, const api::ScopeRequirement& scope) {
  if (scope.scopeName == "Terminating") return spec.activeDeadlineSeconds.has_value();
  if (scope.scopeName == "NotTerminating") return !spec.activeDeadlineSeconds;
  if (scope.scopeName == "BestEffort") return isBestEffort(spec);
  if (scope.scopeName == "NotBestEffort") return !isBestEffort(spec);
  if (scope.scopeName == "CrossNamespacePodAffinity") {
    return reachesOtherNamespaces(spec.affinity->podAffinity) || reachesOtherNamespaces(spec.affinity->podAntiAffinity);
  }
  return scope.scopeName == "PriorityClass" && api::Requirement{{}, scope.op, scope.values}.accepts(
                                                   spec.priorityClassName.empty() ? nullptr : &spec.priorityClassName);
}

// A quota on cpu or memory needs every container to state it.
std::string unstatedResources(const api::ResourceQuota& quota, const api::PodSpec& spec) {
  if (spec.resources.isSet() && *spec.resources != api::ResourceRequirements()) return "";
  std::map<std::string_view, std::set<std::string_view>> missing;
  for (const auto* containers : {&spec.containers, &spec.initContainers}) {
    for (const api::Container& container : *containers) {
      api::ResourceList stated;
      addQuotaNames(container.resources, stated);
      for (const std::string_view name :
           {"cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"}) {
        if (quota.hard.contains(Symbol(name)) && !stated.contains(Symbol(name)))
          missing[name].insert(container.name.text());
      }
    }
  }
  std::vector<std::string> parts;
  parts.reserve(missing.size());
  for (const auto& [name, containers] : missing) parts.push_back(concat(name, " for: ", join(containers, ",")));
  return join(parts, "; ");
}

std::string amountsOf(const std::vector<Symbol>& names, const api::ResourceList& amounts) {
  std::vector<std::string> parts;
  parts.reserve(names.size());
  for (const Symbol name : names) parts.push_back(concat(name, '=', toString(amounts.get(name))));
  return join(parts, ",");
}

// Empty if the quota does not cover the object.
api::ResourceList usageUnder(const api::ResourceQuota& quota, const api::Object* object,
                             const release::Release& release) {
  std::vector<api::ScopeRequirement> scopes = quota.scopeSelector;
  for (const Symbol name : quota.scopes) scopes.push_back({name});
  if (const auto* claim = api::as<api::PersistentVolumeClaim>(object); claim != nullptr && scopes.empty())
    return quotaUsage(claim->spec);
  const auto* pod = api::as<api::Pod>(object);
  if (pod == nullptr || !std::ranges::all_of(scopes, [pod](const auto& scope) { return isInScope(pod->spec, scope); }))
    return {};
  return quotaUsage(*pod, release);
}

class QuotaAccounts final : public Index {
 public:
  struct Account {
    const api::ResourceQuota* quota;
    api::ResourceList used;
  };

  explicit QuotaAccounts(const Cluster& cluster) : cluster_(cluster) {
    for (const api::ObjectPtr& object : cluster.initialObjects()) {
      if (isCounted(*object)) initial_[object->metadata.ns].push_back(object.get());
    }
  }

  void update(const Delta& change) override {
    const auto open = accounts_.find(change.object()->metadata.ns);
    if (open == accounts_.end()) return;
    if (change.is<api::ResourceQuota>()) {
      accounts_.erase(open);
    } else if (isCounted(*change.object())) {
      for (Account& account : open->second) {
        charge(account, change.before.get(), -1);
        charge(account, change.after.get(), 1);
      }
    }
  }

  // In the order of their names.
  const std::vector<Account>& in(Symbol ns) const {
    const auto [entry, isNew] = accounts_.try_emplace(ns);
    if (!isNew) return entry->second;
    for (const auto* quota : cluster_.all<api::ResourceQuota>(ns)) {
      Account& now = entry->second.emplace_back(Account{quota});
      for (const PodId pod : podsIn(cluster_, ns)) charge(now, &cluster_.pod(pod), 1);
      for (const auto* claim : cluster_.all<api::PersistentVolumeClaim>(ns)) charge(now, claim, 1);
      if (!quota->stored) continue;
      Account then{quota};
      for (const api::Object* object : entryOrEmpty(initial_, ns)) charge(then, object, 1);
      for (const auto& [name, stated] : quota->used)
        now.used[name] = stated + (now.used.get(name) - then.used.get(name));
    }
    return entry->second;
  }

 private:
  static bool isCounted(const api::Object& object) {
    return &object.kind() == &api::Pod::kKind || &object.kind() == &api::PersistentVolumeClaim::kKind;
  }

  void charge(Account& account, const api::Object* object, int sign) const {
    for (const auto& [name, amount] : usageUnder(*account.quota, object, cluster_.release()))
      account.used[name] += amount * sign;
  }

  const Cluster& cluster_;
  std::unordered_map<Symbol, std::vector<const api::Object*>> initial_;
  mutable std::unordered_map<Symbol, std::vector<Account>> accounts_;
};

QuotaObjection excessOf(const Cluster& cluster, const api::Object& object) {
  if (cluster.all<api::ResourceQuota>(object.metadata.ns).empty()) return {};
  for (const auto& [quota, used] : cluster.index<QuotaAccounts>().in(object.metadata.ns)) {
    QuotaObjection objection{.quota = quota, .usage = usageUnder(*quota, &object, cluster.release())};
    std::vector<Symbol> exceeded;
    for (const auto& [name, most] : quota->hard) {
      if (objection.usage.get(name).isZero() || used.get(name) + objection.usage.get(name) <= most) continue;
      exceeded.push_back(name);
      objection.used[name] = used.get(name);
    }
    if (exceeded.empty()) continue;
    objection.message =
        concat("exceeded quota: ", quota->metadata.name, ", requested: ", amountsOf(exceeded, objection.usage),
               ", used: ", amountsOf(exceeded, used), ", limited: ", amountsOf(exceeded, quota->hard));
    return objection;
  }
  return {};
}

}  // namespace

QuotaObjection quotaObjection(const Cluster& cluster, const api::Pod& pod) {
  for (const auto* quota : cluster.all<api::ResourceQuota>(pod.metadata.ns)) {
    if (usageUnder(*quota, &pod, cluster.release()).empty()) continue;
    const std::string unstated = unstatedResources(*quota, pod.spec);
    if (!unstated.empty()) return {quota, concat("failed quota: ", quota->metadata.name, ": must specify ", unstated)};
  }
  return excessOf(cluster, pod);
}

QuotaObjection quotaObjection(const Cluster& cluster, const api::PersistentVolumeClaim& claim) {
  return excessOf(cluster, claim);
}

}  // namespace ksched::apiserver
