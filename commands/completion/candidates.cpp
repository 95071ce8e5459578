#include "commands/completion/candidates.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>
#include <iterator>

#include "api/gang_membership.h"
#include "api/namespace.h"
#include "api/node.h"
#include "commands/steps/flags.h"
#include "commands/steps/inputs.h"
#include "commands/steps/version_choice.h"
#include "release/gates.h"
#include "load/kinds.h"

namespace ksched::commands {
namespace {

using Keys = std::set<api::NamespacedName, api::ByKey>;

// The shell has not expanded the line yet. A pipe or a device is left alone: reading it could block, or drain it.
std::vector<std::string> readablePaths(const Invocation& line) {
  const char* home = std::getenv("HOME");
  std::vector<std::string> paths;
  for (std::string path : line.values(kFilename)) {
    for (const std::string_view start : {"~/", "$HOME/"}) {
      if (home != nullptr && path.starts_with(start)) path.replace(0, start.size() - 1, home);
    }
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(path, error);
    if (path != "-" && (is_regular_file(status) || is_directory(status))) paths.push_back(path);
  }
  return paths;
}

// With the objects of the kinds named, and of those in the roles.
template <class... Kinds>
const api::Snapshot& snapshotOf(const Invocation& line, std::initializer_list<load::Role> roles = {}) {
  load::Options options = loadOptions(line);
  options.onlyKinds = {&Kinds::kKind...};
  for (const load::Role role : roles) std::ranges::copy(load::kindsInRole(role), std::back_inserter(options.onlyKinds));
  return line.keep(load::loadSnapshot(readablePaths(line), options));
}

Keys pendingPodKeys(const Invocation& line) {
  Keys keys;
  for (const api::Pod* pod : snapshotOf<api::Pod>(line).all<api::Pod>()) {
    if (pod->pending()) keys.insert(pod->key());
  }
  return keys;
}

Keys gangKeys(const Invocation& line) {
  const api::Snapshot& snapshot =
      snapshotOf<api::Pod>(line, {load::Role::Gang});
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
  const api::Snapshot& snapshot =
      snapshotOf<api::Namespace, api::Pod>(line, {load::Role::Gang, load::Role::VPod});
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
  if (!choice) choice = versionShownBy(snapshotOf<api::Node, api::Pod>(line));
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
