#include "apiserver/quotas.h"

#include <algorithm>
#include <map>
#include <set>

#include "api/storage.h"
#include "api/well_known.h"
#include "apiserver/usage.h"
#include "base/text.h"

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
  if (pod.ended()) return usage;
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

}  // namespace

Quotas::Quotas(const std::vector<api::ObjectPtr>& objects, const release::Release& release) : release_(&release) {
  for (const api::ObjectPtr& object : objects) {
    if (const auto* quota = api::as<api::ResourceQuota>(object)) accounts_[quota->metadata.ns].push_back({quota});
  }
  for (const api::ObjectPtr& object : objects) {
    if (!object->stored || !accounts_.contains(object->metadata.ns)) continue;
    if (const auto* pod = api::as<api::Pod>(object)) {
      for (Account* account : accountsOf(*pod)) api::addTo(account->used, quotaUsage(*pod, release));
    } else if (const auto* claim = api::as<api::PersistentVolumeClaim>(object)) {
      for (Account* account : unscopedAccounts(claim->metadata.ns)) api::addTo(account->used, quotaUsage(claim->spec));
    }
  }
  for (auto& [ns, accounts] : accounts_) {
    std::sort(accounts.begin(), accounts.end(), [](const Account& a, const Account& b) {
      return ByText()(a.quota->metadata.name, b.quota->metadata.name);
    });
    for (Account& account : accounts) {
      if (!account.quota->stored) continue;
      for (const auto& [name, amount] : account.quota->used) account.used[name] = amount;
    }
  }
}

std::vector<Quotas::Account*> Quotas::accountsOf(const api::Pod& pod) {
  std::vector<Account*> found;
  for (Account& account : accounts_[pod.metadata.ns]) {
    std::vector<api::ScopeRequirement> scopes = account.quota->scopeSelector;
    for (const Symbol name : account.quota->scopes) scopes.push_back({name});
    if (std::all_of(scopes.begin(), scopes.end(), [&](const auto& scope) { return isInScope(pod.spec, scope); })) {
      found.push_back(&account);
    }
  }
  return found;
}

std::vector<Quotas::Account*> Quotas::unscopedAccounts(Symbol ns) {
  std::vector<Account*> found;
  for (Account& account : accounts_[ns]) {
    if (account.quota->scopes.empty() && account.quota->scopeSelector.empty()) found.push_back(&account);
  }
  return found;
}

std::string Quotas::charge(const std::vector<Account*>& accounts, const api::ResourceList& usage) {
  for (const Account* account : accounts) {
    std::vector<Symbol> exceeded;
    for (const auto& [name, most] : account->quota->hard) {
      if (!usage.get(name).isZero() && account->used.get(name) + usage.get(name) > most) exceeded.push_back(name);
    }
    if (exceeded.empty()) continue;
    return concat("exceeded quota: ", account->quota->metadata.name, ", requested: ", amountsOf(exceeded, usage),
                  ", used: ", amountsOf(exceeded, account->used),
                  ", limited: ", amountsOf(exceeded, account->quota->hard));
  }
  for (Account* account : accounts) api::addTo(account->used, usage);
  return "";
}

std::string Quotas::charge(const api::Pod& pod) {
  const std::vector<Account*> accounts = accountsOf(pod);
  if (accounts.empty()) return "";
  for (const Account* account : accounts) {
    const std::string unstated = unstatedResources(*account->quota, pod.spec);
    if (!unstated.empty()) return concat("failed quota: ", account->quota->metadata.name, ": must specify ", unstated);
  }
  return charge(accounts, quotaUsage(pod, *release_));
}

std::string Quotas::charge(Symbol ns, const api::VolumeClaimSpec& claim) {
  return charge(unscopedAccounts(ns), quotaUsage(claim));
}

void Quotas::refund(const api::Pod& pod) {
  for (Account* account : accountsOf(pod)) {
    for (const auto& [name, amount] : quotaUsage(pod, *release_)) account->used[name] -= amount;
  }
}

}  // namespace ksched::apiserver
