#include "commands/steps/inputs.h"

#include <algorithm>
#include <filesystem>

#include "api/config.h"
#include "api/pod.h"
#include "commands/steps/flags.h"
#include "commands/steps/live_cluster.h"
#include "commands/steps/vpod_flags.h"
#include "load/input_files.h"

namespace ksched::commands {
namespace {

api::Snapshot readLive(const Invocation& invocation, live::Options options, const api::Snapshot& files) {
  if (wantsVPods(invocation, files)) options.configMaps = policyConfigMaps(invocation, files);
  options.needsPods = std::ranges::none_of(files.all<api::Pod>(), &api::Pod::stored);
  api::Snapshot cluster = live::readCluster(options);
  if (!files.objects.empty()) load::overlay(cluster, files);
  cluster.listedKinds.insert(cluster.listedKinds.end(), files.listedKinds.begin(), files.listedKinds.end());
  return cluster;
}

}  // namespace

void checkStandardInput(const Invocation& invocation) {
  std::ptrdiff_t readers = 0;
  for (const Flag& flag : invocation.command->flags) {
    const std::vector<std::string> paths = invocation.values(flag);
    if (flag.value == Value::File) readers += std::count(paths.begin(), paths.end(), "-");
  }
  if (readers > 1) throw InputError("standard input (-) can be read only once");
}

void checkIsNoInput(const Invocation& invocation, const std::string& path, std::string_view output) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return;
  for (const Flag& flag : invocation.command->flags) {
    if (flag.value != Value::File || flag.name == output) continue;
    for (const load::InputFile& file : load::listFiles(invocation.values(flag), invocation.has(kRecursive))) {
      if (!std::filesystem::equivalent(path, file.path == "-" ? "/dev/stdin" : file.path, error)) continue;
      throw InputError(concat(path, ": not replaced, as --", flag.name, " reads it; name another file"));
    }
  }
}

load::Options loadOptions(const Invocation& invocation) {
  const Symbol ns(invocation.value(kNamespace));
  return {.defaultNamespace = ns.empty() ? invocation.live.ns : ns, .recursive = invocation.has(kRecursive)};
}

api::Snapshot readFiles(const Invocation& invocation, const Flag& flag) {
  return load::loadSnapshot(invocation.values(flag), loadOptions(invocation));
}

api::Snapshot readInputs(const Invocation& invocation) {
  checkStandardInput(invocation);
  const bool isLive = readsLive(invocation);
  for (const Flag& flag : kubectlFlags()) {
    if (!isLive && invocation.has(flag)) throw InputError(concat("--", flag.name, " needs --live, or no -f"));
  }
  // Before the files, whose manifests go to the context's namespace.
  const live::Options cluster = isLive ? chooseCluster(invocation) : live::Options();
  api::Snapshot snapshot;
  if (invocation.has(kFilename)) snapshot = readFiles(invocation, kFilename);
  if (invocation.has(kConfig)) addConfig(snapshot, invocation.value(kConfig));
  if (isLive) return readLive(invocation, cluster, snapshot);
  return snapshot;
}

void addConfig(api::Snapshot& snapshot, const std::string& path) {
  const api::Snapshot file = load::loadSnapshot({path});
  const auto isConfig = [](const api::ObjectPtr& object) { return api::as<api::SchedulerConfig>(object) != nullptr; };
  const auto config = std::find_if(file.objects.rbegin(), file.objects.rend(), isConfig);
  if (config == file.objects.rend()) throw InputError(concat(path, ": holds no KubeSchedulerConfiguration"));
  std::erase_if(snapshot.objects, isConfig);
  snapshot.objects.push_back(*config);
}

}  // namespace ksched::commands
