#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/input_error.h"
#include "base/symbol.h"
#include "base/text.h"
#include "commands/cli/command.h"
#include "commands/cli/invocation.h"

// Flags that several commands share, and what they say. A flag of one command is defined in that command's file.
namespace ksched::commands {

inline constexpr Flag kFilename{
    .name = "filename",
    .letter = 'f',
    .value = Value::File,
    .valueName = "PATH",
    .repeatable = true,
    .help =
        "A file or folder of objects, or - for standard input: YAML or JSON, plain or gzip. A later object "
        "replaces an earlier one. With no -f, the live cluster is read through kubectl"};
inline constexpr Flag kRecursive{.name = "recursive", .letter = 'R', .help = "Read the subfolders of each -f folder"};
inline constexpr Flag kConfig{.name = "config",
                              .value = Value::File,
                              .valueName = "FILE",
                              .help = "A KubeSchedulerConfiguration. One among the -f documents counts too"};
inline constexpr Flag kKubeVersion{.name = "kube-version",
                                   .value = Value::KubeVersion,
                                   .valueName = "VERSION",
                                   .help = "Answer as this kube-scheduler, not as the one that the snapshot shows"};
inline constexpr Flag kFeatureGates{.name = "feature-gates",
                                    .value = Value::FeatureGates,
                                    .valueName = "A=true,B=false",
                                    .repeatable = true,
                                    .help = "As kube-scheduler takes them"};
inline constexpr Flag kGangScheduler{.name = "gang-scheduler",
                                     .value = Value::Choice,
                                     .choices = "auto|scheduler-plugins|koordinator",
                                     .fallback = "auto",
                                     .help = "Whose Coscheduling plugin is meant"};
inline constexpr Flag kOutOfTreePlugin{
    .name = "out-of-tree-plugin",
    .value = Value::Text,
    .valueName = "NAME",
    .repeatable = true,
    .help = "A plugin of the configuration that is built into your scheduler, and is no misspelling"};
inline constexpr Flag kAddNodes{.name = "add-nodes",
                                .value = Value::CountedNodes,
                                .valueName = "COUNT:NODE",
                                .repeatable = true,
                                .help = "What if there were more nodes like this one: 3:worker-1, or 3:pool=gpu"};
inline constexpr Flag kDrainNodes{
    .name = "drain-nodes",
    .value = Value::Nodes,
    .valueName = "NODES",
    .repeatable = true,
    .help =
        "What if these nodes were cordoned and their pods made again: names with commas between, or a label selector"};
inline constexpr Flag kRemoveNodes{.name = "remove-nodes",
                                   .value = Value::Nodes,
                                   .valueName = "NODES",
                                   .repeatable = true,
                                   .help = "What if these nodes were gone and their pods made again"};
inline constexpr Flag kLoseNodes{
    .name = "lose-nodes",
    .value = Value::Nodes,
    .valueName = "NODES",
    .repeatable = true,
    .help = "What if these nodes had an outage: they stay, unreachable, and their pods are evicted"};
inline constexpr Flag kAutoscale{
    .name = "autoscale",
    .help = "Let the nodes that Karpenter or Cluster Autoscaler would add join, and go on scheduling"};
inline constexpr Flag kPrune{
    .name = "prune",
    .value = Value::Text,
    .valueName = "SELECTOR",
    .help = "Delete the workloads with these labels that the manifests no longer have, as kubectl apply --prune does"};
inline constexpr Flag kHpa{.name = "hpa",
                           .value = Value::Choice,
                           .choices = "min|max",
                           .fallback = "min",
                           .help = "Which end of a HorizontalPodAutoscaler's range its workload must reach"};
inline constexpr Flag kAdmission{.name = "admission",
                                 .value = Value::Text,
                                 .valueName = "A=true,B=false",
                                 .repeatable = true,
                                 .help =
                                     "Whether ExtendedResourceToleration, PodNodeSelector and Sidecars change new "
                                     "pods. By default, as the running pods show"};
inline constexpr Flag kSeed{.name = "seed",
                            .value = Value::Number,
                            .valueName = "N",
                            .fallback = "0",
                            .help = "Breaks ties. The same input and seed give the same bytes"};
inline constexpr Flag kNamespace{
    .name = "namespace",
    .letter = 'n',
    .value = Value::Namespace,
    .valueName = "NAME",
    .help = "Report on this namespace alone, and put manifests that name none there. All pods are still scheduled"};
inline constexpr Flag kAllNamespaces{
    .name = "all-namespaces", .letter = 'A', .help = "Report on every namespace, even with -n"};
inline constexpr Flag kSelector{.name = "selector",
                                .letter = 'l',
                                .value = Value::Text,
                                .valueName = "SELECTOR",
                                .help = "Report on pods with these labels alone, as in kubectl: app=web,tier!=db"};
inline constexpr Flag kOutput{
    .name = "output",
    .letter = 'o',
    .value = Value::Choice,
    .choices = "text|wide|json|yaml|github|markdown|unified",
    .fallback = "text",
    .help = "The form of the results. github, markdown and unified report what makes the command exit with 1"};
// For a command that checks nothing.
inline constexpr Flag kPlainOutput{.name = "output",
                                   .letter = 'o',
                                   .value = Value::Choice,
                                   .choices = "text|wide|json|yaml",
                                   .fallback = "text",
                                   .help = "The form of the results"};
inline constexpr Flag kFailOn{
    .name = "fail-on",
    .value = Value::Choices,
    .choices = "unschedulable|stuck|partial",
    .repeatable = true,
    .help = "Exit with 1 if a pod is so. With manifests or a what-if, only what the change causes counts"};
inline constexpr Flag kJunit{.name = "junit",
                             .value = Value::File,
                             .valueName = "FILE",
                             .help = "Also write the checks as JUnit XML, one test case for each pod or gang"};
inline constexpr Flag kEach{
    .name = "each", .help = "Run one scheduling cycle for each pending pod, alone against the untouched snapshot"};
inline constexpr Flag kDetail{.name = "detail",
                              .help = "Add the feasible nodes, their scores, and each node's rejections"};

inline constexpr Flag kLive{.name = "live", .help = "Read the live cluster as well as the -f files, which outrank it"};

// Those of kubectl that choose a cluster and a user. They are in live_cluster.cpp.
Flags kubectlFlags();
inline Flags liveFlags() { return Flags{kLive} + kubectlFlags(); }

// What a Session makes its Cluster from, but for the live flags.
inline Flags clusterFlags() {
  return {kFilename,        kRecursive, kConfig,     kKubeVersion, kFeatureGates, kGangScheduler,
          kOutOfTreePlugin, kAddNodes,  kDrainNodes, kRemoveNodes, kLoseNodes,    kAutoscale,
          kPrune,           kHpa,       kAdmission,  kSeed,        kNamespace,    kAllNamespaces};
}

// The flags of every command that reads a snapshot and reports on its pods.
inline Flags snapshotFlags() { return clusterFlags() + Flags{kSelector, kOutput, kFailOn, kJunit} + liveFlags(); }

enum class OutputForm : std::uint8_t { Text, Wide, Json, Yaml, Github, Markdown, Unified };
constexpr std::array<std::string_view, 7> namesOf(OutputForm) {
  return {"text", "wide", "json", "yaml", "github", "markdown", "unified"};
}

inline OutputForm outputForm(const Invocation& invocation) { return *invocation.choice<OutputForm>(kOutput); }
constexpr bool isData(OutputForm form) { return form == OutputForm::Json || form == OutputForm::Yaml; }

// Whether the pending pods see each other's binds, or each is tried alone.
enum class Mode : std::uint8_t { Settled, Each };

inline Mode modeOf(const Invocation& invocation) { return invocation.has(kEach) ? Mode::Each : Mode::Settled; }

// What -n names, unless -A is given too.
inline std::optional<Symbol> chosenNamespace(const Invocation& invocation) {
  const Symbol ns(invocation.value(kNamespace));
  // Such a name matches nothing, so a gate would pass.
  if (ns.text().find_first_of(" \t\r\n") != std::string_view::npos)
    throw InputError(concat("--namespace: ", goQuoted(ns.text()), " has white space in it"));
  return ns.empty() || invocation.has(kAllNamespaces) ? std::nullopt : std::optional(ns);
}

}  // namespace ksched::commands
