#include "render/write_outcome.h"

#include "load/objects.h"
#include "render/write_history.h"

namespace ksched::render {
namespace {

void writeKeys(doc::Writer& out, std::string_view name, const std::vector<api::NamespacedName>& keys) {
  if (keys.empty()) return;
  out.key(name).array([&] {
    for (const api::NamespacedName key : keys) out.value(toString(key));
  });
}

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
      writeKeys(out, "victims", pod.preemption->victims);
    });
  }
  writeFixes(out, pod.fixes);
  if (pod.history) writeHistory(out, *pod.history);
}

// A Timeline event without `at`.
void writeEdit(doc::Writer& out, const outcome::ObjectChange& change) {
  if (!change.before) {
    load::encodeObject(out.key("create"), *change.after);
    return;
  }
  const api::Object& object = *change.before;
  out.key(change.after ? "update" : "delete").object([&] {
    out.field("apiVersion", object.kind().apiVersion);
    out.field("kind", object.kind().name);
    fieldUnlessEmpty(out, "namespace", object.metadata.ns);
    out.field("name", object.metadata.name);
    if (change.after) out.field("patch", load::patchBetween(object, *change.after));
  });
}

void writeFix(doc::Writer& out, const outcome::Fix& fix) {
  out.field("summary", fix.summary);
  fieldUnlessEmpty(out, "commands", fix.commands);
  fieldUnlessEmpty(out, "node", fix.node);
  writeKeys(out, "contestedBy", fix.contestedBy);
  out.key("edits").array([&] {
    for (const outcome::ObjectChange& change : fix.edits) out.object([&] { writeEdit(out, change); });
  });
}

}  // namespace

void writeKind(doc::Writer& out, std::string_view kind) {
  out.field("apiVersion", std::string_view("kschedctl/v1"));
  out.field("kind", kind);
}

void writeBasis(doc::Writer& out, const outcome::Basis& basis) {
  out.key("basis").object([&] {
    out.field("kubeVersion", basis.kubeVersion);
    out.field("versionFrom", basis.versionFrom);
    out.field("checked", basis.checked);
    out.field("seed", basis.seed);
  });
}

void writeWarnings(doc::Writer& out, const Warnings& warnings) {
  if (warnings.empty()) return;
  out.key("warnings").array([&] {
    for (const Warning& warning : warnings) {
      out.object([&] {
        out.field("code", warning.code);
        out.field("message", warning.message);
      });
    }
  });
}

void writeFixes(doc::Writer& out, const std::vector<outcome::Fix>& fixes) {
  if (fixes.empty()) return;
  out.key("fixes").array([&] {
    for (const outcome::Fix& fix : fixes) out.object([&] { writeFix(out, fix); });
  });
}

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
    if (outcome.vreplica) writeVPods(out, *outcome.vreplica);
  });
}

doc::Tree toTree(const outcome::Outcome& outcome) {
  doc::TreeWriter writer;
  writeOutcome(writer, outcome);
  return writer.take();
}

}  // namespace ksched::render
