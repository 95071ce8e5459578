#include "analysis/fixes/fix_wording.h"

#include <algorithm>
#include <map>

#include "analysis/fixes/patch_commands.h"
#include "apiserver/api_server.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "cluster/owner.h"
#include "evidence/shell.h"

namespace ksched::analysis {
namespace {

// Steps on one workload stand together, and name it once.
std::string summaryOf(const Cluster& cluster, FixSteps steps) {
  std::stable_sort(steps.begin(), steps.end(),
                   [](const Proposal* a, const Proposal* b) { return a->patched < b->patched; });
  std::string summary;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Proposal& step = *steps[i];
    summary += i == 0 ? step.summary : concat(i + 1 == steps.size() ? ", and " : ", ", uncapitalized(step.summary));
    if (step.patched && (i + 1 == steps.size() || steps[i + 1]->patched != step.patched)) {
      const Owner owner = ownerOf(cluster, cluster.pod(step.patched));
      summary += concat(" in ", toString(owner));
      if (owner.isPod() && !step.alsoPatched.empty()) summary += concat(" and ", step.alsoPatched.size(), " like it");
    }
    summary += step.landing;
  }
  return summary;
}

// One change for each object, from how it is now to how the last step leaves it.
std::vector<outcome::ObjectChange> netChanges(const Cluster& cluster, const FixSteps& steps) {
  std::vector<outcome::ObjectChange> changes;
  std::map<std::pair<const api::Kind*, std::string>, std::size_t> places;
  const auto note = [&](const api::Kind& kind, api::NamespacedName key, const api::ObjectPtr& after) {
    const auto [place, isNew] = places.try_emplace({&kind, toString(key)}, changes.size());
    if (isNew) changes.push_back({cluster.get(kind, key), nullptr});
    changes[place->second].after = after;
  };
  for (const Proposal* step : steps) {
    for (const Edit& edit : step->edits) {
      if (const auto* put = std::get_if<Put>(&edit)) note(put->object->kind(), put->object->key(), put->object);
      if (const auto* remove = std::get_if<Remove>(&edit)) note(*remove->kind, remove->key, nullptr);
    }
  }
  std::erase_if(changes, [](const outcome::ObjectChange& change) { return !change.before && !change.after; });
  for (outcome::ObjectChange& change : changes) {
    if (change.before || !change.after->metadata.uid.empty()) continue;
    // Without a uid it would be written with a resourceVersion, which an API server refuses on a new object.
    const std::shared_ptr<api::Object> created = change.after->clone();
    created->metadata.uid = apiserver::uidFor(*created);
    change.after = created;
  }
  return changes;
}

std::vector<std::string> ownCommands(const Proposal& step) {
  std::vector<std::string> lines;
  for (const Command& command : step.commands) lines.push_back(kubectlLine(command));
  for (const std::string& manifest : step.manifests) {
    lines.push_back(concat("printf %s ", shellWord(manifest), " | ", kubectlLine({"create", "-f", "-"})));
  }
  return step.stopsAtFailure ? std::vector{join(lines, " && ")} : lines;
}

}  // namespace

CheckedFix wordFix(const Cluster& cluster, const FixSteps& steps) {
  CheckedFix out;
  out.fix.summary = summaryOf(cluster, steps);
  out.fix.edits = netChanges(cluster, steps);
  std::map<std::pair<PodId, std::vector<PodId>>, PodPatch> patches;
  std::vector<Replacement> replacements;
  for (const Proposal* step : steps) {
    for (std::string& line : ownCommands(*step)) out.fix.commands.push_back(std::move(line));
    if (!step->caution.empty()) addOnce(out.fix.cautions, step->caution);
    replacements.insert(replacements.end(), step->replacements.begin(), step->replacements.end());
    if (step->patch.empty()) continue;
    PodPatch& patch = patches[{step->patched, step->alsoPatched}];
    patch.operations.insert(patch.operations.end(), step->patch.operations.begin(), step->patch.operations.end());
    patch.requests.insert(patch.requests.end(), step->patch.requests.begin(), step->patch.requests.end());
  }
  for (std::string& line : replacementCommands(replacements)) out.fix.commands.push_back(std::move(line));
  for (const auto& [pods, patch] : patches) {
    for (std::string& line : patchCommands(cluster, cluster.pod(pods.first), pods.second, patch, out.fix.cautions)) {
      out.fix.commands.push_back(std::move(line));
    }
  }
  return out;
}

}  // namespace ksched::analysis
