#include "plugins/dra/causes.h"

#include <algorithm>
#include <optional>
#include <set>

#include "base/phrases.h"
#include "base/text.h"
#include "framework/wording.h"
#include "plugins/dra/proposals.h"
#include "plugins/dra/shortage.h"

namespace ksched::plugins::dra {
namespace {

template <class T>
std::vector<std::string> namesNear(const Cluster& cluster, Symbol ns, Symbol typed) {
  std::vector<std::string> names;
  for (const T* object : cluster.all<T>(ns)) names.push_back(object->metadata.name.str());
  return nearSpellings(typed.text(), names);
}

std::string didYouMean(const std::vector<std::string>& names) {
  return names.empty() ? "" : concat(" (the nearest name is ", names[0], ')');
}

// Each request would find its devices if it were alone, or if it were not for a constraint.
class Clash final : public Cause {
 public:
  Clash(const Cluster& cluster, const Plan& plan) : Cause(Topic::Room), cluster_(cluster), plan_(plan) {}

  std::string label(Obstacles /*obstacles*/) const override {
    std::set<std::string> rules;
    for (const api::ResourceClaim* claim : plan_.claims) {
      for (const api::DeviceConstraint& constraint : claim->spec.devices->constraints) {
        rules.insert(constraint.matchAttribute.empty() ? concat("distinct ", constraint.distinctAttribute)
                                                       : concat("the same ", constraint.matchAttribute));
      }
    }
    return concat("too few free devices for all it asks", rules.empty() ? "" : " with ",
                  someOf({rules.begin(), rules.end()}));
  }
  std::string onNode(const Obstacle& obstacle) const override {
    std::vector<std::string> parts;
    for (const Request& request : plan_.requests) {
      for (const Option& option : request) {
        const Census census(cluster_, obstacle.node, option);
        parts.push_back(concat(option.name, " needs ", census.needed(), " of ", census.free, " free"));
      }
    }
    return concat(label({}), ": ", someOf(parts, 4));
  }
  std::string stops(const Stopped& stopped) const override {
    return concat(stopped.nodes("has", "have"), ' ',
                  stopped.obstacles.size() == 1 ? onNode(stopped.obstacles[0]) : label({}));
  }

 private:
  const Cluster& cluster_;
  const Plan& plan_;
};

class AllocatedElsewhere final : public Cause {
 public:
  AllocatedElsewhere(const Cycle& cycle, const api::ResourceClaim& claim)
      : Cause(Topic::Volume), cycle_(cycle), claim_(claim) {}

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("claim ", claim_.metadata.name, " is allocated elsewhere");
  }
  std::string stops(const Stopped& stopped) const override {
    return concat("its claim ", claim_.metadata.name, " is allocated where ",
                  toString(*claim_.status.allocation->nodeSelector), ", and ", stopped.nodes("is", "are"),
                  " not there");
  }
  std::string narrows(std::span<const NodeId> left) const override {
    return concat("its claim ", claim_.metadata.name, " is already allocated, which ties it to ",
                  namesOrCount(cycle_.cluster, left));
  }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    std::vector<std::string> others;
    for (const api::ClaimConsumer& consumer : claim_.status.reservedFor) {
      if (consumer.name != cycle_.pod.metadata.name) others.push_back(consumer.name.str());
    }
    out.sentences.push_back(
        others.empty()
            ? concat("No other pod uses claim ", claim_.metadata.name, ", so the scheduler can free it and try again.")
            : concat("It shares claim ", claim_.metadata.name, " with ", someOf(others), '.'));
  }

 private:
  const Cycle& cycle_;
  const api::ResourceClaim& claim_;
};

class AbsentClaim final : public Cause {
 public:
  AbsentClaim(const Cluster& cluster, PodId pod, const PodClaims& found)
      : Cause(Topic::Other),
        cluster_(cluster),
        pod_(pod),
        entry_(static_cast<std::size_t>(found.culprit - &cluster.pod(pod).spec.resourceClaims[0])),
        name_(found.culpritName) {
    if (!found.culprit->resourceClaimName.empty()) {
      near_ = namesNear<api::ResourceClaim>(cluster, cluster.pod(pod).metadata.ns, name_);
    }
  }

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("its ResourceClaim ", name_, " is not in namespace ", cluster_.pod(pod_).metadata.ns,
                  didYouMean(near_));
  }
  std::string stops(const Stopped& stopped) const override { return label(stopped.obstacles); }
  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    for (const std::string& name : near_) proposeClaimName(cluster_, pod_, entry_, name, out);
  }

 private:
  const Cluster& cluster_;
  PodId pod_;
  std::size_t entry_;
  Symbol name_;
  std::vector<std::string> near_;
};

