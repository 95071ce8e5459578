#include "actors/kueue/advice.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "actors/kueue/applicant.h"
#include "actors/kueue/decision.h"
#include "actors/kueue/jobs.h"
#include "actors/kueue/quota_tree.h"
#include "api/kueue.h"
#include "api/namespace.h"
#include "api/pod.h"
#include "api/selector.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "cluster/owner.h"
#include "doc/tree.h"
#include "evidence/change.h"
#include "evidence/patch.h"
#include "evidence/quota_chart.h"
#include "evidence/wording.h"

namespace ksched::kueue {

namespace {

const api::KueueWorkload* workloadFrom(const Cluster& cluster, const api::Object& object) {
  const auto* itself = api::as<api::KueueWorkload>(&object);
  return itself != nullptr ? itself : workloadOf(cluster, object);
}

// Users know the Job, and not its Workload.
std::string jobNameOf(const Cluster& cluster, api::NamespacedName key) {
  const auto* workload = cluster.find<api::KueueWorkload>(key.ns, key.name);
  const bool hasOneOwner = workload != nullptr && workload->metadata.ownerReferences->size() == 1;
  return toString(api::NamespacedName{key.ns, hasOneOwner ? workload->metadata.ownerReferences[0].name : key.name});
}

Create creating(const Cluster& cluster, api::ObjectPtr object) {
  const bool isOld = std::ranges::any_of(cluster.all<api::ClusterQueue>(), &api::ClusterQueue::readAsV1beta1);
  return {std::move(object), isOld ? "kueue.x-k8s.io/v1beta1" : ""};
}

class QueueAdviser {
 public:
  QueueAdviser(const Cluster& cluster, const api::Object& asked, const api::KueueWorkload& workload,
               const Decision& decision)
      : cluster_(cluster),
        asked_(asked),
        workload_(workload),
        decision_(decision),
        tree_(cluster, unheard_),
        queue_(tree_.queue(decision.clusterQueue)) {}

  Advice run() && {
    const auto* local = cluster_.find<api::LocalQueue>(workload_.metadata.ns, workload_.queueName);
    out_.cause = concat("Kueue says ", quoting(decision_.message));
    if (decision_.standing == Standing::QuotaReserved) {
      out_.cause = concat("it has its quota in ", decision_.clusterQueue, ", and waits for the admission check ",
                          join(decision_.pendingChecks, ", "));
      out_.background.inspect.push_back(kubectlOn(workload_, {"describe"}));
    } else if (decision_.standing == Standing::Deactivated) {
      if (!workload_.active)
        out_.proposals.push_back({Action::MendAdmission,
                                  concat("Activate ", describe(workload_)),
                                  {Patch{workload_, {Op::set("spec/active", true)}}}});
    } else if (decision_.standing == Standing::Inadmissible) {
      local == nullptr ? adviseOnQueueName() : adviseOnClosedQueue(*local);
    } else if (decision_.standing == Standing::Pending) {
      adviseInLine();
    }
    if (decision_.preemptedBy)
      out_.background.sentences.push_back(
          concat("It loses its quota to ", jobNameOf(cluster_, *decision_.preemptedBy), '.'));
    return std::move(out_);
  }

 private:
  const api::ClusterQueue& policy() const { return *queue_->queue; }

  // The pods of a Deployment get their queue from it, and so will the next.
  const api::Object& namerOfQueue() const {
    if (const auto* job = cluster_.controllerOf<api::Job>(workload_)) return *job;
    const auto* pod = api::as<api::Pod>(&asked_);
    const Owner owner = pod != nullptr ? ownerOf(cluster_, *pod) : Owner();
    const auto* deployment =
        owner.is(api::Deployment::kKind) ? cluster_.find<api::Deployment>(owner.key.ns, owner.key.name) : nullptr;
    return deployment != nullptr ? *deployment : asked_;
  }

