#include "render/write_outcome.h"

#include <string_view>
#include <vector>

#include "base/symbol.h"
#include "base/text.h"
#include "doc/tree.h"
#include "outcome/pod_outcome.h"
#include "outcome/scale_up.h"
#include "outcome/status.h"
#include "render/write_history.h"
#include "render/write_podgroups.h"

namespace ksched::render {
namespace {

void writeNodeStatus(doc::Writer& out, const Status& status) {
  out.field("code", nameOf(status.code));
  fieldUnlessEmpty(out, "failedPlugin", status.plugin);
  fieldUnlessEmpty(out, "reasons", *status.reasons);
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
    if (diagnosis.nodeToStatus.empty()) return;
    out.key("nodeToStatus").object([&] {
      for (const auto& entry : diagnosis.nodeToStatus) {
        out.key(entry.first.text()).object([&] { writeNodeStatus(out, entry.second); });
      }
    });
  });
}

template <class Value>
void writeBySymbol(doc::Writer& out, std::string_view name, const std::vector<std::pair<Symbol, Value>>& entries) {
  if (entries.empty()) return;
  out.key(name).object([&] {
    for (const auto& [key, value] : entries) out.field(key.text(), value);
  });
}

void writeNodeScores(doc::Writer& out, const std::vector<outcome::NodeScore>& scores) {
  if (scores.empty()) return;
  out.key("scores").object([&] {
    for (const outcome::NodeScore& score : scores) {
      out.key(score.node.text()).object([&] {
        out.field("total", score.total);
        writeBySymbol(out, "plugins", score.plugins);
      });
    }
  });
}

void writePod(doc::Writer& out, const outcome::PodOutcome& pod) {
  out.field("result", nameOf(pod.result));
  if (pod.partial) out.field("partial", true);
  fieldUnlessEmpty(out, "node", pod.node);
  fieldUnlessEmpty(out, "bestNodes", pod.bestNodes);
  fieldUnlessEmpty(out, "feasibleNodes", pod.feasibleNodes);
  writeNodeScores(out, pod.scores);
  fieldUnlessEmpty(out, "message", pod.message);
  fieldUnlessEmpty(out, "firstMessage", pod.firstMessage);
  writeDiagnosis(out, pod.diagnosis);
  writeBySymbol(out, "rejections", pod.rejections);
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