// The alternative that comes nearest; unset if one fits.
std::optional<Census> nearestMiss(const Cluster& cluster, NodeId node, const Request& request) {
  std::optional<Census> nearest;
  for (const Option& option : request) {
    Census census(cluster, node, option);
    if (census.lack() == Census::Lack::Nothing) return std::nullopt;
    const auto nearness = [](const Census& of) { return std::pair(of.lack(), of.free - of.needed()); };
    if (!nearest || nearness(census) > nearness(*nearest)) nearest.emplace(std::move(census));
  }
  return nearest;
}

void addShortage(const Cluster& cluster, const Census& census, Evidence& out) {
  const Census::Lack lack = census.lack();
  const std::string particular = lack == Census::Lack::Taint      ? toString(census.taint->taint)
                                 : lack == Census::Lack::Selector ? concat(census.selector)
                                                                  : "";
  const Option& option = census.option;
  const Symbol subject(concat(option.claim->metadata.name, ' ', option.name, ' ', particular));
  const double shortfall = 1 - static_cast<double>(census.free) / static_cast<double>(census.needed());
  out.add<Shortage>({subject, static_cast<std::uint64_t>(lack)}, {.shortfall = shortfall, .amount = census.free},
                    cluster, census);
}

void explainAbsentClasses(const Cluster& cluster, const Claims& claims, Evidence& out) {
  for (const api::ResourceClaim* claim : claims) {
    if (claim->status.allocation) continue;
    for (const api::DeviceRequest& request : claim->spec.devices->requests) {
      for (const api::DeviceDemand& demand : demandsOf(request)) {
        if (cluster.find<api::DeviceClass>(demand.deviceClassName) != nullptr) continue;
        out.fact(concat("request ", demandName(request, demand), " of claim ", claim->metadata.name,
                        " names DeviceClass ", demand.deviceClassName, ", which does not exist",
                        didYouMean(namesNear<api::DeviceClass>(cluster, {}, demand.deviceClassName))));
      }
    }
  }
}

}  // namespace

void explainAllocation(const Cycle& cycle, const Plan& plan, NodeId node, const Allocation& failed, Evidence& out) {
  if (!failed.exhausted) return out.fact(failed.reason);
  bool explained = false;
  for (const Request& request : plan.requests) {
    if (const std::optional<Census> census = nearestMiss(cycle.cluster, node, request)) {
      addShortage(cycle.cluster, *census, out);
      explained = true;
    }
  }
  if (!explained) out.add<Clash>({{}, plan.requests.size()}, {.shortfall = 0.5}, cycle.cluster, plan);
}

void explainUnavailableClaim(const Cycle& cycle, const api::ResourceClaim& claim, Evidence& out) {
  if (bindingOf(claim) == Binding::Failed) {
    return out.fact(concat("a device of claim ", claim.metadata.name, " reports that it failed to attach"));
  }
  out.add<AllocatedElsewhere>({claim.metadata.name}, {}, cycle, claim);
}

void explainUnusableClaims(const Cluster& cluster, PodId pod, Evidence& out) {
  const Symbol ns = cluster.pod(pod).metadata.ns;
  const PodClaims found(cluster, cluster.pod(pod));
  if (found.problem.empty()) return explainAbsentClasses(cluster, found.claims, out);
  if (!found.culpritName.empty()) {
    if (cluster.find<api::ResourceClaim>(ns, found.culpritName) == nullptr)
      out.add<AbsentClaim>({}, {}, cluster, pod, found);
    return;
  }
  const Symbol source = found.culprit->resourceClaimTemplateName;
  if (cluster.find<api::ResourceClaimTemplate>(ns, source) != nullptr) {
    return out.fact(concat("kube-controller-manager has not yet made its claim from ResourceClaimTemplate ", source));
  }
  out.fact(concat("its claim cannot be made, because ResourceClaimTemplate ", source, " is not in namespace ", ns,
                  didYouMean(namesNear<api::ResourceClaimTemplate>(cluster, ns, source))));
}

}  // namespace ksched::plugins::dra
