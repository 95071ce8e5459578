#include "plugins/volumes/volume_binding.h"

#include <cmath>
#include <map>
#include <optional>

#include "api/plugin_args.h"
#include "api/selector.h"
#include "base/lists.h"
#include "cluster/ids.h"
#include "plugins/volumes/claims.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

constexpr std::string_view kNoBindingState = "not found";

// Empty if the pod can use the claim.
std::string whyClaimIsUnusable(const api::Pod& pod, const api::Volume& volume,
                               const api::PersistentVolumeClaim* claim) {
  const Symbol name = api::claimNameOf(pod, volume);
  const auto named = [name] { return "persistentvolumeclaim " + goQuoted(name.text()); };
  switch (faultOfClaim(pod, volume, claim)) {
    case ClaimFault::None:
      break;
    case ClaimFault::Missing:
      return volume.ephemeral.isSet() ? "waiting for ephemeral volume controller to create the " + named()
                                      : claimNotFound(name).message();
    case ClaimFault::Lost:
      return concat(named(), " bound to non-existent persistentvolume ", goQuoted(claim->spec.volumeName.text()));
    case ClaimFault::Terminating:
      return named() + " is being deleted";
    case ClaimFault::Foreign:
      return foreignClaimText(pod, *claim);
  }
  return "";
}

// The hostnames that a volume's affinity lists, in any term.
std::vector<Symbol> listedHostnames(const api::PersistentVolume& volume) {
  std::vector<Symbol> names;
  if (!volume.spec.nodeAffinity) return names;
  for (const api::NodeSelectorTerm& term : volume.spec.nodeAffinity->nodeSelectorTerms) {
    const std::optional<std::vector<Symbol>> ofTerm = api::listedValues(term.matchExpressions, api::kHostnameLabel);
    if (ofTerm) names.insert(names.end(), ofTerm->begin(), ofTerm->end());
  }
  return names;
}

// Some releases take those hostnames for the names of the only nodes to try.
std::optional<std::vector<Symbol>> nodesOfLocalVolumes(const Cluster& cluster, const VolumePlanner::Claims& bound) {
  std::optional<std::vector<Symbol>> common;
  for (const api::PersistentVolumeClaim* claim : bound) {
    const auto* volume = cluster.find<api::PersistentVolume>(claim->spec.volumeName);
    if (volume == nullptr) return std::nullopt;
    const std::vector<Symbol> names = listedHostnames(*volume);
    if (names.empty()) continue;
    if (!common) common = names;
    std::erase_if(*common, [&names](Symbol name) { return !contains(names, name); });
  }
  return common;
}

// The mean, over classes, of the score for how full the claims would leave their storage.
std::int64_t storageScore(const VolumePlan& plan, const std::vector<api::ShapePoint>& shape, bool scoresProvisions) {
  struct Usage {
    std::int64_t requested = 0;
    std::int64_t capacity = 0;
  };
  std::map<Symbol, Usage, ByText> classes;
  for (const auto& [claim, volume] : plan.bindings) {
    Usage& usage = classes[volume->spec.storageClassName];
    usage = {wrappingAdd(usage.requested, claim->request().value()),
             wrappingAdd(usage.capacity, volume->size().value())};
  }
  for (const auto& [claim, capacity] : plan.provisions) {
    if (!scoresProvisions || !plan.bindings.empty() || capacity == nullptr) continue;
    Usage& usage = classes[claim->className()];
    usage = {wrappingAdd(usage.requested, claim->request().value()),
             capacity->capacity.value_or(api::Quantity()).value()};
  }
  std::int64_t sum = 0;
  for (const auto& [name, usage] : classes) {
    const bool full = usage.capacity <= 0 || usage.requested > usage.capacity;
    sum += api::scoreAt(shape, full ? 100 : wrappingMultiply(usage.requested, 100) / usage.capacity);
  }
  return classes.empty() ? 0 : std::llround(static_cast<double>(sum) / static_cast<double>(classes.size()));
}

}  // namespace

PodClaims claimsOfPod(const Cluster& cluster, const api::Pod& pod) {
  PodClaims claims;
  for (const api::Volume& volume : pod.spec.volumes) {
    const Symbol name = api::claimNameOf(pod, volume);
    if (name.empty()) continue;
    const auto* claim = cluster.find<api::PersistentVolumeClaim>(pod.metadata.ns, name);
    if (std::string why = whyClaimIsUnusable(pod, volume, claim); !why.empty()) return {.whyUnusable = std::move(why)};
    const auto* storageClass = cluster.find<api::StorageClass>(claim->className());
    const bool late = claim->spec.volumeName.empty() && storageClass != nullptr && storageClass->waitsForConsumer();
    VolumePlanner::Claims& unbound = late ? claims.late : claims.immediate;
    (claim->bound() ? claims.bound : unbound).push_back(claim);
  }
  return claims;
}