  Ops namingQueue(const api::Object& labelled, const std::string& name) const {
    if (&labelled == &workload_) return {Op::set("spec/queueName", name)};
    Ops ops{Op::set(Path("metadata/labels") / api::kQueueNameLabel, name)};
    const auto* deployment = api::as<api::Deployment>(&labelled);
    if (deployment == nullptr) return ops;
    if (!deployment->labels().contains(api::kQueueNameLabel)) ops.clear();
    ops.push_back(Op::set(Path("spec/template/metadata/labels") / api::kQueueNameLabel, name));
    return ops;
  }

  void adviseOnQueueName() {
    std::vector<std::string> names;
    for (const auto* other : cluster_.all<api::LocalQueue>(workload_.metadata.ns))
      names.push_back(other->metadata.name.str());
    const std::vector<std::string> near = nearSpellings(workload_.queueName.text(), names, 1);
    out_.cause = concat("it names the queue ", workload_.queueName, ", and namespace ", workload_.metadata.ns,
                        " has no such LocalQueue", didYouMean(near));
    const api::Object& labelled = namerOfQueue();
    for (const std::string& name : near.empty() ? names : near)
      out_.proposals.push_back({Action::Respell,
                                concat("Send ", describe(labelled), " to the queue ", name),
                                {Patch{labelled, namingQueue(labelled, name)}},
                                near.empty() ? 0.6 : 0.1});
    for (const auto* other :
         names.empty() ? cluster_.all<api::ClusterQueue>() : std::vector<const api::ClusterQueue*>()) {
      api::LocalQueue made;
      made.metadata = {.name = workload_.queueName, .ns = workload_.metadata.ns};
      made.clusterQueue = other->metadata.name;
      out_.proposals.push_back({Action::MendAdmission,
                                concat("Create ", describe(made), " for ", describe(*other)),
                                {creating(cluster_, put(made).object)},
                                0.7,
                                "Only if that quota is meant for this namespace."});
    }
  }

  void adviseOnClosedQueue(const api::LocalQueue& local) {
    const auto resume = [&](const api::Object& stopped) {
      out_.cause = concat(describe(stopped), " is stopped");
      out_.proposals.push_back({Action::MendAdmission,
                                concat("Resume ", describe(stopped)),
                                {Patch{stopped, {Op::set("spec/stopPolicy", Symbol("None"))}}},
                                0.3,
                                "Someone has stopped it on purpose: ask why."});
    };
    if (local.stopPolicy > api::StopPolicy::None) return resume(local);
    if (queue_ == nullptr) {
      std::vector<std::string> names;
      for (const auto* other : cluster_.all<api::ClusterQueue>()) names.push_back(other->metadata.name.str());
      const std::vector<std::string> near = nearSpellings(local.clusterQueue.text(), names, 1);
      out_.cause = concat(describe(local), " names the ClusterQueue ", local.clusterQueue, ", which does not exist",
                          didYouMean(near));
      for (const std::string& name : near)
        out_.proposals.push_back({Action::Respell,
                                  concat("Point ", describe(local), " to ", name),
                                  {Replace{local, {Op::set("spec/clusterQueue", name)}}},
                                  0.1});
      return;
    }
    if (policy().stopPolicy > api::StopPolicy::None) return resume(policy());
    out_.cause = concat(describe(policy()), " admits nothing, as it ", decision_.whyQueueIsInactive);
    for (const api::ResourceGroup& group : policy().resourceGroups) {
      for (const api::FlavorQuotas& flavor : group.flavors) {
        if (cluster_.find<api::ResourceFlavor>(flavor.name) != nullptr) continue;
        api::ResourceFlavor made;
        made.metadata.name = flavor.name;
        out_.proposals.push_back({Action::MendAdmission,
                                  concat("Create ", describe(made)),
                                  {creating(cluster_, put(made).object)},
                                  0.2,
                                  "Without nodeLabels it stands for any node: add those that it is meant to have."});
      }
    }
  }

