#include "framework/events.h"
#include "plugins/gangs/coscheduling.h"
#include "plugins/gangs/gang_scheduling.h"
#include "plugins/gangs/koordinator.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

bool joinsSameGang(const Offer& offer) {
  const api::Dialect dialect = nativeDialect(offer.release);
  const api::Pod& added = offer.object<api::Pod>();
  const Symbol gang = api::gangName(offer.pod, dialect);
  return !gang.empty() && added.metadata.ns == offer.pod.metadata.ns && api::gangName(added, dialect) == gang;
}

bool isOwnWorkload(const Offer& offer) {
  return offer.change.object()->key() == api::NamespacedName{offer.pod.metadata.ns, offer.pod.spec.workloadRef->name};
}

bool isOwnPodGroup(const Offer& offer) {
  return offer.change.object()->key() ==
         api::NamespacedName{offer.pod.metadata.ns, offer.pod.spec.schedulingGroup.podGroupName};
}

bool lowersOwnMinCount(const Offer& offer) {
  const auto& before = offer.before<api::NativePodGroup>()->spec.schedulingPolicy.gang;
  const auto& after = offer.after<api::NativePodGroup>()->spec.schedulingPolicy.gang;
  return isOwnPodGroup(offer) && before && after && after->minCount < before->minCount;
}

bool completesOwnGang(const Offer& offer) {
  const Gang* gang = gangOf(offer.cluster, offer.pod, api::Dialect::Koordinator);
  if (gang == nullptr || gang->key != offer.change.object()->key()) return false;
  const auto suffices = [&](const api::KoordinatorPodGroup* group) {
    return group != nullptr && gang->size() >= group->spec.minMember;
  };
  return suffices(offer.after<api::KoordinatorPodGroup>()) && !suffices(offer.before<api::KoordinatorPodGroup>());
}

}  // namespace

// The real plugin registers no event at all, which is why a spare member stays gated. This stands for its own watch on
// PodGroups, which activates a member.
void Koordinator::registerEvents(const release::Release& /*release*/, std::vector<Registration>& out) const {
  out.push_back({&api::KoordinatorPodGroup::kKind,
                 action::kAdd | action::kUpdate,
                 {"its gang now has a PodGroup and enough members", completesOwnGang}});
}

void Coscheduling::registerEvents(const release::Release& /*release*/, std::vector<Registration>& out) const {
  out.push_back({&api::Pod::kKind, action::kAdd});
  out.push_back({&api::PodGroup::kKind, action::kAdd | action::kUpdate});
}

void GangScheduling::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  out.push_back({&api::Pod::kKind, action::kAdd, {"the new pod is of its gang", joinsSameGang}});
  if (nativeDialect(release) == api::Dialect::Workload) {
    out.push_back({&api::Workload::kKind, action::kAdd, {"it names that Workload", isOwnWorkload}});
    return;
  }
  out.push_back({&api::NativePodGroup::kKind, action::kAdd, {"it names that PodGroup", isOwnPodGroup}});
  if (release.has(release::Behaviour::PodGroupIsQueueEntry)) {
    out.push_back({&api::NativePodGroup::kKind, action::kUpdate, {"its minCount fell", lowersOwnMinCount}});
  }
}

}  // namespace ksched::plugins
