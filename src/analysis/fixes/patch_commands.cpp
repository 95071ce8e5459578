#include "analysis/fixes/patch_commands.h"

#include <algorithm>
#include <map>

#include "api/workloads.h"
#include "apiserver/label_keys.h"
#include "base/json_string.h"
#include "cluster/owner.h"
#include "evidence/patch_text.h"
#include "evidence/shell.h"

namespace ksched::analysis {
namespace {

constexpr std::string_view kAppendToleration = "/spec/tolerations/-";

// A Job's selector and these labels hold its uid, so a copy must leave them to the API server. That makes no
// selector for a Job with manualSelector.
constexpr std::string_view kForgetJobUid =
    R"({"spec":{"manualSelector":null,"selector":null,"template":{"metadata":{"labels":)"
    R"({"controller-uid":null,"batch.kubernetes.io/controller-uid":null}}}}})";

struct TemplateKind {
  api::Kind kind;
  std::string_view resource;
  bool replacesPendingPods;
};
constexpr TemplateKind kTemplateKinds[] = {
    {api::Deployment::kKind, "deployment", true},     {api::DaemonSet::kKind, "daemonset", true},
    {api::StatefulSet::kKind, "statefulset", false},  {api::ReplicaSet::kKind, "replicaset", false},
    {api::ReplicationController::kKind, "rc", false},
};

template <class Workload>
const api::PodSpec* templateIn(const Cluster& cluster, const Owner& owner) {
  if (!owner.is(Workload::kKind)) return nullptr;
  const auto* workload = cluster.find<Workload>(owner.key.ns, owner.key.name);
  return workload != nullptr ? &workload->spec.podTemplate.spec : nullptr;
}

bool templateHasTolerations(const Cluster& cluster, const Owner& owner, const api::Pod& pod) {
  for (const api::PodSpec* spec :
       {templateIn<api::Deployment>(cluster, owner), templateIn<api::StatefulSet>(cluster, owner),
        templateIn<api::DaemonSet>(cluster, owner), templateIn<api::Job>(cluster, owner)}) {
    if (spec != nullptr) return !spec->tolerations.empty();
  }
  // Admission and the DaemonSet controller give every pod tolerations with this prefix.
  return std::any_of(pod.spec.tolerations.begin(), pod.spec.tolerations.end(), [](const api::Toleration& toleration) {
    return !toleration.key.text().starts_with("node.kubernetes.io/");
  });
}

// A JSON patch cannot append to a list that is absent.
void startTolerations(PodPatch& patch) {
  for (PodPatch::Operation& operation : patch.operations) {
    if (operation.path != kAppendToleration) continue;
    operation = {"/spec/tolerations", concat('[', operation.json, ']')};
    return;
  }
}

std::string jsonPatch(const PodPatch& patch, std::string_view root) {
  std::vector<std::string> steps;
  for (const PodPatch::Operation& operation : patch.operations) {
    std::string verb = operation.json.empty() ? R"("remove")" : R"("add")";
    if (!operation.movedFrom.empty()) verb = R"("move","from":)" + jsonQuoted(concat(root, operation.movedFrom));
    steps.push_back(concat(R"({"op":)", verb, R"(,"path":)", jsonQuoted(concat(root, operation.path)),
                           operation.json.empty() ? "" : R"(,"value":)", operation.json, '}'));
  }
  return concat('[', join(steps, ","), ']');
}

Command joined(std::initializer_list<Command> parts) {
  Command whole;
  for (const Command& part : parts) whole.insert(whole.end(), part.begin(), part.end());
  return whole;
}

// `root` is the path of the pod's template in `target`.
std::vector<Command> editCommands(const PodPatch& patch, const Command& target, std::string_view root) {
  std::vector<Command> commands;
  if (!patch.operations.empty()) {
    commands.push_back(joined({{"patch"}, target, {"--type=json", "-p", jsonPatch(patch, root)}}));
  }
  struct Amounts {
    std::vector<std::string> requests;
    std::vector<std::string> limits;
  };
  std::map<Symbol, Amounts, ByText> containers;
  for (const PodPatch::Request& request : patch.requests) {
    containers[request.container].requests.push_back(request.amount);
    if (request.limitToo) containers[request.container].limits.push_back(request.amount);
  }
  for (const auto& [name, amounts] : containers) {
    commands.push_back(
        joined({{"set", "resources"}, target, {"-c", name.str(), "--requests=" + join(amounts.requests, ",")}}));
    if (!amounts.limits.empty()) commands.back().push_back("--limits=" + join(amounts.limits, ","));
  }
  return commands;
}

// For an object whose spec cannot be changed: fetch it, edit the copy, and put that in its place.
std::string recreation(const std::string& ns, const Command& objects, const std::vector<Command>& edits) {
  std::string line = kubectlLine(joined({{"-n", ns, "get"}, objects, {"-o", "json"}}));
  for (const Command& edit : edits) line += " | " + kubectlLine(joined({edit, {"-o", "json"}}));
  return line + " | " + kubectlLine({"replace", "--force", "-f", "-"});
}

const Command kPipedObject{"--local", "-f", "-"};

std::vector<std::string> onWorkload(const TemplateKind& kind, const Owner& owner, const Command& pods,
                                    const PodPatch& patch) {
  const Command scope{"-n", owner.key.ns.str()};
  std::vector<std::string> lines;
  for (const Command& edit : editCommands(patch, {concat(kind.resource, '/', owner.key.name)}, "/spec/template")) {
    lines.push_back(kubectlLine(joined({scope, edit})));
  }
  if (!kind.replacesPendingPods) {
    lines.push_back(kubectlLine(joined({scope, {"delete"}, pods})));
  }
  return lines;
}

std::string onJob(const Owner& owner, const PodPatch& patch) {
  std::vector<Command> edits = editCommands(patch, kPipedObject, "/spec/template");
  edits.push_back(joined({{"patch"}, kPipedObject, {"--type=merge", "-p", std::string(kForgetJobUid)}}));
  return recreation(owner.key.ns.str(), {concat("job/", owner.key.name)}, edits);
}

template <class Rule>
void unmergeLabelKeys(const Rule& rule, const api::Pod& pod, const std::string& path,
                      std::vector<PodPatch::Operation>& out) {
  if (!rule.labelSelector) return;
  const std::vector<api::Requirement>& requirements = rule.labelSelector->matchExpressions;
  // From the end, so that the other indexes stay.
  for (std::size_t i = requirements.size(); i-- > 0;) {
    if (apiserver::isMergedMatch(requirements[i], rule.matchLabelKeys, pod.labels())) {
      out.push_back({concat(path, "/labelSelector/matchExpressions/", i)});
    }
  }
}

std::vector<PodPatch::Operation> unmergingLabelKeys(const api::Pod& pod) {
  std::vector<PodPatch::Operation> operations;
  for (std::size_t i = 0; i < pod.spec.topologySpreadConstraints.size(); ++i) {
    unmergeLabelKeys(pod.spec.topologySpreadConstraints[i], pod, concat("/spec/topologySpreadConstraints/", i),
                     operations);
  }
  for (const bool anti : {false, true}) {
    const api::PodAffinity& terms = anti ? pod.spec.affinity->podAntiAffinity : pod.spec.affinity->podAffinity;
    for (std::size_t i = 0; i < terms.required.size(); ++i) {
      unmergeLabelKeys(terms.required[i], pod, concat(termListPath(anti, "required"), '/', i), operations);
    }
    for (std::size_t i = 0; i < terms.preferred.size(); ++i) {
      unmergeLabelKeys(terms.preferred[i].podAffinityTerm, pod,
                       concat(termListPath(anti, "preferred"), '/', i, "/podAffinityTerm"), operations);
    }
  }
  return operations;
}

std::string onPods(const api::Pod& pod, const Command& pods, PodPatch patch) {
  const bool inPlace =
      patch.requests.empty() &&
      std::all_of(patch.operations.begin(), patch.operations.end(), [](const PodPatch::Operation& step) {
        return step.path == kAppendToleration || step.path.starts_with("/metadata/");
      });
  if (pod.spec.tolerations.empty()) startTolerations(patch);
  if (inPlace) return kubectlLine(joined({{"-n", pod.metadata.ns.str()}, editCommands(patch, pods, "")[0]}));

  // What the API server filled in would contradict the change.
  const std::vector<PodPatch::Operation> unmerging = unmergingLabelKeys(pod);
  patch.operations.insert(patch.operations.begin(), unmerging.begin(), unmerging.end());
  if (std::any_of(patch.operations.begin(), patch.operations.end(),
                  [](const PodPatch::Operation& step) { return step.path == "/spec/priorityClassName"; })) {
    if (pod.spec.priority) patch.operations.push_back({"/spec/priority"});
    if (pod.spec.preemptionPolicy != api::PreemptionPolicy::Unset) {
      patch.operations.push_back({"/spec/preemptionPolicy"});
    }
  }
  if (pod.hasNode()) patch.operations.push_back({"/spec/nodeName"});
  return recreation(pod.metadata.ns.str(), pods, editCommands(patch, kPipedObject, ""));
}

}  // namespace

std::vector<std::string> patchCommands(const Cluster& cluster, const api::Pod& pod, const std::vector<PodId>& fellows,
                                       PodPatch patch, std::vector<std::string>& cautions) {
  const Owner owner = ownerOf(cluster, pod);
  Command pods{concat("pod/", pod.metadata.name)};
  for (const PodId fellow : fellows) pods.push_back(concat("pod/", cluster.pod(fellow).metadata.name));
  if (!pod.stored && !pod.origin.file.empty()) {
    cautions.push_back(concat("It comes from ", pod.origin.file, ": make the change there."));
  }
  const auto* kind = std::find_if(std::begin(kTemplateKinds), std::end(kTemplateKinds),
                                  [&](const TemplateKind& candidate) { return owner.is(candidate.kind); });
  const bool isJob = owner.is(api::Job::kKind);
  if (kind == std::end(kTemplateKinds) && !isJob) {
    if (!owner.isPod()) {
      cautions.push_back(concat("The command changes ", fellows.empty() ? "this pod" : "these pods", " only: edit the ",
                                owner.kind, " too."));
    }
    return {onPods(pod, pods, std::move(patch))};
  }
  if (!templateHasTolerations(cluster, owner, pod)) startTolerations(patch);
  if (!isJob) return onWorkload(*kind, owner, pods, patch);
  cautions.emplace_back("A Job's template cannot be changed, so this starts the Job again.");
  return {onJob(owner, patch)};
}

std::vector<std::string> replacementCommands(const std::vector<Replacement>& replacements) {
  std::map<std::pair<std::string, std::string>, PodPatch> objects;
  for (const Replacement& one : replacements) {
    PodPatch& patch = objects[{one.ns.str(), one.object}];
    patch.operations.insert(patch.operations.end(), one.operations.begin(), one.operations.end());
  }
  std::vector<std::string> lines;
  for (const auto& [object, patch] : objects) {
    lines.push_back(recreation(object.first, {object.second}, editCommands(patch, kPipedObject, "")));
  }
  return lines;
}

}  // namespace ksched::analysis