  void adviseInLine() {
    if (decision_.namespaceMismatch) return adviseOnNamespace();
    if (decision_.ahead > 0)
      out_.background.sentences.push_back(
          concat("It is number ", withCommas(decision_.ahead + 1), " in line in ", queue_->name, '.'));
    if (decision_.blockedBy) {
      out_.cause = concat("it waits behind ", jobNameOf(cluster_, *decision_.blockedBy), ", which does not fit, and ",
                          describe(policy()), " keeps a strict order (StrictFIFO)");
      return out_.proposals.push_back({Action::MendRule,
                                       concat("Set queueingStrategy: BestEffortFIFO in ", describe(policy())),
                                       {Patch{policy(), {Op::set("spec/queueingStrategy", Symbol("BestEffortFIFO"))}}},
                                       0.5,
                                       "Small jobs may then keep a large one waiting."});
    }
    if (!decision_.uncovered.empty()) return adviseOnCoverage(decision_.shortfalls[0]);
    if (!decision_.shortfalls.empty()) adviseOnQuota();
  }

  void adviseOnNamespace() {
    const std::optional<api::LabelSelector>& selector = policy().namespaceSelector;
    const auto* ns = cluster_.find<api::Namespace>(workload_.metadata.ns);
    if (!selector) {
      out_.cause = concat(describe(policy()), " has no namespaceSelector, and so serves no namespace");
      return out_.proposals.push_back({Action::MendAdmission,
                                       concat("Open ", describe(policy()), " to every namespace"),
                                       {Patch{policy(), {Op::set("spec/namespaceSelector", doc::Tree::object())}}}});
    }
    out_.cause = concat(describe(policy()), " serves only namespaces with ", toString(*selector), ", and ",
                        workload_.metadata.ns, " is not one");
    if (ns == nullptr) return;
    Ops ops;
    for (const auto& [key, value] : selector->matchLabels) {
      if (ns->labels().get(key) == value) continue;
      // Something else may rest on the value that it has, and the API server keeps the label of its name.
      if (ns->labels().contains(key) || key == "kubernetes.io/metadata.name") return;
      ops.push_back(Op::set(Path("metadata/labels") / key, value));
    }
    if (!ops.empty())
      out_.proposals.push_back({Action::MendAdmission,
                                concat("Label ", describe(*ns), " with ", toString(selector->matchLabels)),
                                {Patch{*ns, ops}},
                                0.5,
                                "That opens the queue to all of the namespace."});
  }

  void adviseOnCoverage(const Shortfall& lack) {
    const Symbol resource = lack.slot.resource;
    const std::string amount = quantityText(resource, lack.asked);
    out_.cause =
        concat("it asks for ", amount, ' ', resource, ", and ", describe(policy()), " has no quota for that resource");
    if (policy().resourceGroups.empty()) return;
    const Path group = Path("spec/resourceGroups") / std::size_t{0};
    Ops ops{Op::append(group / "coveredResources", doc::Tree::string(resource.text()))};
    doc::Tree quota = doc::Tree::object();
    quota.add("name", doc::Tree::string(resource.text()));
    quota.add("nominalQuota", doc::Tree::string(amount));
    for (std::size_t i = 0; i < policy().resourceGroups[0].flavors.size(); ++i)
      ops.push_back(Op::append(group / "flavors" / i / "resources", quota));
    out_.proposals.push_back({Action::RaiseLimit,
                              concat("Cover ", resource, " in ", describe(policy()), ", with a quota of ", amount),
                              {Patch{policy(), std::move(ops)}},
                              0.2,
                              "That is enough for this one job."});
  }

