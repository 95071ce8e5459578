#include <string_view>
#include <unordered_set>

#include "api/gangs.h"
#include "api/pod.h"
#include "api/volcano.h"
#include "base/symbol.h"
#include "base/text.h"
#include "doc/tree.h"
#include "load/codec.h"
#include "load/core_fields.h"
#include "load/decoder.h"
#include "load/fields.h"
#include "load/kind_of.h"
#include "load/kinds.h"

namespace ksched::load {

namespace {

void readSubGroups(Decoder& from, api::VolcanoPodGroup::Spec& spec) { spec.hasSubGroups = !from.in.tree().empty(); }

doc::Tree subGroupsTree(const api::VolcanoPodGroup::Spec& spec) {
  doc::Tree policies = spec.hasSubGroups ? doc::Tree::array() : doc::Tree();
  if (spec.hasSubGroups) policies.add(doc::Tree::object());
  return policies;
}

void checkTask(Decoder& from, api::VolcanoJob::Task& task) {
  requireWithin(from, "replicas", task.replicas, 0);
  requireWithin(from, "minAvailable", task.minAvailable.value_or(0), 0);
}

// As Volcano's webhooks, in pkg/webhooks/admission/jobs.
void admitVolcanoJob(Decoder& from, api::VolcanoJob& job) {
  requireWithin(from, "spec.minAvailable", job.minAvailable, 0);
  std::unordered_set<Symbol> names;
  for (api::VolcanoJob::Task& task : job.tasks) {
    if (task.name.empty()) task.name = Symbol(concat("default", names.size()));
    if (!names.insert(task.name).second) from.in.fail(concat("spec.tasks: two are named ", goQuoted(task.name.text())));
  }
}

}  // namespace

Fields<api::VolcanoPodGroup::Spec> fieldsOf(Of<api::VolcanoPodGroup::Spec>) {
  using T = api::VolcanoPodGroup::Spec;
  return {{"minMember", &T::minMember},
          {"minResources", &T::minResources},
          {"minTaskMember", &T::minTaskMember},
          {"queue", &T::queue},
          {"priorityClassName", &T::priorityClassName},
          {"networkTopology.mode", &T::topologyMode},
          {"subGroupPolicy", readSubGroups, subGroupsTree}};
}

Fields<api::VolcanoPodGroup::Status> fieldsOf(Of<api::VolcanoPodGroup::Status>) {
  using T = api::VolcanoPodGroup::Status;
  return {{"phase", &T::phase},
          {"running", &T::running},
          {"succeeded", &T::succeeded},
          {"failed", &T::failed},
          {"conditions", &T::conditions}};
}

Fields<api::VolcanoPodGroup> fieldsOf(Of<api::VolcanoPodGroup>) {
  return {{"spec", &api::VolcanoPodGroup::spec}, {"status", &api::VolcanoPodGroup::status}};
}

Fields<api::VolcanoQueue> fieldsOf(Of<api::VolcanoQueue>) {
  using T = api::VolcanoQueue;
  return Fields<T>{// Volcano's webhook refuses a Queue without a spec.
                   Field<T>("spec.weight", &T::weight).always(),
                   {"spec.priority", &T::priority},
                   {"spec.capability", &T::capability},
                   {"spec.guarantee.resource", &T::guarantee},
                   {"spec.deserved", &T::deserved},
                   {"spec.reclaimable", &T::reclaimable},
                   {"status.state", &T::state}}
      .afterRead([](Decoder& from, T& queue) { requireWithin(from, "spec.weight", queue.weight, 0); });
}

Fields<api::VolcanoJob::Task> fieldsOf(Of<api::VolcanoJob::Task>) {
  using T = api::VolcanoJob::Task;
  return Fields<T>{{"name", &T::name},
                   {"replicas", &T::replicas},
                   {"minAvailable", &T::minAvailable},
                   {"template", &T::podTemplate},
                   {"dependsOn.name", &T::dependsOn}}
      .afterRead(checkTask);
}

Fields<api::VolcanoJob> fieldsOf(Of<api::VolcanoJob>) {
  using T = api::VolcanoJob;
  return Fields<T>{{"spec.tasks", &T::tasks},
                   {"spec.minAvailable", &T::minAvailable},
                   {"spec.queue", &T::queue},
                   {"spec.schedulerName", &T::schedulerName},
                   {"spec.priorityClassName", &T::priorityClassName},
                   {"status.state.phase", &T::phase}}
      .afterRead(admitVolcanoJob);
}

Kinds volcanoKinds() {
  constexpr std::string_view kWords =
      "volcano sh scheduler configmap conf actions tiers plugins name arguments enqueue allocate backfill preempt "
      "reclaim priority gang conformance overcommit factor drf "
      "predicates predicate proportion capacity nodeorder binpack weight resources cpu memory leastrequested "
      "mostrequested balancedresource nodeaffinity podaffinity "
      "tainttoleration imagelocality podtopologyspread enablePreemptable TaintTolerationEnable NodeAffinityEnable "
      "NodePortsEnable PodAffinityEnable "
      "task spec preemptable group min member queue default Open Closed Closing Inqueue Unknown Completed count "
      "requests";
  const auto isVolcanos = [](const api::Pod& pod) { return pod.spec.schedulerName == api::kVolcanoScheduler; };
  return {
      kindOf<api::VolcanoPodGroup>({.shortNames = {"pg"},
                                    .role = Role::Gang,
                                    .annotations = {"scheduling.k8s.io/group-name", "scheduling.volcano.sh/",
                                                    "volcano.sh/task-", "volcano.sh/preemptable"},
                                    .words = kWords}),
      kindOf<api::VolcanoQueue>(
          {.shortNames = {"q"},
           .ifMalformed = IfMalformed::WarnIfStored,
           .configMaps = {.names = {api::kVolcanoConfigMap}, .keys = {api::kVolcanoConfigKey}},
           .words = kWords,
           .gap = {.use = "which share the cluster out among Volcano's groups", .forPod = isVolcanos}}),
      kindOf<api::VolcanoJob>({.shortNames = {"vcjob", "vj"},
                               .role = Role::Queued,
                               .ifMalformed = IfMalformed::WarnIfStored,
                               .words = kWords}),
  };
}

}  // namespace ksched::load
