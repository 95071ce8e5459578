#include "plugins/dra/causes.h"

#include <optional>
#include <set>

#include "base/phrases.h"
#include "base/text.h"
#include "framework/wording.h"
#include "plugins/dra/amendments.h"
#include "plugins/dra/proposals.h"
#include "plugins/dra/selector_failure.h"
#include "plugins/dra/shortage.h"

namespace ksched::plugins::dra {
namespace {

template <class T>
std::vector<std::string> namesNear(const Cluster& cluster, Symbol ns, Symbol typed) {
  std::vector<std::string> names;
  for (const T* object : cluster.all<T>(ns)) names.push_back(object->metadata.name.str());
  return nearSpellings(typed.text(), names);
}

std::string nearestName(const std::vector<std::string>& names) {
  return names.empty() ? "" : concat(" (the nearest name is ", names[0], ')');
}

// Each request would find its devices if it were alone, or if it were not for a constraint.
class Clash final : public Cause {
 public:
  Clash(const Cycle& cycle, const Plan& plan) : Cause(Topic::Room), cycle_(cycle), plan_(plan) {}

  std::string label(Obstacles /*obstacles*/) const override {
    std::set<std::string> rules;
    for (const api::ResourceClaim* claim : plan_.claims) {
      for (const api::DeviceConstraint& constraint : claim->spec.devices->constraints) {
        rules.insert(constraint.matchAttribute.empty() ? concat("distinct ", constraint.distinctAttribute)
                                                       : concat("the same ", constraint.matchAttribute));
      }
    }
    return concat("too few free devices ", rules.empty() ? "for all its requests" : "with ",
                  someOf({rules.begin(), rules.end()}));
  }
  std::string onNode(const Obstacle& obstacle) const override {
    std::vector<std::string> parts;
    for (const Request& request : plan_.requests) {
      for (const Option& option : request) {
        const Census census(cycle_.cluster, obstacle.node, option);
        parts.push_back(concat(option.name, " needs ", census.needed(), " and has ", census.free, " to choose from"));
      }
    }
    return concat(label({}), " (", someOf(parts, 4), ')');
  }
  std::string stops(const Stopped& stopped) const override {
    return concat(stopped.nodes("has", "have"), ' ',
                  stopped.obstacles.size() == 1 ? onNode(stopped.obstacles[0]) : label({}));
  }
  void propose(const Obstacle& obstacle, Proposals& out) const override {
    for (const api::ResourceClaim* claim : plan_.claims) {
      proposeRemakingClaim(cycle_.cluster, cycle_.pod, *claim, out);
      proposeDroppingConstraints(cycle_, *claim, out);
    }
    for (const Request& request : plan_.requests) {
      const Census census(cycle_.cluster, obstacle.node, request.back());
      proposeFreeingDevices(cycle_, census, census.free + 1, out);
      proposeFewerDevices(cycle_, plan_, obstacle.node, census, out);
    }
  }

 private:
  const Cycle& cycle_;
  const Plan& plan_;
};

class AllocatedElsewhere final : public Cause {
 public:
  AllocatedElsewhere(const Cycle& cycle, const api::ResourceClaim& claim)
      : Cause(Topic::Volume), cycle_(cycle), claim_(claim) {}

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("claim ", claim_.metadata.name, " is allocated elsewhere");
  }
  std::string stops(const Stopped& /*stopped*/) const override {
    const api::NodeSelector& reach = *claim_.status.allocation->nodeSelector;
    std::vector<NodeId> nodes;
    cycle_.cluster.allNodes().forEach([&](NodeId node) {
      if (reach.matches(cycle_.cluster.nodeName(node), cycle_.cluster.node(node).labels())) nodes.push_back(node);
    });
    return concat("its claim ", claim_.metadata.name, " is already allocated, and its devices can be used ",
                  nodes.empty() ? concat("only where ", toString(reach), ", which is no node")
                                : "from " + onlyNodes(cycle_.cluster, nodes));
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
            : concat("It shares claim ", claim_.metadata.name, others.size() == 1 ? " with pod " : " with pods ",
                     someOf(others), '.'));
  }

 private:
  const Cycle& cycle_;
  const api::ResourceClaim& claim_;
};