  void proposeMoreQuota(const Shortfall& lack) {
    const std::string amount = quantityText(lack.slot.resource, queue_->account(lack.slot).nominal + lack.missing);
    for (std::size_t i = 0; i < policy().resourceGroups.size(); ++i) {
      if (!contains(policy().resourceGroups[i].coveredResources, lack.slot.resource)) continue;
      const Path quota = Path("spec/resourceGroups") / i / "flavors" / Path::Named{lack.slot.flavor} / "resources" /
                         Path::Named{lack.slot.resource} / "nominalQuota";
      out_.proposals.push_back(
          {Action::RaiseLimit,
           concat("Raise the ", lack.slot.resource, " quota of flavor ", lack.slot.flavor, " to ", amount, " in ",
                  describe(policy())),
           {Patch{policy(), {Op::set(quota, amount)}}},
           static_cast<double>(lack.missing) / static_cast<double>(std::max<std::int64_t>(lack.asked, 1))});
    }
  }

  void adviseOnQuota() {
    for (const Shortfall& lack : decision_.shortfalls) proposeMoreQuota(lack);
    const Shortfall& lack = *std::ranges::min_element(decision_.shortfalls, {}, &Shortfall::exceedsMaximum);
    const auto text = [&](std::int64_t amount) { return quantityText(lack.slot.resource, amount); };
    std::vector<std::string> holders;
    std::vector<std::pair<const Branch*, std::string>> neighbours;
    for (const auto* other : cluster_.all<api::KueueWorkload>()) {
      Branch* queue = other->is("QuotaReserved") && !other->is("Finished") ? tree_.queue(other->clusterQueue) : nullptr;
      const Usage usage = queue != nullptr && &queue->root() == &queue_->root() ? usageOf(*other) : Usage();
      if (amountIn(usage, lack.slot) == 0) continue;
      queue->charge(usage, 1);
      std::string holder = concat(jobNameOf(cluster_, other->key()), " (", text(amountIn(usage, lack.slot)), ')');
      queue == queue_ ? holders.push_back(std::move(holder)) : neighbours.push_back({queue, std::move(holder)});
    }
    std::vector<std::string> borrowers;
    for (const auto& [queue, holder] : neighbours) {
      if (queue->borrowsWith(lack.slot, 0)) borrowers.push_back(holder);
    }
    const Account account = queue_->account(lack.slot);
    const std::int64_t lent = std::max<std::int64_t>(account.nominal - account.use - queue_->free(lack.slot), 0);
    const bool isOwed = lent > 0 && account.use + lack.asked <= account.nominal;
    const std::string need =
        concat("it needs ", text(lack.asked), ' ', lack.slot.resource, " of flavor ", lack.slot.flavor);
    out_.cause = lack.exceedsMaximum ? concat(need, ", and ", describe(policy()), " never has more than ",
                                              text(queue_->most(lack.slot)), ", even when empty")
                 : isOwed
                     ? concat(need, ". That is within the quota of ", queue_->name, ", but ", text(lent),
                              " of it is lent to ", someOf(borrowers))
                     : concat(need, ", and ", describe(policy()), " has ", text(lack.asked - lack.missing), " free");
    std::vector<QuotaBar> bars{{"nominal", account.nominal}, {"used", account.use, someOf(holders)}};
    if (queue_->parent != nullptr)
      bars.insert(bars.end(), {{"borrowed", std::max<std::int64_t>(account.use - account.nominal, 0)},
                               {"lent", lent, lent > 0 ? someOf(borrowers) : ""}});
    bars.push_back({"asked", lack.asked});
    out_.background.charts.push_back(
        quotaChart(lack.slot.resource, concat("flavor ", lack.slot.flavor, " in ", queue_->name), bars));
    if (isOwed && policy().reclaimWithinCohort != api::Preempts::Any) {
      out_.proposals.push_back(
          {Action::MendRule,
           concat("Set reclaimWithinCohort: Any in ", describe(policy())),
           {Patch{policy(), {Op::set("spec/preemption/reclaimWithinCohort", Symbol("Any"))}}},
           0.5,
           concat("Kueue then preempts those that borrow its quota, now and in future. Today they are ",
                  someOf(borrowers), '.')});
    }
  }

