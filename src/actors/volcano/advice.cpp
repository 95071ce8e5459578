#include "actors/volcano/advice.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "actors/volcano/amounts.h"
#include "actors/volcano/group_controllers.h"
#include "actors/volcano/session.h"
#include "api/gang_membership.h"
#include "api/node.h"
#include "api/resource_list.h"
#include "api/workloads.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/gangs.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "cluster/resources.h"
#include "evidence/change.h"
#include "evidence/patch.h"
#include "evidence/quota_chart.h"
#include "evidence/wording.h"

namespace ksched::volcano {

namespace {

std::string textOf(Symbol resource, double amount) { return amountText(resource, wholeAmount(resource, amount)); }

std::string nameOfGroup(const Cluster& cluster, const api::VolcanoPodGroup& group) {
  const api::OwnerReference* owner = group.metadata.controller();
  const api::Object* deployment = owner != nullptr ? cluster.controllerOf<api::ReplicaSet>(group) : nullptr;
  if (deployment != nullptr && deployment->metadata.controller() != nullptr) owner = deployment->metadata.controller();
  return toString(api::NamespacedName{group.metadata.ns, owner != nullptr ? owner->name : group.metadata.name});
}

// What the garbage collector does once the Job is gone.
Otherwise withoutDependants(const Cluster& cluster, const api::VolcanoJob& job) {
  Otherwise collected;
  if (const api::VolcanoPodGroup* group = groupOfJob(cluster, job)) collected.edits.emplace_back(removed(*group));
  for (const PodId pod : podsOf(cluster, {Symbol(job.kind().name), job.key(), true}))
    collected.edits.emplace_back(removed(cluster.pod(pod)));
  return collected;
}

Advice ofMissingGroup(const Cluster& cluster, api::NamespacedName key) {
  const Gang* gang = cluster.index<Gangs>().find(api::Dialect::Volcano, key);
  api::VolcanoPodGroup made;
  made.metadata = {.name = key.name, .ns = key.ns};
  made.spec.minMember = gang != nullptr ? gang->size() : 1;
  return {concat("its PodGroup ", key.name, " does not exist, so Volcano does not see it and writes nothing"),
          {},
          {{Action::MendGang,
            concat("Create ", describe(made), " with minMember ", made.spec.minMember),
            {Create{put(made).object}},
            0.2}}};
}

Advice ofMissingQueue(const Cluster& cluster, const api::VolcanoPodGroup& group) {
  std::vector<std::string> names;
  for (const auto* queue : cluster.all<api::VolcanoQueue>()) names.push_back(queue->metadata.name.str());
  if (names.empty()) return {"the snapshot has no Queue, without which Volcano sees no group"};
  const std::vector<std::string> near = nearSpellings(group.queue().text(), names, 1);
  api::VolcanoQueue made;
  made.metadata.name = group.queue();
  made.stored = false;
  Advice advice{concat("its Queue ", group.queue(), " does not exist, so Volcano does not see it and writes nothing",
                       didYouMean(near))};
  if (!near.empty()) {
    const api::VolcanoJob* job = jobOf(cluster, group);
    const Ops renaming{Op::set("spec/queue", near[0])};
    // A Job's queue cannot be changed.
    advice.proposals.push_back(
        {.action = Action::Respell,
         .summary = concat("Name the queue ", near[0], " in ", job != nullptr ? describe(*job) : describe(group)),
         .changes = job != nullptr ? Changes{Replace{*job, renaming}, withoutDependants(cluster, *job)}
                                   : Changes{Patch{group, renaming}},
         .size = 0.1});
  }
  advice.proposals.push_back({.action = Action::MendGang,
                              .summary = concat("Create ", describe(made)),
                              .changes = {Create{put(made).object}},
                              .size = 0.4,
                              .caution = "It has no capability, so it may take its share of the whole cluster.",
                              .unwise = !near.empty()});
  return advice;
}

class GroupAdviser {
 public:
  GroupAdviser(const Cluster& cluster, const Report& report, const GroupReport& own)
      : cluster_(cluster),
        report_(report),
        own_(own),
        group_(*own.object),
        queue_(report.queues.at(group_.queue())),
        object_(*cluster.find<api::VolcanoQueue>(group_.queue())) {}

  Advice run() && {
    using enum Hindrance::Cause;
    const Hindrance::Cause cause = own_.hindrance.cause;
    if (cause == Closed) adviseOnClosedQueue();
    if (cause == Overcommit) adviseOnOvercommit(own_.hindrance.resources[0]);
    if (cause == Ceiling || (cause == Share && !own_.failed)) adviseOnShare(own_.hindrance.resources[0]);
    if (cause == None && !own_.isValid) adviseOnMembers();
    return std::move(out_);
  }

