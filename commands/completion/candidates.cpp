#include "commands/completion/candidates.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>

#include "api/gang_membership.h"
#include "api/namespace.h"
#include "api/node.h"
#include "commands/steps/flags.h"
#include "commands/steps/inputs.h"
#include "commands/steps/live_cluster.h"
#include "commands/steps/version_choice.h"
#include "live/live.h"
#include "live/process.h"
#include "load/kinds.h"
#include "release/gates.h"

namespace ksched::commands {
namespace {

using Keys = std::set<api::NamespacedName, api::ByKey>;

// A prompt must not hang on a cluster that does not answer.
constexpr std::chrono::seconds kLivePatience{2};

// The shell has not expanded the line yet.
std::string withHome(std::string path) {
  const char* home = std::getenv("HOME");
  for (const std::string_view start : {"~/", "$HOME/"}) {
    if (home != nullptr && path.starts_with(start)) path.replace(0, start.size() - 1, home);
  }
  return path;
}

// A pipe or a device is left alone: reading it could block, or drain it.
std::vector<std::string> readablePaths(const Invocation& line) {
  std::vector<std::string> paths;
  for (const std::string& typed : line.values(kFilename)) {
    const std::string path = withHome(typed);
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(path, error);
    if (path != "-" && (is_regular_file(status) || is_directory(status))) paths.push_back(path);
  }
  return paths;
}

using KindList = std::vector<const api::Kind*>;

api::Snapshot inFiles(const Invocation& line, const KindList& kinds) {
  load::Options options = loadOptions(line);
  options.onlyKinds = kinds;
  return load::loadSnapshot(readablePaths(line), options);
}

// Empty if the line reads no live cluster, or that fails. Of the pods it has only those without a node, which are few.
api::Snapshot inLiveCluster(Invocation line, const KindList& kinds) {
  const auto isLiveFlag = [](const Flag& flag) { return flag.name == kLive.name; };
  if (!readsLive(line) || std::ranges::none_of(line.command->flags, isLiveFlag)) return {};
  for (const Flag& flag : kubectlFlags()) {
    if (flag.value == Value::File && line.has(flag)) line.given[flag.name] = {withHome(line.value(flag))};
  }
  try {
    const live::Clock::time_point deadline = live::Clock::now() + requestTimeoutOf(line).value_or(kLivePatience);
    live::Options options = chooseCluster(line, {.terminal = live::Terminal::Withheld, .deadline = deadline});
    options.needsPods = false;
    options.onlyKinds = kinds;
    options.podSelector = "spec.nodeName=";
    return live::readCluster(options);
  } catch (const InputError&) {
    return {};
  }
}

// With the objects of the kinds named, and of those in the roles.
template <class... Kinds>
const api::Snapshot& snapshotOf(const Invocation& line, std::initializer_list<load::Role> roles = {}) {
  KindList kinds{&Kinds::kKind...};
  for (const load::Role role : roles) std::ranges::copy(load::kindsInRole(role), std::back_inserter(kinds));
  api::Snapshot snapshot = inFiles(line, kinds);
  const api::Snapshot cluster = inLiveCluster(line, kinds);
  snapshot.objects.insert(snapshot.objects.end(), cluster.objects.begin(), cluster.objects.end());
  return line.keep(std::move(snapshot));
}

Keys pendingPodKeys(const Invocation& line) {
  Keys keys;
  for (const api::Pod* pod : snapshotOf<api::Pod>(line).all<api::Pod>()) {
    if (pod->pending()) keys.insert(pod->key());
  }
  return keys;
}

Keys gangKeys(const Invocation& line) {
  const api::Snapshot& snapshot = snapshotOf<api::Pod>(line, {load::Role::Gang});
  Keys keys;
  for (const api::ObjectPtr& object : snapshot.objects) {
    const auto* pod = api::as<api::Pod>(object);
    if (pod == nullptr) keys.insert(object->key());
    if (pod == nullptr || pod->ended()) continue;
    for (const api::Dialect dialect : api::kDialects) {
      if (const Symbol name = api::gangName(*pod, dialect); !name.empty()) keys.insert({pod->metadata.ns, name});
    }
  }
  return keys;
}

Keys vpodKeys(const Invocation& line) {
  Keys keys;
  for (const api::ObjectPtr& vpod : snapshotOf<>(line, {load::Role::VPod}).objects) {
    keys.insert(vpod->key());
  }
  return keys;
}

// A name alone if that says which is meant, and otherwise NAMESPACE/NAME.
Candidates nameCandidates(Keys keys, std::string_view typed, const Invocation& line) {
  if (const std::optional<Symbol> ns = chosenNamespace(line)) {
    std::erase_if(keys, [&](api::NamespacedName key) { return key.ns != *ns; });
  }
  std::map<std::string_view, int> namesakes;
  for (const api::NamespacedName key : keys) ++namesakes[key.name.text()];
  const bool startsAName =
      std::any_of(namesakes.begin(), namesakes.end(), [&](const auto& name) { return name.first.starts_with(typed); });
  Candidates found;
  for (const api::NamespacedName key : keys) {
    const bool isShared = namesakes[key.name.text()] > 1;
    if (!startsAName || isShared) found.words.push_back({toString(key)});
    if (!isShared || !typed.empty()) found.words.push_back({key.name.str(), isShared ? "" : key.ns.str()});
  }
  return found;
}

Candidates namespaceCandidates(const Invocation& line) {
  Candidates found;
  std::set<std::string_view> names;
  const api::Snapshot& snapshot = snapshotOf<api::Namespace, api::Pod>(line, {load::Role::Gang, load::Role::VPod});
  for (const api::ObjectPtr& object : snapshot.objects) {
    names.insert((object->kind().namespaced ? object->metadata.ns : object->metadata.name).text());
  }
  for (const std::string_view name : names) found.words.push_back({std::string(name)});
  return found;
}

Candidates nodeCandidates(const Invocation& line) {
  Candidates found;
  for (const api::ObjectPtr& node : snapshotOf<api::Node>(line).objects) {
    found.words.push_back({node->metadata.name.str()});
  }
  return found;
}

Candidates releaseCandidates() {
  Candidates found;
  for (const release::ModelledRelease& row : release::modelledReleases()) {
    const std::string version = toString(row.version);
    found.words.push_back({version.substr(0, version.rfind('.')), std::string(row.evidence)});
  }
  return found;
}

Candidates gateCandidates(std::string_view typed, const Invocation& line) {
  if (const std::size_t equals = typed.find('='); equals != std::string_view::npos) {
    const std::string_view name = typed.substr(0, equals);
    return {{{concat(name, "=true")}, {concat(name, "=false")}}};
  }
  std::optional<VersionChoice> choice = versionAskedFor(line, kKubeVersion);
  if (!choice) choice = versionShownBy(line.keep(inFiles(line, {&api::Node::kKind, &api::Pod::kKind})));
  const release::Gates gates(choice->version, "", false);
  Candidates found{.directive = Directive::NoSpaceAfter};
  for (const std::string_view name : gates.settable()) {
    found.words.push_back({concat(name, '='), concat(gates.enabled(name) ? "on" : "off", " by default")});
  }
  return found;
}

Candidates choiceCandidates(std::string_view choices) {
  Candidates found;
  for (const std::string_view choice : split(choices, "|")) found.words.push_back({std::string(choice)});
  return found;
}

Candidates itemCandidates(Value value, std::string_view choices, std::string_view typed, const Invocation& line) {
  switch (value) {
    case Value::Choice:
    case Value::Choices:
      return choiceCandidates(choices);
    case Value::File:
      return {.directive = Directive::Files};
    case Value::Folder:
      return {.directive = Directive::Folders};
    case Value::KubeVersion:
      return releaseCandidates();
    case Value::FeatureGates:
      return gateCandidates(typed, line);
    case Value::Namespace:
      return namespaceCandidates(line);
    case Value::Node:
    case Value::Nodes:
      return nodeCandidates(line);
    case Value::Pod:
      return nameCandidates(pendingPodKeys(line), typed, line);
    case Value::PodGroup:
      return nameCandidates(gangKeys(line), typed, line);
    case Value::VPod:
      return nameCandidates(vpodKeys(line), typed, line);
    default:
      return {};
  }
}

}  // namespace

Candidates withPrefix(std::string_view prefix, Candidates found) {
  for (Candidate& candidate : found.words) candidate.word.insert(0, prefix);
  return found;
}

Candidates valueCandidates(Value value, std::string_view choices, std::string_view typed, const Invocation& line) {
  if (value == Value::CountedNodes) {
    const std::string_view count = typed.substr(0, typed.find(':') + 1);
    if (count.empty()) return {};
    return withPrefix(count, valueCandidates(Value::Nodes, choices, typed.substr(count.size()), line));
  }
  const bool isList = value == Value::Choices || value == Value::FeatureGates || value == Value::Nodes;
  const std::string_view earlier = typed.substr(0, isList ? typed.rfind(',') + 1 : 0);
  return withPrefix(earlier, itemCandidates(value, choices, typed.substr(earlier.size()), line));
}

}  // namespace ksched::commands
