#include "render/verification.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>

#include "base/phrases.h"
#include "base/text.h"
#include "diff/words.h"
#include "doc/text_writer.h"
#include "render/field_changes.h"
#include "render/write_parts.h"

namespace ksched::render {
namespace {

using analysis::Agreement;
using analysis::Verification;

std::string resultText(const analysis::Answer& answer) {
  if (!answer.result) return "";
  return concat(nameOf(*answer.result), answer.node.empty() ? "" : " on ", answer.node);
}

std::vector<FieldChange> answerChanges(const Verification& pod) {
  std::vector<FieldChange> changes;
  if (pod.agreement != Agreement::Differs && pod.agreement != Agreement::Stale) return changes;
  const auto add = [&](std::string path, std::string recorded, std::string computed) {
    if (recorded != computed) changes.push_back(textChange(std::move(path), std::move(recorded), std::move(computed)));
  };
  add("result", resultText(pod.recorded), resultText(pod.computed));
  if (pod.computed.node.empty()) add("message", pod.recorded.message, pod.computed.message);
  add("nominatedNode", pod.recorded.nominatedNode.str(), pod.computed.nominatedNode.str());
  return changes;
}

void writeAnswer(doc::Writer& out, const analysis::Answer& answer) {
  if (answer.result) out.field("result", nameOf(*answer.result));
  fieldUnlessEmpty(out, "node", answer.node);
  fieldUnlessEmpty(out, "message", answer.message);
  fieldUnlessEmpty(out, "nominatedNode", answer.nominatedNode);
}

std::string differingAsYaml(const Verifications& pods, analysis::Answer Verification::* side) {
  std::string yaml;
  const std::unique_ptr<doc::Writer> out = doc::makeWriter(doc::Format::Yaml, yaml);
  out->object([&] {
    for (const Verification& pod : pods) {
      if (pod.agreement == Agreement::Differs)
        out->key(toString(pod.pod)).object([&] { writeAnswer(*out, pod.*side); });
    }
  });
  return yaml;
}

}  // namespace

std::string headlineOf(const Verifications& pods) {
  if (pods.empty()) return "No pod is pending, so there is nothing to verify.";
  std::map<Agreement, std::int64_t> counts;
  for (const Verification& pod : pods) ++counts[pod.agreement];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [agreement, count] : counts) {
    parts.push_back(
        concat(withCommas(count), ' ', agreement == Agreement::Differs && count > 1 ? "differ" : nameOf(agreement)));
  }
  const std::int64_t workloads = std::ranges::count_if(pods, &Verification::isWorkload);
  return concat(counted(std::ssize(pods) - workloads, "pending pod"),
                workloads > 0 ? " and " + counted(workloads, "Kueue Workload") : "", ": ", join(parts, ", "), '.');
}

void printVerifications(Page& page, const Verifications& pods, const WorkloadOf& workloadOf, bool wide) {
  constexpr std::size_t kMostGroups = 25;
  // By agreement, then by workload or else pod.
  using Kind = std::tuple<Agreement, std::string, std::string, std::vector<FieldChange>>;
  std::map<Kind, std::vector<api::NamespacedName>> groups;
  for (const Verification& pod : pods) {
    if (pod.agreement == Agreement::Agreed && !wide) continue;
    const std::string workload = wide ? "" : workloadOf(pod.pod);
    groups[{pod.agreement, workload.empty() ? toString(pod.pod) : workload, pod.note, answerChanges(pod)}].push_back(
        pod.pod);
  }
  std::size_t shown = 0;
  for (const auto& [kind, keys] : groups) {
    if (!wide && ++shown > kMostGroups) {
      page.line(concat("And ", withCommas(groups.size() - kMostGroups), " more: see -o wide."));
      break;
    }
    const auto& [agreement, workload, note, changes] = kind;
    const Style mild = agreement == Agreement::Agreed ? Style::Good : Style::Caution;
    if (!changes.empty()) page.gap();
    page.paragraph(Text(keys.size() == 1 ? toString(keys[0]) : concat(counted(keys.size(), "pod"), " of ", workload),
                        Style::Bold) +
                       ": " + Text(nameOf(agreement), agreement == Agreement::Differs ? Style::Bad : mild) +
                       (note.empty() ? "" : concat(" (", note, ')')),
                   0, 4);
    printFieldChanges(page, changes, 2, wide);
    if (!changes.empty()) page.gap();
  }
}

void writeVerifications(doc::Writer& out, const Verifications& pods) {
  out.key("pods").object([&] {
    for (const Verification& pod : pods) {
      out.key(toString(pod.pod)).object([&] {
        out.field("agreement", nameOf(pod.agreement));
        fieldUnlessEmpty(out, "note", pod.note);
        if (pod.source != analysis::RecordSource::None) {
          out.key("recorded").object([&] {
            out.field("source", nameOf(pod.source));
            if (pod.recordedAt) out.field("at", toString(*pod.recordedAt));
            writeAnswer(out, pod.recorded);
          });
        }
        out.key("computed").object([&] { writeAnswer(out, pod.computed); });
      });
    }
  });
}

std::string unifiedOf(const Verifications& pods) {
  return diff::unifiedDiff("recorded", differingAsYaml(pods, &Verification::recorded), "computed",
                           differingAsYaml(pods, &Verification::computed));
}

}  // namespace ksched::render
