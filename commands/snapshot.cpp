#include <string>
#include <string_view>

#include "base/phrases.h"
#include "commands/cli/command.h"
#include "commands/commands.h"
#include "commands/steps/files.h"
#include "commands/steps/flags.h"
#include "commands/steps/inputs.h"
#include "commands/steps/live_cluster.h"
#include "commands/steps/snapshot_checks.h"
#include "commands/steps/version_choice.h"
#include "commands/steps/vpod_flags.h"
#include "doc/text_writer.h"
#include "snapshot/save.h"

namespace ksched::commands {
namespace {

constexpr Flag kAnonymize{.name = "anonymize",
                          .help = "Rename objects, labels and images consistently, and check that no verdict changes"};
constexpr Flag kMinimize{.name = "minimize",
                         .value = Value::Pod,
                         .valueName = "POD",
                         .help =
                             "Keep only the objects that give this pending pod, or the first of a workload such as "
                             "deploy/web, its result and its reasons"};
constexpr Flag kSnapshotFormat{
    .name = "output",
    .letter = 'o',
    .value = Value::Choice,
    .choices = "json|yaml",
    .help = "The format. By default yaml for a FILE named .yaml or .yml, and otherwise json"};

constexpr std::string_view kGzipSuffix = ".gz";

doc::Format snapshotFormat(const Invocation& invocation, std::string_view path) {
  if (path.ends_with(kGzipSuffix)) path.remove_suffix(kGzipSuffix.size());
  const bool yaml = invocation.has(kSnapshotFormat) ? invocation.value(kSnapshotFormat) == "yaml"
                                                    : path.ends_with(".yaml") || path.ends_with(".yml");
  return yaml ? doc::Format::Yaml : doc::Format::Json;
}

// The shell makes `-f *.yaml` two words, of which the second is taken for FILE.
void checkMayReplace(const Invocation& invocation, const std::string& path) {
  checkIsNoInput(invocation, path);
  if (hasContent(path) && !snapshot::isSavedSnapshot(path)) {
    throw InputError(concat(path, ": not replaced, as it is no saved snapshot. To read it, put -f before it"));
  }
}

Exit runSnapshot(const Invocation& invocation) {
  const std::string path = invocation.arguments.empty() ? "-" : invocation.arguments.front();
  if (path != "-") checkMayReplace(invocation, path);
  const std::optional<VersionChoice> pinned = versionAskedFor(invocation, kKubeVersion);
  api::Snapshot& cluster = invocation.keep(readInputs(invocation));
  for (const Warning& warning : cluster.warnings) invocation.warn(warning);
  if (pinned) pinVersion(cluster, *pinned);
  snapshot::dropUnread(cluster, policyConfigMaps(invocation, cluster));
  if (invocation.has(kMinimize)) cluster = minimized(invocation, cluster, invocation.value(kMinimize));
  if (invocation.has(kAnonymize)) cluster = anonymized(invocation, std::move(cluster));

  const auto packing = path.ends_with(kGzipSuffix) ? snapshot::Packing::Gzip : snapshot::Packing::Plain;
  const Content content = [&](const doc::Sink& sink) {
    snapshot::serialize(cluster, snapshotFormat(invocation, path), packing, sink);
  };
  if (path == "-") {
    content([&](std::string_view bytes) { invocation.out.write(bytes); });
    return Exit::Done;
  }
  streamFile(path, content);
  const std::string source = describe(invocation.live);
  invocation.err.page().paragraph(
      concat("Saved ", counted(cluster.objects.size(), "object"), source.empty() ? "" : " from ", source, '.'));
  return Exit::Done;
}

}  // namespace

Command snapshotCommand() {
  return {.name = "snapshot",
          .summary = "Save a cluster to one small file that holds only what scheduling reads",
          .description =
              "The file has no environment, commands, Secrets or unrelated annotations, and gives the same Outcome as "
              "its source. It replaces only a saved snapshot, and only once the new one is complete.",
          .argument = {.name = "FILE",
                       .value = Value::File,
                       .help = "Where to save it; a name that ends in .gz is compressed. By default, standard output"},
          .flags = Flags{kAnonymize, kMinimize, kSnapshotFormat, kFilename, kRecursive, kConfig, kKubeVersion,
                         kFeatureGates, kGangScheduler, kOutOfTreePlugin, kSeed, kNamespace} +
                   liveFlags(),
          .examples = {{"Save the current cluster", "kschedctl snapshot cluster.json.gz"},
                       {"Make a small case for a bug report",
                        "kschedctl snapshot case.yaml --minimize shop/web-0 --anonymize"}},
          .run = runSnapshot};
}

}  // namespace ksched::commands
