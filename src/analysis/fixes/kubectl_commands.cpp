#include "analysis/fixes/kubectl_commands.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "analysis/fixes/file_edits.h"
#include "analysis/fixes/template_edit.h"
#include "api/conventions.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "apiserver/label_keys.h"
#include "base/input_error.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/owner.h"
#include "doc/text_writer.h"
#include "doc/tree.h"
#include "evidence/patch.h"
#include "load/objects.h"

namespace ksched::analysis {
namespace {

using Way = TemplatePlace::Way;

// The copy is made before anything is deleted, and a second run does not write over it.
constexpr std::string_view kNewCopy = R"(copy=$(mktemp) && echo "Saving to $copy" && )";
constexpr std::string_view kCopy = R"("$copy")";
constexpr std::string_view kMoveLabel = "kschedctl/move=yes";

KubectlWords operator+(KubectlWords words, const KubectlWords& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

KubectlWords patchFlags(doc::Tree document, const Ops& ops) {
  if (const std::optional<doc::Tree> merge = mergePatchOf(ops)) return {"--type=merge", "-p", toString(*merge)};
  return {"--type=json", "-p", toString(applyOps(document, ops).value_or(doc::Tree::array()))};
}

// The flags of `kubectl set resources`; empty unless the Ops only set amounts of one container.
KubectlWords resourceFlags(const Ops& ops) {
  constexpr std::size_t kDepth = 6;  // spec.containers[NAME].resources.LIST.RESOURCE
  Symbol container;
  std::map<std::string, std::map<std::string, std::string>, std::greater<>> lists;
  for (const Op& op : ops) {
    const std::vector<Path::Step>& steps = op.path.steps();
    const auto* named = steps.size() == kDepth ? std::get_if<Path::Named>(&steps[2]) : nullptr;
    if (op.verb != Op::Verb::Set || named == nullptr ||
        !op.path.startsWith(Path("spec/containers") / Path::Named{container.empty() ? named->name : container} /
                            "resources"))
      return {};
    container = named->name;
    lists[std::get<std::string>(steps[4])][std::get<std::string>(steps[5])] = op.value.text();
  }
  KubectlWords flags{"-c", container.str()};
  for (const auto& [list, amounts] : lists) {
    std::vector<std::string> pairs;
    for (const auto& [resource, amount] : amounts) pairs.push_back(concat(resource, '=', amount));
    flags.push_back(concat("--", list, '=', join(pairs, ",")));
  }
  return flags;
}

template <class Rule>
void unmergeLabelKeys(const Rule& rule, const api::Pod& pod, const Path& path, Ops& out) {
  // From the end, so that the other indexes stay.
  for (std::size_t i = rule.labelSelector ? rule.labelSelector->matchExpressions.size() : 0; i-- > 0;) {
    if (apiserver::isMergedMatch(rule.labelSelector->matchExpressions[i], rule.matchLabelKeys, pod.labels()))
      out.push_back(Op::remove(path / "labelSelector" / "matchExpressions" / i));
  }
}

// What the API server filled in would contradict the change, or be refused in a new pod.
Ops forNewPod(const api::Pod& pod, const Ops& change) {
  Ops ops;
  for (std::size_t i = 0; i < pod.spec.topologySpreadConstraints.size(); ++i)
    unmergeLabelKeys(pod.spec.topologySpreadConstraints[i], pod, Path("spec/topologySpreadConstraints") / i, ops);
  for (const auto& [terms, field] : {std::pair(&pod.spec.affinity->podAffinity, "spec/affinity/podAffinity"),
                                     std::pair(&pod.spec.affinity->podAntiAffinity, "spec/affinity/podAntiAffinity")}) {
    for (std::size_t i = 0; i < terms->required.size(); ++i)
      unmergeLabelKeys(terms->required[i], pod, Path(field) / "requiredDuringSchedulingIgnoredDuringExecution" / i,
                       ops);
    for (std::size_t i = 0; i < terms->preferred.size(); ++i)
      unmergeLabelKeys(terms->preferred[i].podAffinityTerm, pod,
                       Path(field) / "preferredDuringSchedulingIgnoredDuringExecution" / i / "podAffinityTerm", ops);
  }
  ops.insert(ops.end(), change.begin(), change.end());
  if (std::ranges::any_of(change, [](const Op& op) { return op.path == "spec/priorityClassName"; }))
    ops.insert(ops.end(), {Op::remove("spec/priority"), Op::remove("spec/preemptionPolicy")});
  return ops;
}

// A Job's selector and these labels hold its uid, so a copy must leave them to the API server.
Ops forgettingJobUid() {
  const Path labels("spec/template/metadata/labels");
  return {Op::remove("spec/manualSelector"), Op::remove("spec/selector"), Op::remove(labels / "controller-uid"),
          Op::remove(labels / "batch.kubernetes.io/controller-uid")};
}

class Printer {
 public:
  Printer(const Cluster& cluster, outcome::Fix& fix) : cluster_(cluster), fix_(fix) {}

  void print(const Otherwise& change) {
    for (const KubectlWords& words : change.inspect) addOnce(fix_.inspect, kubectlLine(words));
  }

  void print(const AddNodes& /*change*/) {
    addOnce(fix_.cautions, "No kubectl command adds a node: grow its node group.");
  }

  void print(const Create& change) {
    const std::string create = kubectlLine({"create", "-f", "-"});
    if (change.copyOf) {
      Ops ops{Op::set("metadata/name", change.object->metadata.name)};
      for (const char* field : {"uid", "resourceVersion", "creationTimestamp", "annotations", "managedFields"})
        ops.push_back(Op::remove(Path("metadata") / field));
      return line(concat(kubectlLine(kubectlOn(*change.copyOf, {"get"}) + kAsJson), " | ",
                         kubectlLine(kLocally + KubectlWords{"-"} + patchFlags({}, ops) + kAsJson), " | ", create));
    }
    const std::shared_ptr<api::Object> fresh = change.object->clone();
    fresh->stored = false;
    doc::Tree document = load::encodeObject(*fresh);
    if (!change.apiVersion.empty()) document.set("apiVersion", doc::Tree::string(change.apiVersion));
    line(concat("printf %s ", shellWord(toString(document)), " | ", create));
  }

  void print(const Delete& change) {
    const api::ObjectPtr object = find(change.target);
    const bool comesBack =
        change.target.kind == &api::Pod::kKind && (object->terminating() || object->metadata.controller() != nullptr);
    const KubectlWords flags = change.force ? KubectlWords{"--force", "--grace-period=0"} : KubectlWords();
    if (comesBack) return command(change.target, {"delete"}, flags);
    line(concat(saving({change.target}), kubectlLine(kubectlOn(change.target, {"delete"}) + flags)));
  }

  // The label chooses just these pods.
  void print(const Move& change) {
    std::vector<api::ObjectPtr> workloads;
    for (const api::NamespacedName key : change.pods) {
      const api::Pod& pod = cluster_.pod(cluster_.podId(key));
      command(pod, {"label"}, {std::string(kMoveLabel)});
      const Owner owner = ownerOf(cluster_, pod);
      if (const api::ObjectPtr workload = objectOf(cluster_, owner);
          workload && (owner.is(api::Deployment::kKind) || owner.is(api::StatefulSet::kKind)))
        addOnce(workloads, workload);
    }
    line(kubectlLine(
        {"drain", change.node.str(), concat("--pod-selector=", kMoveLabel), "--delete-emptydir-data", "--timeout=5m"}));
    for (const api::ObjectPtr& workload : workloads)
      line(kubectlLine(kubectlOn(*workload, {"rollout", "status"}) + KubectlWords{"--timeout=5m"}));
    if (!cluster_.node(cluster_.nodeId(change.node)).spec.unschedulable)
      line(kubectlLine({"uncordon", change.node.str()}));
  }

  void print(const Patch& change) {
    const api::ObjectPtr object = find(change.target);
    if (!object || editsFile(*object, change.ops)) return;
    Ops rest = change.ops;
    std::erase_if(rest, [&](const Op& op) { return printWithOwnVerb(change.target, op); });
    // A JSON patch that makes a map erases what the real one holds beyond the fields that we keep. A merge does not.
    const doc::Tree document = load::encodeObject(*object);
    const auto needsMerge = [&](const Op& op) { return mergePatchOf({op}) && lacksParent(document, op.path); };
    Ops merged;
    if (!mergePatchOf(rest)) {
      std::ranges::copy_if(rest, std::back_inserter(merged), needsMerge);
      std::erase_if(rest, needsMerge);
    }
    for (const Ops* ops : {&merged, &rest}) {
      if (!ops->empty()) command(change.target, {"patch"}, patchFlags(document, *ops));
    }
  }

  void print(const Replace& change) {
    const api::ObjectPtr object = find(change.target);
    if (!object || editsFile(*object, change.ops)) return;
    const auto* pod = api::as<api::Pod>(object);
    replace({change.target},
            {patchFlags(load::encodeObject(*object), pod != nullptr ? forNewPod(*pod, change.ops) : change.ops)});
  }

  void print(const EditTemplate& change) {
    const TemplatePlace place(cluster_, change);
    if (place.way == Way::Pods) return printOnPods(place, change.ops);
    const Ops ops = opsAt(cluster_, place, change).value_or(Ops());  // only a change that was carried out is printed
    if (place.workload && editsFile(*place.workload, ops)) return cautionOnStuckPods(place);
    if (place.way == Way::Custom) {
      const Origin origin = change.pod->stored || change.pod->remade ? Origin() : change.pod->origin;
      for (const Op& op : change.ops)
        fix_.fileEdits.push_back(
            concat(origin.prefix(), "in the pod template of ", toString(place.owner), ", ", inWords(op)));
      return;
    }
    Target target(*change.pod);
    target.kind = api::workloadKindNamed(place.owner.kind);
    target.key = place.owner.key;
    const KubectlWords patch = patchFlags(documentAt(cluster_, place, *change.pod), ops);
    if (place.way == Way::Job) {
      fix_.cautions.emplace_back("A Job's template cannot be changed, so this starts the Job again.");
      printForCronJob(place, change);
      return replace({target}, {patch, patchFlags({}, forgettingJobUid())});
    }
    if (change.earlier) {
      const Symbol revision = change.earlier->metadata.annotations->get(Symbol(api::kRevisionAnnotation));
      command(target, {"rollout", "undo"},
              revision.empty() ? KubectlWords() : KubectlWords{concat("--to-revision=", revision)});
    } else if (const KubectlWords amounts = resourceFlags(change.ops); !amounts.empty()) {
      command(target, {"set", "resources"}, amounts);
    } else {
      command(target, {"patch"}, patch);
    }
    if (place.way != Way::Recreate) return;
    for (const api::NamespacedName pod : place.pending)
      command(cluster_.pod(cluster_.podId(pod)), {"delete"}, {"--ignore-not-found"});
  }

 private:
  static inline const KubectlWords kAsJson{"-o", "json"};
  static inline const KubectlWords kLocally{"patch", "--local", "-f"};

  void cautionOnStuckPods(const TemplatePlace& place) {
    std::vector<std::string> stuck;
    for (const api::NamespacedName pod : place.pending) {
      if (place.way == Way::Recreate && cluster_.pod(cluster_.podId(pod)).stored) stuck.push_back(toString(pod));
    }
    if (!stuck.empty())
      fix_.cautions.push_back(
          concat("Once that is applied, delete ", someOf(stuck), ": a Pending pod is not replaced by itself."));
  }

  // Its next Job would have the same fault.
  void printForCronJob(TemplatePlace place, const EditTemplate& change) {
    const api::OwnerReference* owner = place.workload ? place.workload->metadata.controller() : nullptr;
    if (owner == nullptr || !owner->is(api::CronJob::kKind)) return;
    fix_.cautions.emplace_back("Its CronJob loses track of it, and may start the next run beside it.");
    place.workload = cluster_.get(api::CronJob::kKind, {place.owner.key.ns, owner->name});
    place.root = Path("spec/jobTemplate/spec/template");
    const std::optional<Ops> ops = place.workload ? opsAt(cluster_, place, change) : std::nullopt;
    if (ops) print(Patch{*place.workload, *ops});
    if (!place.workload) fix_.cautions.push_back(concat("Change the CronJob ", owner->name, " too."));
  }

  api::ObjectPtr find(const Target& target) const { return cluster_.get(*target.kind, target.key); }

  void line(std::string text) {
    fix_.commands.push_back(std::move(text));
    open_.clear();
  }

  // One that differs from the last only in its object joins that.
  void command(const Target& target, const KubectlWords& verb, const KubectlWords& flags, bool namesKind = true) {
    KubectlWords words = kubectlOn(target, verb);
    if (!namesKind) words.back() = target.key.name.str();
    const KubectlWords same = KubectlWords(words.begin(), words.end() - 1) + flags;
    if (!open_.empty() && same == same_) {
      fix_.commands.pop_back();
      words = open_ + KubectlWords{words.back()};
    }
    fix_.commands.push_back(kubectlLine(words + flags));
    open_ = words;
    same_ = same;
  }

  bool printWithOwnVerb(const Target& target, const Op& op) {
    const Path& path = op.path;
    const bool removes = op.verb == Op::Verb::Remove;
    if (path == "spec/unschedulable" && removes) {
      command(target, {"uncordon"}, {}, /*namesKind=*/false);
    } else if (path.startsWith("spec/taints") && path != "spec/taints" && removes) {
      command(target, {"taint", "node"}, {concat(std::get<Path::Named>(op.path.steps().back()).name, '-')},
              /*namesKind=*/false);
    } else if (path == "spec/replicas") {
      command(target, {"scale"}, {concat("--replicas=", op.value.text())});
    } else if (const bool label = path.startsWith("metadata/labels");
               label || path.startsWith("metadata/annotations")) {
      const auto& key = std::get<std::string>(op.path.steps().back());
      command(target, {label ? "label" : "annotate"},
              removes ? KubectlWords{key + '-'} : KubectlWords{concat(key, '=', op.value.text()), "--overwrite"});
    } else {
      return false;
    }
    return true;
  }

  void printOnPods(const TemplatePlace& place, const Ops& ops) {
    std::vector<Target> pods;
    for (const api::NamespacedName key : place.pending) {
      const api::Pod& pod = cluster_.pod(cluster_.podId(key));
      if (canPatchInPlace(ops)) {
        print(Patch{pod, ops});
      } else if (!editsFile(pod, ops)) {
        pods.emplace_back(pod);
      }
    }
    if (pods.empty()) return;
    const api::Pod& first = cluster_.pod(cluster_.podId(pods[0].key));
    replace(pods, {patchFlags(load::encodeObject(first), forNewPod(first, ops))});
  }

  static std::string saving(const std::vector<Target>& objects) {
    KubectlWords get = kubectlOn(objects[0], {"get"});
    for (const Target& more : std::span(objects).subspan(1)) get.push_back(kubectlName(more));
    return concat(kNewCopy, kubectlLine(get + kAsJson), " > ", kCopy, " && ");
  }

  void replace(const std::vector<Target>& objects, const std::vector<KubectlWords>& patches) {
    std::string text = saving(objects);
    for (const KubectlWords& patch : patches) {
      text += concat(kubectlLine(kLocally), ' ', &patch == patches.data() ? kCopy : "-",
                     kubectlLine(patch + kAsJson).substr(kubectlLine({}).size()), " | ");
    }
    line(text + kubectlLine({"replace", "--force", "-f", "-"}));
  }

  // Names who would undo the change. Says whether the object is a manifest, which gets an edit and no command.
  bool editsFile(const api::Object& object, const Ops& ops) {
    const auto* pod = api::as<api::Pod>(&object);
    if (pod != nullptr && pod->metadata.controller() != nullptr) return false;
    if (object.stored || object.origin.file.empty()) {
      if (std::string owner = api::whoWouldUndo(object); !owner.empty()) addOnce(fix_.cautions, std::move(owner));
      return false;
    }
    std::ranges::move(fileEdits(object, ops), std::back_inserter(fix_.fileEdits));
    return true;
  }

  const Cluster& cluster_;
  outcome::Fix& fix_;
  KubectlWords open_;  // the last command up to its flags, if another may join it
  KubectlWords same_;
};

}  // namespace

void addCommands(const Cluster& cluster, const Changes& changes, outcome::Fix& fix) {
  Printer printer(cluster, fix);
  for (const Change& change : changes) std::visit([&](const auto& one) { printer.print(one); }, change);
}

}  // namespace ksched::analysis
