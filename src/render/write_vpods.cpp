#include "render/write_vpods.h"

#include "render/write_parts.h"

namespace ksched::render {
namespace {

void writeVPodFailure(doc::Writer& out, const outcome::VPodFailure& failure) {
  out.object([&] {
    out.field("failedPlugin", failure.failedPlugin);
    out.field("reason", failure.reason);
  });
}

// As strings: most readers of JSON round a number near 2^64.
void writeVPodScore(doc::Writer& out, const outcome::VPodScore& score) {
  out.field("total", std::to_string(score.total));
  if (score.plugins.empty()) return;
  out.key("plugins").object([&] {
    for (const outcome::VPodPluginScore& plugin : score.plugins) out.field(plugin.plugin, std::to_string(plugin.score));
  });
}

void writeVPodStep(doc::Writer& out, const outcome::VPodStep& step) {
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

void writeVPod(doc::Writer& out, const outcome::VPodOutcome& vpod) {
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

void writeVPods(doc::Writer& out, const outcome::VReplicaOutcome& all) {
  out.key("vpods").object([&] {
    for (const outcome::VPodOutcome& vpod : all.vpods)
      out.key(toString(vpod.key)).object([&] { writeVPod(out, vpod); });
  });
  if (all.wantedReplicas) out.key("vpodScheduler").object([&] { out.field("wantedReplicas", *all.wantedReplicas); });
}

}  // namespace ksched::render
