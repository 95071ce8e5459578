#include <algorithm>
#include <cstdint>
#include <string_view>

#include "api/object.h"
#include "api/workloads.h"
#include "base/lists.h"
#include "base/text.h"
#include "doc/reader.h"
#include "doc/tree.h"
#include "load/codec.h"
#include "load/decoder.h"
#include "load/kind_of.h"
#include "load/kinds.h"
#include "load/read_object.h"
#include "load/template_digest.h"
#include "load/workload_fields.h"

// Custom resources that make pods. They are read from manifests only: a stored one has its pods already.
namespace ksched::load {
namespace {

using CustomRole = api::CustomWorkload::Role;

constexpr std::string_view kSavedRoles = "kschedctl/roles";
constexpr std::size_t kDeepestTemplate = 12;

// Where a kind has its pod templates. Paths have dots, and `*` is each item or member. `at` starts at the spec, and the
// others start where it leads. The count is the product of `counts`, of which a missing one is 1.
struct TemplatePlace {
  std::string_view group;
  std::string_view kinds;  // parted by spaces
  std::string_view at;
  std::string_view podTemplate;
  std::vector<std::string_view> counts;
  bool surges = false;

  bool isOf(const api::Kind& kind) const { return group == kind.group() && contains(split(kinds, " "), kind.name); }
};

const std::vector<TemplatePlace>& templatePlaces() {
  constexpr std::string_view kRay = "RayCluster RayJob RayService";
  static const std::vector<TemplatePlace> places{
      {"argoproj.io", "Rollout", "", "template", {"replicas"}, true},
      {"apps.kruise.io", "CloneSet StatefulSet", "", "template", {"replicas"}},
      {"leaderworkerset.x-k8s.io",
       "LeaderWorkerSet",
       "",
       "leaderWorkerTemplate.workerTemplate",
       {"replicas", "leaderWorkerTemplate.size"}},
      {"leaderworkerset.x-k8s.io", "LeaderWorkerSet", "", "leaderWorkerTemplate.leaderTemplate", {"replicas"}},
      {"jobset.x-k8s.io",
       "JobSet",
       "replicatedJobs.*",
       "template.spec.template",
       {"replicas", "template.spec.parallelism"}},
      {"ray.io", kRay, "headGroupSpec", "template", {}},
      {"ray.io", kRay, "workerGroupSpecs.*", "template", {"replicas", "numOfHosts"}},
      {"ray.io", kRay, "rayClusterSpec.headGroupSpec", "template", {}},
      {"ray.io", kRay, "rayClusterSpec.workerGroupSpecs.*", "template", {"replicas", "numOfHosts"}},
      {"ray.io", kRay, "rayClusterConfig.headGroupSpec", "template", {}},
      {"ray.io", kRay, "rayClusterConfig.workerGroupSpecs.*", "template", {"replicas", "numOfHosts"}},
      // Each has one field of replica specs by role, such as pytorchReplicaSpecs.
      {"kubeflow.org", "PyTorchJob TFJob MPIJob XGBoostJob PaddleJob JAXJob MXJob", "*.*", "template", {"replicas"}},
  };
  return places;
}

const doc::Tree& at(const doc::Tree& tree, std::string_view path) {
  const doc::Tree* found = &tree;
  for (const std::string_view key : split(path, ".")) found = &(*found)[key];
  return *found;
}

void forEachAt(const doc::Tree& tree, std::string_view path, const std::function<void(const doc::Tree&)>& visit) {
  if (path.empty()) return visit(tree);
  const std::string_view key = path.substr(0, path.find('.'));
  const std::string_view rest = path.substr(std::min(key.size() + 1, path.size()));
  if (key != "*") return forEachAt(tree[key], rest, visit);
  for (const doc::Tree& child : tree) forEachAt(child, rest, visit);
}

// `holder` has the pod's `spec`, or is that spec.
CustomRole roleOf(Decoder& from, const doc::Tree& holder, std::string_view name, std::int64_t replicas) {
  CustomRole role{Symbol(lowerCase(name)), static_cast<std::int32_t>(std::clamp<std::int64_t>(replicas, 0, INT32_MAX))};
  doc::Reader in(holder);
  Decoder inner{.in = in, .apiVersion = from.apiVersion};
  role.templateDigest = templateDigest(in);
  holder["containers"].isArray() ? readValue(inner, role.podTemplate.spec) : readValue(inner, role.podTemplate);
  return role;
}

void findKnownRoles(Decoder& from, const doc::Tree& spec, api::CustomWorkload& workload) {
  for (const TemplatePlace& place : templatePlaces()) {
    if (!place.isOf(workload.kind())) continue;
    forEachAt(spec, place.at, [&](const doc::Tree& part) {
      if (!at(part, place.podTemplate).isObject()) return;
      std::int64_t replicas = 1;
      bool statesCount = place.counts.empty();
      for (const std::string_view count : place.counts) {
        const doc::Tree& stated = at(part, count);
        if (stated.isNull()) continue;
        const std::int64_t factor = stated.asInteger().value_or(-1);
        if (factor < 0) throw doc::ValueError(stated.origin(), concat(count, ": expected a whole number, 0 or more"));
        replicas = std::min<std::int64_t>(replicas * std::min<std::int64_t>(factor, INT32_MAX), INT32_MAX);
        statesCount = true;
      }
      const bool isLeader = place.podTemplate.ends_with("leaderTemplate");
      // A LeaderWorkerSet's size counts the leader.
      if (isLeader && !workload.roles.empty())
        workload.roles[0].replicas = std::max(workload.roles[0].replicas - static_cast<std::int32_t>(replicas), 0);
      std::string name = isLeader                              ? "leader"
                         : place.at.ends_with("headGroupSpec") ? "head"
                         : &part == &spec                      ? ""
                                                               : part.key();
      for (const std::string_view field : {"name", "groupName"}) name += part[field].text();
      workload.roles.push_back(roleOf(from, at(part, place.podTemplate), name, replicas));
      workload.roles.back().statesCount = statesCount;
      workload.surges = place.surges;
    });
  }
}

void findAnyRoles(Decoder& from, const doc::Tree& tree, std::size_t depth, api::CustomWorkload& workload) {
  if (tree["containers"].isArray() || tree["spec"]["containers"].isArray()) {
    try {
      const std::string name = workload.roles.empty() ? "" : concat("part", workload.roles.size() + 1);
      workload.roles.push_back(roleOf(from, tree, name, 1));
    } catch (const doc::ValueError&) {
      return;  // it only looked like a pod's
    }
  } else if (depth < kDeepestTemplate) {
    for (const doc::Tree& child : tree) findAnyRoles(from, child, depth + 1, workload);
  }
}

// Argo's. Behind a traffic router, a canary leaves the stable pods alone as blue-green does.
void readStrategy(Decoder& from, const doc::Tree& strategy, api::CustomWorkload& workload) {
  const doc::Tree& canary = strategy["canary"];
  workload.keepsOldPods = strategy["blueGreen"].isObject() ||
                          (canary["trafficRouting"].isObject() && canary["dynamicStableScale"].asBool() != true);
  doc::Tree shares = doc::Tree::object();
  shares.add("rollingUpdate", canary);
  doc::Reader in(shares);
  Decoder inner{.in = in, .apiVersion = from.apiVersion};
  readValue(inner, workload.strategy);
}

void readCustomSpec(Decoder& from, api::CustomWorkload& workload) {
  const doc::Tree spec = from.in.tree();
  findKnownRoles(from, spec, workload);
  if (workload.surges) readStrategy(from, spec["strategy"], workload);
  workload.guessed = workload.roles.empty();
  if (workload.guessed) findAnyRoles(from, spec, 0, workload);
}

// Whether the value at the cursor has a list of `containers`, or `resources` with amounts, somewhere. The cursor moves.
bool hintsAtPods(doc::Reader& in, std::size_t depth = 0) {
  bool found = false;
  const auto search = [&] { found = found || (depth < kDeepestTemplate && hintsAtPods(in, depth + 1)); };
  if (in.type() == doc::Type::Array) {
    in.items(search);
  } else if (in.type() == doc::Type::Object) {
    in.fields([&](std::string_view name) {
      found = found || (name == "containers" && in.type() == doc::Type::Array) ||
              ((name == "requests" || name == "limits") && (hasKey(in, "cpu") || hasKey(in, "memory")));
      search();
    });
  }
  return found;
}

bool isCustomWorkload(doc::Reader& in) {
  // These hold policies and schemas about pods, and make none.
  const std::string_view group = api::Kind{peekString(in, "apiVersion")}.group();
  if (group.ends_with(".k8s.io") || group == "kyverno.io" || group.ends_with("gatekeeper.sh")) return false;
  return !looksStoredAtCursor(in) &&
         (hasKey(in, kSavedRoles) || hasKey(in, "kschedctl/guessed") || (in.seek("spec") && hintsAtPods(in)));
}

}  // namespace

Fields<CustomRole> fieldsOf(Of<CustomRole>) {
  return {{"name", &CustomRole::name},
          {"replicas", &CustomRole::replicas},
          {"statesCount", &CustomRole::statesCount},
          {"template", &CustomRole::podTemplate},
          {"templateDigest", &CustomRole::templateDigest}};
}

Fields<api::CustomWorkload> fieldsOf(Of<api::CustomWorkload>) {
  using T = api::CustomWorkload;
  return {{"spec", readCustomSpec},
          {kSavedRoles, &T::roles},
          {"kschedctl/guessed", &T::guessed},
          {"kschedctl/surges", &T::surges},
          {"kschedctl/strategy", &T::strategy},
          {"kschedctl/keepsOldPods", &T::keepsOldPods}};
}

bool isWellKnownWorkload(const api::Kind& kind) {
  return std::ranges::any_of(templatePlaces(), [&](const TemplatePlace& place) { return place.isOf(kind); });
}

Kinds customWorkloadKinds() {
  static constexpr api::Kind kAny{"internal.kschedctl/v1", "CustomWorkload", "", true};
  return {kindOf<api::CustomWorkload>({.kind = &kAny, .adopts = isCustomWorkload})};
}

}  // namespace ksched::load
