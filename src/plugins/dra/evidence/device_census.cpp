#include "plugins/dra/evidence/device_census.h"

#include <algorithm>
#include <set>

#include "base/phrases.h"
#include "base/text.h"
#include "evidence/wording.h"
#include "release/behaviour.h"

namespace ksched::plugins::dra {
namespace {

std::string deviceHolders(const Cluster& cluster, const std::vector<const PoolDevice*>& devices) {
  std::set<std::string> names;
  for (const PoolDevice* device : devices) {
    for (const api::ResourceClaim* claim : cluster.index<DeviceUsage>().useOf(*device)->claims) {
      const std::vector<PodId> users = usersOf(cluster, *claim);
      names.insert(users.empty() ? concat("claim ", toString(claim->key())) : holderName(cluster.pod(users[0])));
    }
  }
  return someOf({names.begin(), names.end()}, 2);
}

// The entry of a request that stands for the device's capacity; the device's own spelling if there is none.
Symbol nameInRequest(const Amounts& requested, Symbol capacity, Symbol driver, const release::Release& release) {
  if (!release.has(release::Behaviour::CapacityNamesMayOmitDriver)) return capacity;
  for (const auto& entry : requested) {
    if (api::QualifiedName(entry.first, driver) == api::QualifiedName(capacity, driver)) return entry.first;
  }
  return capacity;
}

}  // namespace

Census::Census(const Cluster& cluster, NodeId node, const Option& wanted) : option(wanted) {
  const DevicePicker idle(cluster, node);
  std::vector<Candidate> candidates;
  for (const DevicePool* pool : cluster.index<DeviceCatalog>().poolsOn(node).pools) {
    for (const PoolDevice& device : pool->devices) {
      if (!idle.reaches(device)) continue;
      candidates.push_back({pool, &device});
      allIncludesSome_ = allIncludesSome_ || (option.wantsAll() && idle.countsTowardsAll(option, device));
    }
  }
  for (const Candidate candidate : candidates) count(cluster, idle, candidate);
}

void Census::count(const Cluster& cluster, const DevicePicker& idle, Candidate candidate) {
  const PoolDevice& device = *candidate.device;
  const std::size_t refusal = option.firstRefusal(device);
  if (refusal < option.classSelectors) return;
  ++inClass;
  if (refusal < option.selectors.size()) {
    selector = std::max(selector, refusal);
    return;
  }
  // A device that "all" leaves out is in the way only if it leaves out every one.
  if (allIncludesSome_ && !idle.countsTowardsAll(option, device)) {
    ++leftOutOfAll;
    return;
  }
  Hurdle hurdle = idle.selection(option, device);
  if (hurdle == Hurdle::None) hurdle = idle.availability(option, candidate);
  if (hurdle == Hurdle::TooSmall || hurdle == Hurdle::CapacityUsed) measure(cluster, device);
  if (hurdle == Hurdle::TooSmall) {
    ++tooSmall;
    return;
  }
  ++matching;
  if (idle.skips(*candidate.pool)) {
    ++inFlawedPool;
    flawedPool = candidate.pool;
  } else if (hurdle == Hurdle::Taken || hurdle == Hurdle::CapacityUsed) {
    taken.push_back(&device);
  } else if (hurdle == Hurdle::Tainted) {
    ++tainted;
    taint = idle.blockingTaint(option, device);
  } else if (hurdle == Hurdle::CountersUsed) {
    ++outOfCounters;
  } else if (hurdle == Hurdle::Constraint) {
    ++lackAttribute;
  } else if (hurdle == Hurdle::FeatureOff) {
    ++needFeature;
  } else {
    ++free;
  }
}

void Census::measure(const Cluster& cluster, const PoolDevice& device) {
  const DeviceUse* use = cluster.index<DeviceUsage>().useOf(device);
  if (use != nullptr && use->exclusive > 0) return;
  const Amounts& requested = option.demand->capacity;
  const std::optional<Amounts> granted = consumption(requested, device, cluster.release());
  for (const auto& [name, capacity] : device.spec->capacity) {
    api::Quantity left = use != nullptr ? capacity.value - use->consumed.get(name) : capacity.value;
    left = largestGrant(*capacity.requestPolicy, left);
    const Symbol typed = nameInRequest(requested, name, device.id.driver, cluster.release());
    const api::Quantity wanted = granted ? granted->get(name) : requested.get(typed);
    if (left < wanted && (!roomiest || left > roomiest->left)) roomiest = {typed, wanted, left};
  }
}

std::int64_t Census::needed() const {
  return option.wantsAll() ? std::max<std::int64_t>(matching, 1) : option.demand->count;
}

Census::Lack Census::lack() const {
  if (free >= needed()) return Lack::Nothing;
  if (inClass == 0) return Lack::Class;
  if (matching + tooSmall == 0) return Lack::Selector;
  if (matching < needed()) return Lack::Count;
  if (free + std::ssize(taken) + outOfCounters >= needed()) return Lack::Room;
  if (inFlawedPool > 0) return Lack::Pool;
  if (tainted > 0) return Lack::Taint;
  return needFeature > 0 ? Lack::Feature : Lack::Attribute;
}

// In bands, from the farthest: no device of the class, none selected (the later the selector, the nearer), too few at
// all, too few free.
double Census::shortfall() const {
  const auto missing = [this](std::int64_t have) {
    return 1 - static_cast<double>(have) / static_cast<double>(needed());
  };
  if (lack() == Lack::Class) return 1;
  if (lack() == Lack::Selector)
    return 0.95 - 0.04 * static_cast<double>(selector) / static_cast<double>(option.selectors.size());
  return isUnsuited() ? 0.8 + 0.1 * missing(matching) : 0.8 * missing(free);
}

std::string Census::summary(const Cluster& cluster) const {
  std::vector<std::string> parts;
  const auto mention = [&parts](std::int64_t number, const auto& text) {
    if (number > 0) parts.push_back(concat(number, ' ', text()));
  };
  mention(inClass - matching - tooSmall - leftOutOfAll, [] { return "not selected"; });
  mention(leftOutOfAll, [] { return R"(that "all" leaves out)"; });
  mention(tooSmall, [] { return "without the capacity"; });
  mention(inFlawedPool, [&] {
    return concat(
        "in pool ", flawedPool->name,
        flawedPool->incomplete ? ", which is incomplete" : concat(" (invalid: ", flawedPool->invalidity, ')'));
  });
  mention(needFeature, [] { return "behind a feature gate that is off"; });
  mention(lackAttribute, [] { return "without a constraint's attribute"; });
  mention(tainted, [&] { return concat("with taint ", toString(taint->taint)); });
  mention(outOfCounters, [] { return "blocked by partitions in use"; });
  mention(std::ssize(taken), [&] {
    return concat(taken[0]->spec->allowMultipleAllocations ? "used by " : "taken by ", deviceHolders(cluster, taken));
  });
  if (roomiest) {
    parts.push_back(concat("it takes ", toString(roomiest->wanted), " of ", roomiest->name, " and can get ",
                           toString(roomiest->left)));
  }
  if (parts.empty()) return concat("only ", free);
  return concat(free, " free of ", inClass, " (", join(parts, "; "), ')');
}

std::string requestTitle(const Option& option) {
  if (option.claim->metadata.name == kExtendedClaimName) return "it";
  const bool only = option.request->exactly && option.claim->spec.devices->requests.size() == 1;
  return concat(only ? "" : concat("request ", option.name, " of "), "claim ", option.claim->metadata.name);
}

PodId podOf(const Cluster& cluster, const api::ResourceClaim& claim, const api::ClaimConsumer& consumer) {
  return consumer.resource == "pods" ? cluster.podId({claim.metadata.ns, consumer.name}) : PodId();
}

std::vector<PodId> usersOf(const Cluster& cluster, const api::ResourceClaim& claim) {
  std::vector<PodId> users;
  for (const api::ClaimConsumer& consumer : claim.status.reservedFor) {
    const PodId id = podOf(cluster, claim, consumer);
    if (id && !cluster.pod(id).ended()) users.push_back(id);
  }
  return users;
}

}  // namespace ksched::plugins::dra
