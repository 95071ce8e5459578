#include "commands/steps/version_choice.h"

#include <algorithm>
#include <optional>

#include "api/node.h"
#include "api/pod.h"
#include "api/well_known.h"

namespace ksched::commands {
namespace {

// Of "registry:5000/kube-scheduler:v1.34.3@sha256:...".
std::optional<release::Version> schedulerImageVersion(std::string_view image) {
  image = image.substr(0, image.find('@'));
  image.remove_prefix(image.rfind('/') + 1);
  if (!image.starts_with("kube-scheduler")) return std::nullopt;
  return release::parseVersion(image.substr(image.find(':') + 1));
}

}  // namespace

VersionChoice versionShownBy(const api::Snapshot& snapshot) {
  if (const auto server = release::parseVersion(snapshot.serverVersion)) return {*server, "server"};
  if (const auto pinned = release::parseVersion(snapshot.pinned.version)) {
    return {*pinned, Symbol(snapshot.pinned.from).text()};  // outlives the snapshot
  }
  std::optional<release::Version> scheduler;
  std::optional<release::Version> kubelet;
  for (const api::ObjectPtr& object : snapshot.objects) {
    if (const auto* node = api::as<api::Node>(object)) {
      kubelet = std::max(kubelet, release::parseVersion(node->status.nodeInfo.kubeletVersion.text()));
    } else if (const auto* pod = api::as<api::Pod>(object);
               pod != nullptr && pod->metadata.ns == api::kSystemNamespace) {
      if (!pod->hasNode() || pod->ended()) continue;
      for (const api::Container& container : pod->spec.containers) {
        scheduler = std::max(scheduler, schedulerImageVersion(container.image.text()));
      }
    }
  }
  if (scheduler) return {*scheduler, "scheduler"};
  if (kubelet) return {*kubelet, "kubelets"};
  return {release::newestChecked(), "default"};
}

void pinVersion(api::Snapshot& snapshot, const VersionChoice& choice) {
  if (choice.from == "server" || choice.from == "default") return;  // neither rests on an object
  snapshot.serverVersion.clear();
  snapshot.pinned = {toString(choice.version), std::string(choice.from)};
}

std::optional<VersionChoice> versionAskedFor(const Invocation& invocation, const Flag& flag) {
  if (!invocation.has(flag)) return std::nullopt;
  const std::string text = invocation.value(flag);
  const std::optional<release::Version> version = release::parseVersion(text);
  if (!version) {
    throw InputError(concat("--", flag.name, ": ", goQuoted(text), " is not a Kubernetes version such as ",
                            toString(release::newestChecked())));
  }
  return VersionChoice{*version, "flag"};
}

}  // namespace ksched::commands
