#include "render/write_outcome.h"

#include <string_view>
#include <vector>

#include "base/symbol.h"
#include "base/text.h"
#include "doc/tree.h"
#include "outcome/by_node.h"
#include "outcome/pod_outcome.h"
#include "outcome/scale_up.h"
#include "outcome/status.h"
#include "render/write_history.h"
#include "render/write_podgroups.h"

namespace ksched::render {
namespace {

template <class Value, class Write>
void writeByNode(doc::Writer& out, std::string_view name, const outcome::ByNode<Value>& nodes, Write write) {
  if (nodes.empty()) return;
  out.key(name).object(
      [&] { nodes.forEach([&](Symbol node, const Value& value) { write(out.key(node.text()), value); }); });
}

void writeNodeStatus(doc::Writer& out, const Status& status) {
  out.object([&] {
    out.field("code", nameOf(status.code));
    fieldUnlessEmpty(out, "failedPlugin", status.plugin);
    fieldUnlessEmpty(out, "reasons", *status.reasons);
  });
}

void writeDiagnosis(doc::Writer& out, const outcome::Diagnosis& diagnosis) {
  if (diagnosis.unschedulablePlugins.empty() && diagnosis.preEnqueueMsg.empty() && diagnosis.preFilterMsg.empty() &&
      diagnosis.postFilterMsg.empty() && diagnosis.nodeToStatus.empty()) {
    return;
  }
  out.key("diagnosis").object([&] {
    fieldUnlessEmpty(out, "unschedulablePlugins", diagnosis.unschedulablePlugins);
    fieldUnlessEmpty(out, "preEnqueueMsg", diagnosis.preEnqueueMsg);
    fieldUnlessEmpty(out, "preFilterMsg", diagnosis.preFilterMsg);
    fieldUnlessEmpty(out, "postFilterMsg", diagnosis.postFilterMsg);
    writeByNode(out, "nodeToStatus", diagnosis.nodeToStatus, writeNodeStatus);
  });
}

void writeNodeScore(doc::Writer& out, const outcome::NodeScore& score) {
  out.object([&] {
    out.field("total", score.total);
    if (score.plugins.empty()) return;
    out.key("plugins").object([&] {
      for (const auto& [plugin, points] : score.plugins) out.field(plugin.text(), points);
    });
  });
}

void writePod(doc::Writer& out, const outcome::PodOutcome& pod) {
  out.field("result", nameOf(pod.result));
  if (pod.partial) out.field("partial", true);
  fieldUnlessEmpty(out, "node", pod.node);
  fieldUnlessEmpty(out, "bestNodes", pod.bestNodes);
  fieldUnlessEmpty(out, "feasibleNodes", pod.feasibleNodes);
  writeByNode(out, "scores", pod.scores, writeNodeScore);
  fieldUnlessEmpty(out, "message", pod.message);
  fieldUnlessEmpty(out, "firstMessage", pod.firstMessage);
  writeDiagnosis(out, pod.diagnosis);
  writeByNode(out, "rejections", pod.rejections,
              [](doc::Writer& to, const std::vector<Symbol>& plugins) { to.value(plugins); });
  if (pod.preemption) {
    out.key("preemption").object([&] {
      fieldUnlessEmpty(out, "nominatedNode", pod.preemption->nominatedNode);
      outcome::writeKeys(out, "victims", pod.preemption->victims);
    });
  }
  if (pod.scaleUp) outcome::writeScaleUp(out, *pod.scaleUp);
  if (pod.explanation) out.field("explanation", *pod.explanation);
  writeFixes(out, pod.fixes);
  if (pod.history) writeHistory(out, *pod.history);
}

}  // namespace

void writeOutcome(doc::Writer& out, const outcome::Outcome& outcome) {
  out.object([&] {
    writeKind(out, "Outcome");
    writeBasis(out, outcome.basis);
    writeWarnings(out, outcome.warnings);
    out.key("pods").object([&] {
      for (const outcome::PodOutcome& pod : outcome.pods)
        out.key(toString(pod.key)).object([&] { writePod(out, pod); });
    });
    writePodGroups(out, outcome.podGroups);
    for (const auto& section : outcome.sections) section->write(out);
  });
}

doc::Tree toTree(const outcome::Outcome& outcome) {
  doc::TreeWriter writer;
  writeOutcome(writer, outcome);
  return writer.take();
}

}  // namespace ksched::render
