#include "scheduler/gangs/gang_warnings.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/phrases.h"
#include "cluster/gangs.h"
#include "plugins/gangs/podgroup_status.h"
#include "release/behaviour.h"
#include "scheduler/gangs/gang_plugins.h"

namespace ksched::scheduler {
namespace {

// One warning for each kind of trouble, naming the first few objects that have it.
class GangInspector {
 public:
  GangInspector(const Scheduler& scheduler, const Cluster& cluster) : scheduler_(scheduler), cluster_(cluster) {}

  void addWarnings(Warnings& warnings) {
    for (const api::Dialect dialect : api::kDialects) {
      for (const Gang* gang : cluster_.index<Gangs>().all(dialect)) inspect(*gang);
    }
    for (const auto& [trouble, subjects] : found_) {
      warnings.push_back({std::string(trouble.first), concat(someOf(subjects), ": ", trouble.second)});
    }
  }

 private:
  using Dialect = api::Dialect;

  void note(std::string_view code, std::string subject, std::string text) {
    found_[{code, std::move(text)}].push_back(std::move(subject));
  }
  void note(std::string_view code, const Gang& gang, std::string text) {
    note(code, gang.object != nullptr ? describe(*gang.object) : concat("gang ", toString(gang.key)), std::move(text));
  }

  template <class Test>
  bool anyPending(const Gang& gang, Test test) const {
    return std::any_of(gang.members.begin(), gang.members.end(),
                       [&](PodId id) { return cluster_.pod(id).pending() && test(cluster_.pod(id)); });
  }

  void inspect(const Gang& gang) {
    const bool pending = gang.assigned() < gang.size();
    if (isAnotherActors(cluster_, gang.dialect)) return;
    if (readsOtherDialect(scheduler_, cluster_.release(), gang.dialect)) return inspectIgnored(gang);
    if (!api::isModelled(gang.dialect)) {
      if (!pending) return;
      return note(
          "NotModelled", gang,
          concat("the gang rules of ", nameOf(gang.dialect),
                 " are not modelled; each pod is judged alone, as kube-scheduler would, and marked as partial"));
    }
    inspectEnforcement(gang);
    if (const auto* group = api::as<api::PodGroup>(gang.object)) inspectPodGroup(gang, *group);
    if (gang.dialect == Dialect::Koordinator) inspectKoordinatorGang(gang);
    if (const auto* group = api::as<api::NativePodGroup>(gang.object); group != nullptr && pending) {
      inspectNativeGroup(gang, *group);
    }
  }

  void inspectIgnored(const Gang& gang) {
    if (gang.dialect == Dialect::SchedulerPlugins) {
      return note("GangIgnored", gang,
                  concat("Koordinator ignores PodGroups of scheduling.x-k8s.io and the label ", api::kPodGroupLabel,
                         "; if your scheduler is that of scheduler-plugins, pass --gang-scheduler scheduler-plugins"));
    }
    constexpr std::string_view kOrKoordinator = "; if your scheduler is Koordinator, pass --gang-scheduler koordinator";
    if (gang.object != nullptr) {
      note("OldGangObject", gang,
           concat("scheduler-plugins has not read the API group scheduling.sigs.k8s.io since v0.24, so this gets no "
                  "status and holds no pod back; today's group is scheduling.x-k8s.io",
                  kOrKoordinator));
    }
    for (const PodId id : gang.members) {
      const api::Pod& pod = cluster_.pod(id);
      if (!pod.pending() || !api::gangName(pod, Dialect::SchedulerPlugins).empty()) continue;
      if (pod.labels().contains(api::kKoordinatorPodGroupLabel)) {
        note("OldGangObject", describe(pod),
             concat("scheduler-plugins has not read the label ", api::kKoordinatorPodGroupLabel,
                    " since v0.24, so the gang may be placed in part; today's label is ", api::kPodGroupLabel,
                    kOrKoordinator));
      } else {
        note("GangIgnored", describe(pod),
             concat("scheduler-plugins ignores Koordinator's gang labels and annotations", kOrKoordinator));
      }
    }
  }

