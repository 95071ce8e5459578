// Why DynamicResources turns down a pod before any node is tried.
#include <string>
#include <vector>

#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "evidence/evidence.h"
#include "evidence/names.h"
#include "plugins/dra/dynamic_resources.h"
#include "plugins/dra/evidence/claim_edits.h"
#include "plugins/dra/evidence/device_proposals.h"

namespace ksched::plugins {
namespace dra {
namespace {

template <class T>
std::vector<std::string> namesIn(const Cluster& cluster, Symbol ns) {
  std::vector<std::string> names;
  for (const T* object : cluster.all<T>(ns)) names.push_back(object->metadata.name.str());
  return names;
}

template <class T>
std::vector<std::string> namesNear(const Cluster& cluster, Symbol ns, Symbol typed) {
  const Symbol meant = meantBy(typed, namesIn<T>(cluster, ns));
  return meant.empty() ? std::vector<std::string>() : std::vector{meant.str()};
}

std::string nearestName(const std::vector<std::string>& names) {
  return names.empty() ? "" : concat(" (the nearest name is ", names[0], ')');
}

// The claim or the template that an entry of the pod's spec.resourceClaims names.
class AbsentSource final : public Cause {
 public:
  AbsentSource(const Cluster& cluster, PodId pod, const PodClaims& found)
      : Cause(Topic::Other),
        cluster_(cluster),
        pod_(pod),
        ns_(cluster.pod(pod).metadata.ns),
        entry_(found.culprit),
        isTemplate_(found.culpritName.empty()) {
    const api::PodResourceClaim& entry = cluster.pod(pod).spec.resourceClaims[entry_];
    name_ = isTemplate_ ? entry.resourceClaimTemplateName : found.culpritName;
    if (isTemplate_) {
      near_ = namesNear<api::ResourceClaimTemplate>(cluster, ns_, name_);
    } else if (!entry.resourceClaimName.empty()) {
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
    const std::vector<std::string> names = namesIn<api::DeviceClass>(cluster_, {});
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

void explainUnusableClaims(const Cluster& cluster, PodId pod, Evidence& out) {
  const Symbol ns = cluster.pod(pod).metadata.ns;
  const PodClaims found(cluster, cluster.pod(pod));
  if (found.problem.empty()) return explainAbsentClasses(cluster, cluster.pod(pod), found.claims, out);
  const Symbol source = cluster.pod(pod).spec.resourceClaims[found.culprit].resourceClaimTemplateName;
  if (!found.culpritName.empty()) {
    if (cluster.find<api::ResourceClaim>(ns, found.culpritName) != nullptr) return out.fact(found.problem);
  } else if (cluster.find<api::ResourceClaimTemplate>(ns, source) != nullptr) {
    return out.fact(concat("kube-controller-manager has not yet made its claim from ResourceClaimTemplate ", source));
  }
  out.add<AbsentSource>({}, {}, cluster, pod, found);
}

}  // namespace
}  // namespace dra

void DynamicResources::explainRefusal(const Context& context, PodId pod, Evidence& out) const {
  dra::explainUnusableClaims(context.cluster, pod, out);
}

}  // namespace ksched::plugins