 private:
  void adviseOnClosedQueue() {
    out_.cause = concat("its queue ", group_.queue(), " is ",
                        object_.state.empty() ? Symbol("not Open") : object_.state, ". No message says so");
    Otherwise opened{{edited(object_, [](api::VolcanoQueue& copy) { copy.state = Symbol("Open"); })}};
    out_.proposals.push_back({Action::MendGang,
                              concat("Open the queue ", group_.queue()),
                              {std::move(opened)},
                              0.2,
                              concat("Run: vcctl queue operate -a open -n ", shellWord(group_.queue().text()))});
  }

  void adviseOnOvercommit(Symbol resource) {
    std::vector<std::string> holders;
    double promised = 0;
    for (const auto& [key, other] : report_.groups) {
      if (other.isReady || other.promised[resource] <= 0) continue;
      promised += other.promised[resource];
      holders.push_back(
          concat(nameOfGroup(cluster_, *other.object), " (", textOf(resource, other.promised[resource]), ')'));
      const api::VolcanoJob* job = jobOf(cluster_, *other.object);
      const Gang* gang = cluster_.index<Gangs>().find(api::Dialect::Volcano, key);
      // The work of a member that has ended would be lost.
      if (job == nullptr || other.outcome.placed > 0 || (gang != nullptr && !gang->ended.empty())) continue;
      out_.proposals.push_back({Action::DeleteObject,
                                concat("Delete the stuck ", describe(*job)),
                                {Delete{*job}, withoutDependants(cluster_, *job)},
                                0.5,
                                "None of its pods runs. Create it again from the saved copy once it can."});
    }
    out_.cause =
        concat("the cluster's ", resource, " is overcommitted by ", textOf(resource, own_.hindrance.needed[resource]),
               ", counting what is promised to groups in the queue",
               holders.empty() ? "" : concat(". These are promised room and are stuck themselves: ", someOf(holders)));
    std::vector<const api::Node*> nodes = cluster_.all<api::Node>();
    const auto sizeOf = [&](const api::Node* node) {
      return amountOf(resource, node->status.allocatable->get(resource));
    };
    const auto largest = std::ranges::max_element(nodes, {}, sizeOf);
    if (largest == nodes.end() || sizeOf(*largest) <= 0) return;
    // The stuck groups come first to the new nodes.
    for (const double amount : {own_.hindrance.needed[resource], own_.hindrance.needed[resource] + promised}) {
      const auto count = std::clamp<std::int64_t>((wholeAmount(resource, amount) - 1) / sizeOf(*largest) + 1, 1, 5000);
      out_.proposals.push_back({Action::AddNodes,
                                concat("Add ", counted(count, "node"), " like ", (*largest)->metadata.name),
                                {AddNodes{(*largest)->metadata.name, count}},
                                0.55});
    }
  }

  void adviseOnShare(Symbol resource) {
    const bool isEnqueued = own_.hindrance.cause == Hindrance::Cause::Share;
    const double asked =
        isEnqueued ? own_.wanted[resource] : Amounts(group_.spec.minResources.value_or(api::ResourceList()))[resource];
    const double needed = isEnqueued ? queue_.held[resource] + asked : own_.hindrance.needed[resource];
    const bool isCapped = needed > queue_.ceiling[resource];
    std::vector<std::string> holders;
    for (const auto& [key, other] : report_.groups) {
      if (other.object->queue() == group_.queue() && other.held[resource] > 0)
        holders.push_back(
            concat(nameOfGroup(cluster_, *other.object), " (", textOf(resource, other.held[resource]), ')'));
    }
    out_.cause =
        concat("it needs ", textOf(resource, asked), ' ', resource, ", and its queue ", group_.queue(),
               isCapped ? " is capped at " : " deserves only ",
               textOf(resource, (isCapped ? queue_.ceiling : queue_.deserved)[resource]),
               holders.empty() ? ""
                               : concat(", of which ", someOf(holders), holders.size() == 1 ? " holds " : " hold ",
                                        textOf(resource, queue_.held[resource])),
               isEnqueued ? ". No message says so" : "");
    const auto bar = [&](const char* name, double amount) { return QuotaBar{name, wholeAmount(resource, amount)}; };
    out_.background.charts.push_back(
        quotaChart(resource, concat("queue ", group_.queue()),
                   {bar("held", queue_.held[resource]), bar("deserved", queue_.deserved[resource]),
                    bar("ceiling", queue_.ceiling[resource]), bar("asked", asked)}));
    if (isCapped && Amounts(object_.capability).names(resource) && Amounts(object_.capability)[resource] < needed) {
      const std::string amount = toString(quantityOf(resource, wholeAmount(resource, needed)));
      out_.proposals.push_back({Action::RaiseLimit,
                                concat("Raise the capability of ", describe(object_), " to ", amount, ' ', resource),
                                {Patch{object_, {Op::set(Path("spec/capability") / resource, amount)}}},
                                0.2});
    } else if (!isCapped && report_.dividesByWeight) {
      proposeWeight(resource, needed);
    }
  }