// The claim or the template that an entry of the pod's spec.resourceClaims names.
class AbsentSource final : public Cause {
 public:
  AbsentSource(const Cluster& cluster, PodId pod, const PodClaims& found)
      : Cause(Topic::Other),
        cluster_(cluster),
        pod_(pod),
        ns_(cluster.pod(pod).metadata.ns),
        entry_(static_cast<std::size_t>(found.culprit - &cluster.pod(pod).spec.resourceClaims[0])),
        isTemplate_(found.culpritName.empty()),
        name_(isTemplate_ ? found.culprit->resourceClaimTemplateName : found.culpritName) {
    if (isTemplate_) {
      near_ = namesNear<api::ResourceClaimTemplate>(cluster, ns_, name_);
    } else if (!found.culprit->resourceClaimName.empty()) {
      near_ = namesNear<api::ResourceClaim>(cluster, ns_, name_);
    }
  }

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("its ResourceClaim", isTemplate_ ? "Template " : " ", name_, " is not in namespace ", ns_,
                  nearestName(near_));
  }
  std::string stops(const Stopped& stopped) const override { return label(stopped.obstacles); }
  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    for (const std::string& name : near_) {
      if (isTemplate_) {
        proposeTemplate(cluster_, pod_, entry_, *cluster_.find<api::ResourceClaimTemplate>(ns_, Symbol(name)), out);
      } else {
        proposeClaimName(cluster_, pod_, entry_, name, out);
      }
    }
  }

 private:
  const Cluster& cluster_;
  PodId pod_;
  Symbol ns_;
  std::size_t entry_;
  bool isTemplate_;
  Symbol name_;
  std::vector<std::string> near_;
};

class AbsentClass final : public Cause {
 public:
  AbsentClass(const Cluster& cluster, const api::Pod& pod, const api::ResourceClaim& claim, Symbol name)
      : Cause(Topic::Other),
        cluster_(cluster),
        pod_(pod),
        claim_(claim),
        name_(name),
        near_(namesNear<api::DeviceClass>(cluster, {}, name)) {}

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("its claim ", claim_.metadata.name, " names DeviceClass ", name_, ", which does not exist",
                  nearestName(near_));
  }
  std::string stops(const Stopped& stopped) const override { return label(stopped.obstacles); }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    if (!near_.empty()) return;
    std::vector<std::string> names;
    for (const api::DeviceClass* other : cluster_.all<api::DeviceClass>()) names.push_back(other->metadata.name.str());
    out.sentences.push_back(
        concat("A class is installed with its driver. The snapshot has ", names.empty() ? "none" : someOf(names), '.'));
  }
  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    proposeRemakingClaim(cluster_, pod_, claim_, out);
    for (const std::string& name : near_) proposeOtherClass(cluster_, pod_, claim_, name_, Symbol(name), out);
  }

 private:
  const Cluster& cluster_;
  const api::Pod& pod_;
  const api::ResourceClaim& claim_;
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

void addShortage(const Cycle& cycle, const Plan& plan, const Census& census, Evidence& out) {
  const Census::Lack lack = census.isUnsuited() ? Census::Lack::Count : census.lack();
  const Symbol taint = lack == Census::Lack::Taint ? census.taint->taint.key : Symbol();
  const Symbol subject(concat(census.option.claim->metadata.name, ' ', census.option.name, ' ', taint));
  out.add<Shortage>({subject, static_cast<std::uint64_t>(lack)}, {.shortfall = census.shortfall()}, cycle, plan,
                    census);
}

void explainAbsentClasses(const Cluster& cluster, const api::Pod& pod, const Claims& claims, Evidence& out) {
  for (const api::ResourceClaim* claim : claims) {
    if (claim->status.allocation) continue;
    for (const api::DeviceRequest& request : claim->spec.devices->requests) {
      for (const api::DeviceDemand& demand : demandsOf(request)) {
        if (cluster.find<api::DeviceClass>(demand.deviceClassName) != nullptr) continue;
        out.add<AbsentClass>({Symbol(concat(claim->metadata.name, ' ', demand.deviceClassName))}, {}, cluster, pod,
                             *claim, demand.deviceClassName);
      }
    }
  }
}

}  // namespace

void explainAllocation(const Cycle& cycle, const Plan& plan, NodeId node, const Allocation& failed, Evidence& out) {
  if (failed.failedOption != nullptr)
    return explainSelectorFailure(cycle, *failed.failedOption, *failed.failedDevice, out);
  if (!failed.exhausted) return out.fact(failed.reason);
  bool explained = false;
  for (const Request& request : plan.requests) {
    if (const std::optional<Census> census = nearestMiss(cycle.cluster, node, request)) {
      addShortage(cycle, plan, *census, out);
      explained = true;
    }
  }
  if (!explained) out.add<Clash>({{}, plan.requests.size()}, {.shortfall = 0.5}, cycle, plan);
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
  if (found.problem.empty()) return explainAbsentClasses(cluster, cluster.pod(pod), found.claims, out);
  const Symbol source = found.culprit->resourceClaimTemplateName;
  if (!found.culpritName.empty()) {
    if (cluster.find<api::ResourceClaim>(ns, found.culpritName) != nullptr) return out.fact(found.problem);
  } else if (cluster.find<api::ResourceClaimTemplate>(ns, source) != nullptr) {
    return out.fact(concat("kube-controller-manager has not yet made its claim from ResourceClaimTemplate ", source));
  }
  out.add<AbsentSource>({}, {}, cluster, pod, found);
}

}  // namespace ksched::plugins::dra