  const Cluster& cluster_;
  const api::Object& asked_;
  const api::KueueWorkload& workload_;
  const Decision& decision_;
  Warnings unheard_;
  QuotaTree tree_;
  Branch* queue_;
  Advice out_;
};

std::optional<Advice> adviceWithoutWorkload(const Cluster& cluster, const api::Object& object) {
  const auto* pod = api::as<api::Pod>(&object);
  const auto* job = api::as<api::Job>(&object);
  const bool isHeld = (pod != nullptr && isGatedByKueue(*pod)) || (job != nullptr && job->spec.suspend);
  if (!cluster.has(api::ClusterQueue::kKind) || queueOf(cluster, object).empty() || !isHeld) return std::nullopt;
  const Symbol priority = object.labels().get(Symbol("kueue.x-k8s.io/priority-class"));
  if (!priority.empty() && cluster.find<api::WorkloadPriorityClass>(priority) == nullptr) {
    api::WorkloadPriorityClass made;
    made.metadata.name = priority;
    return Advice{concat("there is no WorkloadPriorityClass ", priority, ", so Kueue never queues it"),
                  {},
                  {{Action::MendAdmission,
                    concat("Create ", describe(made)),
                    {creating(cluster, put(made).object)},
                    0.3,
                    "Its value, 0, stands for the one that you need."}}};
  }
  if (pod == nullptr) return std::nullopt;
  constexpr std::int64_t kLargestGroup = 5000;
  const std::int64_t size = parseInteger(pod->metadata.annotations->get(kGroupSizeAnnotation).text()).value_or(0);
  const std::int64_t present = std::ssize(groupOf(cluster, *pod));
  const Symbol group = pod->labels().get(kPodGroupLabel);
  if (size <= present || size > kLargestGroup)
    return Advice{concat("its pod group ", group, " has no valid annotation ", kGroupSizeAnnotation)};
  Otherwise missing;
  for (std::int64_t i = present; i < size; ++i) {
    missing.edits.emplace_back(edited(*pod, [&](api::Pod& copy) {
      copy.metadata.name = Symbol(concat(group, "-new-", i));
      copy.metadata.uid = apiserver::uidFor(copy);
    }));
  }
  return Advice{concat("its group ", group, " has ", present, " of its ", counted(size, "pod"),
                       ", and Kueue queues it only once all exist"),
                {},
                {{Action::MendGang,
                  concat("Create the ", counted(size - present, "missing pod"), " of group ", group),
                  {std::move(missing)},
                  0.2}}};
}

}  // namespace

std::optional<Advice> adviceFor(const Cluster& cluster, const api::Object& object) {
  const api::KueueWorkload* workload = workloadFrom(cluster, object);
  if (workload == nullptr) return adviceWithoutWorkload(cluster, object);
  const auto* decision = cluster.find<Decision>(workload->metadata.ns, workload->metadata.name);
  if (decision == nullptr || decision->standing == Standing::Admitted) return std::nullopt;
  return QueueAdviser(cluster, object, *workload, *decision).run();
}

std::string admissionNote(const Cluster& cluster, const api::Object& object) {
  const api::KueueWorkload* workload = workloadFrom(cluster, object);
  if (workload == nullptr || !workload->is("Admitted")) return "";
  const auto* decision = cluster.find<Decision>(workload->metadata.ns, workload->metadata.name);
  std::vector<std::string> victims;
  for (const auto& entry : decision != nullptr ? decision->preempts : Decision().preempts)
    victims.push_back(jobNameOf(cluster, entry.first));
  return concat(decision != nullptr ? "Kueue admits it in " : "Kueue has admitted it in ", workload->clusterQueue,
                victims.empty() ? "" : ", and preempts " + someOf(victims), ". It counts quota, and looks at no node.");
}

}  // namespace ksched::kueue