  void inspectEnforcement(const Gang& gang) {
    const bool unenforced = anyPending(gang, [&](const api::Pod& pod) {
      const Profile* profile = scheduler_.profileFor(pod);
      return profile != nullptr && gangPlugin(*profile, cluster_.release(), gang.dialect) == nullptr;
    });
    if (!unenforced) return;
    note("GangIgnored", gang,
         concat("the pods are scheduled one by one, because ", whyNotEnforced(cluster_.release(), gang.dialect)));
  }

  void inspectPodGroup(const Gang& gang, const api::PodGroup& group) {
    if (plugins::isRetiredPhase(group.status.phase.text())) {
      note("OldGangObject", gang,
           concat("scheduler-plugins has not written the phase ", group.status.phase,
                  " since v0.26; a group that is not yet running is Scheduling"));
    }
    if (group.status.scheduled) {
      note("OldGangObject", gang,
           "status.scheduled is stale and is ignored: scheduler-plugins has not written it since v0.26; see `placed`");
    }
    if (group.spec.minMember <= 0 && !gang.members.empty()) {
      note("MalformedGang", gang, "minMember is not positive, so no pod is held back");
    }
    const std::vector<const Gang*>& namesakes = cluster_.index<Gangs>().namesakes(gang.key.name);
    if (std::any_of(namesakes.begin(), namesakes.end(), [&](const Gang* other) {
          return other != &gang && (!other->members.empty() || !other->ended.empty());
        })) {
      note("GangCountsOtherNamespaces", gang,
           "the status also counts pods of the same group name in other namespaces, as the real controller does");
    }
  }

  void inspectKoordinatorGang(const Gang& gang) {
    const auto check = [&](const auto& object) {
      std::vector<std::string> faults;
      auto settings = api::gangSettings(object, faults);
      for (std::string& fault : faults) note("MalformedGang", describe(object), std::move(fault));
      return settings;
    };
    if (const auto* group = api::as<api::KoordinatorPodGroup>(gang.object)) {
      check(*group);
    } else {
      const Gangs::Declaration* declared = cluster_.index<Gangs>().declaration(gang);
      for (const PodId id : gang.members) {
        const std::optional<api::GangSettings> own = check(cluster_.pod(id));
        if (!own || own->minMember == declared->settings.minMember) continue;
        note("MalformedGang", describe(cluster_.pod(id)),
             concat("its minimum is ignored: that of the oldest member, ", declared->source->metadata.name, ", is ",
                    declared->settings.minMember, "; after a restart of the scheduler any member's may apply"));
      }
    }
    if (anyPending(gang, [](const api::Pod& pod) { return pod.terminating() || !pod.spec.schedulingGates.empty(); })) {
      note("NotModelled", gang,
           "Koordinator's round also tries members that are terminating or have scheduling gates; here they are "
           "passed over");
    }
  }

  void inspectNativeGroup(const Gang& gang, const api::NativePodGroup& group) {
    if (!cluster_.release().has(release::Behaviour::PodGroupCycle)) return;
    for (const Symbol field : group.spec.unmodelled)
      note("NotModelled", gang, concat("spec.", field, " is not modelled"));
    if (cluster_.release().has(release::Behaviour::PodGroupPreemptionUnmodelled)) {
      note("NotModelled", gang, "this release's workload-aware preemption is not modelled; members preempt one by one");
    }
    if (cluster_.release().has(release::Behaviour::PodGroupMessagesReworded)) {
      note("NotModelled", gang, "this release rewords a pod group's messages; those of the release before are shown");
    }
  }

  const Scheduler& scheduler_;
  const Cluster& cluster_;
  std::map<std::pair<std::string_view, std::string>, std::vector<std::string>> found_;
};

}  // namespace

void warnOfGangs(const Scheduler& scheduler, const Cluster& cluster, Warnings& warnings) {
  GangInspector(scheduler, cluster).addWarnings(warnings);
}

}  // namespace ksched::scheduler
