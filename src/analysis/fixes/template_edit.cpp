#include "analysis/fixes/template_edit.h"

#include <algorithm>

#include "actors/controllers/replacement.h"
#include "api/gang_membership.h"
#include "api/symbol_map.h"
#include "api/taint.h"
#include "api/workloads.h"
#include "cluster/ids.h"
#include "load/codec.h"
#include "load/core_fields.h"
#include "load/objects.h"

namespace ksched::analysis {
namespace {

using Way = TemplatePlace::Way;

Way wayOf(const Owner& owner, const api::Pod& pod) {
  if (pod.metadata.controller() == nullptr) return Way::Pods;
  if (owner.custom) return Way::Custom;
  if (api::workloadKindNamed(owner.kind) == nullptr) return Way::None;
  if (owner.is(api::Job::kKind)) return Way::Job;
  return owner.is(api::Deployment::kKind) || owner.is(api::DaemonSet::kKind) || owner.is(api::CronJob::kKind)
             ? Way::Rolls
             : Way::Recreate;
}

// Admission and the DaemonSet controller add these to every pod.
bool isAdded(const api::Toleration& toleration, const Owner& owner) {
  constexpr std::int64_t kDefaultSeconds = 300;
  return toleration.key.text().starts_with("node.kubernetes.io/") &&
         (owner.is(api::DaemonSet::kKind) || toleration.tolerationSeconds == kDefaultSeconds);
}

}  // namespace

TemplatePlace::TemplatePlace(const Cluster& cluster, const EditTemplate& edit)
    : owner(ownerOf(cluster, *edit.pod)), way(wayOf(owner, *edit.pod)) {
  if (way == Way::Pods) {
    pending = edit.fellows;
    pending.insert(pending.begin(), edit.pod->key());
    return;
  }
  workload = way == Way::None ? nullptr : objectOf(cluster, owner);
  root = owner.is(api::CronJob::kKind) ? Path("spec/jobTemplate/spec/template") : Path("spec/template");
  const PodId same = cluster.podId(edit.pod->key());
  const api::Pod& model = same ? cluster.pod(same) : *edit.pod;
  for (const PodId id : podsOf(cluster, owner)) {
    const api::Pod& pod = cluster.pod(id);
    // A custom workload may have a template for each role.
    if (pod.terminating() || (way == Way::Custom && !api::interchangeable(pod, model))) continue;
    (pod.hasNode() ? running : pending).push_back(pod.key());
  }
}

doc::Tree documentAt(const Cluster& cluster, const TemplatePlace& place, const api::Pod& pod) {
  if (place.workload) return load::encodeObject(*place.workload);
  api::PodTemplate shown{.metadata = {.labels = pod.metadata.labels}, .spec = pod.spec};
  std::erase_if(shown.spec.tolerations.edit(), [&](const api::Toleration& one) { return isAdded(one, place.owner); });
  const api::PodTemplate* own = templateOf(cluster, pod);
  doc::Tree document = doc::Tree::object();
  applyOps(document, {Op::set(place.root, load::treeOf(own != nullptr ? *own : shown))});
  return document;
}

std::optional<Ops> opsAt(const Cluster& cluster, const TemplatePlace& place, const EditTemplate& edit) {
  if (controllers::isOutdatedMember(cluster, *edit.pod) && edit.pod->stored) return std::nullopt;
  // A paused one makes no pod of a new template.
  if (const auto* deployment = api::as<api::Deployment>(place.workload);
      deployment != nullptr && deployment->stored && deployment->spec.paused)
    return std::nullopt;
  const api::ControllerSpec* spec = place.workload ? api::controllerSpecOf(*place.workload) : nullptr;
  for (const auto& [key, value] : spec != nullptr && !edit.earlier ? *edit.pod->spec.nodeSelector : api::Labels()) {
    const bool isChanged = std::ranges::count(edit.ops, Path("spec/nodeSelector") / key, &Op::path) > 0;
    if (isChanged && spec->podTemplate.spec.nodeSelector->get(key) != value) return std::nullopt;
  }
  Ops ops = below(place.root, edit.ops);
  if (std::ranges::none_of(ops, [](const Op& op) { return op.path.hasIndex() || op.from.hasIndex(); })) return ops;
  doc::Tree asPod = doc::Tree::object();
  applyOps(asPod, {Op::set(place.root, load::encodeObject(*edit.pod))});
  return transferred(std::move(ops), std::move(asPod), documentAt(cluster, place, *edit.pod));
}

bool canPatchInPlace(const Ops& ops) {
  return std::ranges::all_of(ops, [](const Op& op) {
    return op.path.startsWith("metadata") || (op.verb == Op::Verb::Append && op.path == "spec/tolerations");
  });
}

}  // namespace ksched::analysis
