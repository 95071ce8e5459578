#include "actors/knative/vpod_outcome.h"

#include "base/phrases.h"
#include "base/text.h"
#include "cluster/pod_tallies.h"

namespace ksched::outcome {
namespace {

void writeVPodFailure(doc::Writer& out, const VPodFailure& failure) {
  out.object([&] {
    out.field("failedPlugin", failure.failedPlugin);
    out.field("reason", failure.reason);
  });
}

// As strings: most readers of JSON round a number near 2^64.
void writeVPodScore(doc::Writer& out, const VPodScore& score) {
  out.field("total", std::to_string(score.total));
  if (score.plugins.empty()) return;
  out.key("plugins").object([&] {
    for (const VPodPluginScore& plugin : score.plugins) out.field(plugin.plugin, std::to_string(plugin.score));
  });
}

void writeVPodStep(doc::Writer& out, const VPodStep& step) {
  out.field("action", nameOf(step.action));
  if (!step.rejections.empty()) {
    out.key("rejections").object([&] {
      for (const auto& [pod, failure] : step.rejections) writeVPodFailure(out.key(pod.text()), failure);
    });
  }
  fieldUnlessEmpty(out, "feasiblePods", step.feasiblePods);
  fieldUnlessEmpty(out, "bestPods", step.bestPods);
  if (!step.scores.empty()) {
    out.key("scores").object([&] {
      for (const auto& score : step.scores) out.key(score.pod.text()).object([&] { writeVPodScore(out, score); });
    });
  }
  if (step.scoreError) writeVPodFailure(out.key("scoreError"), *step.scoreError);
}

void writeVPod(doc::Writer& out, const VPodOutcome& vpod) {
  out.field("result", nameOf(vpod.result));
  out.key("placements").object([&] {
    for (const auto& [pod, count] : vpod.placements) out.field(pod.text(), count);
  });
  out.field("pending", vpod.pending);
  fieldUnlessEmpty(out, "message", vpod.message);
  if (vpod.firstStep) out.key("firstStep").object([&] { writeVPodStep(out, *vpod.firstStep); });
  if (vpod.failedStep) out.key("failedStep").object([&] { writeVPodStep(out, *vpod.failedStep); });
  writeFixes(out, vpod.fixes);
}

}  // namespace

std::string listOfCounts(const std::vector<std::pair<Symbol, std::int64_t>>& counts, bool wide) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [name, count] : counts) parts.push_back(concat(name, '=', count));
  return parts.empty() ? "none" : someOf(parts, wide ? parts.size() : kVPodCounts);
}

void printAutoscaler(Page& page, std::optional<std::int64_t> wantedReplicas) {
  if (wantedReplicas) page.paragraph(concat("The autoscaler wants ", counted(*wantedReplicas, "pod"), '.'));
}

void VReplicaOutcome::write(doc::Writer& out) const {
  out.key("vpods").object([&] {
    for (const VPodOutcome& vpod : vpods) out.key(toString(vpod.key)).object([&] { writeVPod(out, vpod); });
  });
  if (wantedReplicas) out.key("vpodScheduler").object([&] { out.field("wantedReplicas", *wantedReplicas); });
}

void VReplicaOutcome::print(Page& page, bool wide) const {
  Table table{{{"VPOD"}, {"RESULT"}, {"PENDING", Align::Right}, {"PLACEMENTS"}}};
  for (const VPodOutcome& vpod : vpods) {
    table.rows.push_back({toString(vpod.key),
                          Text(nameOf(vpod.result), vpod.result == VPodResult::Scheduled ? Style::Good : Style::Bad),
                          withCommas(vpod.pending),
                          vpod.result == VPodResult::Error ? vpod.message : listOfCounts(vpod.placements, wide)});
  }
  page.gap();
  page.table(table);
  printAutoscaler(page, wantedReplicas);
}

void VReplicaOutcome::keep(const Selects& selects) {
  std::erase_if(vpods, [&](const VPodOutcome& vpod) {
    return !selects({.name = vpod.key.name, .ns = vpod.key.ns, .labels = vpod.labels});
  });
}

std::vector<Finding> VReplicaOutcome::findings() const {
  std::vector<Finding> all;
  all.reserve(vpods.size());
  for (const VPodOutcome& vpod : vpods)
    all.push_back(
        {vpod.key, "vpod", std::string(nameOf(vpod.result)), vpod.message, vpod.result != VPodResult::Scheduled});
  return all;
}

}  // namespace ksched::outcome