  // The weight at which the first round of the division already gives the queue enough.
  void proposeWeight(Symbol resource, double needed) {
    double others = 0;
    double all = 0;
    for (const auto& [name, queue] : report_.queues) {
      if (queue.hasGroups && name != group_.queue()) others += cluster_.find<api::VolcanoQueue>(name)->weight;
      all += queue.deserved[resource];
    }
    const auto weight =
        static_cast<std::int64_t>(std::clamp(std::ceil(others * needed / std::max(all - needed, 1.0)), 0.0, 65535.0));
    if (weight > object_.weight)
      out_.proposals.push_back({Action::RaiseLimit,
                                concat("Raise the weight of ", describe(object_), " to ", weight),
                                {Patch{object_, {Op::set("spec/weight", weight)}}},
                                0.4,
                                "The other queues then deserve less."});
  }

  void adviseOnMembers() {
    const std::int64_t minimum = group_.spec.minMember;
    out_.cause = own_.members < minimum
                     ? concat("it has ", counted(own_.members, "member"), ", and its minimum is ", minimum)
                     : "one of its roles has fewer members than minTaskMember asks for";
    const api::Object* owner = cluster_.controllerOf<api::ReplicaSet>(group_);
    if (owner != nullptr) owner = cluster_.controllerOf<api::Deployment>(*owner);
    if (owner == nullptr) owner = cluster_.controllerOf<api::StatefulSet>(group_);
    if (owner != nullptr && own_.members < minimum) {
      out_.cause += concat(", by the annotation ", kMinMemberAnnotation);
      out_.proposals.push_back({Action::MendGang,
                                concat("Scale ", describe(*owner), " to ", minimum),
                                {Patch{*owner, {Op::set("spec/replicas", minimum)}}},
                                0.3});
    }
    proposeLowerMinimum(cluster_, group_, own_.members, out_.proposals);
  }

  const Cluster& cluster_;
  const Report& report_;
  const GroupReport& own_;
  const api::VolcanoPodGroup& group_;
  const Queue& queue_;
  const api::VolcanoQueue& object_;
  Advice out_;
};

}  // namespace

const api::VolcanoJob* jobOf(const Cluster& cluster, const api::Object& owned) {
  const api::OwnerReference* owner = owned.metadata.controller();
  return owner != nullptr && owner->apiVersion == api::VolcanoJob::kKind.apiVersion
             ? cluster.find<api::VolcanoJob>(owned.metadata.ns, owner->name)
             : nullptr;
}

Advice adviceFor(const Cluster& cluster, const Report& report, api::NamespacedName key) {
  const auto* group = cluster.find<api::VolcanoPodGroup>(key.ns, key.name);
  if (group == nullptr) return ofMissingGroup(cluster, key);
  const auto own = report.groups.find(key);
  return own == report.groups.end() ? ofMissingQueue(cluster, *group)
                                    : GroupAdviser(cluster, report, own->second).run();
}

void proposeLowerMinimum(const Cluster& cluster, const api::VolcanoPodGroup& group, std::int64_t placed,
                         Proposals& out) {
  // The controller would write the minimum of a group that it has made for pods again.
  if (placed < 1 || placed >= group.spec.minMember || group.metadata.name.text().starts_with("podgroup-")) return;
  const api::VolcanoJob* job = jobOf(cluster, group);
  Ops ops{Op::set(job != nullptr ? "spec/minAvailable" : "spec/minMember", placed)};
  if (job != nullptr && job->tasks.size() == 1)
    ops.push_back(Op::set(Path("spec/tasks") / std::size_t{0} / "minAvailable", placed));
  const api::Object& target = job != nullptr ? static_cast<const api::Object&>(*job) : group;
  out.push_back(
      {Action::LowerMinimum,
       concat("Set ", job != nullptr ? "minAvailable" : "minMember", " to ", placed, " in ", describe(target)),
       {Patch{target, std::move(ops)}},
       0.3,
       "Only if the job can work with fewer members."});
}

bool redirectToJob(const Cluster& cluster, Proposal& proposal) {
  const auto* edit = proposal.first<EditTemplate>();
  const api::VolcanoJob* job = edit != nullptr ? jobOf(cluster, *edit->pod) : nullptr;
  if (job == nullptr) return true;
  if (proposal.changes.size() > 1) return false;
  const Path task =
      Path("spec/tasks") / Path::Named{edit->pod->metadata.annotations->get(api::kVolcanoRoleKey)} / "template";
  proposal.changes = {Replace{*job, below(task, edit->ops)}, withoutDependants(cluster, *job)};
  proposal.summary += concat(" in ", describe(*job));
  proposal.caution +=
      concat(proposal.caution.empty() ? "" : " ", "A Job's template cannot be changed, so this starts the Job again.");
  return true;
}

}  // namespace ksched::volcano