Verdict BindingFilter::check(NodeId node, const Occupancy& /*occupancy*/) const {
  const VolumePlan found = plan(node);
  if (found.late.snag == VolumePlan::Snag::UnsupportedAttributesClass) {
    unsupported_ = found.late.claim;
    return {Code::Error};
  }
  const std::uint64_t detail =
      static_cast<std::uint64_t>(found.bound.snag) << 8 | static_cast<std::uint64_t>(found.late.snag);
  return {detail == 0 ? Code::Success : Code::UnschedulableAndUnresolvable, detail};
}

void BindingFilter::sift(Candidates& candidates) const {
  std::optional<Verdict> ofOthers;
  candidates.keep([&](NodeId node) {
    const bool isDistinct = planner_.distinctNodes().contains(node);
    if (ofOthers && !isDistinct) return *ofOthers;
    const Verdict verdict = check(node, cycle_.cluster.occupancy(node));
    if (!isDistinct) ofOthers = verdict;
    return verdict;
  });
}

std::vector<std::string> BindingFilter::reasons(Verdict verdict) const {
  using enum VolumePlan::Snag;
  if (verdict.code == Code::Error) {
    return {concat("unsupported volumeAttributesClassName is set on claim ", toString(unsupported_->key()),
                   " when the feature-gate VolumeAttributesClass is disabled")};
  }
  const auto bound = static_cast<VolumePlan::Snag>(verdict.detail >> 8);
  const auto late = static_cast<VolumePlan::Snag>(verdict.detail & 0xff);
  std::vector<std::string> texts;
  if (bound == OutOfReach) {
    texts.emplace_back(cycle_.release.has(release::Behaviour::VolumeAffinityNamesPersistentVolume)
                           ? "node(s) didn't match PersistentVolume's node affinity"
                           : "node(s) had volume node affinity conflict");
  }
  if (late != None) {
    texts.emplace_back(late == NoCapacity ? "node(s) did not have enough free storage"
                                          : "node(s) didn't find available persistent volumes to bind");
  }
  if (bound == VolumeMissing) {
    texts.emplace_back("node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)");
  }
  return texts;
}

Prepared VolumeBinding::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  const PodClaims claims = claimsOfPod(cycle.cluster, cycle.pod);
  if (!claims.whyUnusable.empty()) return Status(Code::UnschedulableAndUnresolvable, claims.whyUnusable);
  if (!claims.immediate.empty()) {
    return Status(Code::UnschedulableAndUnresolvable, "pod has unbound immediate PersistentVolumeClaims");
  }
  if (claims.bound.empty() && claims.late.empty()) return {};
  Prepared prepared = std::make_unique<BindingFilter>(cycle, claims);
  if (cycle.release.has(release::Behaviour::LocalVolumesNarrowNodes)) {
    prepared.onlyNodes = nodesOfLocalVolumes(cycle.cluster, claims.bound);
  }
  return prepared;
}

Prepared VolumeBinding::filterWithoutPreFilter(const Cycle& /*cycle*/, Effects& /*effects*/) const {
  return failingFilter(std::string(kNoBindingState));
}

Scored VolumeBinding::score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const {
  if (!cycle.release.has(release::Behaviour::VolumeCapacityScores)) return Scored::skip();
  if (!cycle.profile.runs(Point::PreFilter, *this)) {
    return {.error = std::string(kNoBindingState), .failedStep = Scored::Step::PreScore};
  }
  const auto* filter = cycle.filter<BindingFilter>();
  if (filter == nullptr || !cycle.profile.runs(Point::Filter, *this)) return {};
  const bool scoresProvisions = cycle.release.has(release::Behaviour::ProvisionedCapacityScores);
  static const std::vector<api::ShapePoint> prefersEmpty{{0, 10}, {100, 0}}, prefersFull{{0, 0}, {100, 10}};
  const auto& shape = !args_.shape.empty() ? args_.shape : scoresProvisions ? prefersEmpty : prefersFull;
  for (std::size_t i = 0; i < nodes.size() && filter->hasLateClaims(); ++i)
    scores[i] = storageScore(filter->plan(nodes[i]), shape, scoresProvisions);
  return {};
}

Status VolumeBinding::reserve(const Cycle& cycle, NodeId node, Edits& edits) const {
  if (!cycle.profile.runs(Point::PreFilter, *this)) return {Code::Error, std::string(kNoBindingState)};
  if (!cycle.cluster.has(api::PersistentVolumeClaim::kKind) || !cycle.profile.runs(Point::Filter, *this)) return {};
  const auto* filter = cycle.filter<BindingFilter>();
  if (filter == nullptr) return {};
  const VolumePlan plan = filter->plan(node);
  for (const VolumePlan::Binding& binding : plan.bindings) {
    const api::ObjectMeta& claim = binding.claim->metadata;
    edits.emplace_back(edited(*binding.volume, [&claim](api::PersistentVolume& volume) {
      volume.spec.claimRef = api::ClaimReference{claim.ns, claim.name, claim.uid};
    }));
  }
  for (const VolumePlan::Provision& provision : plan.provisions) {
    edits.emplace_back(edited(*provision.claim, [&](api::PersistentVolumeClaim& claim) {
      claim.metadata.annotations.edit()[api::kSelectedNodeAnnotation] = cycle.cluster.nodeName(node);
    }));
  }
  return {};
}

}  // namespace ksched::plugins
