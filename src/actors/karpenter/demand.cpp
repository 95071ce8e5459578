#include "actors/karpenter/demand.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "api/affinity.h"
#include "api/karpenter.h"
#include "api/node_selector.h"
#include "api/pod_requests.h"
#include "api/quantity.h"
#include "api/selector.h"
#include "api/storage.h"
#include "api/volume.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/text.h"

namespace ksched::karpenter {

namespace {

std::vector<Requirements> placesOf(const Cluster& cluster, const api::PersistentVolumeClaim& claim) {
  std::vector<Requirements> places;
  if (const auto* volume = cluster.find<api::PersistentVolume>(claim.spec.volumeName)) {
    for (const api::NodeSelectorTerm& term :
         volume->spec.nodeAffinity.value_or(api::NodeSelector()).nodeSelectorTerms) {
      require(places.emplace_back(), term.matchExpressions);
      // A local volume's node is none that Karpenter could launch, so it overlooks the name.
      if (volume->spec.csiDriver.empty() && !volume->spec.disk.isSet()) places.back().erase(api::kHostnameLabel);
    }
  } else if (const auto* type = cluster.find<api::StorageClass>(claim.className())) {
    for (const api::TopologySelectorTerm& term : type->allowedTopologies) {
      Requirements& place = places.emplace_back();
      for (const auto& [key, values] : term.matchLabelExpressions) require(place, key, Allowed::only(values));
    }
  }
  return places;
}

std::vector<Requirements> volumeAlternatives(const Cluster& cluster, const api::Pod& pod) {
  constexpr std::size_t kMostAlternatives = 1000;
  std::vector<Requirements> all(1);
  for (const api::Volume& volume : pod.spec.volumes) {
    const auto* claim = cluster.find<api::PersistentVolumeClaim>(pod.metadata.ns, api::claimNameOf(pod, volume));
    std::vector<Requirements> possible;
    std::vector<Requirements> clashing;
    const std::vector<Requirements> places = claim != nullptr ? placesOf(cluster, *claim) : std::vector<Requirements>();
    for (const Requirements& before : all) {
      for (const Requirements& place : places) {
        const bool clashes =
            std::ranges::any_of(place, [&](const auto& one) { return !agree(before.get(one.first), one.second); });
        std::vector<Requirements>& list = clashes ? clashing : possible;
        if (list.size() < kMostAlternatives) require(list.emplace_back(before), place);
      }
    }
    if (!places.empty()) all = std::move(possible.empty() ? clashing : possible);
  }
  return all;
}

template <class Term>
bool dropHeaviest(std::vector<Term>& terms) {
  if (terms.empty()) return false;
  terms.erase(std::ranges::max_element(terms, {}, &Term::weight));
  return true;
}

bool isRestricted(Symbol key) {
  const std::string_view text = key.text();
  const std::string domain =
      concat('.', text.find('/') == std::string_view::npos ? "" : text.substr(0, text.find('/')));
  return !contains(wellKnownKeys(), key) &&
         (key == api::kHostnameLabel || domain.ends_with(".karpenter.sh") || domain.ends_with(".karpenter.k8s.aws"));
}

void checkExpressions(const std::vector<api::Requirement>& expressions, std::vector<std::string>& errors, Flaw& flaw) {
  for (const api::Requirement& one : expressions) {
    if (isRestricted(one.key)) {
      flaw.label = one.key;
      errors.push_back(concat(
          "using label ", one.key,
          " is not allowed as it might interfere with the internal provisioning logic; specify a well known label: [",
          join(wellKnownKeys(), " "),
          "], or a custom label that does not use a restricted domain: [karpenter.k8s.aws karpenter.sh]"));
    }
    const auto isKnown = [](Symbol value) { return value == "on-demand" || value == "spot" || value == "reserved"; };
    if (one.key == api::kCapacityTypeLabel && one.op == api::SelectorOperator::In &&
        std::ranges::none_of(one.values, isKnown)) {
      flaw.label = one.key;
      errors.push_back(concat("no valid values found in [", join(one.values, " "), "] for ", one.key,
                              ", expected one of: map[on-demand:{} reserved:{} spot:{}], got: [", join(one.values, " "),
                              ']'));
    }
  }
}

std::string errorOfClaim(const Cluster& cluster, Symbol ns, Symbol name) {
  const auto* claim = cluster.find<api::PersistentVolumeClaim>(ns, name);
  if (claim == nullptr)
    return concat("getting persistent volume claim, PersistentVolumeClaim ", goQuoted(name.text()),
                  " not found (PersistentVolumeClaim=", name, ')');
  const std::string ofClaim = concat("PersistentVolumeClaim=", ns, '/', name);
  const std::string ofVolume = concat("PersistentVolume=", claim->spec.volumeName, ", ");
  const std::string ofClass = concat(ofClaim, ", StorageClass=", claim->className(), ')');
  if (claim->terminating()) return concat("persistentvolumeclaim is being deleted (", ofClaim, ')');
  if (claim->status.phase == "Lost")
    return concat("persistentvolumeclaim bound to non-existent persistentvolume (", ofVolume, ofClaim, ')');
  if (!claim->spec.volumeName.empty()) {
    const auto* volume = cluster.find<api::PersistentVolume>(claim->spec.volumeName);
    if (volume == nullptr)
      return concat("failed to validate pvc, PersistentVolume ", goQuoted(claim->spec.volumeName.text()),
                    " not found (", ofVolume, ofClass);
    if (volume->terminating())
      return concat("failed to validate pvc, persistentvolume is being deleted (", ofVolume, ofClass);
    return claim->bound() ? ""
                          : concat("pvc is considered unbound because it does not contain annotation (", ofVolume,
                                   "PersistentVolumeClaim=", name, ", annotation=", api::kBindCompletedAnnotation, ')');
  }
  if (claim->className().empty()) return "unbound pvc must define a storage class (" + ofClass;
  const auto* type = cluster.find<api::StorageClass>(claim->className());
  if (type == nullptr)
    return concat("failed to validate pvc, failed to get storage class, StorageClass.storage.k8s.io ",
                  goQuoted(claim->className().text()), " not found (", ofClass);
  return type->waitsForConsumer()
             ? ""
             : "failed to validate pvc, pvc with immediate volume binding mode must be bound (" + ofClass;
}

}  // namespace

std::vector<Requirements> alternativesOf(const api::PodSpec& spec) {
  Requirements selector;
  require(selector, *spec.nodeSelector);
  const std::optional<api::NodeSelector>& required = spec.affinity->nodeAffinity.required;
  if (!required || required->nodeSelectorTerms.empty()) return {selector};
  std::vector<Requirements> all;
  for (const api::NodeSelectorTerm& term : required->nodeSelectorTerms)
    require(all.emplace_back(selector), term.matchExpressions);
  return all;
}

Demand::Demand(const Cluster& cluster, const api::Pod& original, bool heedsPreferences)
    : pod(original),
      requests(api::podRequests(original, cluster.release())),
      ports(api::hostPorts(original, cluster.release())),
      volumes(volumeAlternatives(cluster, original)) {
  requests[api::kPods] = api::Quantity::ofUnits(1);
  amounts = Resources(requests);
  if (!heedsPreferences) {
    api::Affinity& affinity = pod.spec.affinity.edit();
    affinity.nodeAffinity.preferred.clear();
    affinity.podAffinity.preferred.clear();
    affinity.podAntiAffinity.preferred.clear();
    std::erase_if(pod.spec.topologySpreadConstraints.edit(), [](const auto& spread) {
      return spread.whenUnsatisfiable == api::WhenUnsatisfiable::ScheduleAnyway;
    });
  }
  readAffinity();
}

void Demand::readAffinity() {
  wanted = strict = alternativesOf(pod.spec)[0];
  const auto& preferred = pod.spec.affinity->nodeAffinity.preferred;
  if (!preferred.empty())
    require(
        wanted,
        std::ranges::max_element(preferred, {}, &api::PreferredSchedulingTerm::weight)->preference.matchExpressions);
}

bool Demand::relax(bool mayToleratePreference) {
  api::Affinity& affinity = pod.spec.affinity.edit();
  std::optional<api::NodeSelector>& required = affinity.nodeAffinity.required;
  const bool hasOtherTerm = required && required->nodeSelectorTerms.size() > 1;
  if (hasOtherTerm) required->nodeSelectorTerms.erase(required->nodeSelectorTerms.begin());
  if (hasOtherTerm || dropHeaviest(affinity.podAffinity.preferred) ||
      dropHeaviest(affinity.podAntiAffinity.preferred) || dropHeaviest(affinity.nodeAffinity.preferred)) {
    readAffinity();
    return true;
  }
  auto& spreads = pod.spec.topologySpreadConstraints.edit();
  if (const auto soft = std::ranges::find(spreads, api::WhenUnsatisfiable::ScheduleAnyway,
                                          &api::TopologySpreadConstraint::whenUnsatisfiable);
      soft != spreads.end()) {
    std::iter_swap(soft, spreads.end() - 1);
    spreads.pop_back();
    return true;
  }
  const api::Toleration any{.op = api::TolerationOperator::Exists, .effect = api::TaintEffect::PreferNoSchedule};
  if (!mayToleratePreference || contains(*pod.spec.tolerations, any)) return false;
  pod.spec.tolerations.edit().push_back(any);
  return true;
}

Flaw flawOf(const Cluster& cluster, const api::Pod& pod) {
  if (Demand(cluster, pod, true).wanted.get(api::kNodePoolLabel).isEmpty())
    return {"configured to not run on a Karpenter provisioned node (requirement=karpenter.sh/nodepool DoesNotExist)",
            false};
  Flaw flaw;
  std::vector<std::string> errors;
  for (const auto& [key, value] : *pod.spec.nodeSelector)
    checkExpressions({{key, api::SelectorOperator::In, {value}}}, errors, flaw);
  for (const api::NodeSelectorTerm& term :
       pod.spec.affinity->nodeAffinity.required.value_or(api::NodeSelector()).nodeSelectorTerms) {
    if (!term.matchFields.empty()) errors.emplace_back("node selector term with matchFields is not supported");
    checkExpressions(term.matchExpressions, errors, flaw);
  }
  for (const api::Volume& volume : pod.spec.volumes) {
    const Symbol claim = api::claimNameOf(pod, volume);
    std::string error = claim.empty() ? "" : errorOfClaim(cluster, pod.metadata.ns, claim);
    if (error.empty()) continue;
    errors.push_back(std::move(error));
    break;
  }
  flaw.message = join(errors, "; ");
  return flaw;
}

std::vector<api::Taint> untolerated(const std::vector<api::Taint>& taints, const api::Pod& pod,
                                    const release::Release& release) {
  std::vector<api::Taint> left;
  std::ranges::copy_if(taints, std::back_inserter(left),
                       [&](const api::Taint& taint) { return !api::tolerates(*pod.spec.tolerations, taint, release); });
  return left;
}

}  // namespace ksched::karpenter
